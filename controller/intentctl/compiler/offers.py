"""An offer: a capability as it was when it was read, and the action of calling it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from intentctl.api.base import Json
from intentctl.api.capability import CapabilitySpec
from intentctl.compiler.hashing import digest


@dataclass(frozen=True)
class Offer:
    name: str
    spec: CapabilitySpec

    @cached_property
    def hash(self) -> str:
        return digest([self.name, self.spec.dump()])

    @property
    def built_in(self) -> bool:
        return self.name.startswith("builtin/")

    @property
    def pure(self) -> bool:
        return not self.spec.effects

    @property
    def reversible(self) -> bool:
        return self.pure or self.spec.compensation is not None

    @property
    def repeatable(self) -> bool:
        return self.pure or self.spec.idempotent

    def declared(self, inputs: dict[str, Any]) -> Json:
        """The inputs that it gets."""
        properties = (self.spec.input_schema or {}).get("properties")
        return (
            inputs if properties is None else {k: v for k, v in inputs.items() if k in properties}
        )

    def undoing(self) -> "Offer":
        """Its compensation, as an offer of its own. That answers for itself, and has no undo."""
        assert self.spec.compensation
        kept = {"version", "provides", "effects", "attempts", "concurrency"}
        spec = CapabilitySpec(
            **self.spec.model_dump(include=kept),
            executor=self.spec.compensation.executor,
            idempotent=self.spec.compensation.idempotent,
        )
        return Offer(self.name, spec)

    def to_json(self) -> Json:
        return {"name": self.name, "spec": self.spec.dump()}

    @classmethod
    def from_json(cls, stored: Json) -> "Offer":
        return cls(stored["name"], CapabilitySpec.parse(stored["spec"]))
