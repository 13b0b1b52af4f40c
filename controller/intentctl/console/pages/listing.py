"""The list of Intents, filtered and paged on the server."""

from collections import Counter
from collections.abc import Callable
from math import ceil
from typing import Any

from aiohttp import web

from intentctl.api.status import Phase
from intentctl.client.roster import Row, matching
from intentctl.console.context import console
from intentctl.console.rendering import render

routes = web.RouteTableDef()

PATIENCE = 0.5
"""How long a page waits for the first list, before it says that it is being read."""
_ROWS = 50
_URGENCY = {Phase.AWAITING_APPROVAL: 0, Phase.NEEDS_CLARIFICATION: 0}
_URGENCY |= {Phase.BLOCKED: 1, Phase.FAILED: 1, Phase.SUCCEEDED: 3, Phase.REVOKED: 3}
_ORDERS: dict[str, Callable[[Row], Any]] = {
    "": lambda row: _URGENCY.get(row.phase, 2),
    "changed": lambda row: 0,
    "name": lambda row: (row.namespace, row.name),
}


@routes.get("/intents")
async def listing(request: web.Request) -> web.Response:
    roster, query = console(request).roster, request.query
    await roster.settled(PATIENCE)
    words, namespace, order = (query.get(key, "") for key in ("q", "namespace", "sort"))
    phase = query.get("phase", "")
    if phase not in ("", *Phase) or order not in _ORDERS:
        raise web.HTTPBadRequest(text="the address names a phase or an order that there is not")
    rows = matching((r for r in roster.rows.values() if namespace in ("", r.namespace)), words)
    phases = Counter(row.phase for row in rows)
    rows = [row for row in rows if phase in ("", row.phase)]
    rows.sort(key=lambda row: row.changed_at, reverse=True)
    rows.sort(key=_ORDERS[order])
    pages, asked = max(ceil(len(rows) / _ROWS), 1), query.get("page", "")
    page = min(max(int(asked[:9]), 1), pages) if asked.isdecimal() else 1
    first = (page - 1) * _ROWS
    return render(
        "listing.html",
        roster=roster,
        rows=rows[first : first + _ROWS],
        first=first,
        total=len(rows),
        phases={p: phases[p] for p in Phase if phases[p] or p == phase},
        namespaces=sorted({key[0] for key in roster.rows} | {namespace} - {""}),
        chosen={"q": words, "namespace": namespace, "phase": phase, "sort": order},
        earlier=request.rel_url.update_query(page=page - 1) if page > 1 else None,
        later=request.rel_url.update_query(page=page + 1) if page < pages else None,
    )
