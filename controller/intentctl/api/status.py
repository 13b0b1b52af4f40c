"""What a user sees of an Intent."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from pydantic import Field

from intentctl.api.answers import Prompt
from intentctl.api.base import Model
from intentctl.api.draft import Drafts
from intentctl.api.proposal import ProposalStatus
from intentctl.api.rules import Option, Owners
from intentctl.api.schedule import ScheduleStatus


class Phase(StrEnum):
    PENDING = "Pending"
    NEEDS_CLARIFICATION = "NeedsClarification"
    RUNNING = "Running"
    AWAITING_APPROVAL = "AwaitingApproval"
    PAUSED = "Paused"
    COMPENSATING = "Compensating"
    SUCCEEDED = "Succeeded"
    BLOCKED = "Blocked"
    FAILED = "Failed"
    REVOKED = "Revoked"


class Reason(StrEnum):
    """Why an Intent is stalled, or a task is trying again."""

    INVALID_SPEC = "InvalidSpec"
    NO_CAPABILITY = "NoCapability"
    AWAITING_PROPOSAL = "AwaitingProposal"
    AWAITING_ADOPTION = "AwaitingAdoption"
    AWAITING_BUNDLE = "AwaitingBundle"
    PERMISSION_DENIED = "PermissionDenied"
    NON_GOAL_VIOLATED = "NonGoalViolated"
    CONSTRAINT_VIOLATED = "ConstraintViolated"
    EFFECT_DENIED = "EffectDenied"
    RISK_EXCEEDED = "RiskExceeded"
    INVARIANT_VIOLATED = "InvariantViolated"
    INSUFFICIENT_EVIDENCE = "InsufficientEvidence"
    DECISION_TIMED_OUT = "DecisionTimedOut"
    INVALID_POLICY = "InvalidPolicy"
    ADMISSION_NOT_ENFORCED = "AdmissionNotEnforced"
    OWNED_ELSEWHERE = "OwnedElsewhere"
    NOT_FOUND = "NotFound"
    REFUSED = "Refused"
    UNAVAILABLE = "Unavailable"
    LIMIT_EXCEEDED = "LimitExceeded"
    REJECTED = "Rejected"
    DEADLINE_EXCEEDED = "DeadlineExceeded"
    VERIFICATION_FAILED = "VerificationFailed"
    CALL_FAILED = "CallFailed"
    DEAD_LETTERED = "DeadLettered"
    BUDGET_EXCEEDED = "BudgetExceeded"
    OUTCOME_UNKNOWN = "OutcomeUnknown"
    INTERNAL_ERROR = "InternalError"


AWAITED = frozenset({Reason.AWAITING_PROPOSAL, Reason.AWAITING_ADOPTION, Reason.AWAITING_BUNDLE})
"""Not faults: a part of the Intent has yet to come."""


@dataclass(frozen=True, slots=True)
class Problem:
    """A typed failure. The message names the goal, the rule or object, and what to do next."""

    reason: Reason
    message: str


class ProblemError(Exception):
    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.problem = Problem(reason, message if len(message) <= 4000 else f"{message[:4000]}…")

    def __str__(self) -> str:
        return self.problem.message


class Condition(Model):
    """One aspect of the Intent's state, in the form that kstatus reads."""

    type: str
    """Ready, Reconciling, Stalled, AwaitingApproval or WorldReverted."""
    status: Literal["True", "False"]
    """Whether it holds."""
    reason: str
    """The cause, in one word."""
    message: str
    """The cause, and what to do next."""
    observed_generation: int
    """The generation of the spec that this describes."""
    last_transition_time: str
    """When `status` last changed."""


class CountedVote(Model):
    """An Approval that counts."""

    approval: str
    """The Approval's name."""
    user: str
    """Who voted."""
    expires_at: str
    """When it stops counting."""
    choice: str | None = None
    """The option and answers that it gives, as JSON."""
    comment: str | None = None
    """The voter's comment."""


class IgnoredVote(Model):
    """An Approval that does not count."""

    approval: str
    """The Approval's name."""
    user: str
    """Who voted. Empty for a signed Approval that is nobody's."""
    why: str
    """Why it does not count."""


