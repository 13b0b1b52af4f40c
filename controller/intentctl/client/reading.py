"""Answers questions about a history: its runs, their certificates, and its revisions."""

from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import orjson

from intentctl.api.base import Json
from intentctl.client.errors import ClientError
from intentctl.governance import attestation, dsse, ledger
from intentctl.governance.history import History
from intentctl.governance.revisions import Difference, Revision, differences, revisions
from intentctl.governance.verification import Kind, flaws

PRUNED_ADVICE = "if it was archived, add --archive"


@dataclass(frozen=True, slots=True)
class Comparison:
    before: Revision
    after: Revision | None
    """None for a file."""
    between: list[Revision]
    differences: list[Difference]


@contextmanager
def readable(history: History) -> Iterator[None]:
    """An altered entry may hold anything."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        advice = "`intentctl verify` shows whether they were altered"
        raise ClientError(f"entries of Intent {history.intent} make no sense; {advice}") from None


def _advice(history: History) -> str:
    pruned = any(fault.kind is Kind.PRUNED for fault in flaws(history))
    return f". The start of its history is pruned; {PRUNED_ADVICE}" if pruned else ""


def _ended(history: History, run: int | None) -> Json:
    """The entry that ends a run. The stand-in for a lost plan serves only if there is no other."""
    ends: list[tuple[bool, Json]] = [
        (group[0]["event"] == ledger.STARTED, entry)
        for group in attestation.runs(history.entries.values())
        for entry in filter(ledger.ends_run, group)
    ]
    wanted = run if run is not None or not ends else ends[-1][1]["run"]
    if not (found := [end for end in ends if end[1]["run"] == wanted]):
        which = "run" if run is None else f"run {run}"
        raise ClientError(
            f"Intent {history.intent} has no {which} that has ended{_advice(history)}"
        )
    return max(reversed(found), key=lambda end: end[0])[1]


def certificate(history: History, run: int | None) -> Json | None:
    """The DSSE envelope of a run, by default the last that ended. None until it is sealed."""
    end = _ended(history, run)
    record = next((record for record in history.sealed if record.end == end["n"] + 1), None)
    if not record:
        return None
    attested = record.spec.attestation
    if not attested or not (statement := history.statement(record, attested)):
        raise ClientError(f"the certificate of run {end['run']} is missing or altered")
    about = orjson.loads(statement)["predicate"]
    if (about["intent"], about["run"]) != (history.subject._asdict(), end["run"]):
        raise ClientError(f"Record {record.name} holds the certificate of another run")
    return dsse.envelope(attestation.PAYLOAD_TYPE, statement, attested.signature)


def certified(history: History, run: int) -> Json | None:
    """What that certificate states."""
    envelope = certificate(history, run)
    return envelope and orjson.loads(b64decode(envelope["payload"]))["predicate"]


def compare(history: History, first: int | None, last: int | None, spec: Json | None) -> Comparison:
    """Revisions are named by any of their runs. `spec`, from a file, stands in for `last`."""
    known = revisions(history.entries.values())
    runs = max((entry["run"] for entry in history.entries.values()), default=0)

    def at(run: int) -> int:
        earlier = [index for index, one in enumerate(known) if one.number <= run <= runs]
        if not earlier:
            listed = ", ".join(str(one.number) for one in known[-20:])
            have = f"; its revisions began with runs {listed}" if known else ""
            absent = f"Intent {history.intent} has no revision for run {run}{have}"
            raise ClientError(absent + _advice(history))
        return earlier[-1]

    def spec_of(revision: Revision) -> Json:
        if revision.spec is None:
            raise ClientError(f"the evidence that holds the spec of run {revision.number} is gone")
        return revision.spec

    end = len(known) if spec is not None else at(runs if last is None else last)
    start = at(first) if first is not None else at(runs) if spec is not None else end - 1
    if start < 0:
        lone = f"Intent {history.intent} has no revision before that of run {known[end].number}"
        raise ClientError(lone + (_advice(history) or "; -f compares it with a file"))
    found = differences(spec_of(known[start]), spec_of(known[end]) if spec is None else spec)
    bare = [replace(one, spec=None) for one in known]
    low, high = sorted((start, end))
    return Comparison(bare[start], bare[end] if spec is None else None, bare[low + 1 : high], found)
