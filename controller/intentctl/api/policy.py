"""IntentPolicy: what must hold, whatever an Intent's author wrote."""

from pydantic import Field

from intentctl.api.base import Model, Name, Resource
from intentctl.api.rules import Constraint, NonGoal, PolicyDecision
from intentctl.api.selector import LabelSelector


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


class IntentPolicy(Resource):
    """Guards that bind every Intent in their scope. All that match apply; they only tighten."""

    plural = "intentpolicies"
    short_names = ("ipol",)
    scope = "Cluster"
    written_by_users = True
    columns = (("Namespaces", "string", ".spec.namespaces"),)

    spec: IntentPolicySpec
    """The guards, and where they apply."""
