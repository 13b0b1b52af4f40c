"""Invariants: what must stay true of the live world while a run works."""

from dataclasses import dataclass

from intentctl.api.base import Json
from intentctl.api.intent import IntentSpec
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import cel, manifests
from intentctl.compiler.goals import Expressions
from intentctl.compiler.graph import unique
from intentctl.compiler.manifests import Reference

LAST_CHECK = "(invariants)"


@dataclass(frozen=True, slots=True)
class Invariant:
    label: str
    names: tuple[Reference, ...]
    rule: cel.Expression

    def violation(self, why: str) -> ProblemError:
        message = f"{self.label} does not hold: {why}; no step starts until it does"
        return ProblemError(Reason.INVARIANT_VIOLATED, message)

    def require(self, objects: list[Json]) -> None:
        try:
            if not cel.Scope({"objects": objects}).holds(self.rule):
                raise self.violation(f"`{self.rule.source}` is false")
        except cel.CelError as error:
            raise self.violation(f"`{self.rule.source}` errs ({error})") from None


def compile_invariants(spec: IntentSpec, namespace: str) -> tuple[Invariant, ...]:
    unique("invariant", spec.invariants)
    return tuple(
        Invariant(
            place + (f" ({written.description})" if written.description else ""),
            tuple(manifests.prepare([name.dump() for name in written.objects], namespace, place)),
            Expressions().parse(written.rule, "invariant", place),
        )
        for written in spec.invariants
        for place in [f"invariant {written.id}"]
    )
