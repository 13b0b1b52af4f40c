"""The guards that an Intent and an IntentPolicy share."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from intentctl.api.answers import Prompt
from intentctl.api.base import Cel, Duration, Id, Model, RiskLevel, Text

Subjects = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=512)]], Field(max_length=100)
]

Source = Literal[
    "UserExplicit",
    "UserConfirmed",
    "OrganizationPolicy",
    "Law",
    "SystemSafety",
    "Inferred",
    "Environment",
]
Effect = Annotated[str, Field(pattern=r"^[-a-z0-9*]+:([-a-z]+|\*)$", max_length=128)]


class NonGoal(Model):
    """Something that must not happen. No approval overrides it."""

    id: Id
    """Names the non-goal in messages."""
    description: Text | None = None
    """What must not happen, in words. Shown when an action is refused."""
    match: Cel
    """CEL over `action` and `intent`. An action for which it is true, or errs, is refused."""


class Constraint(Model):
    """Something that must hold for every action."""

    id: Id
    """Names the constraint in messages."""
    description: Text | None = None
    """The rule in words. Shown when an action is refused."""
    rule: Cel
    """CEL over `action` and `intent`. An action for which it is false, or errs, breaks it."""
    strength: Literal["Hard", "Soft"] = "Hard"
    """Hard: an action that breaks the rule never runs. Soft: it only counts against one of a
    goal's alternatives, and is shown to approvers."""
    weight: int | None = Field(default=None, ge=1, le=1000)
    """How much breaking a Soft rule counts. Default 1."""
    source: Source | None = None
    """Where the rule came from. Left out, it is OrganizationPolicy in a policy, Inferred if a
    service account is among the authors, and otherwise UserExplicit. An Inferred rule can only
    become UserConfirmed, and only by a person's edit."""

    rules = (("!has(self.weight) || self.strength == 'Soft'", "only a Soft rule has a weight"),)


class Risk(Model):
    """How much may be at stake."""

    ceiling: RiskLevel
    """An action above this is refused. None: reads only. Low: creates. Medium: changes and
    deletions that can be undone. High: everything."""


class Effects(Model):
    """Which kinds of change are permitted. An effect is `<resource>:<verb>`, such as
    `deployments:update`. `*` matches any text, and the verb `write` matches every verb."""

    allowed: list[Effect] | None = Field(default=None, max_length=100)
    """If given, any other effect is refused."""
    denied: list[Effect] | None = Field(default=None, max_length=100)
    """These are refused, even if allowed."""


Weight = Annotated[float, Field(ge=0, le=1e6)]


class Preferences(Model):
    """How capabilities are ranked: the least weighted sum wins. They never refuse one."""

    cost: Weight | None = None
    """For each unit of cost. Default 1."""
    risk: Weight | None = None
    """For each level of risk. Default 1."""
    latency: Weight | None = None
    """For each second. Default 0.01."""
    irreversibility: Weight | None = None
    """For a call that cannot be undone. Default 2."""
    verifiability: Weight | None = None
    """Taken off for validators and an output schema. Default 0.5."""
    permissions: Weight | None = None
    """For each effect and right. Default 0.1."""


class Budget(Model):
    """What one run may spend on capabilities."""

    cost: float | None = Field(default=None, ge=0)
    """The most that its calls may cost together. No limit by default."""
    escalations: int | None = Field(default=None, ge=0, le=20)
    """How often a task may move on to another capability after a failure. Default 2."""


class Evidence(Model):
    """Something that the approver must be shown. The decision is not asked without it."""

    id: Id
    """Names the evidence."""
    description: Text | None = None
    """What it shows."""
    value: Cel
    """CEL over `goals` and `answers`. The digest covers its value, which may not be empty."""


class Option(Model):
    """One of the things that an approver may choose."""

    id: Id
    """The value for an Approval's spec.option."""
    description: Text | None = None
    """What choosing it means."""


class Owners(Model):
    """Who may decide. Each also needs the RBAC verb `approve` on the Intent."""

    rules = (
        (
            "(has(self.users) && size(self.users) > 0)"
            " || (has(self.groups) && size(self.groups) > 0)",
            "name at least one user or group",
        ),
    )

    users: Subjects = Field(default_factory=list)
    """Usernames, as the API server knows them."""
    groups: Subjects = Field(default_factory=list)
    """Groups. `system:authenticated` means anyone who holds `approve`."""

    @model_validator(mode="after")
    def _someone(self) -> Self:
        if not (self.users or self.groups):
            raise ValueError(self.rules[0][1])
        return self


class Decision(Model):
    """What every reserved decision says."""

    id: Id
    """Names the decision in an Approval. A policy's is called `<policy>/<id>`."""
    question: Text
    """What the approver is asked."""
    owners: Owners
    """Who may decide."""
    quorum: int = Field(default=1, ge=1, le=100)
    """How many different people must approve."""
    valid_for: Duration = "24h"
    """How long an approval lasts once it is given."""
    allow_self_approval: bool = False
    """Whether the Intent's authors may approve."""
    consequences: Text | None = None
    """What follows from approving, in words. Shown to the approver."""
    evidence: list[Evidence] | None = Field(default=None, max_length=10)
    """What the approver must be shown."""
    timeout: Duration | None = None
    """How long the owners have, from when they are first asked. No limit by default."""
    on_timeout: Literal["Reject", "Hold"] | None = None
    """Reject, the default, fails the run. Hold blocks it until a retry. Neither approves."""


class IntentDecision(Decision):
    """Actions that wait for people: those of `goals`, and those that `match`."""

    rules = (
        (
            "has(self.goals) || has(self.match) || has(self.options) || has(self.answers)",
            "say what is reserved (goals or match), or what is asked (options or answers)",
        ),
    )

    goals: list[Id] | None = Field(default=None, min_length=1, max_length=2000)
    """Every action of these goals is reserved."""
    match: Cel | None = None
    """CEL over `action` and `intent`. Every action for which it is true is reserved."""
    options: list[Option] | None = Field(default=None, min_length=2, max_length=20)
    """Each approval names one, and a quorum must agree. Goals read `decisions.<id>.option`."""
    answers: list[Prompt] | None = Field(default=None, min_length=1, max_length=20)
    """Values that each approval supplies. Goals read `decisions.<id>.answers.<id>`."""

    @model_validator(mode="after")
    def _reserves_something(self) -> Self:
        if not (self.goals or self.match or self.options or self.answers):
            raise ValueError(self.rules[0][1])
        return self


class PolicyDecision(Decision):
    """Actions that wait for people, whatever the Intent says."""

    match: Cel
    """CEL over `action` and `intent`. Every action for which it is true is reserved."""
