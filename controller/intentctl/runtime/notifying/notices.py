"""What there is to tell. It comes only from a status or a ledger entry, which hold no secret."""

import shlex
from dataclasses import dataclass
from enum import StrEnum

from intentctl.api.base import Json, timestamp
from intentctl.compiler.hashing import digest
from intentctl.governance.ledger import Entry
from intentctl.runtime.records import Owner

_LONGEST = 1000
_REMAINS_LISTED = 10


class Kind(StrEnum):
    """The most pressing first."""

    EXPIRING = "DecisionExpiring"
    OPENED = "DecisionOpened"
    FAILED = "RunFailed"
    REVOKED = "RunRevoked"
    SUCCEEDED = "RunSucceeded"
    SUPERSEDED = "RunSuperseded"


@dataclass(frozen=True, slots=True)
class Notice:
    id: str
    kind: Kind
    at: float
    owner: Owner
    run: int
    summary: list[str]
    command: str
    decision: Json | None = None
    news: bool = True
    """False if a person who was told of its decision before has nothing more to do."""

    @property
    def topic(self) -> tuple[str, str]:
        """For people, a later notice takes the place of an unsent one on the same topic."""
        return self.owner.uid, self.decision["id"] if self.decision else self.id


def _command(verb: str, owner: Owner, *more: str) -> str:
    return shlex.join(["intentctl", verb, owner.name, "-n", owner.namespace, *more])


def of_decision(
    kind: Kind, at: float, owner: Owner, run: int, pending: Json, closes_at: float | None
) -> Notice:
    """The command has no --digest, with which it would vote without asking."""
    decision = {key: pending[key] for key in ("id", "digest", "quorum")}
    decision["question"] = pending["question"][:_LONGEST]
    decision["owners"] = {key: names[:10] for key, names in pending["owners"].items()}
    decision["approvals"] = len(pending.get("votes", ()))
    if closes_at:
        decision["timesOutAt"] = timestamp(closes_at)
    command = _command("approve", owner, "--decision", pending["id"])
    id = digest([owner.uid, kind, pending["digest"]])[-32:]
    return Notice(id, kind, at, owner, run, pending["summary"], command, decision)


def of_run(owner: Owner, entry: Entry) -> Notice:
    kind = Kind(entry.event)
    said = {
        Kind.SUCCEEDED: "all goals hold",
        Kind.FAILED: entry.cause,
        Kind.REVOKED: f"revoked ({entry.cause})" if entry.cause else "revoked",
        Kind.SUPERSEDED: f"the next run takes its place: {entry.cause}",
    }[kind]
    remains = entry.evidence.get("remains", ())[:_REMAINS_LISTED]
    summary = [said[:_LONGEST], *(f"left in place: {line[:400]}" for line in remains)]
    command = _command("retry" if kind is Kind.FAILED else "history", owner)
    id = digest([owner.uid, kind, entry.run, entry.revision])[-32:]
    return Notice(id, kind, entry.at, owner, entry.run, summary, command)
