"""Checks that a history is whole: signed, chained from its first entry, anchored, and ended."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from intentctl.api.base import Json, timestamp
from intentctl.compiler.graph import revision
from intentctl.compiler.hashing import digest_bytes
from intentctl.governance import attestation, ledger, seals
from intentctl.governance.dsse import Keys
from intentctl.governance.history import History


class Kind(StrEnum):
    SIGNATURE = "Signature"
    FOREIGN = "Foreign"
    ALTERED = "Altered"
    MISPLACED = "Misplaced"
    MISSING = "Missing"
    PRUNED = "Pruned"
    CUT_OFF = "CutOff"
    EVIDENCE = "Evidence"
    UNANCHORED = "Unanchored"
    GAP = "Gap"


class Fault(NamedTuple):
    kind: Kind
    first: int
    last: int
    """The entries that it concerns."""
    message: str

    def __str__(self) -> str:
        one = self.first == self.last
        place = f"entry {self.first}" if one else f"entries {self.first} to {self.last}"
        return f"{place}: {self.message}"


def _at(kind: Kind, number: int, message: str) -> Fault:
    return Fault(kind, number, number, message)


def faults(history: History, keys: Keys) -> list[Fault]:
    """What is wrong with a history. None means that it is whole.

    Attachments are inflated only once the lines that name them are known to be the controller's.
    """
    found = [*_signatures(history, keys), *_in_lines(history)]
    if all(fault.kind is Kind.PRUNED for fault in found):
        found += _in_attachments(history)
    return sorted(found, key=lambda fault: fault.first)


def flaws(history: History) -> list[Fault]:
    """The faults that show without a key."""
    return sorted(_in_lines(history) + _in_attachments(history), key=lambda fault: fault.first)


def _in_lines(history: History) -> list[Fault]:
    return [*_ownership(history), *_chain(history), *_end(history)]


def _in_attachments(history: History) -> list[Fault]:
    return [*_anchors(history), *_evidence(history)]


def deleted_at(history: History) -> float | None:
    """When the Intent was deleted, if that is the last entry."""
    last = history.bare.get(max(history.lines, default=0))
    return float(last["at"]) if last and last["event"] == ledger.DELETED else None


def ending(history: History) -> Json:
    """What closes a history that is whole, and when that was signed."""
    if gone := deleted_at(history):
        return {"by": ledger.DELETED, "at": timestamp(gone)}
    assert history.tail and history.tail.checkpoint
    return {"by": "Checkpoint", "at": history.tail.checkpoint.at}


def _signatures(history: History, keys: Keys) -> Iterator[Fault]:
    for record in history.sealed:
        span, attested = (record.first, record.end - 1), record.spec.attestation
        if fault := seals.record_fault(keys, history.subject, record.spec):
            yield Fault(Kind.SIGNATURE, *span, f"Record {record.name} {fault}")
        elif attested and (statement := history.statement(record, attested)):  # noqa: SIM102
            if fault := keys.fault(attestation.PAYLOAD_TYPE, statement, attested.signature):
                yield _at(Kind.SIGNATURE, span[1], f"the certificate of its run {fault}")
    for record in history.records:
        if record.spec.entries is None and record.spec.attestation:
            yield _at(Kind.SIGNATURE, record.first, f"Record {record.name} is not signed")
    for tail in history.tails:
        point = tail.checkpoint
        if fault := seals.checkpoint_fault(keys, history.subject, point) if point else "is absent":
            last = max(tail.end - 1, 0)
            yield Fault(Kind.SIGNATURE, min(tail.sealed, last), last, f"the checkpoint {fault}")


def _ownership(history: History) -> Iterator[Fault]:
    for record in history.records:
        spec = record.spec
        if (spec.intent, spec.intent_uid) != (history.intent, history.intent_uid):
            owner = f"another Intent, {spec.intent} with uid {spec.intent_uid}"
            last = max(record.end - 1, record.first)
            yield Fault(Kind.FOREIGN, record.first, last, f"Record {record.name} is of {owner}")


def _absent(first: int, last: int) -> Fault:
    if first:
        return Fault(Kind.MISSING, first, last, "missing")
    return Fault(Kind.PRUNED, 0, last, "not here; the start of this history was pruned or removed")


def _chain(history: History) -> Iterator[Fault]:
    for place, line in history.placed():
        if line != history.lines[place]:
            yield _at(Kind.ALTERED, place, "two copies of it differ")
    count = max(history.lines, default=-1) + 1
    for old in history.earlier:
        for place, line in enumerate(old.entries, old.sealed):
            # A place that the history lacks before its end is reported as pruned or missing.
            if line != history.lines.get(place, line if 0 <= place < count else None):
                yield _at(Kind.ALTERED, place, "two copies of it differ")
        if old.checkpoint and old.plan != old.checkpoint.plan:
            yield _at(Kind.ALTERED, max(old.end - 1, 0), "the plan was changed after it was signed")
    head: str | None = ledger.genesis(history.intent_uid)
    due = shift = 0
    for place, line in history.lines.items():
        if place > due:
            yield _absent(due, place - 1)
            head = None
        if not (entry := history.bare.get(place)):
            yield _at(Kind.ALTERED, place, "it is not a ledger entry")
        elif entry["n"] - place != shift:
            if shift := entry["n"] - place:
                found = f"missing or out of order; entry {entry['n']} stands in its place"
                yield _at(Kind.MISPLACED, place, found)
        elif head and entry["prev"] != head and place > 0:
            yield _at(Kind.ALTERED, place - 1, f"altered; entry {place} holds another hash of it")
        elif head and entry["prev"] != head:
            yield _at(Kind.FOREIGN, place, "it does not begin the history of this Intent")
        head, due = digest_bytes(line.encode()), place + 1


def _anchors(history: History) -> Iterator[Fault]:
    """Each entry must serve the revision that its run was started for."""
    anchor: tuple[int, str] | None = None
    for place, entry in history.entries.items():
        event, evidence = entry["event"], entry["evidence"]
        if event in ledger.ANCHORS:
            anchor = entry["run"], ledger.short(str(evidence.get("revision", "")))
            spec = None if evidence.get("redacted") else evidence.get("spec")
            if isinstance(spec, dict) and revision(spec) != evidence.get("revision"):
                yield _at(Kind.UNANCHORED, place, "its spec is not the revision that it names")
        elif place and place - 1 not in history.entries:
            anchor = None  # its run's start may be among those that are missing
        elif not place:
            yield _at(Kind.UNANCHORED, place, "no run was started before it")
        if anchor and event != ledger.DELETED and (entry["run"], entry["rev"]) != anchor:
            claim = f"it is for run {entry['run']} at revision {entry['rev'] or 'none'}"
            started = f"run {anchor[0]} was started, for revision {anchor[1]}"
            yield _at(Kind.UNANCHORED, place, f"{claim}, but {started}")
        if event == ledger.LOST and evidence.get("gap"):
            lost = "entries that were not yet sealed are gone, and their number is unknown"
            yield _at(Kind.GAP, place, f"a gap comes before it: {entry['cause']}, so {lost}")


def _evidence(history: History) -> Iterator[Fault]:
    for place, entry in history.entries.items():
        if hashed := entry["attached"]:
            yield _at(Kind.EVIDENCE, place, f"its evidence {hashed} is missing or altered")
    for record in history.sealed:
        if (attested := record.spec.attestation) and not history.statement(record, attested):
            yield _at(Kind.EVIDENCE, record.end - 1, "its run's certificate is missing or altered")


def _end(history: History) -> Iterator[Fault]:
    """Only a Deleted entry in a Record, or a checkpoint, shows that nothing was cut off."""
    count, tail = max(history.lines, default=-1) + 1, history.tail
    point = tail.checkpoint if tail else None
    if tail and point:
        last = max(point.count - 1, 0)
        if point.count > count:
            counted = f"cut off; the checkpoint counts {point.count} entries"
            yield Fault(Kind.CUT_OFF, count, last, counted)
        elif (line := history.lines.get(last)) and digest_bytes(line.encode()) != point.head:
            yield _at(Kind.ALTERED, last, "altered; the checkpoint holds another hash of it")
        if tail.end > point.count:
            yield Fault(Kind.ALTERED, point.count, tail.end - 1, "added after the checkpoint")
        if tail.plan != point.plan:
            yield _at(Kind.ALTERED, last, "the plan was changed after it was signed")
    in_record = any(record.end == count for record in history.sealed)
    if not (point and point.count >= count) and not (in_record and deleted_at(history)):
        ending = "no Deleted entry and no checkpoint ends the history here, so it may be cut off"
        yield _at(Kind.CUT_OFF, max(count - 1, 0), ending)
