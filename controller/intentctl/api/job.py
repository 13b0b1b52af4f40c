"""A Job, as a Capability's executor and as the inputs of `job.completed`."""

from itertools import product
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from intentctl.api.base import Model, Name
from intentctl.api.names import GROUP

MAX_RIGHTS = 256
OWN_VARIABLES = "INTENTCTL_"
READS = frozenset({"get", "list", "watch"})

Word = Annotated[str, Field(pattern=r"^[^\x00]*$", max_length=16384)]
Quantity = Annotated[str, Field(pattern=r"^[0-9][.0-9]*[a-zA-Z]{0,2}$", max_length=32)]
Group = Annotated[str, Field(pattern=r"^[-.a-z0-9]*$", max_length=253)]
Plural = Annotated[str, Field(pattern=r"^[-a-z0-9]+(/[-a-z0-9]+)?$", max_length=127)]
Key = Annotated[str, Field(min_length=1, max_length=253)]
Verb = Literal["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"]


class SecretKey(Model):
    """A value in a Secret in the Intent's namespace, which its service account may `get`."""

    name: Name
    """The Secret."""
    key: Key
    """The key in it."""


class Source(Model):
    """Where a value comes from."""

    secret_key_ref: SecretKey
    """A Secret."""


class Variable(Model):
    """An environment variable."""

    name: str = Field(pattern=r"^[_a-zA-Z][_a-zA-Z0-9]*$", max_length=253)
    """Its name, which may not begin with INTENTCTL_."""
    value: Word | None = None
    """Its value, as it is: `$(NAME)` is not expanded."""
    value_from: Source | None = None
    """In place of `value`."""

    @model_validator(mode="after")
    def _one_value(self) -> Self:
        if (self.value is None) == (self.value_from is None):
            raise ValueError("give either value or valueFrom")
        if self.name.startswith(OWN_VARIABLES):
            raise ValueError(f"names that begin with {OWN_VARIABLES} are the controller's")
        return self


class Resources(Model):
    """As in a container, with each quantity as a string."""

    requests: dict[str, Quantity] | None = Field(default=None, max_length=16)
    """What it is sure to get."""
    limits: dict[str, Quantity] | None = Field(default=None, max_length=16)
    """The most that it may use."""


class Rule(Model):
    """As in a Role, with no wildcard. The Intent's service account must hold it too."""

    api_groups: list[Group] = Field(min_length=1, max_length=8)
    """`""` is the core group."""
    resources: list[Plural] = Field(min_length=1, max_length=16)
    """Such as `configmaps` or `deployments/scale`."""
    verbs: list[Verb] = Field(min_length=1, max_length=8)
    """What may be done to them."""
    resource_names: list[Key] | None = Field(default=None, min_length=1, max_length=16)
    """Limits it to these objects."""

    @property
    def rights(self) -> list[tuple[str, str, str, str]]:
        """Each verb, group, resource and name."""
        names = self.resource_names or [""]
        return list(product(self.verbs, self.api_groups, self.resources, names))

    @model_validator(mode="after")
    def _not_ours(self) -> Self:
        if GROUP in self.api_groups and not READS.issuperset(self.verbs):
            raise ValueError(f"a Job may not write to {GROUP}")
        return self


class Job(Model):
    """One container, run once in the Intent's namespace as a restricted batch/v1 Job."""

    image: str = Field(pattern=r"^[!-~]+$", max_length=512)
    """The image. A digest makes sure that what runs is what was approved."""
    command: list[Word] | None = Field(default=None, max_length=64)
    """Replaces the image's entrypoint. `$(NAME)` is not expanded."""
    args: list[Word] | None = Field(default=None, max_length=64)
    """Its arguments. `$(NAME)` is not expanded."""
    env: list[Variable] | None = Field(default=None, max_length=64)
    """Its environment."""
    resources: Resources | None = None
    """Its requests and limits."""
    # `rules` is taken: on a Model, it is what the API server enforces.
    grants: list[Rule] | None = Field(default=None, alias="rules", max_length=16)
    """What it may do in the namespace. With none, it gets no token."""

    @property
    def rights(self) -> list[tuple[str, str, str, str]]:
        return [right for rule in self.grants or () for right in rule.rights]

    @property
    def secret_keys(self) -> list[SecretKey]:
        return [v.value_from.secret_key_ref for v in self.env or () if v.value_from]

    @property
    def secrets(self) -> list[str]:
        return sorted({reference.name for reference in self.secret_keys})

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if len(self.rights) > MAX_RIGHTS:
            raise ValueError(f"rules give at most {MAX_RIGHTS} rights, counting each verb and name")
        return self


class JobInputs(Job):
    compensation: Job | None = None
    """The Job that undoes it. Without one, it is irreversible."""