class Exhibit(Model):
    """Evidence that a decision requires."""

    id: str
    """Names the evidence."""
    description: str | None = None
    """What it shows."""
    source: str
    """The expression that gave it."""
    value: str
    """Its value, as JSON."""


class Overlap(Model):
    """An object that another Intent has fields in too."""

    intent: str
    """The other Intent, as namespace/name."""
    object: str
    """The object."""
    relation: Literal["Compatible", "Partitioned", "Blocked", "NeedsArbitration"]
    """Compatible: the same values. Partitioned: different fields. Blocked: different values, and
    this Intent yields. NeedsArbitration: different values, and a person must rule."""
    fields: list[str]
    """The first of the fields that both want."""


class PendingDecision(Model):
    """A question that waits for people."""

    id: str
    """The value for an Approval's spec.decision."""
    digest: str
    """The value for an Approval's spec.digest. It stands for exactly this change."""
    question: str
    """What the approver is asked."""
    owners: Owners
    """Who may decide."""
    quorum: int
    """How many different people must approve."""
    allow_self_approval: bool
    """Whether the Intent's authors may approve."""
    since: str
    """When this digest was first shown."""
    summary: list[str]
    """The change in short, a line for each action. `intentctl approve` shows all of it."""
    consequences: str | None = None
    """What follows from approving, in the words of the decision's author."""
    evidence: list[Exhibit] | None = None
    """What the approver must be shown."""
    options: list[Option] | None = None
    """An approval must name one of these."""
    answers: list[Prompt] | None = None
    """An approval must supply these."""
    affects: list[str] | None = None
    """Whom the Intent says that these actions affect."""
    cautions: list[str] | None = None
    """The Intent's assumptions, and the Soft constraints that these actions break."""
    times_out_at: str | None = None
    """When votes are no longer taken."""
    votes: list[CountedVote] = Field(default_factory=list)
    """The approvals so far."""
    ignored_votes: list[IgnoredVote] = Field(default_factory=list)
    """The latest votes that do not count, and why."""


class Suggestions(Drafts):
    """Readings of the utterance of an Intent that has no goals."""

    made_for: str
    """Stands for the revision and the retry that they were made for."""


class IntentStatus(Model):
    """What the controller has seen and done."""

    observed_generation: int = -1
    """The generation of the spec that this status describes."""
    phase: Phase | None = None
    """Where the Intent stands. Blocked goes on by itself once its cause is gone."""
    summary: str | None = None
    """The state in one short line."""
    run: int | None = None
    """The number of the latest run. An edit, a repair and a retry each start one."""
    retry: str | None = None
    """The latest value of the annotation intentctl.dev/retry that was acted on."""
    progress: str | None = None
    """Finished tasks out of all tasks of this run."""
    conditions: list[Condition] | None = None
    """Ready, Reconciling, Stalled, AwaitingApproval and WorldReverted."""
    pending_decisions: list[PendingDecision] | None = None
    """The questions that wait for people now."""
    open_questions: list[Prompt] | None = None
    """The questions that have no answer yet."""
    schedule: ScheduleStatus | None = None
    """For a recurring Intent: the next run, the latest ones, and what is carried."""
    spending: dict[str, float] | None = None
    """What its calls have cost in the last day, by the hour since the epoch."""
    drafts: Suggestions | None = None
    """For an Intent with no goals: the candidates that `intentctl adopt` takes."""
    proposal: ProposalStatus | None = None
    """For an Intent with open goals: what to propose for, and what came of the proposals."""
    object_names: str | None = None
    """The names of all the objects in the spec, with spaces between them; empty if none. Absent if
    there are over 20, or if a Recipe, Capability, bundle, selector or expression may name more."""
    overlaps: list[Overlap] | None = None
    """The first objects that this Intent shares with others."""
    dropped: list[str] | None = None
    """Objects that were applied, have left the spec, and still exist."""
    remains: list[str] | None = None
    """What an undo left in place, and why."""
