"""Compile an Intent's goals, once, into an immutable graph of tasks."""

from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pydantic import ValidationError

from intentctl.api import outcomes
from intentctl.api.base import explain
from intentctl.api.intent import IntentSpec
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import cel, fans, people, promotion, timetable
from intentctl.compiler.bundles import Bundles
from intentctl.compiler.goals import Expressions, listed, task_of
from intentctl.compiler.graph import Graph, Task, extended, require_goals, unique, unknown
from intentctl.compiler.ordering import arranged

MAX_TOTAL_OBJECTS = 5000

_MISSING = {
    cel.CHOICE: "decision with options or answers",
    cel.QUESTION: "open question",
    cel.CARRIED: "value in schedule.initial",
    "": "goal",
}


def parse_spec(spec: Any) -> IntentSpec:
    try:
        return IntentSpec.parse(spec)
    except ValidationError as error:
        raise ProblemError(Reason.INVALID_SPEC, explain(error, "spec")) from None


def compile_graph(spec: IntentSpec, namespace: str, bundles: Bundles | None = None) -> Graph:
    unique("goal", spec.goals)
    tasks: dict[str, Task] = {}
    expressions, objects = Expressions(), 0
    for goal in spec.goals:
        task = tasks[goal.id] = task_of(goal, namespace, expressions, bundles)
        objects += sum(len(way.names) for way in (task, *task.others))
        objects += task.fan.most if task.fan else 0
        if objects > MAX_TOTAL_OBJECTS:
            limit = f"at most {MAX_TOTAL_OBJECTS} objects, a forEach counting as its max"
            message = f"goal {goal.id}: an Intent has {limit}; split it"
            raise ProblemError(Reason.LIMIT_EXCEEDED, message)
    for subject in spec.affected_subjects:
        require_goals(tasks, subject.goals, f"subject {subject.id}: goals")
    promotion.link(tasks)
    _join_means(tasks)
    people.add_questions(spec, tasks)
    people.add_decisions(spec, tasks, expressions)
    if spec.schedule:
        timetable.add_carrying(spec.schedule, tasks, expressions)
    _check_edges(tasks)
    promotion.check(tasks)
    for task in [task for task in tasks.values() if task.fan]:
        assert task.fan
        listing = fans.first_listing(task, task.fan)
        tasks |= {listing.id: listing, task.id: extended(task, [listing.id])}
    graph = Graph(arranged(tasks))
    for task in graph.tasks.values():
        for way in (task, *task.others):
            if way.outcome == outcomes.APPLIED:
                _declare(graph, way)
    return graph


def _join_means(tasks: dict[str, Task]) -> None:
    """An end waits for its means. A means is skipped when all its ends are, if their conditions
    rest only on what people have said, and so can be known before it runs."""
    served = {name: task.serves for name, task in tasks.items() if task.serves}
    order = list(served)
    with suppress(CycleError):  # it is reported when the tasks are arranged
        order = [name for name in TopologicalSorter(served).static_order() if name in served]
    for name in order:  # an end that is itself a means comes first, and hands its condition on
        means = tasks[name]
        require_goals(tasks, means.serves, f"goal {name}: serves")
        conditions = [tasks[end].when[0] if tasks[end].when else () for end in means.serves]
        either = tuple(condition for group in conditions for condition in group)
        reads = sorted({task for condition in either for task in cel.tasks_named(condition)})
        if all(conditions) and all("/" in task for task in reads):
            wider = tuple(dict.fromkeys((*means.reads, *reads)))
            tasks[name] = replace(extended(means, reads), when=(*means.when, either), reads=wider)
        for end in means.serves:
            tasks[end] = extended(tasks[end], [name])


def _check_edges(tasks: dict[str, Task]) -> None:
    for task in tasks.values():
        for need in task.needs:
            if need not in tasks:
                prefix = next(prefix for prefix in _MISSING if need.startswith(prefix))
                known = [name.removeprefix(prefix) for name in tasks if name.startswith(prefix)]
                fault = unknown(need.removeprefix(prefix), known, _MISSING[prefix])
                where = "an expression" if need in task.reads else "dependsOn"
                raise ProblemError(Reason.INVALID_SPEC, f"goal {task.id}: {where}: {fault}")


def _declare(graph: Graph, task: Task) -> None:
    for manifest in task.inputs.objects.values() if task.inputs else listed(task.template):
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
