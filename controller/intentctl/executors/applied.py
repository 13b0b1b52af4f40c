"""objects.applied: server-side apply, under the Intent's own field manager."""

import asyncio
from dataclasses import replace

from intentctl.api.base import Json
from intentctl.api.outcomes import APPLIED, PATCHED, ApplyInputs
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.sharing import together
from intentctl.compiler import fields, ownership
from intentctl.compiler.actions import Action, Method, Preview, Target
from intentctl.compiler.ownership import UNKNOWN, Shape
from intentctl.executors.protocol import Case, Executor, adopts, gather, if_it_changes
from intentctl.executors.world import Standing, World

Found = Action | Json | None

# The server takes up a CRD's new schema some milliseconds after the write, and gives no sign of it.
_SCHEMA_LAG = 0.5


class Applied(Executor):
    usual = "create", "apply"

    async def examine(self, case: Case) -> Preview:
        located = await case.locate()
        options = case.inputs.options if case.inputs else None
        assert isinstance(options, ApplyInputs | None)
        force = bool(options and options.take_ownership)

        async def examine_all(targets: list[Target], *, early: bool) -> dict[Target, Found]:
            jobs = (_examine(case, t, *located[t], force=force, early=early) for t in targets)
            return dict(zip(targets, await together(jobs), strict=True))

        # An object of the Intent's own CRD may use fields that only the new schema has.
        kinds = case.graph.kinds
        found = await examine_all(
            [t for t in located if (t.group, t.kind) not in kinds], early=False
        )
        first = any(isinstance(item, Action) and not item.wave for item in found.values())
        found |= await examine_all(
            [t for t in located if t not in found], early=first or not case.ready
        )
        prune = bool(options and options.prune)
        return gather(
            list(located), [found[t] for t in located], provisional=case.forecast, prune=prune
        )

    async def perform(self, world: World, action: Action) -> Json:
        result = await world.send(action)
        if (action.verb, action.target.kind) == ("update", "CustomResourceDefinition"):
            await asyncio.sleep(_SCHEMA_LAG)
        return result


async def _examine(
    case: Case, target: Target, manifest: Json, served: bool, *, force: bool, early: bool
) -> Found:
    live = await case.world.read(target, manifest) if served else None
    if target.key in case.state.progress(case.task.id).written:
        return live
    if case.forecast:
        earlier = (case.graph.tasks[task] for task in case.task.follows)
        last = [
            t.outcome
            for t in earlier
            for n in t.names
            if (n.kind, n.name) == (target.kind, target.name)
        ]
        exists = last[-1] in (APPLIED, PATCHED) if last else bool(live)
        return case.action("update" if exists else "create", "apply", target, old=None)
    if not live:
        unserved = {} if served else {"new": manifest, "as_written": True}
        return case.action("create", "apply", target, request=manifest, **unserved)
    if "deletionTimestamp" in live["metadata"]:
        raise ProblemError(
            Reason.UNAVAILABLE, f"{target} is being deleted; waiting until it is gone"
        )
    if case.repair or not force:
        force = await _may_force(case, target, manifest, live)
    action = _update(case, target, manifest, live, "force" if force else "apply")
    try:
        return await if_it_changes(case, action) or live
    except ProblemError as error:
        if not (early and error.problem.reason is Reason.REFUSED):
            raise
        return replace(action, new=fields.merge(live, manifest, UNKNOWN), as_written=True)


async def _may_force(case: Case, target: Target, manifest: Json, live: Json) -> bool:
    """Without takeOwnership, an apply still takes what the Intent itself has patched, and what the
    Intent that it supersedes has written. A hand edit takes a field with it, so a repair takes
    that back too; but never from another Intent."""
    world, owners = case.world, ownership.entries(live)
    others = {
        name: await world.standing(name) for name in ownership.other_intents(owners, world.manager)
    }
    rivals = {name for name, how in others.items() if how in (Standing.KEEPS, Standing.DONE)}
    yielding = {name for name, how in others.items() if how is Standing.SUPERSEDED}
    if case.repair and not rivals:
        return True
    if not (case.repair or yielding or "Update" in ownership.claims(owners, world.manager)):
        return False
    probe = case.action("update", "force", target, request=manifest, old=live)
    forced = await world.send(probe, dry_run=True)
    losers = {
        entry.get("manager", "") for entry in ownership.losses(owners, ownership.entries(forced))
    }
    if not case.repair:
        return losers <= {world.manager, *yielding}
    if named := ", ".join(sorted(losers & rivals)):
        message = f"{target}: {named} applies other values to its fields; keep them in one Intent"
        raise ProblemError(Reason.OWNED_ELSEWHERE, message)
    return True


def _update(case: Case, target: Target, manifest: Json, live: Json, method: Method) -> Action:
    mine = Shape.of(live, applier=case.world.manager)
    present = [
        fields.named_by(live, manifest, Shape.of(live)),
        fields.owned_by(live, mine) if mine.owned else None,
    ]
    parts = {"request": manifest, "present": present, "old": live}
    reversible = not adopts(live, manifest)
    return case.action("update", method, target, reversible=reversible, **parts)
