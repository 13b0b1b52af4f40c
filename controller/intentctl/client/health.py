"""How a set of Intents is doing, and whether people keep up with the decisions put to them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from statistics import median
from typing import Literal

from intentctl.api import names
from intentctl.api.base import Json, moment, version
from intentctl.api.names import owners_in_words
from intentctl.api.status import PendingDecision, Phase
from intentctl.client.roster import Row
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together

WINDOW = 3600
"""The trend looks back as far as an API server keeps Events by default."""
_PUBLISHED_WITHIN = 60
_MOST_EVENTS = 10_000
_AGES = {"Under 1 hour": 3600, "1 to 8 hours": 8 * 3600, "8 to 24 hours": 24 * 3600}
_OLDEST = "Over a day"
_ASKED, _VOIDED = "AwaitingApproval", "ChangeDiffers"
# The reasons of the Events that runtime/announce.py writes, and where each names its decision.
_DECISION_IN = {
    _ASKED: re.compile(r"^decision (\S+) waits"),
    _VOIDED: re.compile(r"votes on (\S+) no longer count$"),
    "Approved": re.compile(r"decision (\S+)$"),
    "Rejected": re.compile(r"decision (\S+)$"),
    "DecisionTimedOut": re.compile(r"decided (\S+) in time$"),
}


@dataclass(frozen=True, slots=True)
class Waiting:
    row: Row
    decision: PendingDecision
    seconds: float


@dataclass(frozen=True, slots=True)
class Health:
    total: int
    phases: dict[Phase, int]
    """Every phase, in the order of Phase."""
    troubles: dict[str, int]
    """Blocked and Failed Intents by reason, the commonest first."""
    unseen: int
    """Intents whose present spec the controller has not looked at."""
    backlog: list[Waiting]
    """The pending decisions, the oldest first."""
    oldest_seconds: float | None
    median_seconds: float | None
    ages: dict[str, int]
    owners: dict[str, int]
    """How many pending decisions each user or group may decide, the busiest first."""


@dataclass(frozen=True, slots=True)
class Trend:
    """The backlog over the last WINDOW seconds."""

    direction: Literal["growing", "steady", "shrinking", "unknown"]
    before: int = 0
    """How many decisions are known to have waited when the window began."""
    now: int = 0
    asked: int = 0
    decided: int = 0
    why: str = ""
    """Why the direction is unknown."""


def health_of(rows: Collection[Row], now: float) -> Health:
    phases = Counter(row.phase for row in rows)
    troubles = Counter(row.reason for row in rows if row.phase in (Phase.BLOCKED, Phase.FAILED))
    backlog = [Waiting(r, p, max(now - moment(p.since), 0)) for r in rows for p in r.pending]
    backlog.sort(key=lambda waiting: -waiting.seconds)
    waits = [waiting.seconds for waiting in backlog]
    ages = Counter(next((k for k, most in _AGES.items() if w < most), _OLDEST) for w in waits)
    owners = Counter(owner for waiting in backlog for owner in _owners(waiting.decision))
    return Health(
        total=len(rows),
        phases={phase: phases[phase] for phase in Phase},
        troubles=dict(troubles.most_common()),
        unseen=sum(not row.seen for row in rows),
        backlog=backlog,
        oldest_seconds=max(waits, default=None),
        median_seconds=median(waits) if waits else None,
        ages={label: ages[label] for label in (*_AGES, _OLDEST)},
        owners=dict(owners.most_common()),
    )


def _owners(decision: PendingDecision) -> list[str]:
    return owners_in_words(decision.owners.users, decision.owners.groups) or ["any approver"]


async def trend(session: Session, scope: str, rows: Collection[Row], now: float) -> Trend:
    """From the controller's Events in the namespace `scope`, or everywhere if that is empty."""
    path = f"/api/v1/namespaces/{scope}/events" if scope else "/api/v1/events"
    about = f"involvedObject.apiVersion={names.API_VERSION},involvedObject.kind=Intent"

    async def listed(reason: str) -> Json:
        only = f"{about},reason={reason}"
        return await session.connection.call("GET", path, fieldSelector=only, limit=_MOST_EVENTS)

    try:
        pages = await together(map(listed, _DECISION_IN))
    except ApiError as error:
        if error.status != 403:
            raise
        return Trend("unknown", why="it is derived from Events, which you may not list")
    if any(page["metadata"].get("continue") for page in pages):
        return Trend("unknown", why=f"there are over {_MOST_EVENTS:,} Events to derive it from")
    return trend_of(rows, [event for page in pages for event in page["items"] or ()], now)


def trend_of(rows: Collection[Row], events: Iterable[Json], now: float) -> Trend:
    """A decision waited when the window began if it has waited ever since, or if the first thing
    heard of it since then is its end. One that was withdrawn leaves no Event, and is missed."""
    start = now - WINDOW
    heard: dict[tuple[str, str], list[str]] = {}
    # Times are whole seconds, so the order of writing breaks ties.
    for event in sorted(events, key=_order):
        named = _DECISION_IN[event["reason"]].search(event.get("message", ""))
        if named and event.get("firstTimestamp") and moment(event["firstTimestamp"]) >= start:
            key = event["involvedObject"].get("uid", ""), named[1]
            heard.setdefault(key, []).append(event["reason"])
    pending = {(row.uid, p.id): moment(p.since) for row in rows for p in row.pending}
    due = {key for key, since in pending.items() if start + 1 < since < now - _PUBLISHED_WITHIN}
    if 2 * len(due - heard.keys()) > len(due):
        return Trend("unknown", why="the cluster has not kept the last hour's Events")
    waited = {key for key, since in pending.items() if since < start}
    waited |= {key for key, reasons in heard.items() if reasons[0] != _ASKED}
    asked = sum(reasons.count(_ASKED) for reasons in heard.values())
    asked += sum(since >= start and key not in heard for key, since in pending.items())
    # Each task that uses an approval announces it again.
    decided = sum(
        reason in ("Approved", "Rejected") and reason != earlier
        for reasons in heard.values()
        for earlier, reason in zip(["", *reasons], reasons, strict=False)
    )
    change = len(pending) - len(waited)
    direction: Literal["growing", "steady", "shrinking"] = (
        "growing" if change > 0 else "shrinking" if change < 0 else "steady"
    )
    return Trend(direction, len(waited), len(pending), asked, decided)


def _order(event: Json) -> tuple[str, int]:
    return event.get("firstTimestamp") or "", version(event)
