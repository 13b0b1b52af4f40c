"""Sends judged writes, observes their success, and takes them back."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby

from intentctl.api.base import Json
from intentctl.api.status import Problem, ProblemError, Reason
from intentctl.cluster.connection import ApiError
from intentctl.compiler.actions import Action, Preview
from intentctl.compiler.graph import Graph, Task
from intentctl.compiler.success import unmet
from intentctl.engine.messages import Checked, Performed, Reverted
from intentctl.engine.state import State
from intentctl.engine.work import RESTORED, UNDO_PREFIX
from intentctl.executors.protocol import Case
from intentctl.executors.refusals import problem
from intentctl.executors.registry import EXECUTORS
from intentctl.executors.world import MovedError, World
from intentctl.governance.writes import change
from intentctl.runtime.sandbox import Sandbox

_TRIES_AT_A_BUSY_OBJECT = 50


async def perform(
    world: World, task: Task, actions: Iterable[Action], allowed: Callable[[], bool]
) -> tuple[Performed, list[Action]]:
    """Send a wave at a time, while `allowed`. Also returns the actions that got a 403."""
    executor = EXECUTORS[task.outcome]
    done, objects, doubtful, forbidden = [], {}, [], []
    problems: list[Problem] = []
    conflicted = False

    async def send(action: Action) -> None:
        nonlocal conflicted
        try:
            result = objects[action.target.key] = await executor.perform(world, action)
            done.append(action.undo(result))
        except MovedError:
            conflicted = True
        except ApiError as error:
            problems.append(problem(error, f"goal {task.id}: {action}").problem)
            if error.status == 403:
                forbidden.append(action)
            elif problems[-1].reason is Reason.UNAVAILABLE and error.status not in (401, 429):
                doubtful.append(action.id)

    for _, grouped in groupby(sorted(actions, key=lambda a: a.wave), key=lambda a: a.wave):
        wave = list(grouped)
        if problems or conflicted or not allowed():
            break
        if early := next((action for action in wave if action.as_written), None):
            if not done:
                message = f"goal {task.id}: {early}: its Namespace, CRD or Role is not there yet"
                problems.append(Problem(Reason.UNAVAILABLE, message))
            break  # it is judged again, on a real dry run
        await (send(wave[0]) if len(wave) == 1 else asyncio.gather(*map(send, wave)))
        if any((action.verb, action.target.kind) == ("update", "Namespace") for action in wave):
            break  # its new labels may bring the rest under other policies
    worst = min(problems, key=lambda p: p.reason is Reason.UNAVAILABLE, default=None)
    return Performed(task.id, tuple(done), objects, tuple(doubtful), conflicted, worst), forbidden


async def check(
    world: World, sandbox: Sandbox, state: State, task: Task, preview: Preview, *, reread: bool
) -> Checked:
    try:
        executor = EXECUTORS.get(task.outcome)  # a call has none, and no objects to read back
        objects, waiting = (
            await executor.observe(world, preview, reread=reread) if executor else ({}, None)
        )
        if waiting:
            return Checked(task.id, waiting=waiting)
        outputs = preview.outputs(objects)
        earlier: Json = {read: state.results[read].outputs for read in task.reads}
        if waiting := await sandbox(unmet, task, outputs, earlier):
            return Checked(task.id, waiting=waiting)
    except ApiError as error:
        return Checked(task.id, problem=Problem(Reason.UNAVAILABLE, f"goal {task.id}: {error}"))
    except ProblemError as error:
        return Checked(task.id, problem=Problem(error.problem.reason, f"goal {task.id}: {error}"))
    return Checked(task.id, outputs)


async def revert(world: World, state: State, step: str) -> Reverted:
    """Undo one step of a failing run. It is not judged: it is the undo that was shown."""
    task = Task(UNDO_PREFIX + step, RESTORED)
    case = Case(world, Graph(), state, task, "", None, ready=True)
    changes: tuple[Json, ...] = ()
    try:
        for _ in range(_TRIES_AT_A_BUSY_OBJECT):
            preview = await EXECUTORS[RESTORED].examine(case)
            performed, _ = await perform(world, task, preview.actions, lambda: True)
            sent = (a for a in preview.actions if a.target.key in performed.objects)
            changes += tuple(change(a, performed.objects[a.target.key]) for a in sent)
            if performed.doubtful or not performed.conflicted:
                left = replace(preview, seen=performed.objects).remains
                return Reverted(step, left, performed.problem, changes, bool(performed.doubtful))
    except ApiError as error:
        return Reverted(step, (), problem(error, "the undo").problem, changes)
    return Reverted(step, (), Problem(Reason.UNAVAILABLE, "its objects keep changing"), changes)
