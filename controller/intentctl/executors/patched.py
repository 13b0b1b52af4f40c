"""objects.patched: change a few fields of existing objects, once."""

from intentctl.api.base import Json
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.sharing import together
from intentctl.compiler import fields, manifests
from intentctl.compiler.actions import Action, Preview, Target
from intentctl.compiler.ownership import Shape
from intentctl.executors.protocol import Case, Executor, adopts, gather, if_it_changes


class Patched(Executor):
    """Lists are merged here and not by the server, which would replace a custom resource's."""

    usual = "update", "patch"

    async def examine(self, case: Case) -> Preview:
        located = await case.locate()
        found = await together(
            _examine(case, target, patch, served=served)
            for target, (patch, served) in located.items()
        )
        guessed = any(isinstance(item, Action) and item.old is None for item in found)
        return gather(list(located), found, provisional=case.forecast or guessed)


async def _examine(
    case: Case, target: Target, patch: Json, *, served: bool
) -> Action | Json | None:
    live = await case.world.read(target, patch) if served else None
    if target.key in case.state.progress(case.task.id).written:
        return live
    if case.forecast or not (live or case.ready):  # an earlier goal may bring the object about
        return case.action("update", "patch", target, old=None)
    if not live:
        advice = "create it, or use objects.applied"
        raise ProblemError(Reason.NOT_FOUND, f"{target} does not exist; {advice}")
    shape, before = Shape.of(live), manifests.content(live)
    try:
        sent = fields.merge_patch(before, fields.merge(before, patch, shape))
    except fields.MissingKeyError as error:
        raise ProblemError(Reason.INVALID_SPEC, f"{target}: {error}") from None
    if not sent:
        return live
    action = case.action(
        "update",
        "patch",
        target,
        request=patch,
        present=fields.named_by(live, patch, shape),
        old=live,
        patch=sent,
        reversible=not adopts(live, patch),
    )
    return await if_it_changes(case, action) or live
