"""Other Intents that have fields in the objects which one Intent touches."""

from collections.abc import Awaitable, Callable

from intentctl.api import names, outcomes
from intentctl.api.base import Json
from intentctl.api.status import Overlap, ProblemError, Reason
from intentctl.cluster.connection import ApiError, Connection
from intentctl.compiler import ownership
from intentctl.compiler.actions import Preview, Target
from intentctl.engine.work import RESTORED
from intentctl.executors.protocol import Case
from intentctl.executors.world import Standing, World
from intentctl.governance.overlaps import Stance, arbitration, classify
from intentctl.governance.rules import Reservation
from intentctl.runtime.ballots import Key
from intentctl.runtime.standing import standing_of


class Successors:
    """Which Intent supersedes which."""

    def __init__(self, changed: Callable[[Key], None]) -> None:
        self._changed = changed
        self._claims: dict[Key, str] = {}
        self._by: dict[Key, set[str]] = {}

    def saw(self, key: Key, intent: Json | None) -> None:
        spec = (intent or {}).get("spec") or {}
        acts = spec.get("goals") and spec.get("desiredState") != "Revoked"
        new = spec.get("supersedes") if acts else None
        if (old := self._claims.get(key)) == new:
            return
        if old:
            del self._claims[key]
            self._by[key[0], old].discard(key[1])
            if not self._by[key[0], old]:
                del self._by[key[0], old]
        if new and new != key[1]:
            self._claims[key] = new
            self._by.setdefault((key[0], new), set()).add(key[1])
            self._changed((key[0], new))

    def of(self, key: Key) -> str:
        return min(self._by.get(key, ()), default="")


def standings(
    connection: Connection, asker: Key, supersedes: str
) -> Callable[[str], Awaitable[Standing]]:
    """Looks up the Intent behind a field manager. If that cannot be done, it is taken to care."""

    async def standing(manager: str) -> Standing:
        namespace, _, name = manager.removeprefix(ownership.MANAGER_PREFIX).partition("/")
        if (namespace, name) == (asker[0], supersedes):
            return Standing.SUPERSEDED
        if len(manager) >= 128 or not ownership.NAMED.fullmatch(manager):
            return Standing.KEEPS
        try:
            intent = await connection.find(names.path("intents", namespace, name))
        except ApiError as error:
            if error.passing:
                raise
            return Standing.KEEPS
        return standing_of(intent) if intent else Standing.GONE

    return standing


async def overlaps(world: World, target: Target, request: Json, stance: Stance) -> list[Overlap]:
    """How a request stands to each Intent that keeps fields of an object that has been read."""
    if not (live := world.shared.get(target.key)):
        return []
    return [
        classify(target, live, request, rival, stance)
        for rival in ownership.other_appliers(live, world.manager)
        if await world.standing(rival) is Standing.KEEPS
    ]


async def disputes(
    case: Case, preview: Preview | None, noted: dict[str, list[Overlap]]
) -> list[Reservation]:
    """Class each overlap with another Intent. A dispute that is insisted on needs a ruling."""
    if not case.world.shared or case.task.outcome in (outcomes.OBSERVED, RESTORED):
        return []
    wanted: dict[Target, tuple[Json, Stance]] = {}
    if case.task.outcome in (outcomes.APPLIED, outcomes.PATCHED):
        forced = getattr(case.inputs and case.inputs.options, "take_ownership", True)
        stance: Stance = "insists" if forced and not case.repair else "yields"
        wanted = {t: (manifest, stance) for t, (manifest, _) in (await case.locate()).items()}
    actions = preview.actions if preview else ()
    wanted |= {action.target: ({}, "deletes") for action in actions if action.verb == "delete"}
    rulings = []
    for target, (request, stance) in wanted.items() if not case.forecast else ():
        found = noted[target.key] = await overlaps(case.world, target, request, stance)
        for overlap in found:
            if overlap.relation == "NeedsArbitration":
                ruling = arbitration(overlap.intent)
                rulings.append(Reservation(ruling, targets=frozenset({target.key})))
            elif overlap.relation == "Blocked" and stance == "deletes":
                advice = "remove it from that Intent, or supersede that Intent"
                message = f"{target}: Intent {overlap.intent} keeps it; {advice}"
                raise ProblemError(Reason.OWNED_ELSEWHERE, message)
    return rulings
