"""The tasks of one run: the Intent's goals, a repair of some of them, or their undoing."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.compiler.actions import Target
from intentctl.compiler.cel import CARRIED
from intentctl.compiler.fans import grown
from intentctl.compiler.graph import DECIDED, Graph, Task, extended, resolve_inputs
from intentctl.compiler.invariants import LAST_CHECK
from intentctl.compiler.people import computed
from intentctl.compiler.timetable import HANDED_ON, holder
from intentctl.engine.state import Applied, Cause, Result, Run, State
from intentctl.engine.wish import Contract

SWEEP = "(dropped)"
PRUNED, RESTORED = outcomes.PRUNED, outcomes.RESTORED
UNDO_PREFIX = "undo/"
AMEND_PREFIX = "amend/"


@dataclass(frozen=True, slots=True)
class Kept:
    """An object that a Continuous Intent keeps true."""

    task: str
    target: Target
    manifest: Json


class Outputs(Mapping[str, Json]):
    """The outputs of finished tasks, without a copy."""

    def __init__(self, results: Mapping[str, Result]) -> None:
        self._results = results

    def __getitem__(self, task: str) -> Json:
        return self._results[task].outputs

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)


def is_listed(task: str) -> bool:
    """Whether people are told of it. What a schedule carries is shown with the schedule."""
    return task != HANDED_ON and not task.startswith(CARRIED)


def work_of(contract: Contract, run: Run, results: Mapping[str, Result]) -> Graph:
    graph = grown(contract.graph, Outputs(results))
    if run.cause is Cause.REVOKED:
        ids = [UNDO_PREFIX + step for step in run.scope]
        chain = (
            Task(id, RESTORED, needs=tuple(ids[n - 1 : n] if n else ())) for n, id in enumerate(ids)
        )
        return Graph({task.id: task for task in chain})
    if run.cause is Cause.DRIFTED:
        return replace(graph, tasks=_repairs(graph, set(run.scope)))
    tasks = graph.tasks
    if run.round:
        held = (holder(name, value) for name, value in run.round.carried.items())
        tasks = tasks | {task.id: task for task in held if task.id in tasks}
    if run.amends:
        first = {AMEND_PREFIX + id: Task(AMEND_PREFIX + id, DECIDED) for id in run.amends}
        tasks = first | {id: t if t.needs else extended(t, first) for id, t in tasks.items()}
    if run.sweeps:
        tasks = tasks | {SWEEP: Task(SWEEP, PRUNED, needs=tuple(tasks))}
    if contract.invariants:
        tasks = tasks | {LAST_CHECK: computed(LAST_CHECK, {}, needs=tuple(tasks))}
    return replace(graph, tasks=tasks)


def _repairs(graph: Graph, scope: set[str]) -> dict[str, Task]:
    overtaken = {earlier for task in graph.tasks.values() for earlier in task.follows}
    nearest: dict[str, set[str]] = {}
    tasks = {}
    for task in graph.tasks.values():
        before = set().union(*({n} if n in scope else nearest[n] for n in task.needs))
        nearest[task.id] = before
        if task.id in scope:
            # Success described the objects before a later goal changed them.
            success = () if task.id in overtaken else task.success
            tasks[task.id] = replace(
                task, needs=tuple(sorted(before)), follows=(), success=success, when=()
            )
    return tasks


def carries(state: State, task: Task, inputs: str) -> bool:
    """Whether an earlier run's result stands for this task, which is ready."""
    result = state.results.get(task.id)
    if not (result and state.run and state.run.follows_spec and task.definition):
        return False
    if task.outcome == outcomes.VERIFIED:  # its inputs only name what it rests on
        return False
    # What was observed or overwritten before is no longer known once an earlier task has run.
    upsetting = task.needs if task.outcome in (outcomes.OBSERVED, DECIDED) else task.follows
    upsetting += task.reads if task.success else ()
    return (result.definition, result.inputs) == (task.definition, inputs) and not any(
        state.progress(earlier).ran for earlier in upsetting
    )


def dropped(graph: Graph, applied: Iterable[Applied], results: dict[str, Result]) -> list[Applied]:
    """The applied objects that no goal names, outright or in one of `results`."""
    named = {name.identity for task in graph.tasks.values() for name in task.names}
    named |= {(group, kind, "", name) for group, kind, _, name in named}
    named |= {(t.group, t.kind, t.namespace, t.name) for r in results.values() for t in r.targets}
    return [
        entry
        for entry in applied
        if (entry.target.group, entry.target.kind, entry.target.namespace, entry.target.name)
        not in named
    ]


def kept(graph: Graph, namespace: str, results: dict[str, Result]) -> dict[str, Kept]:
    """Each applied object as the whole Intent left it: later goals have the last word."""
    found: dict[str, Kept] = {}
    for goal in grown(graph, Outputs(results)).tasks.values():
        if not ((result := results.get(goal.id)) and result.targets and result.definition):
            continue
        task = goal.way(result.way)
        if task.outcome in (outcomes.DELETED, outcomes.EVICTED):
            for target in result.targets:
                found.pop(target.key, None)
        elif task.outcome in (outcomes.APPLIED, outcomes.PATCHED):
            outputs = {read: results[read].outputs for read in task.reads}
            manifests = resolve_inputs(task, namespace, outputs).objects.values()
            rows = zip(result.targets, manifests, result.outputs["objects"], strict=True)
            for target, manifest, written in rows:
                if task.outcome == outcomes.APPLIED:
                    found[target.key] = Kept(task.id, target, manifest)
                elif earlier := found.get(target.key):
                    patched = _overlay(earlier.manifest, manifest, written)
                    found[target.key] = replace(earlier, manifest=patched)
    return found


def _overlay(manifest: Json, patch: Json, written: Json) -> Json:
    """The manifest, with each field that a patch named as the server stored it."""
    result = dict(manifest)
    for key, value in patch.items():
        if key not in written:
            result.pop(key, None)
        elif isinstance(value, dict) and isinstance(written[key], dict):
            result[key] = _overlay(result.get(key) or {}, value, written[key])
        else:
            result[key] = written[key]
    return result
