"""What goes into the engine, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from math import inf
from typing import Literal, NamedTuple

from intentctl.api.base import Json
from intentctl.api.plan import Candidate
from intentctl.api.status import Exhibit, Overlap, Problem, Suggestions
from intentctl.compiler.actions import Action, Preview, Target, Undo
from intentctl.compiler.offers import Offer
from intentctl.governance.ledger import Entry
from intentctl.governance.rules import Decision, Prohibition
from intentctl.governance.votes import Vote


class Room(NamedTuple):
    """What a policy's caps leave for one Intent, what it has already included."""

    to_ask: float = inf
    to_spend: float | None = inf
    """None until what its namespace has spent has been counted."""


@dataclass(frozen=True, slots=True)
class Facts:
    """The world outside the Intent, as the runtime knows it at one moment."""

    now: float
    epoch: int = 0
    """Changes whenever a policy or a namespace's labels do."""
    fresh: bool = True
    """Whether policies and the service account were read a moment ago."""
    obstacle: Problem | None = None
    """Why nothing at all may start."""
    trusted_since: float = 0
    votes: tuple[Vote, ...] = ()
    congested: bool = False
    """Whether the ledger is too far ahead of its last commit for new tasks to start."""
    successor: str = ""
    """An Intent that supersedes this one."""
    overlaps: tuple[Overlap, ...] = ()
    calls_elsewhere: Mapping[str, int] = field(default_factory=dict)
    """The open calls of other Intents: by capability, and under "" in this namespace."""
    room: Room = field(default_factory=Room)
    drafts: Suggestions | None = None
    stopping: bool = False
    """The Intent is gone, or the controller is: record what is in flight, and start nothing."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A task's preview, judged."""

    preview: Preview
    decisions: dict[str, Decision] = field(default_factory=dict)
    epoch: int = 0
    ready: bool = True
    """Whether all that the task needs was done when the world was read."""
    outdated: bool = False
    """Whether the world is known to have moved since."""
    constraints: tuple[Prohibition, ...] = ()
    """The constraints that apply to its actions."""
    objections: tuple[Prohibition, ...] = ()
    """The soft ones among them that it breaks."""
    passed_over: tuple[str, ...] = ()
    """Why each other alternative was not taken."""
    candidates: tuple[Candidate, ...] = ()
    spare: str = ""
    """The capability that it would be escalated to."""
    budget: float = inf

    @property
    def offer(self) -> Offer | None:
        return self.preview.actions[0].offer if self.preview.actions else None


# Commands. Each but Watch and Entry is answered by exactly one event.


@dataclass(frozen=True, slots=True)
class Survey:
    """Read and judge these tasks; the value says whether each is ready."""

    tasks: dict[str, bool]
    earlier: dict[str, Finding]


@dataclass(frozen=True, slots=True)
class Prepare:
    """Judge one task again, just before its dispatch."""

    task: str
    earlier: Finding | None
    confirm: bool
    """First read the votes, policies and Intent from the API server instead of the caches."""


@dataclass(frozen=True, slots=True)
class Dispatch:
    """Send these actions, once the state is durable up to `barrier`."""

    task: str
    actions: tuple[Action, ...]
    barrier: int
    epoch: int
    valid_until: float
    confirm: bool = False
    """While that is written, read the policies and the Intent again, and stop if they differ."""


@dataclass(frozen=True, slots=True)
class Check:
    """See whether a task's success holds, on the objects in the preview or read afresh."""

    task: str
    preview: Preview
    reread: bool


@dataclass(frozen=True, slots=True)
class Revert:
    step: str
    barrier: int


@dataclass(frozen=True, slots=True)
class Invoke:
    """One request about a call, once the state is durable up to `barrier`."""

    task: str
    mode: Literal["start", "proceed", "lookup", "cancel", "release", "accept"]
    barrier: int = 0
    epoch: int | None = None
    """The policies that it was judged under; None for an undo."""
    valid_until: float = inf
    outputs: Json = field(default_factory=dict)
    """To `accept`: what a person has reported."""


@dataclass(frozen=True, slots=True)
class Audit:
    """See whether applied objects have drifted; None means all of them."""

    keys: frozenset[str] | None


@dataclass(frozen=True, slots=True)
class Watch:
    """From now on, report changes to these and no others."""

    targets: frozenset[Target]


Job = Survey | Prepare | Dispatch | Check | Revert | Audit | Invoke
Command = Job | Watch | Entry


# Events.


@dataclass(frozen=True, slots=True)
class Surveyed:
    findings: dict[str, Finding]
    problem: Problem | None = None
    evidence: dict[str, tuple[Exhibit, ...] | str] = field(default_factory=dict)
    """For each decision that requires evidence: that, or the goals that it waits for."""
    guarded: frozenset[Target] = frozenset()
    """The objects that invariants read."""
    candidates: dict[str, tuple[Candidate, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Prepared:
    task: str
    finding: Finding | Problem
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class Performed:
    """Actions that are in neither `done` nor `doubtful` certainly did not happen."""

    task: str
    done: tuple[Undo, ...] = ()
    objects: dict[str, Json] = field(default_factory=dict)
    doubtful: tuple[str, ...] = ()
    conflicted: bool = False
    problem: Problem | None = None


@dataclass(frozen=True, slots=True)
class Checked:
    task: str
    outputs: Json | None = None
    waiting: str = ""
    problem: Problem | None = None


@dataclass(frozen=True, slots=True)
class Reverted:
    step: str
    left: tuple[str, ...] = ()
    problem: Problem | None = None
    changes: tuple[Json, ...] = ()
    doubtful: bool = False
    """Whether a write got no answer."""


@dataclass(frozen=True, slots=True)
class Audited:
    drifted: dict[str, list[str]] = field(default_factory=dict)
    """The objects that have drifted, by task."""
    kept: frozenset[Target] = frozenset()
    editors: tuple[str, ...] = ()
    """The field managers that last changed them."""
    problem: Problem | None = None


class Reply(StrEnum):
    RUNNING = "Running"
    DONE = "Done"
    REFUTED = "Refuted"
    """It claims success, and a validator says otherwise."""
    FAILED = "Failed"
    UNKNOWN = "Unknown"
    UNSENT = "Unsent"
    """The run was halted before the call was sent."""


@dataclass(frozen=True, slots=True)
class Answer:
    reply: Reply
    message: str = ""
    retryable: bool = False
    """For FAILED, whether to try again. For UNKNOWN, whether asking again may help."""
    doubtful: bool = False
    """For FAILED, whether it may have left an effect all the same."""
    unheard: bool = False
    """For FAILED, that all it rests on is that the other side does not know the invocation."""
    outputs: Json = field(default_factory=dict)
    evidence: Json = field(default_factory=dict)
    """Kept in the ledger."""
    handle: str = ""
    """For RUNNING: what names the call from now on. It proceeds once that is durable."""


@dataclass(frozen=True, slots=True)
class Answered:
    task: str
    request: Invoke
    answer: Answer


@dataclass(frozen=True, slots=True)
class Progressed:
    """A word from a call that is still in flight."""

    task: str
    note: str


@dataclass(frozen=True, slots=True)
class Changed:
    """These watched objects or collections may have changed."""

    keys: frozenset[str]


Event = (
    Surveyed | Prepared | Performed | Checked | Reverted | Audited | Changed | Answered | Progressed
)
