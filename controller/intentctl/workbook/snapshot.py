"""Reads all that a workbook shows, with a list for each kind and not a request for each Intent."""

import time
from contextlib import suppress
from dataclasses import dataclass

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client import health, histories, recipes
from intentctl.client.actuals import Actuals, actuals_of
from intentctl.client.errors import ClientError
from intentctl.client.knowledge.answers import Gaps
from intentctl.client.knowledge.dossiers import Dossier
from intentctl.client.roster import Row, row_of
from intentctl.client.session import Caller, Session
from intentctl.cluster.sharing import Turns, together
from intentctl.engine.state import State
from intentctl.governance.history import History, merged, tail_of
from intentctl.governance.proofs import faults
from intentctl.governance.verification import Fault, Kind, flaws
from intentctl.runtime import records
from intentctl.runtime.store import read_state
from intentctl.workbook.keys import Cluster
from intentctl.workbook.layout import MOST_ROWS
from intentctl.workbook.listing import Listing

AT_ONCE = 16


@dataclass(frozen=True, slots=True)
class Subject:
    row: Row
    about: Dossier
    actuals: Actuals


@dataclass(frozen=True, slots=True)
class Snapshot:
    at: float
    cluster: Cluster
    scope: str
    """A namespace, or empty for all."""
    caller: Caller
    subjects: list[Subject]
    histories: list[tuple[History, list[Fault]]]
    trend: health.Trend
    unread: list[str]


async def take(session: Session, *, everywhere: bool) -> Snapshot:
    now, scope, gaps = time.time(), "" if everywhere else session.namespace, Gaps()
    connection, caller = session.connection, await session.caller()
    intents = await connection.items(names.path("intents", scope))
    if len(intents) > MOST_ROWS:
        raise ClientError(f"a workbook holds at most {MOST_ROWS:,} Intents, not {len(intents):,}")
    plans: list[Json] = []
    past: list[History] = []
    with gaps.reading("CapabilityPlans, with the tasks' states and the changes"):
        plans = await connection.items(names.path("capabilityplans", scope))
        with gaps.reading("Records, with the audit and the evidence"):
            past = await _histories(session, scope, plans)
    cluster = await Cluster.of(session)
    if not cluster.keys:
        gaps.unread.append("the controller's public keys, so no signature was checked")
    by_uid = {plan["spec"]["intentUid"]: plan for plan in plans}
    reader, turns = Session(Listing.over(connection), scope, session.system), Turns(AT_ONCE)

    async def subject(intent: Json) -> Subject:
        row = row_of(intent)
        async with turns.of(""):
            state = await _state(session.within(row.namespace), intent, by_uid.get(row.uid))
            known = state or State()
            about = Dossier(intent, recipes.pinned(intent, known), known, not state and row.seen)
            problem = about.contract.problem
            unread = [f"its tasks: {problem.message}"] if problem else []
            return Subject(
                row, about, await actuals_of(reader.within(row.namespace), about, unread)
            )

    def check(history: History) -> list[Fault]:
        return faults(history, cluster.keys) if cluster.keys else flaws(history)

    async def checked(history: History) -> tuple[History, list[Fault]]:
        found = check(history)
        if all(fault.kind is Kind.PRUNED for fault in found):
            return history, found
        async with turns.of(""):  # a commit between the two lists looks like a fault
            again = await histories.in_cluster(session.within(history.namespace), history.intent)
        history = next((one for one in again if one.subject == history.subject), history)
        return history, check(history)

    subjects = await together(map(subject, intents))
    trend = await health.trend(session, scope, [one.row for one in subjects], now)
    verified = await together(map(checked, past))
    return Snapshot(now, cluster, scope, caller, subjects, verified, trend, gaps.unread)


async def _state(session: Session, intent: Json, plan: Json | None) -> State | None:
    if not plan:
        return None
    with suppress(records.DamagedError), Gaps().reading("its shelves"):
        return await read_state(session.connection, plan)
    again = await session.plan(intent)
    return again[1] if again else None


async def _histories(session: Session, scope: str, plans: list[Json]) -> list[History]:
    selector = f"{names.INTENT_LABEL},{names.HOLDS_LABEL}!=state"
    listed = await session.connection.items(names.path("records", scope), labelSelector=selector)

    def part(item: Json, **content: object) -> History:
        about = {key: item["spec"][key] for key in ("intent", "intentUid")}
        home = {"namespace": item["metadata"]["namespace"], "records": []}
        return History.parse(about | home | content)

    sealed = [part(item, records=[records.stored(item)]) for item in listed]
    return merged([*sealed, *(part(plan, tail=tail_of(plan)) for plan in plans)])
