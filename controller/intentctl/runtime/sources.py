"""Reads the Recipes and proposals that an Intent may be compiled from."""

from intentctl.api import names
from intentctl.api.base import Json, moment, version
from intentctl.cluster.connection import Connection
from intentctl.cluster.sharing import together
from intentctl.engine.sources import NO_SOURCES, Sources, foreign_outcomes

PROPOSALS = f"!{names.UID_LABEL}"
"""Selects the TaskGraphs that are not the controller's."""
MOST_PROPOSALS = 10


async def recipes_in(connection: Connection, home: str) -> list[Json]:
    listed = await connection.items(names.path("recipes", home))
    return [{"namespace": home, "name": r["metadata"]["name"], "spec": r["spec"]} for r in listed]


async def _proposals_in(connection: Connection, home: str, seen: str) -> list[Json]:
    """From the server's cache, as etcd would be searched through every Intent's own TaskGraph."""
    since = {"resourceVersion": seen, "resourceVersionMatch": "NotOlderThan"}
    path = names.path("taskgraphs", home)
    return (await connection.call("GET", path, labelSelector=PROPOSALS, **since))["items"] or []


async def current_sources(
    connection: Connection,
    intent: Json,
    shared_namespace: str,
    trusted_since: float = 0,
    seen: str = "0",
) -> Sources:
    """Makes no request for an Intent whose outcomes are all built in. `seen` is the version
    of the latest proposal that the caller knows of."""
    if not (wanted := foreign_outcomes(intent.get("spec"))):
        return NO_SOURCES
    meta = intent["metadata"]
    homes = dict.fromkeys((meta["namespace"], shared_namespace))
    reads = [recipes_in(connection, home) for home in homes]
    if "" in wanted:
        reads.append(_proposals_in(connection, meta["namespace"], seen))
    listings = await together(reads)
    graphs = listings.pop() if "" in wanted else []
    recipes = (recipe for listing in listings for recipe in listing)
    own = (g for g in graphs if g["spec"]["intent"] == meta["name"] and "proposal" in g["spec"])
    proposals = (
        {"name": g["metadata"]["name"], "spec": g["spec"], "trusted": _age(g)[0] >= trusted_since}
        for g in sorted(own, key=_age, reverse=True)[:MOST_PROPOSALS]
    )
    return Sources(tuple(recipes), tuple(proposals), meta.get("uid", ""))


def _age(item: Json) -> tuple[float, int]:
    """Timestamps are whole seconds."""
    return moment(item["metadata"]["creationTimestamp"]), version(item)
