"""Compile an Intent's goals, once, into an immutable graph of tasks."""

import heapq
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pydantic import ValidationError

from intentctl.api import outcomes
from intentctl.api.base import Json, Model, explain, seconds
from intentctl.api.intent import Goal, IntentSpec
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import cel, manifests, templates
from intentctl.compiler.hashing import digest
from intentctl.compiler.manifests import Reference

DEFAULT_TIMEOUT = 600.0
MAX_EXPRESSIONS = 10_000
MAX_TOTAL_OBJECTS = 5000


@dataclass(frozen=True, slots=True)
class Inputs:
    """A task's inputs, resolved and checked."""

    options: Model
    objects: dict[Reference, Json]
    hash: str


@dataclass(frozen=True, slots=True)
class Task:
    id: str
    outcome: str
    definition: str = ""
    """A hash of all that the goal says, apart from its place in the graph."""
    inputs: Inputs | None = None
    """None until run time if `template` has expressions."""
    template: Json = field(default_factory=dict)
    needs: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    """The goals whose outputs its expressions name."""
    names: tuple[Reference, ...] = ()
    """The objects that it names outright."""
    follows: tuple[str, ...] = ()
    """Earlier tasks that write one of those objects, whose present state says little till then."""
    success: tuple[cel.Expression, ...] = ()
    wait: bool = False
    timeout: float = DEFAULT_TIMEOUT
    irreversible: bool = False
    keep: bool = False
    position: int = 0


@dataclass(frozen=True, slots=True)
class Graph:
    tasks: dict[str, Task] = field(default_factory=dict)
    """Each after those that it needs; ties go by the author's order."""
    kinds: dict[tuple[str, str], tuple[str, bool]] = field(default_factory=dict)
    """(group, kind) -> (plural, namespaced), for the CRDs that the Intent itself applies."""
    namespaces: dict[str, Json] = field(default_factory=dict)
    """The labels of the Namespaces that the Intent itself applies."""

    @property
    def hash(self) -> str:
        return digest([(task.id, task.definition, task.needs) for task in self.tasks.values()])


def revision(spec: Json) -> str:
    """Identifies what a stored spec asks for. Pausing is not a revision."""
    return digest({key: value for key, value in spec.items() if key != "desiredState"})


def parse_spec(spec: Any) -> IntentSpec:
    try:
        return IntentSpec.parse(spec)
    except ValidationError as error:
        raise ProblemError(Reason.INVALID_SPEC, explain(error, "spec")) from None


def unknown(name: str, known: Any, what: str) -> str:
    close = get_close_matches(name, known, n=1)
    return f"there is no {what} {name!r}" + (f"; did you mean {close[0]!r}?" if close else "")


def compile_graph(spec: IntentSpec, namespace: str) -> Graph:
    tasks: dict[str, Task] = {}
    expressions = objects = 0
    for goal in spec.goals:
        if goal.id in tasks:
            raise ProblemError(Reason.INVALID_SPEC, f"goal {goal.id}: two goals have this id")
        tasks[goal.id], count = _task(goal, namespace)
        expressions, objects = expressions + count, objects + len(tasks[goal.id].names)
        if expressions > MAX_EXPRESSIONS or objects > MAX_TOTAL_OBJECTS:
            limits = f"{MAX_EXPRESSIONS} expressions and {MAX_TOTAL_OBJECTS} objects"
            message = f"goal {goal.id}: an Intent has at most {limits}; split it"
            raise ProblemError(Reason.LIMIT_EXCEEDED, message)
    for task in tasks.values():
        for need in task.needs:
            if need not in tasks:
                where = "an expression" if need in task.reads else "dependsOn"
                message = f"goal {task.id}: {where}: {unknown(need, tasks, 'goal')}"
                raise ProblemError(Reason.INVALID_SPEC, message)
    graph = Graph(_link_writers(_ordered(tasks)))
    for task in graph.tasks.values():
        if task.outcome == outcomes.APPLIED:
            _declare(graph, task)
    return graph


def resolve_inputs(task: Task, namespace: str, outputs: dict[str, Json]) -> Inputs:
    """The inputs of a task, given the outputs of the goals that it reads."""
    if task.inputs:
        return task.inputs
    return _inputs(task.id, task.outcome, templates.resolve(task.template, outputs), namespace)


def _inputs(goal: str, outcome: str, values: Json, namespace: str) -> Inputs:
    place = f"goal {goal}: inputs"
    try:
        options = outcomes.INPUTS[outcome].parse(values)
    except ValidationError as error:
        raise ProblemError(Reason.INVALID_SPEC, explain(error, place)) from None
    listed = options.objects if isinstance(options, outcomes.ObjectInputs) else []
    objects = manifests.prepare(listed, namespace, place)
    if outcome == outcomes.EVICTED and any(r[:2] != ("v1", "Pod") for r in objects):
        raise ProblemError(Reason.INVALID_SPEC, f"{place}.objects: only v1 Pods can be evicted")
    return Inputs(options, objects, digest(values))


