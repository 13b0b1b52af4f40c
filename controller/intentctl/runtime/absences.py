"""Finds with one listing which of many objects do not exist, where a read of each costs more."""

from contextlib import suppress
from math import inf

from intentctl.api.base import Json
from intentctl.api.status import ProblemError
from intentctl.cluster.connection import METADATA_LIST, ApiError
from intentctl.cluster.nesting import parsed
from intentctl.cluster.sharing import together
from intentctl.compiler.actions import Need, Target
from intentctl.compiler.graph import Graph
from intentctl.compiler.manifests import Reference
from intentctl.executors.world import World
from intentctl.runtime.rights import Rights

_FEWEST = 32
_LISTED_PER_READ = 10
"""Listing this many objects without their content costs about half as much as a read."""
_PAGE, _MOST_BYTES = 250, 8 << 20  # annotations can make metadata large


async def absent_among(world: World, rights: Rights, named: list[Reference]) -> set[Target]:
    """Those that are known to be absent. Of the others nothing is known, and a read will tell."""
    groups: dict[Reference, set[str]] = {}
    for reference in named:
        groups.setdefault(reference._replace(name=""), set()).add(reference.name)

    async def absent(group: Reference, names: set[str]) -> set[Target]:
        with suppress(ProblemError, ApiError):
            kind = await world.locate(group, Graph())
            if (present := await _present(world, rights, kind, len(names))) is not None:
                return {kind._replace(name=name) for name in names - present}
        return set()

    found = await together(absent(*row) for row in groups.items() if len(row[1]) >= _FEWEST)
    return set().union(*found)


async def _present(world: World, rights: Rights, kind: Target, wanted: int) -> set[str] | None:
    listing = Need("list", kind.group, kind.resource, kind.namespace, "")
    if kind.is_secret or await rights.missing([listing]):  # a Secret's metadata may hold its values
        return None
    names: set[str] = set()
    room = _MOST_BYTES
    query: Json = {"limit": 1}  # the first page says how many follow
    while room > 0:
        content = await world.connection.raw("GET", kind.collection, accept=METADATA_LIST, **query)
        page, room = parsed(content), room - len(content)
        names.update(item["metadata"]["name"] for item in page["items"] or ())
        if not (token := page["metadata"].get("continue")):
            return names
        if page["metadata"].get("remainingItemCount", inf) >= wanted * _LISTED_PER_READ:
            break
        query = {"limit": _PAGE, "continue": token}
    return None
