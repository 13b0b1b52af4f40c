"""The tasks of one run: the Intent's goals, a repair of some of them, or their undoing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.compiler.actions import Target
from intentctl.compiler.graph import Graph, Task, resolve_inputs
from intentctl.engine.state import Applied, Cause, Result, Run, State

SWEEP = "(dropped)"
PRUNED = "objects.pruned"
RESTORED = "objects.restored"
UNDO_PREFIX = "undo/"


@dataclass(frozen=True, slots=True)
class Kept:
    """An object that a Continuous Intent keeps true."""

    task: str
    target: Target
    manifest: Json


def work_of(graph: Graph, run: Run) -> Graph:
    if run.cause is Cause.REVOKED:
        ids = [UNDO_PREFIX + step for step in run.scope]
        chain = (
            Task(id, RESTORED, needs=tuple(ids[n - 1 : n] if n else ())) for n, id in enumerate(ids)
        )
        return Graph({task.id: task for task in chain})
    if run.cause is Cause.DRIFTED:
        return replace(graph, tasks=_repairs(graph, set(run.scope)))
    if run.sweeps:
        sweep = Task(SWEEP, PRUNED, needs=tuple(graph.tasks))
        return replace(graph, tasks=graph.tasks | {SWEEP: sweep})
    return graph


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
            tasks[task.id] = replace(task, needs=tuple(sorted(before)), follows=(), success=success)
    return tasks


def carries(state: State, task: Task, inputs: str) -> bool:
    """Whether an earlier run's result stands for this task, which is ready."""
    result = state.results.get(task.id)
    if not (result and state.run and state.run.follows_spec) or task.id == SWEEP:
        return False
    # What was observed or overwritten before is no longer known once an earlier task has run.
    upsetting = task.needs if task.outcome == outcomes.OBSERVED else task.follows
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
    for task in graph.tasks.values():
        if not (result := results.get(task.id)):
            continue
        if task.outcome in (outcomes.DELETED, outcomes.EVICTED):
            for target in result.targets:
                found.pop(target.key, None)
        elif task.outcome in (outcomes.APPLIED, outcomes.PATCHED):
            outputs = {goal: results[goal].outputs for goal in task.reads}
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