def _task(goal: Goal, namespace: str) -> tuple[Task, int]:
    place = f"goal {goal.id}"
    if goal.outcome not in outcomes.INPUTS:
        known = ", ".join(outcomes.INPUTS)
        message = f"{place}: no capability provides {goal.outcome!r}; the outcomes are {known}"
        raise ProblemError(Reason.NO_CAPABILITY, message)
    values, found = templates.parse(goal.inputs, f"{place}: inputs")
    named = [(t.place, p) for t in found for p in t.parts if isinstance(p, cel.Expression)]
    reads: set[str] = set()
    success = []
    at = place
    try:
        for index, source in enumerate(goal.success):
            at = f"{place}: success[{index}]"
            success.append(cel.parse(source, "success"))
            named.append((at, success[-1]))
        for at, expression in named:  # noqa: B007 - `at` is for the message below
            reads |= cel.goals_named(expression)
    except cel.CelError as error:
        raise ProblemError(Reason.INVALID_SPEC, f"{at}: {error}") from None
    inputs = None if found else _inputs(goal.id, goal.outcome, values, namespace)
    flags = bool(goal.wait), bool(goal.irreversible), bool(goal.keep)
    task = Task(
        goal.id,
        goal.outcome,
        definition=digest([goal.outcome, goal.inputs, goal.success, flags]),
        inputs=inputs,
        template=values if found else {},
        needs=tuple(dict.fromkeys([*goal.depends_on, *sorted(reads)])),
        reads=tuple(sorted(reads)),
        names=tuple(inputs.objects) if inputs else _names(goal, values, namespace),
        success=tuple(success),
        wait=flags[0],
        timeout=seconds(goal.timeout) if goal.timeout else DEFAULT_TIMEOUT,
        irreversible=flags[1],
        keep=flags[2],
    )
    return task, len(named)


def _listed(template: Json) -> list[Any]:
    objects = template.get("objects")
    return manifests.flatten(objects) if isinstance(objects, list) else []


def _names(goal: Goal, template: Json, namespace: str) -> tuple[Reference, ...]:
    """Check what can be checked of inputs that still have expressions."""
    if goal.outcome == outcomes.COMPUTED:
        return ()
    place = f"goal {goal.id}: inputs"
    fields = [str(field.alias) for field in outcomes.INPUTS[goal.outcome].model_fields.values()]
    for key in template:
        if key not in fields:
            raise ProblemError(Reason.INVALID_SPEC, f"{place}: {unknown(key, fields, 'input')}")
    named = (manifests.reference(manifest, namespace) for manifest in _listed(template))
    return tuple(manifests.checked(name, place) for name in named if name)


def _ordered(tasks: dict[str, Task]) -> list[Task]:
    sorter = TopologicalSorter({task.id: task.needs for task in tasks.values()})
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = " -> ".join(reversed(error.args[1]))
        message = f"goals wait for each other in a cycle: {cycle}; remove one of these edges"
        raise ProblemError(Reason.INVALID_SPEC, message) from None
    position = {name: index for index, name in enumerate(tasks)}
    ready: list[tuple[int, str]] = []
    ordered = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heapq.heappush(ready, (position[name], name))
        name = heapq.heappop(ready)[1]
        sorter.done(name)
        ordered.append(tasks[name])
    return ordered


def _link_writers(ordered: list[Task]) -> dict[str, Task]:
    """Find, for each object, the earlier task that writes it; refuse two that would race."""
    bit = {task.id: 1 << index for index, task in enumerate(ordered)}
    ancestors: dict[str, int] = {}
    writers: dict[tuple[str, ...], list[Task]] = {}
    linked: dict[str, Task] = {}
    for task in ordered:
        mask = 0
        for need in task.needs:
            mask |= ancestors[need] | bit[need]
        ancestors[task.id] = mask
        follows = set()
        for name in task.names:
            earlier = writers.setdefault(name.identity, [])
            for other in reversed(earlier):
                if mask & bit[other.id]:
                    follows.add(other.id)
                    break
                if task.outcome == other.outcome == outcomes.APPLIED:
                    both = f"goals {other.id} and {task.id} both apply {name.kind} {name.name}"
                    raise ProblemError(Reason.INVALID_SPEC, f"{both}; order them with dependsOn")
        if task.outcome != outcomes.OBSERVED:
            for name in task.names:
                writers[name.identity].append(task)
        linked[task.id] = replace(task, follows=tuple(sorted(follows)), position=len(linked))
    return linked


def _declare(graph: Graph, task: Task) -> None:
    for manifest in task.inputs.objects.values() if task.inputs else _listed(task.template):
        match manifest:
            case {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": str(name), **rest}}:
                labels = rest.get("labels")
                labels = labels if isinstance(labels, dict) else {}
                graph.namespaces[name] = {k: v for k, v in labels.items() if isinstance(v, str)}
            case {
                "kind": "CustomResourceDefinition",
                "spec": {
                    "group": str(group),
                    "scope": scope,
                    "names": {"kind": str(kind), "plural": str(plural)},
                },
            } if plural.replace("-", "").isalnum():
                graph.kinds[group, kind] = plural, scope == "Namespaced"
