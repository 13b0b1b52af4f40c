"""What is at stake in a pending decision, by which an inbox is ordered."""

from collections.abc import Sequence
from enum import Enum

from intentctl.api.status import PendingDecision
from intentctl.engine.attesting import ATTEST, SETTLE
from intentctl.governance.asks import Shown


class Stake(Enum):
    """The gravest first."""

    FINAL = "Cannot be undone"
    UNKNOWN = "Outcome unknown"
    WEAKENS = "Weakens a decision"
    LARGE = "Large change"
    """The status lists only its first actions, so the rest may be anything."""
    DELETES = "Deletes"
    CALLS = "Calls or runs"
    CHANGES = "Changes"
    CREATES = "Creates"
    STEERS = "Steers later steps"
    """A choice writes nothing, but what follows from it may, with no further vote."""
    STEP = "Human step"
    NOTHING = "Writes nothing"

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {stake: rank for rank, stake in enumerate(Stake)}
_BY_FIRST_WORD = {
    "amend": Stake.WEAKENS,
    "and": Stake.LARGE,
    "delete": Stake.DELETES,
    "evict": Stake.DELETES,
    "call": Stake.CALLS,
    "run": Stake.CALLS,
    "create": Stake.CREATES,
    "get": Stake.NOTHING,
    "choose": Stake.STEERS,
}


def _of_line(line: str) -> Stake:
    if line.endswith("(cannot be undone)"):
        return Stake.FINAL
    return _BY_FIRST_WORD.get(line.partition(" ")[0], Stake.CHANGES)


def gravest_line(pending: PendingDecision) -> str:
    listed = (line for line in pending.summary if _of_line(line) is not Stake.LARGE)
    return min(listed, key=lambda line: _of_line(line).rank, default="")


def of_action(shown: Shown) -> Stake:
    return _of_line(shown.title) if shown.reversible else Stake.FINAL


def of_decision(pending: PendingDecision, actions: Sequence[Shown] | None = None) -> Stake:
    """Without the plan's actions, it goes by the summary in the status."""
    policy, slash, _ = pending.id.partition("/")
    if not slash or policy in (f"{SETTLE}undo", f"{ATTEST}undo"):  # else it is a policy's name
        if pending.id.startswith(SETTLE):
            return Stake.UNKNOWN
        if pending.id.startswith(ATTEST):
            return Stake.STEP
    found = map(_of_line, pending.summary) if actions is None else map(of_action, actions)
    return min(found, key=_RANKS.__getitem__, default=Stake.NOTHING)
