"""What a namespace's calls have cost in the last day, by its ledgers, which outlive Intents."""

import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.cluster.connection import Connection
from intentctl.engine.pressure import added, hour_of, is_recent
from intentctl.governance import ledger, packing

_PAGE = 100


async def recorded_spending(connection: Connection, namespace: str) -> dict[str, dict[str, float]]:
    """By uid and hour."""
    now, first = time.time(), dict[tuple[str, str], tuple[float, float]]()
    async for uid, lines in _ledgers(connection, namespace):
        for entry in _invocations(lines):
            evidence = entry["evidence"]
            if is_recent(hour_of(entry["at"]), now):
                call, paid = (uid, evidence["invocation"]), (entry["at"], evidence["cost"])
                first[call] = min(first.get(call, paid), paid)  # trying it again is free
    spent = defaultdict[str, dict[str, float]](dict)
    for (uid, _), (at, cost) in first.items():
        spent[uid] = added(spent[uid], cost, at)
    return spent


def _invocations(lines: list[str]) -> Iterator[Json]:
    """Those that cost something. No signature is checked, so a line may hold anything."""
    for line in (line for line in lines if '"Invoked"' in line):
        with suppress(ValueError):
            entry = ledger.read(line)
            match entry["event"], entry["evidence"]:
                case "Invoked", {"invocation": str(), "cost": int(cost) | float(cost)} if cost > 0:
                    yield entry


async def _ledgers(connection: Connection, namespace: str) -> AsyncIterator[tuple[str, list[str]]]:
    """Plans come first, so an entry that is sealed meanwhile is not missed."""
    async for page in connection.pages(names.path("capabilityplans", namespace), _PAGE):
        for plan in page["items"]:
            yield plan["spec"]["intentUid"], packing.lines_in(plan["status"]["entries"])
    path, selector = names.path("records", namespace), f"{names.HOLDS_LABEL}=ledger"
    async for page in connection.pages(path, _PAGE, labelSelector=selector):
        for record in page["items"]:
            yield record["spec"]["intentUid"], record["spec"].get("entries", "").split("\n")
