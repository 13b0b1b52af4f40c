"""The built-in outcomes, and the inputs that each takes."""

from typing import Any, Self

from pydantic import ConfigDict, Field, model_validator

from intentctl.api.base import Json, Model, Name
from intentctl.api.bundle import Bundle
from intentctl.api.claims import VerifyInputs
from intentctl.api.job import JobInputs
from intentctl.api.selector import LabelSelector

MAX_OBJECTS = 2000

APPLIED = "objects.applied"
PATCHED = "objects.patched"
DELETED = "objects.deleted"
EVICTED = "pods.evicted"
OBSERVED = "objects.observed"
COMPUTED = "value.computed"
VERIFIED = "claims.verified"
JOB = "job.completed"

PURE = COMPUTED, VERIFIED
"""Those that have no action."""
LIVE = APPLIED, PATCHED, OBSERVED
"""Those whose outputs are objects that exist."""


class ObjectInputs(Model):
    objects: list[Json] = Field(max_length=MAX_OBJECTS)
    """Manifests. Each needs apiVersion, kind and metadata.name."""


class ApplyInputs(ObjectInputs):
    objects: list[Json] = Field(default_factory=list, max_length=MAX_OBJECTS)
    """Manifests. Each needs apiVersion, kind and metadata.name."""
    bundle: Bundle | None = None
    """Manifests that are kept elsewhere and pinned by digest, in place of `objects`."""
    take_ownership: bool = False
    """Overwrite fields that another manager owns, as `kubectl apply --force-conflicts` does."""
    prune: bool = False
    """Delete objects that an earlier revision applied and this one no longer lists."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if ("objects" in self.model_fields_set) == (self.bundle is not None):
            raise ValueError("give either objects or bundle")
        return self


class ObjectSelector(LabelSelector):
    api_version: str
    """The objects' apiVersion."""
    kind: str
    """The objects' kind."""
    namespace: str | None = None
    """Defaults to the Intent's."""


class PodSelector(ObjectSelector):
    api_version: str = Field(default="v1", pattern="^v1$")
    kind: str = Field(default="Pod", pattern="^Pod$")
    node_name: Name | None = None
    """Only the pods on this node, apart from those that would come straight back: a DaemonSet's
    and mirror pods."""
    all_namespaces: bool = False
    """Look in every namespace."""

    @model_validator(mode="after")
    def _one_scope(self) -> Self:
        if self.all_namespaces and self.namespace:
            raise ValueError("give either namespace or allNamespaces")
        return self


class DeleteInputs(ObjectInputs):
    objects: list[Json] = Field(default_factory=list, max_length=MAX_OBJECTS)
    selector: ObjectSelector | None = None
    """Chooses the objects by label, in place of `objects`."""
    max: int | None = Field(default=None, ge=1, le=MAX_OBJECTS)
    """Required with `selector`. If more objects match, none is touched."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if ("objects" in self.model_fields_set) == (self.selector is not None):
            raise ValueError("give either objects or selector")
        if (self.selector is None) != (self.max is None):
            raise ValueError("selector and max go together: max is the most objects it may match")
        return self


class EvictInputs(DeleteInputs):
    selector: PodSelector | None = None


class ComputeInputs(Model):
    """Any names and values. Each, with its expressions resolved, becomes an output."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Any]


INPUTS: dict[str, type[Model]] = {
    APPLIED: ApplyInputs,
    PATCHED: ObjectInputs,
    DELETED: DeleteInputs,
    EVICTED: EvictInputs,
    OBSERVED: ObjectInputs,
    COMPUTED: ComputeInputs,
    VERIFIED: VerifyInputs,
    JOB: JobInputs,
}

PRUNED = "objects.pruned"
RESTORED = "objects.restored"
DECIDED = "decision.made"
INTERNAL = frozenset({PRUNED, RESTORED, DECIDED})
"""The outcomes of tasks that only the controller makes."""


def is_call(outcome: str) -> bool:
    return outcome == JOB or not (outcome in INPUTS or outcome in INTERNAL)


def inputs_of(outcome: str) -> type[Model]:
    """A capability's inputs are checked by the planner, against each candidate's own schema."""
    return INPUTS.get(outcome, ComputeInputs)
