"""The durable state of one Intent. Values are never changed in place, so a store finds what
changed by identity."""

from dataclasses import dataclass, field
from enum import StrEnum

from intentctl.api.base import Json
from intentctl.api.plan import Binding, Candidate, Certificate
from intentctl.api.schedule import PastRun
from intentctl.api.status import Problem
from intentctl.compiler.actions import Target, Undo
from intentctl.compiler.graph import Task
from intentctl.compiler.offers import Offer
from intentctl.engine.transitions import ENDED, OPEN, Stage, Status
from intentctl.governance.amendments import Owed
from intentctl.governance.asks import Ask
from intentctl.governance.rules import Decision


class Cause(StrEnum):
    SUBMITTED = "Submitted"
    EDITED = "Edited"
    RETRIED = "Retried"
    REPLANNED = "Replanned"
    SCHEDULED = "Scheduled"
    DRIFTED = "Drifted"
    REVOKED = "Revoked"


@dataclass(frozen=True, slots=True)
class Round:
    """What a recurring Intent's runs pass along."""

    opens_at: float
    """No task of the latest run of the spec starts before this."""
    ran_at: float = 0
    """When the run before that began."""
    succeeded: bool = False
    """While the spec does not compile: whether the run before that succeeded."""
    littered: int = 0
    """How many runs in a row before it have failed and left changes in place."""
    carried: Json = field(default_factory=dict)
    """What that run reads."""
    handed_on: Json = field(default_factory=dict)
    """What the latest run that succeeded has left for the next."""
    versions: dict[str, str] = field(default_factory=dict)
    """Of each capability, when it was last called."""
    earlier: tuple[PastRun, ...] = ()


@dataclass(frozen=True, slots=True)
class Run:
    number: int
    cause: Cause
    revision: str
    retry: str
    authors: tuple[str, ...]
    started_at: float
    compensates: bool = False
    stage: Stage = Stage.PLANNING
    paused: bool = False
    blocked: Problem | None = None
    failure: Problem | None = None
    scope: tuple[str, ...] = ()
    """For a repair, its tasks. For a revocation or an undo, the steps to take back, in order."""
    drifted: tuple[str, ...] = ()
    """For a repair, the first of the objects that had drifted."""
    amends: tuple[str, ...] = ()
    """The decisions that its revision weakens, whose earlier owners must first allow that."""
    superseded_by: str = ""
    sweeps: bool = False
    """Whether it ends by looking at objects that have left the spec."""
    remains: tuple[str, ...] = ()
    succeeded: int = 0
    """The number of the latest run that reached the spec."""
    floor: int = 0
    """Steps of runs up to this number are never undone without being judged."""
    base: int = 0
    """Steps of runs up to this number are older than what a revocation undoes."""
    streak: int = 0
    """How many repairs of the same objects came in quick succession before this one."""
    spent: float = 0
    """What its calls have cost."""
    ordered: int = 0
    """The `order` of the latest step that had an effect."""
    ended_at: float = 0
    basis: str = ""
    """Its contract's, which tells what Recipes and proposal it follows."""
    round: Round | None = None
    spending: dict[str, float] = field(default_factory=dict)
    """What this and earlier runs have spent in the last day, by the hour."""

    @property
    def opens_at(self) -> float:
        return self.round.opens_at if self.round and self.follows_spec else self.started_at

    @property
    def id(self) -> str:
        """Unique even if a lost plan makes a number come round again."""
        return f"{self.number}@{self.started_at!r}"

    @property
    def last_ended(self) -> int:
        """The number of the latest run that has ended: this one, or the one before it."""
        return self.number if self.stage in ENDED else self.number - 1

    def undoes(self, task: Task) -> bool:
        return self.compensates and not task.keep

    @property
    def follows_spec(self) -> bool:
        return self.cause not in (Cause.DRIFTED, Cause.REVOKED)


@dataclass(frozen=True, slots=True)
class Progress:
    """How far one task of the current run has come."""

    status: Status = Status.PENDING
    note: str = ""
    """What it waits for, or why it failed."""
    since: float = 0
    """When its timeout began to count; 0 while it does not."""
    attempts: int = 0
    retry_at: float = 0
    written: tuple[str, ...] = ()
    """The keys of the objects that it has written."""
    sending: tuple[Json, ...] = ()
    """In a repair or a revocation, which store no step: the writes that are on their way."""
    grants: dict[str, float] = field(default_factory=dict)
    """The approvals that it has consumed, each until when it lasts."""
    ran: bool = False
    """Whether it, or a task before it, ran instead of being carried over."""
    way: int | None = None
    """The alternative that it has started on, and keeps to."""
    resent: int = 0
    """How often a person has said that its call did not happen."""
    tried: tuple[str, ...] = ()
    """The capabilities that it has been escalated from."""
    promoted: bool = False
    """For a forEach goal, whether the ledger has the claims that its children promote."""
    approvers: tuple[str, ...] = ()
    """For a task that promotes claims, who has approved it."""
    spent: float = 0
    """For a forEach goal, what its children's calls have cost."""
    unaffordable: bool = False
    """For a child, whether it was left for that."""

    @property
    def open(self) -> bool:
        return self.status in OPEN


