"""What an Intent asks of its objects, against what the caller reads in the cluster now."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.api.status import ProblemError
from intentctl.client.knowledge.answers import Gaps
from intentctl.client.knowledge.dossiers import Dossier, dossier
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError
from intentctl.cluster.discovery import Discovery
from intentctl.cluster.quantities import same_quantity
from intentctl.cluster.sharing import Turns, together
from intentctl.compiler import fields
from intentctl.compiler.fields import Change
from intentctl.compiler.graph import Task, resolve_inputs
from intentctl.compiler.manifests import Reference
from intentctl.compiler.ownership import Shape
from intentctl.executors.protocol import placed
from intentctl.executors.world import UnservedError, World
from intentctl.runtime.standing import keeps

MOST_OBJECTS = 500
_AT_ONCE = 16
_REMOVING = outcomes.DELETED, outcomes.EVICTED
_WRITING = outcomes.APPLIED, outcomes.PATCHED, *_REMOVING
_QUANTITIES = "requests", "limits", "hard", "capacity"

Verdict = Literal["Matches", "Differs", "Missing", "Lingers", "Unread"]


@dataclass(frozen=True, slots=True)
class Actual:
    object: str
    task: str
    """The last task that writes it."""
    verdict: Verdict
    """Lingers: it is to be deleted, and is there."""
    done: bool
    """Whether that task has finished, so that a difference is drift and not work to come."""
    differences: tuple[Change, ...] = ()
    """`before` is what the cluster has, and `after` is what the Intent asks for."""
    why: str = ""
    """Why it was not read."""


@dataclass(frozen=True, slots=True)
class Actuals:
    objects: list[Actual]
    kept: bool
    """Whether the Intent is meant to repair what it applies."""
    unread: list[str]
    """What is left out of `objects`, and why."""


@dataclass(frozen=True, slots=True)
class _Wanted:
    named: Reference
    task: str
    done: bool
    manifest: Json | None
    """None if it is to be absent."""
    patches: tuple[Json, ...] = ()


async def actuals(session: Session, name: str) -> Actuals:
    gaps = Gaps()
    return await actuals_of(session, await dossier(session, name, gaps), gaps.unread)


async def actuals_of(session: Session, about: Dossier, unread: list[str] | None = None) -> Actuals:
    unread = list(unread or ())
    wanted = _wanted(about, unread)
    if len(wanted) > MOST_OBJECTS:
        unread.append(f"{len(wanted) - MOST_OBJECTS} objects after the first {MOST_OBJECTS}")
    world, turns = World(session.connection, Discovery(session.connection), ""), Turns(_AT_ONCE)

    async def compared(item: _Wanted) -> Actual:
        async with turns.of(""):
            return await _compare(world, about, item)

    found = await together(map(compared, wanted[:MOST_OBJECTS]))
    return Actuals(found, keeps(about.intent), unread)


def _wanted(about: Dossier, unread: list[str]) -> list[_Wanted]:
    """Each object as the whole Intent would leave it: later tasks have the last word."""
    found: dict[tuple[str, str, str, str], _Wanted] = {}
    for goal in about.contract.graph.tasks.values():
        result = about.state.results.get(goal.id)
        if result and result.definition != goal.definition:
            result = None
        task = goal.way(result.way) if result else goal
        if task.outcome not in _WRITING or (result and not result.targets and goal.when):
            continue
        if result and task.outcome in _REMOVING:
            objects: dict[Reference, Json] | None = {
                Reference(t.api_version, t.kind, t.namespace or _home(about), t.name): {}
                for t in result.targets
            }
        else:
            objects = _objects(about, task) if result or not (goal.when or goal.others) else None
        if objects is None or not (objects or result):
            unread.append(f"the objects of task {task.id}: they are known only when it runs")
        for named, manifest in (objects or {}).items():
            earlier, patches = found.get(named.identity), tuple[Json, ...]()
            base = None if task.outcome in _REMOVING else manifest
            if task.outcome == outcomes.PATCHED:
                base = earlier.manifest or {} if earlier else {}
                patches = (*(earlier.patches if earlier else ()), manifest)
            found[named.identity] = _Wanted(named, task.id, bool(result), base, patches)
    return list(found.values())


def _home(about: Dossier) -> str:
    return str(about.intent["metadata"]["namespace"])


def _objects(about: Dossier, task: Task) -> dict[Reference, Json] | None:
    results = about.state.results
    with suppress(KeyError, ProblemError):
        outputs = {} if task.inputs else {read: results[read].outputs for read in task.reads}
        return resolve_inputs(task, _home(about), outputs).objects
    return None


async def _compare(world: World, about: Dossier, item: _Wanted) -> Actual:
    named = item.named
    label, live = f"{named.kind} {named.namespace}/{named.name}", None
    layers = [layer for layer in (item.manifest, *item.patches) if layer]
    stated = {
        key: value
        for layer in layers
        for key, value in (layer["metadata"].get("annotations") or {}).items()
    }
    try:
        target = await world.locate(named, about.contract.graph)
        label = str(target)
        live = await world.read(target, {"metadata": {"annotations": stated}})
    except UnservedError as error:
        label = str(error.target)
    except ProblemError as error:
        return Actual(label, item.task, "Unread", item.done, why=str(error))
    except ApiError as error:
        why = "you may not read it" if error.status == 403 else str(error)
        return Actual(label, item.task, "Unread", item.done, why=why)
    if item.manifest is None:
        return Actual(label, item.task, "Lingers" if live else "Matches", item.done)
    if not live:
        return Actual(label, item.task, "Missing", item.done)
    shape, desired = Shape.of(live), live
    for layer in layers:
        try:
            desired = fields.merge(desired, placed(layer, target), shape)
        except fields.MissingKeyError as error:
            return Actual(label, item.task, "Unread", item.done, why=str(error))
    changes = tuple(c for c in fields.changes(live, desired, shape) if not _as_stored(c))
    return Actual(label, item.task, "Differs" if changes else "Matches", item.done, changes)


def _as_stored(change: Change) -> bool:
    """Whether the server only added defaults, dropped an empty value or rewrote a quantity."""
    if change.before is None:
        return _empty(change.after)
    if fields.covers(change.before, change.after):
        return True
    counted = any(f".{key}" in change.path for key in _QUANTITIES)
    return counted and same_quantity(change.before, change.after)


def _empty(value: Any) -> bool:
    return all(map(_empty, value.values())) if isinstance(value, dict) else not value
