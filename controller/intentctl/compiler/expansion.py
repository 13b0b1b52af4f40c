"""Expands goals by their Recipes: a spec goes in, and a spec that needs no Recipe comes out.

A child's id is `<goal>.<child>`, which no author can write. The goal itself stays, as a computed
task that waits for its children, gives the Recipe's outputs and checks the goal's success.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from intentctl.api import outcomes
from intentctl.api.base import Json, Model
from intentctl.api.intent import MAX_GOALS, Goal, IntentSpec
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler.cookbook import Chosen, Cookbook
from intentctl.compiler.graph import unique
from intentctl.compiler.hashing import canonical
from intentctl.compiler.scoping import Scoping, both, reads, renamed
from intentctl.compiler.templates import MAX_EXPRESSIONS

MAX_DEPTH = 8
MAX_SIZE = 4 << 20

M = TypeVar("M", bound=Model)
Parts = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Expansion:
    spec: IntentSpec
    parts: Parts = field(default_factory=dict)
    """All the tasks that stand under a goal, at any depth."""
    origins: dict[str, str] = field(default_factory=dict)
    """For each such goal, what it was expanded by."""
    recipes: dict[str, Json] = field(default_factory=dict)
    """The Recipes that were used, by namespace and name."""


def changed(model: M, **fields: Any) -> M:
    """Without validation, which would refuse the ids of children."""
    return model.model_copy(update=fields)


def acts(goal: Goal) -> bool:
    return goal.outcome not in outcomes.PURE or bool(goal.alternatives)


def expand(spec: IntentSpec, book: Cookbook) -> Expansion:
    expander = _Expander(book)
    for goal in spec.goals:
        expander.add(goal, ())
    if not expander.parts:
        return Expansion(spec)
    unique("goal", spec.goals)
    flat = widened(changed(spec, goals=expander.goals), expander.parts)
    return Expansion(flat, expander.parts, expander.origins, expander.recipes)


def widened(spec: IntentSpec, parts: Parts) -> IntentSpec:
    """Whatever names a goal comes to name all that stands under it."""
    room = MAX_SIZE
    idle = {goal.id for goal in spec.goals if not acts(goal)}

    def wide(names: Iterable[str] | None) -> list[str] | None:
        nonlocal room
        found = list(dict.fromkeys(n for name in names or () for n in (name, *parts.get(name, ()))))
        if (room := room - sum(map(len, found))) < 0:
            raise _too_large("spec")
        return found or None

    def acting(names: Iterable[str] | None) -> list[str] | None:
        # A goal with no action at all stays, so that the compiler refuses to decide on it.
        each = ([n for n in wide([name]) or () if n not in idle] or [name] for name in names or ())
        return list(dict.fromkeys(n for found in each for n in found)) or None

    # A part only waits for its goal's means: were it an end too, its own condition would decide
    # whether they can be skipped.
    means: dict[str, list[str]] = {}
    for goal in spec.goals:
        ends = set(goal.serves or ())
        for part in wide(goal.serves) or ():
            if part not in ends:
                means.setdefault(part, []).append(goal.id)

    def waiting(goal: Goal) -> Goal:
        return changed(goal, depends_on=list(dict.fromkeys([*goal.depends_on, *means[goal.id]])))

    return changed(
        spec,
        goals=[waiting(g) if g.id in means else g for g in spec.goals],
        reserved_decisions=[changed(d, goals=acting(d.goals)) for d in spec.reserved_decisions],
        open_questions=[changed(q, blocks=wide(q.blocks)) for q in spec.open_questions],
        affected_subjects=[changed(s, goals=wide(s.goals)) for s in spec.affected_subjects],
    )


def inherit(child: Goal, parent: Goal) -> Goal:
    """What a goal says about its own running holds for all that stands under it."""
    return changed(
        child,
        depends_on=list(dict.fromkeys([*parent.depends_on, *child.depends_on])),
        when=both(parent.when, child.when),
        keep=parent.keep or child.keep,
        irreversible=parent.irreversible or child.irreversible,
        timeout=parent.timeout or child.timeout,
        priority=child.priority if parent.priority is None else parent.priority,
        serves=[*(parent.serves or ()), *(child.serves or ())] or None,
    )


def _too_large(place: str) -> ProblemError:
    message = f"{place}: Recipes expand to at most {MAX_SIZE >> 20} MiB in an Intent; split it"
    return ProblemError(Reason.LIMIT_EXCEEDED, message)


class _Expander:
    def __init__(self, book: Cookbook) -> None:
        self._book = book
        self._size = self._expressions = 0
        self.goals: list[Goal] = []
        self.parts: dict[str, tuple[str, ...]] = {}
        self.origins: dict[str, str] = {}
        self.recipes: dict[str, Json] = {}

    def add(self, goal: Goal, within: tuple[Chosen, ...]) -> None:
        place = f"goal {goal.id}"
        recipe = self._book.find(goal.outcome, place)
        if (goal.for_each or goal.proposers or goal.promotes) and recipe:
            fault = "forEach, proposers and promotes cannot go with a Recipe; put them inside it"
            raise ProblemError(Reason.INVALID_SPEC, f"{place}: {fault}")
        for other in goal.alternatives or ():
            if recipe or self._book.find(other.outcome, place):
                fault = "a Recipe cannot be, or have, an alternative; use two goals with when"
                raise ProblemError(Reason.INVALID_SPEC, f"{place}: {fault}")
        if within:
            self._spend(place, len(canonical(goal.dump())))
        if recipe:
            self._check_depth(place, recipe, within)
            goal = self._expand(goal, recipe, (*within, recipe))
        self.goals.append(goal)
        if len(self.goals) > MAX_GOALS:
            message = f"{place}: an Intent has at most {MAX_GOALS} goals once expanded; split it"
            raise ProblemError(Reason.LIMIT_EXCEEDED, message)

    def _spend(self, place: str, size: int, expressions: int = 0) -> None:
        self._size += size
        self._expressions += expressions
        if self._size > MAX_SIZE:
            raise _too_large(place)
        if self._expressions > MAX_EXPRESSIONS:
            message = f"{place}: Recipes expand at most {MAX_EXPRESSIONS} expressions in an Intent"
            raise ProblemError(Reason.LIMIT_EXCEEDED, message)

    def _check_depth(self, place: str, recipe: Chosen, within: tuple[Chosen, ...]) -> None:
        keys = [*(outer.key for outer in within), recipe.key]
        if recipe.key in keys[:-1]:
            cycle = " -> ".join(keys[keys.index(recipe.key) :])
            message = f"{place}: Recipes use each other in a cycle: {cycle}"
            raise ProblemError(Reason.INVALID_SPEC, message)
        if len(keys) > MAX_DEPTH:
            message = f"{place}: Recipes nest at most {MAX_DEPTH} deep: {' -> '.join(keys)}"
            raise ProblemError(Reason.LIMIT_EXCEEDED, message)

    def _expand(self, goal: Goal, recipe: Chosen, within: tuple[Chosen, ...]) -> Goal:
        """Adds the children, and returns what stands for the goal."""
        place, spec, first = f"goal {goal.id}: {recipe}", recipe.spec, len(self.goals)
        self._spend(place, recipe.size)
        self.recipes[recipe.key] = recipe.stored
        unique(f"{place}: goal", spec.goals)
        arguments = recipe.arguments(goal)
        scoping = Scoping(
            goal.id,
            {child.id for child in spec.goals},
            arguments.written.keys(),
            arguments.known,
            lambda size: self._spend(place, size, 1),
        )
        children = [_scoped(child, scoping, place) for child in spec.goals]
        outputs = scoping.value(spec.outputs, f"{place}: outputs")
        if arguments.checks:  # nothing starts on parameters whose types are not known yet
            children = [changed(c, depends_on=[scoping.holder, *c.depends_on]) for c in children]
        if arguments.checks or scoping.holder_needed:
            holder = _computed(scoping.holder, inputs=arguments.written, success=arguments.checks)
            children.insert(0, holder)
        for child in children:
            waits = goal.wait and (child.outcome in outcomes.LIVE or self._is_recipe(child))
            self.add(inherit(changed(child, wait=waits or child.wait), goal), within)
        self.parts[goal.id] = tuple(part.id for part in self.goals[first:])
        self.origins[goal.id] = f"{spec.provides} by {recipe}"
        if "objects" not in outputs and any(reads(check, "objects") for check in goal.success):
            fault = f"success reads objects, but the outputs are: {', '.join(outputs) or 'none'}"
            raise ProblemError(Reason.INVALID_SPEC, f"{place}: {fault}")
        return changed(
            goal,
            outcome=outcomes.COMPUTED,
            inputs=outputs,
            depends_on=[child.id for child in children],
            success=[renamed(check, "objects", "outputs.objects") for check in goal.success],
            wait=None,
        )

    def _is_recipe(self, goal: Goal) -> bool:
        return bool(self._book.find(goal.outcome, f"goal {goal.id}"))


def _computed(name: str, **fields: Any) -> Goal:
    return changed(Goal(id="computed", outcome=outcomes.COMPUTED), id=name, **fields)


def _scoped(child: Goal, scoping: Scoping, within: str) -> Goal:
    place, name = f"{within}: goal {child.id}", scoping.child(child.id, within)
    if not child.outcome:
        raise ProblemError(Reason.INVALID_SPEC, f"{place}: a goal in a Recipe needs an outcome")

    def checks(sources: list[str]) -> list[str]:
        return [scoping.condition(source, f"{place}: success") for source in sources]

    each = child.for_each and changed(
        child.for_each,
        **{
            field: scoping.condition(source, f"{place}: forEach.{field}")
            for field in ("items", "key", "priority", "more")
            if (source := getattr(child.for_each, field))
        },
    )
    needs = [scoping.child(need, f"{place}: dependsOn") for need in child.depends_on]
    applies = scoping.decided(child.when, f"{place}: when") if child.when else True
    if applies is False:  # its inputs need not make sense for these parameters
        return _computed(name, depends_on=needs, when="false")
    inputs = scoping.value(child.inputs, f"{place}: inputs")
    if child.outcome == outcomes.VERIFIED:
        inputs = {
            role: [scoping.child(str(goal), f"{place}: inputs") for goal in goals]
            if isinstance(goals, list)
            else goals
            for role, goals in inputs.items()
        }
    return changed(
        child,
        id=name,
        inputs=inputs,
        promotes=child.promotes and scoping.child(child.promotes, f"{place}: promotes"),
        for_each=each,
        depends_on=needs,
        success=checks(child.success),
        when=None if applies else scoping.condition(child.when or "", f"{place}: when"),
        serves=[scoping.child(end, f"{place}: serves") for end in child.serves or ()],
        alternatives=child.alternatives
        and [
            changed(
                other,
                inputs=scoping.value(other.inputs, f"{place}: alternatives"),
                success=other.success and checks(other.success),
            )
            for other in child.alternatives
        ],
    )
