"""Label selectors, as Kubernetes writes them."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from intentctl.api.base import Model

_KEY = r"^([a-z0-9][-.a-z0-9]*/)?[A-Za-z0-9][-_.A-Za-z0-9]*$"
Key = Annotated[str, Field(pattern=_KEY, max_length=317)]
Value = Annotated[str, Field(pattern=r"^[-_.A-Za-z0-9]*$", max_length=63)]


class Requirement(Model):
    """One condition on a label."""

    rules = (
        (
            "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",
            "In and NotIn need values; Exists and DoesNotExist take none",
        ),
    )

    key: Key
    """The label's key."""
    operator: Literal["In", "NotIn", "Exists", "DoesNotExist"]
    """How the label is tested."""
    values: list[Value] = Field(default_factory=list, max_length=100)
    """The values for In and NotIn."""

    @model_validator(mode="after")
    def _values_fit(self) -> Self:
        if (self.operator in ("In", "NotIn")) != bool(self.values):
            raise ValueError(self.rules[0][1])
        return self

    def holds(self, labels: Mapping[str, str]) -> bool:
        found = labels.get(self.key) in self.values if self.values else self.key in labels
        return found == (self.operator in ("In", "Exists"))

    def query(self) -> str:
        if self.values:
            return f"{self.key} {self.operator.lower()} ({','.join(self.values)})"
        return self.key if self.operator == "Exists" else f"!{self.key}"


class LabelSelector(Model):
    """Matches objects whose labels meet every condition."""

    match_labels: dict[Key, Value] = Field(default_factory=dict, max_length=100)
    """Labels that must have exactly these values."""
    match_expressions: list[Requirement] = Field(default_factory=list, max_length=100)
    """Further conditions."""

    def matches(self, labels: Mapping[str, str]) -> bool:
        return all(labels.get(key) == value for key, value in self.match_labels.items()) and all(
            requirement.holds(labels) for requirement in self.match_expressions
        )

    def query(self) -> str:
        equal = [f"{key}={value}" for key, value in self.match_labels.items()]
        return ",".join(equal + [requirement.query() for requirement in self.match_expressions])
