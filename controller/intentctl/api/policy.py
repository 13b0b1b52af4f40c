"""IntentPolicy: what must hold, whatever an Intent's author wrote."""

from typing import Annotated

from pydantic import Field

from intentctl.api.base import Model, Name, Resource
from intentctl.api.names import SERVICE_ACCOUNT_PREFIX
from intentctl.api.rules import (
    Budget,
    Constraint,
    Effects,
    NonGoal,
    PolicyDecision,
    Preferences,
    Risk,
)
from intentctl.api.selector import LabelSelector

SshKey = Annotated[
    str,
    Field(pattern=r"^(ssh|ecdsa|sk)-[-@.a-z0-9]+ AAAA[A-Za-z0-9+/]+=*( .*)?\n?$", max_length=2048),
]


class ListedApprover(Model):
    """A person who may vote with a signature."""

    rules = (
        (
            f"!self.username.startsWith('{SERVICE_ACCOUNT_PREFIX}')",
            "a service account cannot be an approver; list a person",
        ),
    )

    username: str = Field(min_length=1, max_length=512)
    """Exactly the name by which the API server knows them. Under another, they would count twice
    and could approve their own Intent."""
    groups: list[Annotated[str, Field(max_length=512)]] = Field(
        default_factory=list, max_length=100
    )
    """The groups that their signed votes count for, besides system:authenticated."""
    keys: list[SshKey] = Field(min_length=1, max_length=10)
    """Their SSH public keys, each as the line of its .pub file."""


class Caps(Model):
    """What each namespace may have at once. Further work is held, and goes on by itself."""

    open_decisions: int | None = Field(default=None, ge=1, le=100_000)
    """How many decisions may wait for people."""
    cost_per_day: float | None = Field(default=None, ge=0, le=1e12)
    """What calls may cost in the last 24 hours."""


class IntentPolicySpec(Model):
    """The guards, and where they apply. With neither scope field, they apply everywhere."""

    namespaces: list[Name] | None = Field(default=None, min_length=1, max_length=1000)
    """Applies to an action when the Intent or the object is in one of these namespaces."""
    namespace_selector: LabelSelector | None = None
    """Applies to an action when the Intent's or the object's namespace has these labels."""
    non_goals: list[NonGoal] = Field(default_factory=list, max_length=100)
    """What must not happen."""
    constraints: list[Constraint] = Field(default_factory=list, max_length=100)
    """What must hold for every action."""
    reserved_decisions: list[PolicyDecision] = Field(default_factory=list, max_length=100)
    """Which actions wait for people."""
    approvers: list[ListedApprover] = Field(default_factory=list, max_length=500)
    """Whose signed Approvals count for Intents in these namespaces. A listing stands in for the
    RBAC verb `approve`; the person must still be among a decision's owners."""
    effects: Effects | None = None
    """Which kinds of change are permitted."""
    risk: Risk | None = None
    """How much may be at stake."""
    preferences: Preferences | None = None
    """How capabilities are ranked. An Intent may raise these weights, but not lower them."""
    budget: Budget | None = None
    """What one run may spend on capabilities."""
    caps: Caps | None = None
    """Back-pressure, for the Intents in each of these namespaces."""
    scheduled_runs_kept: int | None = Field(default=None, ge=2, le=10_000)
    """Has the controller delete a recurring Intent's Records, but for those of so many runs.
    Of several policies the highest counts. Left out, none is deleted."""


class IntentPolicy(Resource):
    """Guards that bind every Intent in their scope. All that match apply; they only tighten."""

    plural = "intentpolicies"
    short_names = ("ipol",)
    scope = "Cluster"
    written_by_users = True
    columns = (("Namespaces", "string", ".spec.namespaces"),)

    spec: IntentPolicySpec
    """The guards, and where they apply."""
