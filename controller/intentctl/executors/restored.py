"""Undo one step. Each write is taken back only as far as it is still there, and still ours."""

import asyncio

from intentctl.api.base import Json
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.compiler import fields, manifests, ownership
from intentctl.compiler.actions import Action, Preview, Target, Undo
from intentctl.compiler.ownership import Shape
from intentctl.engine.work import UNDO_PREFIX
from intentctl.executors.connectors.registry import shaped
from intentctl.executors.contents import foreign_content, is_container
from intentctl.executors.deleted import removal
from intentctl.executors.protocol import Case, Executor
from intentctl.executors.world import MovedError, World

_CONTROL_PLANE = {"kube-controller-manager", "kube-scheduler", "kube-apiserver", "kubelet"}
_PAUSES_FOR_FINALIZERS = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)


class Restored(Executor):
    async def examine(self, case: Case) -> Preview:
        step = case.state.steps[case.task.id.removeprefix(UNDO_PREFIX)]
        if (first := step.happened[0]).verb == "call":
            action = first.compensation(step.task, case.state.progress(case.task.id).resent)
            return Preview((shaped(action, case.namespace),), values={})
        written = case.state.progress(case.task.id).written
        # Of several tries at one object, the latest is the one that can have happened.
        records = {undo.target.key: undo for undo in step.happened if undo.reversible}
        pending = [undo for key, undo in records.items() if key not in written]
        containers = [
            undo for undo in pending if undo.verb == "create" and is_container(undo.target)
        ]
        rest = (undo for undo in pending if undo not in containers)
        found = await together(_examine(case, undo, step.task, set()) for undo in rest)
        going = {action.target.key for action, _ in found if action and action.verb == "delete"}
        found += await together(_examine(case, undo, step.task, going) for undo in containers)
        actions = tuple(action for action, _ in found if action)
        left = tuple(line for _, lines in found for line in lines)
        early = not case.ready and (bool(containers) or _overtaken(case, records))
        targets = tuple(action.target for action in actions)
        return Preview(actions, targets, left=left, values={}, provisional=early)

    async def perform(self, world: World, action: Action) -> Json:
        """Put the values back, then their owners: one write cannot do both."""
        result = await world.send(action)
        if action.restores:
            await _return_fields(world, action.restores, result)
        elif action.old and action.old["metadata"].get("finalizers"):
            return await _settled(world, action.target) or result
        return result


async def _settled(world: World, target: Target) -> Json | None:
    """The object, once its finalizers have had a moment. The rest of the undo waits no longer."""
    live = await world.read(target)
    for pause in _PAUSES_FOR_FINALIZERS:
        if not (live and manifests.held(live)):
            break
        await asyncio.sleep(pause)
        live = await world.read(target)
    return live


def _overtaken(case: Case, records: dict[str, Undo]) -> bool:
    """Whether a later step wrote the same objects, and has still to be undone."""
    assert case.state.run
    scope = case.state.run.scope
    before = scope[: scope.index(case.task.id.removeprefix(UNDO_PREFIX))]
    steps = (case.state.steps[key] for key in before if case.state.progress(UNDO_PREFIX + key).open)
    return any(undo.target.key in records for step in steps for undo in step.happened)


async def _return_fields(world: World, undo: Undo, live: Json | None) -> None:
    for _ in range(10):
        if not live:
            return
        owners = ownership.restored(live, undo.owners_before, undo.owners_after, world.manager)
        try:
            await world.set_owners(undo.target, live, owners)
            return
        except ApiError as error:
            if error.status != 409:
                raise
        live = await world.read(undo.target)
    raise MovedError


async def _examine(
    case: Case, undo: Undo, goal: str, going: set[str]
) -> tuple[Action | None, list[str]]:
    target, manager = undo.target, case.world.manager
    live = await _settled(case.world, target)
    terminating = bool(live and "deletionTimestamp" in live["metadata"])
    if undo.verb == "delete":
        if not live:
            parts = {"request": undo.before, "restores": undo, "goal": goal}
            return case.action("create", "post", target, **parts), []
        if terminating:
            return None, [f"{target}: it is still terminating, so it cannot be created again"]
        same = live["metadata"]["uid"] == undo.uid or manifests.content(live) == undo.before
        return None, [] if same else [f"{target}: someone else has created it again"]
    if not live or terminating:
        why = manifests.held(live) if live and undo.verb == "create" else None
        return None, [f"{target}: {why}"] if why else []
    if undo.verb == "update":
        return _revert(case, undo, live, goal)
    if not ownership.made_by(live, manager, undo.uid):
        return None, [f"{target}: it is not the object that this Intent created"]
    if others := _editors(live, manager):
        return None, [f"{target}: {', '.join(sorted(others))} has changed it since"]
    if found := await foreign_content(case.world, target, live, going):
        return None, [f"{target}: {found}"]
    return removal(case, target, live, goal=goal), []


def _editors(live: Json, manager: str) -> set[str]:
    """Who else has put something into an object. A finalizer is not something to lose."""
    return {
        entry.get("manager", "")
        for entry in ownership.entries(live)
        if [*entry.get("fieldsV1", {})] != ["f:metadata"]
        or [*entry["fieldsV1"]["f:metadata"]] != ["f:finalizers"]
    } - {manager, *_CONTROL_PLANE}


def _revert(case: Case, undo: Undo, live: Json, goal: str) -> tuple[Action | None, list[str]]:
    paths: list[str] = []
    now = manifests.content(live)
    reverted = fields.revert(now, undo.before, undo.after, Shape.of(live), paths)
    left = [f"{undo.target}: someone else has changed {path} since" for path in paths]
    manager, patch = case.world.manager, fields.merge_patch(now, reverted)
    claimed = ownership.claims(ownership.entries(live), manager)
    if not patch and claimed in ({}, ownership.claims(undo.owners_before, manager)):
        return None, left
    if not ownership.made_by(live, manager, undo.uid):
        return None, [f"{undo.target}: it is not the object that this Intent changed"]
    if (
        claimed
        == ownership.claims(undo.owners_before, manager)
        != ownership.claims(undo.owners_after, manager)
    ):
        return None, left  # the write left no mark, so someone else set the same values
    present, request = fields.difference(now, reverted)
    parts = {"request": request, "present": present, "old": live, "patch": patch}
    return case.action("update", "patch", undo.target, restores=undo, goal=goal, **parts), left
