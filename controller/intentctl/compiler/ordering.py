"""Puts tasks in order, and finds those that write the same object."""

import heapq
from collections.abc import Iterable
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from intentctl.api import outcomes
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler.graph import Task


def arranged(tasks: dict[str, Task]) -> dict[str, Task]:
    """Each task after those that it needs; then by priority; then in the author's order."""
    ordered = _ordered(tasks)
    if any(task.priority for task in ordered):
        ordered = _ordered(_inherit_priority(tasks, ordered))
    return _link_writers(ordered)


def downstream(tasks: Iterable[Task], start: set[str]) -> set[str]:
    """These tasks, and all that wait for them."""
    needed_by: dict[str, list[str]] = {}
    for task in tasks:
        for need in task.needs:
            needed_by.setdefault(need, []).append(task.id)
    found, queue = set(start), list(start)
    while queue:
        new = set(needed_by.get(queue.pop(), ())) - found
        found |= new
        queue += new
    return found


def _inherit_priority(tasks: dict[str, Task], ordered: list[Task]) -> dict[str, Task]:
    priority = {task.id: task.priority for task in ordered}
    for task in reversed(ordered):
        for need in task.needs:
            priority[need] = max(priority[need], priority[task.id])
    return {name: replace(task, priority=priority[name]) for name, task in tasks.items()}


def _ordered(tasks: dict[str, Task]) -> list[Task]:
    sorter = TopologicalSorter({task.id: task.needs for task in tasks.values()})
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = " -> ".join(reversed(error.args[1]))
        message = f"goals wait for each other in a cycle: {cycle}; remove one of these edges"
        raise ProblemError(Reason.INVALID_SPEC, message) from None
    position = {name: index for index, name in enumerate(tasks)}
    ready: list[tuple[int, int, str]] = []
    ordered = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heapq.heappush(ready, (-tasks[name].priority, position[name], name))
        name = heapq.heappop(ready)[2]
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
                if task.outcome == other.outcome == outcomes.APPLIED and not (
                    task.when and other.when
                ):
                    both = f"goals {other.id} and {task.id} both apply {name.kind} {name.name}"
                    raise ProblemError(Reason.INVALID_SPEC, f"{both}; order them with dependsOn")
        if task.outcome != outcomes.OBSERVED:
            for name in task.names:
                writers[name.identity].append(task)
        linked[task.id] = replace(task, follows=tuple(sorted(follows)), position=len(linked))
    return linked
