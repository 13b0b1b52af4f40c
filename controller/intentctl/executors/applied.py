"""objects.applied: server-side apply, under the Intent's own field manager."""

from intentctl.api.base import Json
from intentctl.api.outcomes import APPLIED, PATCHED, ApplyInputs
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.sharing import together
from intentctl.compiler import fields, ownership
from intentctl.compiler.actions import Action, Method, Preview, Target
from intentctl.compiler.ownership import Shape
from intentctl.executors.protocol import Case, Executor, adopts, gather, if_it_changes


class Applied(Executor):
    usual = "create", "apply"

    async def examine(self, case: Case) -> Preview:
        located = await case.locate()
        options = case.inputs.options if case.inputs else None
        assert isinstance(options, ApplyInputs | None)
        force = bool(options and options.take_ownership)
        found = await together(
            _examine(case, target, manifest, served=served, force=force)
            for target, (manifest, served) in located.items()
        )
        prune = bool(options and options.prune)
        return gather(list(located), found, provisional=case.forecast, prune=prune)


async def _examine(
    case: Case, target: Target, manifest: Json, *, served: bool, force: bool
) -> Action | Json | None:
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
    return await _update(case, target, manifest, live, "force" if force else "apply") or live


async def _may_force(case: Case, target: Target, manifest: Json, live: Json) -> bool:
    """Without takeOwnership, an apply still takes back what the Intent itself has patched. A hand
    edit takes a field with it, so a repair takes that back too; but never from another Intent."""
    manager, owners = case.world.manager, ownership.entries(live)
    if case.repair and not ownership.other_intents(owners, manager):
        return True
    if not case.repair and "Update" not in ownership.claims(owners, manager):
        return False
    probe = case.action("update", "force", target, request=manifest, old=live)
    forced = await case.world.send(probe, dry_run=True)
    losses = ownership.losses(owners, ownership.entries(forced))
    if not case.repair:
        return all(entry.get("manager") == manager for entry in losses)
    if rivals := ", ".join(sorted(ownership.other_intents(losses, manager))):
        message = f"{target}: {rivals} applies other values to its fields; keep them in one Intent"
        raise ProblemError(Reason.OWNED_ELSEWHERE, message)
    return True


async def _update(
    case: Case, target: Target, manifest: Json, live: Json, method: Method
) -> Action | None:
    mine = Shape.of(live, applier=case.world.manager)
    present = [
        fields.named_by(live, manifest, Shape.of(live)),
        fields.owned_by(live, mine) if mine.owned else None,
    ]
    parts = {"request": manifest, "present": present, "old": live}
    reversible = not adopts(live, manifest)
    return await if_it_changes(
        case, case.action("update", method, target, reversible=reversible, **parts)
    )
