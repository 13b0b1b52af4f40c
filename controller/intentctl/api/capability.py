"""Capability: one way to bring an outcome about, and what it costs and risks."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from intentctl.api.base import Cel, Duration, Json, Keywords, Model, Resource, RiskLevel, Text
from intentctl.api.connectors import Executor

NamedEffect = Annotated[str, Field(pattern=r"^[-a-z0-9]+:[-a-z]+$", max_length=128)]


class Compensation(Model):
    """How a call is undone. Its inputs are `invocationId`, `inputs` and `outputs` of that call."""

    executor: Executor
    """What is called."""
    idempotent: bool = False
    """Whether it may be sent again when its result is unknown."""


class CapabilitySpec(Model):
    """What it does, and how it is reached."""

    version: str = Field(min_length=1, max_length=64)
    """Its version, which is sent with each call and recorded."""
    provides: str = Field(pattern=r"^[a-z0-9]([-._a-z0-9]*[a-z0-9])?$", max_length=253)
    """The outcome that it brings about."""
    description: Text | None = None
    """What it does, in words."""
    keywords: Keywords | None = None
    """Further words, in any language, by which a request is recognised as being about it."""
    effects: list[NamedEffect] = Field(max_length=20)
    """What it changes, such as `tickets:write`. An empty list says that it is pure."""
    basis: Keywords | None = None
    """The models and data that its answers rest on. Two Capabilities that share one, or a model
    executor's model, are not independent, as proposers or as producer and verifier."""
    idempotent: bool = False
    """Whether a call whose result is unknown may be sent again, under the same id."""
    verify: list[Cel] = Field(default_factory=list, max_length=32)
    """CEL over `inputs` and `outputs`; all must hold. With none, it is never chosen."""
    input_schema: Json | None = None
    """A JSON Schema. If it lists `properties`, no other input is sent."""
    output_schema: Json | None = None
    """A JSON Schema that the outputs must meet."""
    executor: Executor
    """How it is reached."""
    compensation: Compensation | None = None
    """How it is undone. With effects and without this, it is irreversible."""
    cancellable: bool = False
    """Whether a call may be cancelled when its run fails or is revoked, or its time is up."""
    cost: float = Field(default=0, ge=0, le=1e9)
    """What one call costs, in the unit of your budgets."""
    risk: RiskLevel = "None"
    """Raises the risk of its calls, which is at least Medium with effects, and High if those
    cannot be undone."""
    latency: Duration = "0s"
    """How long a call usually takes."""
    deterministic: bool = False
    """Whether the same inputs always give the same outputs."""
    cacheable: bool = False
    """Whether, if it is pure and deterministic, a result may be used again in the namespace."""
    attempts: int = Field(default=5, ge=1, le=100)
    """How often a call is tried before it is dead-lettered."""
    concurrency: int = Field(default=16, ge=1, le=1000)
    """How many of its calls may be open at once."""

    @model_validator(mode="after")
    def _job_is_judged(self) -> Self:
        """Rules and approvers see a compensating Job as a part of the Job that it undoes."""
        if self.compensation and self.compensation.executor.job and not self.executor.job:
            raise ValueError("only a job can have a job as its compensation")
        return self


class Capability(Resource):
    """A tool that Intents can reach. Their service account needs the RBAC verb `use` on it."""

    plural = "capabilities"
    short_names = ("cap",)
    scope = "Cluster"
    written_by_users = True
    columns = (
        ("Provides", "string", ".spec.provides"),
        ("Version", "string", ".spec.version"),
        ("Effects", "string", ".spec.effects"),
    )
    rules = (("size(self.metadata.name) <= 63", "a Capability's name has at most 63 characters"),)

    spec: CapabilitySpec
    """What it does, and how it is reached."""
