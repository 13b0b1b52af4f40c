"""Intent: why a change is wanted, and what may and may not change."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from intentctl.api.answers import Prompt
from intentctl.api.base import Cel, Duration, Id, Json, Model, Name, Resource, Text
from intentctl.api.claims import Proposers
from intentctl.api.names import PROPOSAL_PREFIX, RETRY
from intentctl.api.rules import (
    Budget,
    Constraint,
    Effects,
    IntentDecision,
    NonGoal,
    Preferences,
    Risk,
)
from intentctl.api.schedule import Schedule
from intentctl.api.status import IntentStatus

MAX_GOALS = 2000
_AIMLESS = "goals is required, or a source.utterance to draft them from"
_UNAUTHORIZED = "authorization.serviceAccountName is required with goals"


class Source(Model):
    """Where the Intent came from."""

    utterance: str = Field(max_length=16384)
    """The request in its author's words. Shown to approvers, and never obeyed."""


class Authorization(Model):
    """Whose rights the steps use."""

    service_account_name: Name
    """A service account in the Intent's namespace. Authors need the RBAC verb `use` on it."""


class Alternative(Model):
    """Another way to reach a goal."""

    outcome: str = Field(min_length=1, max_length=253)
    """As in a goal."""
    inputs: Json = Field(default_factory=dict)
    """As in a goal."""
    success: list[Cel] | None = Field(default=None, max_length=32)
    """Replaces the goal's success conditions."""


class ForEach(Model):
    """Runs a goal once for each item of a list. Its inputs and success read `item`."""

    items: Cel
    """CEL over earlier goals that gives the list."""
    key: Cel | None = None
    """CEL over `item` that names it. Of items with one key only the first runs. Default: the whole
    item."""
    priority: Cel | None = None
    """CEL over `item` that gives a number. The highest are admitted and started first."""
    more: Cel | None = None
    """CEL over a finished child's `outputs` and `item` that gives items one level deeper."""
    max: int = Field(default=100, ge=1, le=MAX_GOALS)
    """The most children. A longer `items` runs nothing; what `more` finds past it is left."""
    max_depth: int | None = Field(default=None, ge=1, le=32)
    """How many levels `more` may add. Default 3."""
    max_cost: float | None = Field(default=None, ge=0, le=1e12)
    """The most that the children's calls may cost in one run."""
    waves: list[Annotated[int, Field(ge=1, le=MAX_GOALS)]] | None = Field(
        default=None, min_length=1, max_length=20
    )
    """How many children each wave has. A wave starts when the one before has ended, and the last
    size repeats. Default: all at once."""
    tolerate: int = Field(default=0, ge=0, le=MAX_GOALS)
    """How many children may fail before the run does."""


class Goal(Model):
    """One thing that must become true."""

    id: Id
    """Names the goal in dependsOn, in expressions and in messages."""
    description: Text | None = None
    """The goal in words."""
    outcome: str = Field(default_factory=str, min_length=1, max_length=253)
    """What must become true: objects.applied, objects.patched, objects.deleted, pods.evicted,
    objects.observed, job.completed, value.computed, claims.verified, or what a Recipe or a
    Capability provides. Left out, the goal is open: the Intent waits for a proposed TaskGraph."""
    inputs: Json = Field(default_factory=dict)
    """The outcome's inputs, such as `objects`. `${{ CEL }}` in a string reads earlier goals'
    outputs; `$${{` is the literal text."""
    depends_on: list[Id] = Field(default_factory=list, max_length=MAX_GOALS)
    """Goals that must succeed first. Goals named in `${{ }}` are added by themselves."""
    success: list[Cel] = Field(default_factory=list, max_length=32)
    """CEL over `objects` as read back from the cluster, `outputs` and `goals`. The goal waits
    until all are true, and fails at its timeout."""
    wait: bool | None = None
    """Also wait until the objects are ready, by the rules of kstatus. Default false."""
    timeout: Duration | None = None
    """How long the goal may work and wait, not counting time spent waiting for people.
    Default 10m."""
    irreversible: bool | None = None
    """Treat the goal's writes as impossible to undo: an undo stops here. Default false."""
    keep: bool | None = None
    """Never undo this goal; an undo passes over it. Default false."""
    when: Cel | None = None
    """CEL over `goals`, `decisions` and `answers`. If it is false, the goal is skipped."""
    priority: int | None = Field(default=None, ge=-1000, le=1000)
    """A goal does not start while one of higher priority is working. Default 0."""
    for_each: ForEach | None = None
    """Makes a child task for each item of a list."""
    proposers: Proposers | None = None
    """Asks several Capabilities, and gives their consensus or has a person choose."""
    promotes: Id | None = None
    """A claims.verified goal, whose verified claims this goal makes canonical."""
    alternatives: list[Alternative] | None = Field(default=None, max_length=8)
    """Of the ways that rules and rights permit, the one that breaks the least weight of Soft
    constraints is taken. A tie goes to the earlier."""
    serves: list[Id] | None = Field(default=None, max_length=100)
    """Makes this goal a means to these ends. They wait for it, and it is skipped with them."""


class ObjectMetadata(Model):
    """Which object of a kind."""

    name: str = Field(min_length=1, max_length=512)
    """Its name."""
    namespace: Name | None = None
    """Defaults to the Intent's."""


class ObjectName(Model):
    """An object, named as in a manifest."""

    api_version: str = Field(min_length=1, max_length=320)
    """Its apiVersion."""
    kind: str = Field(min_length=1, max_length=253)
    """Its kind."""
    metadata: ObjectMetadata
    """Its name and namespace."""


