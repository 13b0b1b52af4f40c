"""The objects that people have written."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client import compiling
from intentctl.client.compiling import Flaw
from intentctl.client.doctor.visit import Said, Visit, name_of
from intentctl.client.words import few
from intentctl.cluster.connection import ApiError
from intentctl.engine.sources import Sources

_GRACE_SECONDS = 5


def _key(item: Json) -> str:
    return f"{item['metadata']['namespace']}/{name_of(item)}"


def _verdicts(kind: str, harm: str, flaws: Iterable[tuple[Json, Iterable[Flaw]]]) -> list[Said]:
    said, count = [], 0
    for item, found in flaws:
        count += 1
        home = item["metadata"].get("namespace")
        title = f"{kind} {_key(item) if home else name_of(item)}"
        fix = f"kubectl edit {kind.lower()} {name_of(item)}" + (f" -n {home}" if home else "")
        for flaw in found:
            if flaw.certain:
                said.append(Said("fault", f"{title} is broken, so {harm}: {flaw.message}", fix))
            else:
                said.append(Said("note", f"{title}: {flaw.message}", fix))
    return sorted(said, key=lambda one: one.status) or [Said("ok", f"{count} found, none broken")]


async def policies(visit: Visit) -> AsyncIterator[Said]:
    listed = await visit.connection.items(names.path("intentpolicies"))
    flaws = ((item, compiling.policy(name_of(item), item["spec"])) for item in listed)
    for said in _verdicts("IntentPolicy", "it refuses all that it covers", flaws):
        yield said


async def capabilities(visit: Visit) -> AsyncIterator[Said]:
    listed = await visit.connection.items(names.path("capabilities"))
    flaws = ((item, compiling.capability(item)) for item in listed)
    for said in _verdicts("Capability", "it is never chosen", flaws):
        yield said


async def _visible(visit: Visit, plural: str, *also: str) -> tuple[list[Json], list[Said]]:
    """All there are; or else those of the caller's namespace, and a line that says so."""
    try:
        return await visit.connection.items(names.path(plural)), []
    except ApiError as error:
        if error.status != 403:
            raise
    homes = [*dict.fromkeys((visit.session.namespace, *also))]
    found = [
        item for home in homes for item in await visit.connection.items(names.path(plural, home))
    ]
    return found, [Said("unchecked", f"those outside {few(homes)}: you may not list them")]


async def recipes(visit: Visit) -> AsyncIterator[Said]:
    listed, unseen = await _visible(visit, "recipes", visit.system)
    homes: dict[str, list[Json]] = {}
    for item in listed:
        home = item["metadata"]["namespace"]
        entry = {"namespace": home, "name": name_of(item), "spec": item["spec"]}
        homes.setdefault(home, []).append(entry)

    def flaws(item: Json) -> list[Flaw]:
        home = item["metadata"]["namespace"]
        seen = (recipe for place in {home, visit.system} for recipe in homes.get(place, ()))
        found = compiling.recipe(home, item["spec"], Sources(tuple(seen)), ())
        return [flaw for flaw in found if flaw.certain]

    verdicts = _verdicts("Recipe", "no Intent can use it", ((r, flaws(r)) for r in listed))
    for said in (*verdicts, *unseen):
        yield said


def _observed(intent: Json) -> int:
    return int(intent.get("status", {}).get("observedGeneration", -1))


async def intents(visit: Visit) -> AsyncIterator[Said]:
    listed, unseen = await _visible(visit, "intents")
    behind = {_key(i): i for i in listed if _observed(i) < i["metadata"]["generation"]}
    if behind and await visit.leads(names.LEASE) is not False:
        await asyncio.sleep(_GRACE_SECONDS)  # they may have been written a moment ago
        now = {_key(intent): intent for intent in (await _visible(visit, "intents"))[0]}
        behind = {
            key: old
            for key, old in behind.items()
            if key in now and _observed(now[key]) < old["metadata"]["generation"]
        }
    confined: list[str] = []
    with suppress(ApiError):
        confined = await visit.confined()
    outside = [key for key in behind if confined and key.partition("/")[0] not in confined]
    if outside:
        fix = "add their namespaces to the chart's value namespaces, or delete them"
        yield Said("fault", f"the controller does not serve the namespace of {few(outside)}", fix)
    if rest := [key for key in behind if key not in outside]:
        fix = "mend the faults under leases and shards, or else read the controller's log"
        yield Said("fault", f"the controller has not observed the spec of {few(rest)}", fix)
    if not behind:
        yield Said("ok", f"{len(listed)} found, all observed by the controller")
    for said in unseen:
        yield said
