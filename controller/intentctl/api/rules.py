"""The guards that an Intent and an IntentPolicy share."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from intentctl.api.base import Cel, Duration, Id, Model, Text

Subjects = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=512)]], Field(max_length=100)
]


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
    """CEL over `action` and `intent`. An action for which it is false, or errs, is refused."""
    strength: Literal["Hard"] = "Hard"
    """Hard: an action that breaks the rule never runs."""
    source: Literal[
        "UserExplicit",
        "UserConfirmed",
        "OrganizationPolicy",
        "Law",
        "SystemSafety",
        "Inferred",
        "Environment",
    ] = "UserExplicit"
    """Where the rule came from. Shown when an action is refused."""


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


class IntentDecision(Decision):
    """Actions that wait for people: those of `goals`, and those that `match`."""

    rules = (("has(self.goals) || has(self.match)", "say what is reserved: goals, match or both"),)

    goals: list[Id] | None = Field(default=None, min_length=1, max_length=2000)
    """Every action of these goals is reserved."""
    match: Cel | None = None
    """CEL over `action` and `intent`. Every action for which it is true is reserved."""

    @model_validator(mode="after")
    def _reserves_something(self) -> Self:
        if not (self.goals or self.match):
            raise ValueError(self.rules[0][1])
        return self


class PolicyDecision(Decision):
    """Actions that wait for people, whatever the Intent says."""

    match: Cel
    """CEL over `action` and `intent`. Every action for which it is true is reserved."""