class Invariant(Model):
    """Something that must stay true of the cluster. While it is not, no step starts."""

    id: Id
    """Names the invariant in messages."""
    description: Text | None = None
    """The invariant in words."""
    objects: list[ObjectName] = Field(min_length=1, max_length=50)
    """The objects to read. All must exist."""
    rule: Cel
    """CEL over `objects`."""


class OpenQuestion(Prompt):
    """Something that the author does not know yet. Goals read the answer as `answers.<id>`."""

    blocks: list[Id] | None = Field(default=None, max_length=MAX_GOALS)
    """Goals that wait for the answer, besides those that read it."""
    assume: Text | None = None
    """Stands for the answer until there is one. Nothing irreversible may rest on it."""


class Assumption(Model):
    """Something taken to be true without being checked. Approvers are shown it."""

    id: Id
    """Names the assumption."""
    statement: Text
    """What is assumed."""
    reason: Text | None = None
    """Why."""


class Subject(Model):
    """Someone whom the change affects. Approvers are told."""

    id: str = Field(min_length=1, max_length=253)
    """A person, team or population."""
    description: Text | None = None
    """How they are affected."""
    goals: list[Id] | None = Field(default=None, min_length=1, max_length=MAX_GOALS)
    """The goals that affect them. Default: all."""


class Termination(Model):
    """How a run ends when it does not succeed."""

    deadline: Duration | None = None
    """How long one run may take, waiting for people included. No limit by default."""
    on_failure: Literal["Compensate", "Hold"] = "Compensate"
    """Compensate undoes the failed run's steps in reverse. Hold leaves them."""


class IntentSpec(Model):
    """The contract that the controller carries out."""

    source: Source | None = None
    """Where the Intent came from."""
    authorization: Authorization | None = None
    """Whose rights the steps use. Required with goals."""
    goals: list[Goal] = Field(default_factory=list, min_length=1, max_length=MAX_GOALS)
    """What must become true. Goals that do not depend on each other run in parallel. With none,
    the status offers readings of the utterance, and nothing runs until one is adopted."""
    non_goals: list[NonGoal] = Field(default_factory=list, max_length=100)
    """What must not happen."""
    constraints: list[Constraint] = Field(default_factory=list, max_length=100)
    """What must hold for every action."""
    reserved_decisions: list[IntentDecision] = Field(default_factory=list, max_length=100)
    """Which actions wait for people."""
    invariants: list[Invariant] = Field(default_factory=list, max_length=20)
    """What must stay true of the cluster while the goals are reached."""
    effects: Effects | None = None
    """Which kinds of change are permitted."""
    risk: Risk | None = None
    """How much may be at stake."""
    preferences: Preferences | None = None
    """How capabilities are ranked."""
    budget: Budget | None = None
    """What one run may spend on capabilities."""
    affected_subjects: list[Subject] = Field(default_factory=list, max_length=50)
    """Whom the change affects."""
    open_questions: list[OpenQuestion] = Field(default_factory=list, max_length=50)
    """What is not known yet. Each holds back only the goals that depend on it."""
    answers: Json | None = None
    """The answers to open questions, by id. `intentctl answer` sets them."""
    assumptions: list[Assumption] = Field(default_factory=list, max_length=50)
    """What is taken to be true without being checked."""
    supersedes: Name | None = None
    """An Intent in this namespace that stops for good, and whose fields this one may take.
    The author needs the right to update it."""
    schedule: Schedule | None = None
    """Runs it again and again."""
    termination: Termination = Field(default_factory=Termination)
    """How a run ends when it does not succeed."""
    lifecycle: Literal["Continuous", "Once"] = "Continuous"
    """Continuous repairs applied objects when they drift. Once leaves them after success."""
    desired_state: Literal["Active", "Paused", "Revoked"] = "Active"
    """Paused starts no new step. Revoked stops the Intent and undoes its latest run."""

    rules = (
        ("has(self.goals) || has(self.source) && self.source.utterance != ''", _AIMLESS),
        ("!has(self.goals) || has(self.authorization)", _UNAUTHORIZED),
    )

    @model_validator(mode="after")
    def _can_be_acted_on(self) -> Self:
        if not (self.goals or (self.source and self.source.utterance)):
            raise ValueError(_AIMLESS)
        if self.goals and not self.authorization:
            raise ValueError(_UNAUTHORIZED)
        return self

    @property
    def account(self) -> str:
        return self.authorization.service_account_name if self.authorization else ""


class Intent(Resource):
    """A change to the cluster, with its limits and the decisions that belong to people."""

    plural = "intents"
    short_names = ("int",)
    status_subresource = True
    written_by_users = True
    columns = (
        ("Phase", "string", ".status.phase"),
        ("Tasks", "string", ".status.progress"),
        ("Message", "string", ".status.summary"),
    )
    wide_columns = (
        ("Generation", "integer", ".metadata.generation"),
        ("Observed", "integer", ".status.observedGeneration"),
        ("Retry", "string", ".metadata.annotations." + RETRY.replace(".", r"\.")),
        ("Retried", "string", ".status.retry"),
        ("Question", "string", ".status.openQuestions[0].id"),
        ("Dropped", "string", ".status.dropped[0]"),
        ("Overlap", "string", ".status.overlaps[0].intent"),
        ("Objects", "string", ".status.objectNames"),
    )
    rules = (
        ("size(self.metadata.name) <= 63", "an Intent's name has at most 63 characters"),
        (
            f"!self.metadata.name.startsWith('{PROPOSAL_PREFIX}')",
            f"names that begin with '{PROPOSAL_PREFIX}' are kept for proposed TaskGraphs",
        ),
    )

    spec: IntentSpec
    """The contract that the controller carries out."""
    status: IntentStatus = Field(default_factory=IntentStatus)
    """What the controller has seen and done. Only the controller may write it."""
