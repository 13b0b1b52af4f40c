"""One goal becomes one task."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf
from typing import Any

from intentctl.api import outcomes
from intentctl.api.base import Json, seconds
from intentctl.api.claims import Proposers
from intentctl.api.intent import ForEach, Goal
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import cel, manifests, templates
from intentctl.compiler.bundles import Bundles
from intentctl.compiler.graph import DEFAULT_TIMEOUT, Fan, Task, checked_inputs, unknown
from intentctl.compiler.hashing import canonical, digest
from intentctl.compiler.manifests import Reference

DEFAULT_DEPTH = 3


class Expressions:
    """Parses an Intent's expressions, counts them, and gathers the tasks that they read."""

    def __init__(self) -> None:
        self._count = 0
        self._reads: set[str] = set()

    def parse(self, source: str, language: cel.Language, place: str) -> cel.Expression:
        try:
            expression = cel.parse(source, language)
        except cel.CelError as error:
            raise ProblemError(Reason.INVALID_SPEC, f"{place}: {error}") from None
        self.add(expression, place)
        return expression

    def add(self, expression: cel.Expression, place: str) -> None:
        self._count += 1
        templates.check_count(self._count, place)
        try:
            self._reads |= cel.tasks_named(expression)
        except cel.CelError as error:
            raise ProblemError(Reason.INVALID_SPEC, f"{place}: {error}") from None

    def take_reads(self) -> tuple[str, ...]:
        """The tasks read by the expressions since the last call."""
        reads, self._reads = self._reads, set()
        return tuple(sorted(reads))


def task_of(
    goal: Goal, namespace: str, expressions: Expressions, bundles: Bundles | None = None
) -> Task:
    place, bundles = f"goal {goal.id}", bundles or Bundles()
    fan = _fan(goal, goal.for_each, expressions) if goal.for_each else None
    fan = _panel(goal, goal.proposers) if goal.proposers else fan
    own = _way(
        goal.id,
        goal.outcome,
        goal.inputs,
        goal.success,
        namespace,
        expressions,
        bundles,
        each=bool(goal.for_each),
    )
    others = tuple(
        _way(
            f"{goal.id}: alternatives[{index}]",
            other.outcome,
            other.inputs,
            goal.success if other.success is None else other.success,
            namespace,
            expressions,
            bundles,
        )
        for index, other in enumerate(goal.alternatives or ())
    )
    when = goal.when and expressions.parse(goal.when, "condition", f"{place}: when")
    reads = expressions.take_reads()
    flags = bool(goal.wait), bool(goal.irreversible), bool(goal.keep)
    alternatives = [other.dump() for other in goal.alternatives or ()]
    return replace(
        own,
        definition=digest(
            [
                goal.outcome,
                goal.inputs,
                goal.success,
                flags,
                alternatives,
                *filter(None, [goal.promotes]),
            ]
        ),
        needs=tuple(dict.fromkeys([*goal.depends_on, *reads, *(fan.reads if fan else ())])),
        fan=fan,
        promotes=goal.promotes or "",
        reads=reads,
        wait=flags[0],
        timeout=seconds(goal.timeout) if goal.timeout else DEFAULT_TIMEOUT,
        irreversible=flags[1],
        keep=flags[2],
        priority=goal.priority or 0,
        when=((when,),) if when else (),
        others=others,
        serves=tuple(goal.serves or ()),
    )


def _fan(goal: Goal, each: ForEach, expressions: Expressions) -> Fan:
    place = f"goal {goal.id}: forEach"
    if goal.alternatives:
        raise ProblemError(Reason.INVALID_SPEC, f"{place}: it cannot have alternatives")
    if each.max_depth and not each.more:
        raise ProblemError(Reason.INVALID_SPEC, f"{place}: maxDepth goes with more")

    def parsed(name: str, language: cel.Language) -> cel.Expression | None:
        source = getattr(each, name)
        return expressions.parse(source, language, f"{place}.{name}") if source else None

    return Fan(
        expressions.parse(each.items, "input", f"{place}.items"),
        parsed("key", "each"),
        parsed("priority", "each"),
        parsed("more", "more"),
        expressions.take_reads(),
        each.max,
        each.max_depth or DEFAULT_DEPTH,
        inf if each.max_cost is None else each.max_cost,
        tuple(each.waves or ()),
        each.tolerate,
    )


def _panel(goal: Goal, asked: Proposers) -> Fan:
    if goal.for_each or goal.alternatives or goal.promotes or goal.outcome in outcomes.INPUTS:
        fault = "need a Capability's outcome, and no forEach, alternatives or promotes"
        raise ProblemError(Reason.INVALID_SPEC, f"goal {goal.id}: proposers {fault}")
    names = cel.parse(canonical(asked.capabilities).decode(), "input", trusted=True)
    count = len(asked.capabilities)
    return Fan(names, None, None, None, (), count, 0, inf, (), count, asked)


def _way(
    name: str,
    outcome: str,
    written: Json,
    success: list[str],
    namespace: str,
    all_of: Expressions,
    bundles: Bundles,
    *,
    each: bool = False,
) -> Task:
    place = f"goal {name}"
    if outcome in outcomes.INTERNAL:
        raise ProblemError(Reason.NO_CAPABILITY, f"{place}: {outcome} is the controller's own")
    values, found = templates.parse(written, f"{place}: inputs", "each" if each else "input")
    if outcome == outcomes.APPLIED and values.get("bundle") is not None:
        values = bundles.opened(name, values)
    for template in found:
        for part in template.parts:
            if isinstance(part, cel.Expression):
                all_of.add(part, template.place)
    language: cel.Language = "each success" if each else "success"
    checks = (all_of.parse(s, language, f"{place}: success[{n}]") for n, s in enumerate(success))
    inputs = None if found else checked_inputs(name, outcome, values, namespace)
    return Task(
        name,
        outcome,
        inputs=inputs,
        template=values if found else {},
        names=tuple(inputs.objects) if inputs else _names(place, outcome, values, namespace),
        success=tuple(checks),
    )


def expressions_in(value: Any) -> Iterator[cel.Expression]:
    if isinstance(value, templates.Template):
        yield from (part for part in value.parts if not isinstance(part, str))
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from expressions_in(item)


def listed(template: Json) -> list[Any]:
    objects = template.get("objects")
    return manifests.flatten(objects) if isinstance(objects, list) else []


def _names(goal: str, outcome: str, template: Json, namespace: str) -> tuple[Reference, ...]:
    """Check what can be checked of inputs that still have expressions."""
    if outcomes.inputs_of(outcome) is outcomes.ComputeInputs:
        return ()
    place = f"{goal}: inputs"
    fields = [str(field.alias) for field in outcomes.INPUTS[outcome].model_fields.values()]
    for key in template:
        if key not in fields:
            raise ProblemError(Reason.INVALID_SPEC, f"{place}: {unknown(key, fields, 'input')}")
    named = (manifests.reference(manifest, namespace) for manifest in listed(template))
    return tuple(manifests.checked(name, place) for name in named if name)