NOT_STARTED = Progress()


@dataclass(frozen=True, slots=True)
class Step:
    """What it takes to undo one task of one run."""

    run: int
    task: str
    account: str
    keep: bool
    compensated: bool
    """Whether its run promised to undo it on failure."""
    undo: tuple[Undo, ...] = ()
    effects: tuple[str, ...] = ()
    """The actions that happened, or may have."""
    order: int = 0
    """When it first had an effect; 0 if a crash has left that unknown."""
    position: int = 0
    """Its task's place in the graph."""
    decisions: tuple[Decision, ...] = ()

    @property
    def rank(self) -> tuple[int, bool, int, int]:
        """Steps are undone from the highest rank down."""
        return self.run, not self.order, self.order, self.position

    @property
    def happened(self) -> list[Undo]:
        effects = set(self.effects)
        return [undo for undo in self.undo if undo.action in effects]


class Standing(StrEnum):
    OPEN = "Open"
    """It may have been sent, and has no result yet."""
    IDLE = "Idle"
    UNKNOWN = "Unknown"
    DONE = "Done"
    SPENT = "Spent"
    """Only what it keeps in the cluster has still to be removed."""


@dataclass(frozen=True, slots=True)
class Call:
    """One invocation of a capability. It holds all that following it needs, whatever has been
    edited or deleted since."""

    invocation: str
    action: str
    offer: Offer
    inputs: Json
    account: str
    reversible: bool
    deadline: float
    standing: Standing = Standing.OPEN
    doubtful: bool = False
    """Whether a try that gave no result may have had an effect."""
    tries: int = 1
    polls: int = 0
    silences: int = 0
    """How many lookups in a row have said nothing."""
    cancelled_at: float = 0
    why: str = ""
    """Why its result is not known."""
    keep: bool = False
    decisions: tuple[Decision, ...] = ()
    spare: str = ""
    """The capability that its task would be escalated to."""
    ask: Ask | None = None
    outputs: Json = field(default_factory=dict)
    handle: str = ""
    """The uid of its Job."""
    run: int = 0
    """The run that last sent it."""

    @property
    def holds_up(self) -> bool:
        return self.standing in (Standing.OPEN, Standing.UNKNOWN)

    @property
    def takes_a_slot(self) -> bool:
        return self.standing is Standing.OPEN and not self.ask


@dataclass(frozen=True, slots=True)
class Result:
    """A finished task, remembered across runs."""

    definition: str
    inputs: str
    outputs: Json
    targets: tuple[Target, ...]
    way: int = 0
    origin: Json = field(default_factory=dict)
    """The Capability that gave it, with its model and basis."""


SKIPPED = Result("", "", {}, ())


@dataclass(frozen=True, slots=True)
class Applied:
    """An object that some revision applied."""

    target: Target
    goal: str
    prune: bool
    uid: str = ""
    """Set if the Intent created it: a bare Namespace or ServiceAccount has no field to own."""


@dataclass(frozen=True, slots=True)
class Plan:
    bindings: tuple[Binding, ...] = ()
    certificate: Certificate | None = None


@dataclass(frozen=True, slots=True)
class State:
    run: Run | None = None
    plan: Plan = field(default_factory=Plan)
    tasks: dict[str, Progress] = field(default_factory=dict)
    """A task that is absent has not started."""
    asks: dict[str, Ask] = field(default_factory=dict)
    steps: dict[str, Step] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)
    applied: dict[str, Applied] = field(default_factory=dict)
    owed: dict[str, Owed] = field(default_factory=dict)
    calls: dict[str, Call] = field(default_factory=dict)
    made: dict[str, int] = field(default_factory=dict)
    """The calls that are not to be repeated unasked, each with the run that made it."""
    candidates: dict[str, tuple[Candidate, ...]] = field(default_factory=dict)
    pins: dict[str, Json] = field(default_factory=dict)
    """The Recipes, the proposal and the bundles that the run follows."""

    @property
    def attestations(self) -> dict[str, Ask]:
        """The asks that are about calls."""
        return {call.ask.decision.id: call.ask for call in self.calls.values() if call.ask}

    def progress(self, task: str) -> Progress:
        return self.tasks.get(task, NOT_STARTED)

    def made_earlier(self, key: str) -> int | None:
        """The run before this one that has made a call which is not to be repeated."""
        made = self.made.get(key)
        return None if self.run and made == self.run.number else made


def step_key(run: int, task: str) -> str:
    return f"{run}/{task}"
