"""One Intent's history as it was found, in a cluster, an export or an archive. None of it is
trusted until `verification` has checked it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from math import inf
from typing import Literal

import orjson
from pydantic import Field

from intentctl.api.base import Json, Model
from intentctl.api.plan import Checkpoint
from intentctl.api.record import Attestation, RecordSpec
from intentctl.governance import ledger, packing, seals
from intentctl.governance.dsse import Keys


class Stored(Model):
    """A Record."""

    name: str
    spec: RecordSpec

    @property
    def first(self) -> int:
        return self.spec.first or 0

    @property
    def lines(self) -> list[str]:
        return [] if self.spec.entries is None else self.spec.entries.split("\n")

    @property
    def end(self) -> int:
        """The number after that of its last entry."""
        return self.first + len(self.lines)


class Tail(Model):
    """The end of the ledger, from the plan."""

    sealed: int
    entries: list[str] = Field(fail_fast=True)
    plan: str
    """The hash of the plan as it was found."""
    checkpoint: Checkpoint | None = None

    @property
    def end(self) -> int:
        return self.sealed + len(self.entries)

    def fault(self, keys: Keys, subject: seals.Subject, stated_head: str) -> str | None:
        """Why its plan is not one that the controller committed for this Intent."""
        if not (point := self.checkpoint):
            return "is not signed"
        if fault := seals.checkpoint_fault(keys, subject, point):
            return fault
        lines = self.entries
        try:
            head = ledger.follow(lines, ledger.read(lines[0])["prev"]) if lines else stated_head
        except ValueError:
            head = ""
        signed = point.count, point.head, point.head, point.plan
        same = (self.end, head, stated_head, self.plan) == signed
        return None if same else "was changed after it was signed"


def tail_of(plan: Json) -> Tail:
    status = plan["status"]
    parts = {key: status.get(key) for key in ("sealed", "checkpoint")}
    parts["entries"] = packing.lines_in(status["entries"])
    return Tail.parse(parts | {"plan": seals.plan_digest(plan["spec"], status)})


class History(Model):
    namespace: str
    intent: str
    intent_uid: str
    records: list[Stored] = Field(fail_fast=True)
    tail: Tail | None = None
    earlier: list[Tail] = Field(default_factory=list, fail_fast=True)
    """The tails of other copies, which must agree with this history."""

    @property
    def subject(self) -> seals.Subject:
        return seals.Subject(self.namespace, self.intent, self.intent_uid)

    @property
    def tails(self) -> list[Tail]:
        return [self.tail, *self.earlier] if self.tail else self.earlier

    @cached_property
    def sealed(self) -> list[Stored]:
        """The Records that hold entries, in order."""
        held = (record for record in self.records if record.spec.entries is not None)
        return sorted(held, key=lambda record: record.first)

    @cached_property
    def _pieces(self) -> dict[tuple[int, str], dict[int, str]]:
        found: dict[tuple[int, str], dict[int, str]] = {}
        for record in self.records:
            if (spec := record.spec).digest:
                pieces = found.setdefault((record.first, spec.digest), {})
                at, data = spec.piece or 0, spec.data or ""
                pieces[at] = data if pieces.get(at, data) == data else "!"  # neither is believed
        return found

    def placed(self) -> Iterator[tuple[int, str]]:
        """Each line with its place. The plan repeats lines until a commit trims them."""
        for record in self.sealed:
            yield from enumerate(record.lines, record.first)
        if self.tail:
            yield from enumerate(self.tail.entries, self.tail.sealed)

    @cached_property
    def lines(self) -> dict[int, str]:
        return dict(sorted(dict(self.placed()).items()))

    def _attached(self, number: int, hashed: str) -> str:
        pieces = self._pieces.get((number, hashed), {})
        return "".join(pieces[at] for at in sorted(pieces))

    def _attested(self, record: Stored, attested: Attestation) -> str:
        if attested.data is None:
            return self._attached(record.end - 1, attested.digest)
        return attested.data

    def attachment(self, number: int, hashed: str) -> bytes | None:
        return packing.unpack([self._attached(number, hashed)], hashed)

    def statement(self, record: Stored, attested: Attestation) -> bytes | None:
        return packing.unpack([self._attested(record, attested)], attested.digest)

    def packed(self) -> Iterator[str]:
        """All that reading its entries and certificates would inflate."""
        named = (entry for entry in self.bare.values() if entry["attached"])
        yield from (self._attached(entry["n"], entry["attached"]) for entry in named)
        yield from (self._attested(r, a) for r in self.sealed if (a := r.spec.attestation))

    @cached_property
    def bare(self) -> dict[int, Json]:
        """The readable entries by place, without attachments, which can inflate a thousandfold."""
        found = {}
        for place, line in self.lines.items():
            with suppress(ValueError):
                found[place] = ledger.read(line)
        return found

    @cached_property
    def entries(self) -> dict[int, Json]:
        """The readable entries by place. `attached` stays set where the evidence was not found."""
        found = {place: dict(entry) for place, entry in self.bare.items()}
        for entry in found.values():
            if entry["attached"]:
                with suppress(ValueError):
                    attach(entry, self.attachment(entry["n"], entry["attached"]))
        return found

    @property
    def latest(self) -> float:
        return float(max((entry["at"] for entry in self.bare.values()), default=0))


class Export(Model):
    """It holds no key: whoever could alter the history could swap that too."""

    format: Literal["intentctl.dev/history/v1"] = "intentctl.dev/history/v1"
    histories: list[History] = Field(fail_fast=True)


def attach(entry: Json, content: bytes | None) -> None:
    if content and isinstance(bulky := orjson.loads(content), dict):
        entry["evidence"], entry["attached"] = entry["evidence"] | bulky, ""


def merged(found: Iterable[History]) -> list[History]:
    """One history for each Intent, oldest first. Copies that differ both stay, to be found out."""
    groups: dict[seals.Subject, list[History]] = {}
    for history in found:
        groups.setdefault(history.subject, []).append(history)
    whole = []
    for (namespace, intent, uid), parts in groups.items():
        records = list({record: None for part in parts for record in part.records})
        tails = {tail.model_dump_json(): tail for part in parts for tail in part.tails}.values()
        last = max(tails, key=lambda tail: tail.end, default=None)
        whole.append(
            History(
                namespace=namespace,
                intent=intent,
                intent_uid=uid,
                records=records,
                tail=last,
                earlier=[tail for tail in tails if tail is not last],
            )
        )
    return sorted(whole, key=lambda history: (history.namespace, history.intent, history.latest))


def prunable(
    history: History, *, live: bool, before_run: float = inf, held_from: float = inf
) -> list[Stored]:
    """The Records that the controller will never read again, in the order to delete them in.

    While the Intent or its plan exists, it may yet certify the run of the first entry that the
    plan holds, and after a lost plan it goes on from the last Record. `held_from` numbers that
    entry, for a history that was read without its plan.
    """
    records = sorted(history.records, key=lambda r: (r.first, r.spec.entries is None))
    if not (live or history.tail):
        return records
    if not history.sealed:
        return []
    held = min(history.sealed[-1].first, history.tail.sealed if history.tail else held_from)
    starts = ((n, e["run"]) for n, e in history.bare.items() if e["event"] == ledger.STARTED)
    needed = max((n for n, run in starts if n <= held and run <= before_run), default=0)
    cut = min(record.first for record in history.sealed if record.end > needed)
    return [record for record in records if record.first < cut]
