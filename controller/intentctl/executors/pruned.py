"""The last task of a run whose spec dropped objects: report them, or with `prune` delete them."""

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.compiler import ownership
from intentctl.compiler.actions import Action, Preview, Target
from intentctl.compiler.graph import goal_of
from intentctl.engine.state import Applied
from intentctl.engine.work import dropped
from intentctl.executors.deleted import Deleted, removal
from intentctl.executors.protocol import Case, gather
from intentctl.executors.world import trace


class Pruned(Deleted):
    async def examine(self, case: Case) -> Preview:
        if (entries := _dropped(case)) is None:
            return Preview(provisional=True)
        fates = await together(_fate(case, entry) for entry in entries)
        doomed: dict[Target, Action | Json | None] = {}
        values: Json = {"dropped": [], "gone": []}
        for entry, fate in zip(entries, fates, strict=True):
            if isinstance(fate, str):
                values["dropped"].append(fate)
                continue
            values["gone"].append(entry.target.key)
            if fate:
                doomed[entry.target] = fate
        return gather(list(doomed), list(doomed.values()), values=values)

    async def guess(self, case: Case) -> Preview:
        doomed = [entry for entry in _dropped(case) or () if prunes(case, entry)]
        guesses = [removal(case, entry.target, None, goal=entry.goal) for entry in doomed]
        return gather([entry.target for entry in doomed], [*guesses], provisional=True)


def _dropped(case: Case) -> list[Applied] | None:
    """None while an expression may yet name any of them."""
    state = case.state
    done = {t: result for t, result in state.results.items() if not state.progress(t).open}
    if any(
        (task.others or (task.outcome == outcomes.APPLIED and not task.inputs))
        and task.id not in done
        for task in case.graph.tasks.values()
    ):
        return None
    return dropped(case.graph, state.applied.values(), done)


def prunes(case: Case, entry: Applied) -> bool:
    """What its goal says today, or said last if the goal has left the spec too."""
    if (goal := case.graph.tasks.get(goal_of(entry.goal))) and goal.outcome == outcomes.APPLIED:
        stated = vars(goal.inputs.options) if goal.inputs else goal.template
        return stated.get("prune") is True
    return entry.prune


async def _fate(case: Case, entry: Applied) -> Action | Json | str | None:
    """Its deletion, its trace if that is under way, a line to report, or None to forget it."""
    target, manager = entry.target, case.world.manager
    prune = prunes(case, entry)
    try:
        live = await case.world.read(target)
    except ApiError as error:
        if prune or error.status != 403:
            raise
        return str(target)
    if not live or not ownership.made_by(live, manager, entry.uid):
        return None
    if "deletionTimestamp" in live["metadata"]:
        return trace(target, live["metadata"]["uid"])
    if others := ownership.other_appliers(live, manager):
        return f"{target} (also applied by {', '.join(others)})"
    return removal(case, target, live, goal=entry.goal) if prune else str(target)
