"""What is at stake in a pending decision, by which an inbox is ordered."""

import time
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from intentctl.api import names
from intentctl.api.status import PendingDecision
from intentctl.client import decisions
from intentctl.client.decisions import Question
from intentctl.client.errors import ClientError
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.engine.attesting import ATTEST, SETTLE
from intentctl.engine.work import AMEND_PREFIX
from intentctl.governance.asks import Shown

_READS_AT_ONCE = 16
_RETRY_SECONDS = 10


class Stake(Enum):
    """The gravest first."""

    FINAL = "Cannot be undone"
    UNKNOWN = "Outcome unknown"
    WEAKENS = "Weakens a decision"
    UNREAD = "Risk not known"
    """The plan could not be read, so its actions may be anything."""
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
_BY_VERB = {
    "delete": Stake.DELETES,
    "call": Stake.CALLS,
    "run": Stake.CALLS,
    "update": Stake.CHANGES,
    "create": Stake.CREATES,
    "get": Stake.NOTHING,
}


def of_action(shown: Shown) -> Stake:
    if not shown.reversible:
        return Stake.FINAL
    if shown.task.startswith(AMEND_PREFIX):
        return Stake.WEAKENS
    is_choice = shown.target.api_version == names.API_VERSION and not shown.target.resource
    return Stake.STEERS if is_choice else _BY_VERB[shown.verb]


def of_decision(pending: PendingDecision, actions: Sequence[Shown] | None = None) -> Stake:
    """`actions` are the plan's, if it could be read."""
    policy, slash, _ = pending.id.partition("/")
    if not slash or policy in (f"{SETTLE}undo", f"{ATTEST}undo"):  # else it is a policy's name
        if pending.id.startswith(SETTLE):
            return Stake.UNKNOWN
        if pending.id.startswith(ATTEST):
            return Stake.STEP
    if actions is None:
        return Stake.UNREAD
    return min(map(of_action, actions), key=_RANKS.__getitem__, default=Stake.NOTHING)


class Weighed(NamedTuple):
    stake: Stake
    line: str
    """Its gravest action."""


class Scales:
    """Weighs decisions by their plans. A digest stands for one list of actions, so each plan is
    read once for as long as its decision is asked about. A failed read is repeated later."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._known: dict[str, Weighed] = {}
        self._retry_at = 0.0

    async def weigh(self, questions: Sequence[Question]) -> dict[str, Weighed]:
        """By digest."""
        found: dict[str, Weighed] = {}
        if time.monotonic() > self._retry_at:
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            self._known = {d: w for d, w in self._known.items() if w.stake is not Stake.UNREAD}
        for start in range(0, len(questions), _READS_AT_ONCE):
            batch = questions[start : start + _READS_AT_ONCE]
            weighed = await together(map(self._one, batch))
            found.update(
                zip((question.decision.digest for question in batch), weighed, strict=True)
            )
        self._known = found
        return found

    async def _one(self, question: Question) -> Weighed:
        pending, home = question.decision, self._session.within(question.namespace)
        if known := self._known.get(pending.digest):
            return known
        try:
            actions = (await decisions.review(home, question)).actions
        except (ClientError, ApiError):  # it has moved on, or the server is away
            actions = None
        gravest = min(actions or (), key=lambda shown: of_action(shown).rank, default=None)
        line = gravest.line() if gravest else "".join(pending.summary[:1])
        return Weighed(of_decision(pending, actions), line)
