"""Goes through thousands of objects, of which few are wanted."""

import gc
from collections.abc import Callable

from intentctl.api.base import Json
from intentctl.api.intent import Intent
from intentctl.api.status import Phase
from intentctl.client.session import Session
from intentctl.cluster.connection import JSON, ApiError
from intentctl.cluster.nesting import parsed
from intentctl.cluster.sharing import together

CACHED: Json = {"resourceVersion": "0"}
UNFINISHED = CACHED | {"fieldSelector": f"status.phase!={Phase.SUCCEEDED}"}
"""Kubernetes 1.30 selects by no field of a custom resource, and answers 400."""
READ_SINGLY = 32

_TABLE = f"{JSON};as=Table;g=meta.k8s.io;v=v1"


async def scan(session: Session, plural: str, visit: Callable[[Json], object]) -> int:
    """Visits each object in the namespace, and returns how many there are. They come from the API
    server's cache, which is several times quicker and may lag by a moment."""
    content = await session.connection.raw("GET", session.path(plural), **CACHED)
    # JSON has no cycles, and searching a long list for them takes twice as long as parsing it.
    # What `visit` does not keep is freed before the collector is back.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return len([visit(item) for item in parsed(content)["items"] or ()])
    finally:
        if collecting:
            gc.enable()


async def scan_intents(
    session: Session, may_matter: Callable[[Json], bool], visit: Callable[[Json], object]
) -> int:
    """As `scan`, but it may leave out an Intent if its row of `kubectl get -o wide` shows that it
    does not matter. The server makes those rows in a fraction of the time of the objects."""
    path = session.path("intents")
    table = await session.connection.call(
        "GET", path, accept=_TABLE, includeObject="None", **CACHED
    )
    columns = [column["name"] for column in table["columnDefinitions"]]
    if {name for name, _, _ in Intent.wide_columns} <= {*columns}:  # the CRD may be older
        rows = [dict(zip(columns, row["cells"], strict=True)) for row in table["rows"] or ()]
        if (found := await _whole(session, [*filter(may_matter, rows)])) is not None:
            for intent in found:
                visit(intent)
            return len(rows)
    return await scan(session, "intents", visit)


def is_current(row: Json) -> bool:
    """Whether the row's status is of the latest spec and the latest retry."""
    return row["Observed"] == row["Generation"] and row["Retry"] in (None, row["Retried"])


async def _whole(session: Session, rows: list[Json]) -> list[Json] | None:
    """The Intents of these rows. None if it takes a list of all to get them."""
    if sum(row["Phase"] == Phase.SUCCEEDED for row in rows) > READ_SINGLY:
        return None
    connection, found = session.connection, dict.fromkeys(row["Name"] for row in rows)
    try:
        if len(found) > READ_SINGLY:
            for intent in await connection.items(session.path("intents"), **UNFINISHED):
                if (name := intent["metadata"]["name"]) in found:
                    found[name] = intent
        rest = [name for name, intent in found.items() if not intent]
        read = await together(connection.find(session.path("intents", name)) for name in rest)
    except ApiError as error:
        if error.status not in (400, 403):  # one who may list may have no right to get
            raise
        return None
    return [*filter(None, (found | dict(zip(rest, read, strict=True))).values())]
