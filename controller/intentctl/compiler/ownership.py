"""metadata.managedFields: who owns which fields, and so which lists merge by key."""

import re
from typing import Any

import orjson

from intentctl.api.base import Json
from intentctl.compiler.hashing import digest

MANAGER_PREFIX = "intentctl/"
NAMED = re.compile(rf"{MANAGER_PREFIX}[a-z0-9][-a-z0-9]*/[a-z0-9][-.a-z0-9]*")

Identity = tuple[Any, ...]


def manager_name(namespace: str, name: str) -> str:
    """One field manager for each Intent. The server allows 128 characters."""
    manager = f"{MANAGER_PREFIX}{namespace}/{name}"
    return manager if len(manager) <= 128 else f"{manager[:115]}-{digest(manager)[-12:]}"


def entries(live: Json) -> list[Json]:
    """The entries about an object's content, which leaves out those about its status."""
    found = live.get("metadata", {}).get("managedFields") or []
    return [entry for entry in found if entry.get("subresource") != "status"]


def made_by(live: Json, manager: str, uid: str) -> bool:
    """Whether an object is the one that was created with `uid`, or bears the manager's mark."""
    return live["metadata"]["uid"] == uid or any(e.get("manager") == manager for e in entries(live))


def other_intents(listed: list[Json], manager: str) -> set[str]:
    managers = {entry.get("manager", "") for entry in listed}
    return {name for name in managers if name.startswith(MANAGER_PREFIX) and name != manager}


def other_appliers(live: Json, manager: str) -> list[str]:
    return sorted(other_intents([e for e in entries(live) if e["operation"] == "Apply"], manager))


def claims(listed: list[Json], manager: str) -> dict[str, Json]:
    """A manager's field sets, by operation."""
    return {e["operation"]: e.get("fieldsV1", {}) for e in listed if e.get("manager") == manager}


def losses(before: list[Json], after: list[Json]) -> list[Json]:
    """The entries that a write took fields from, each with just those fields."""
    kept = {_key(entry): entry.get("fieldsV1", {}) for entry in after}
    lost = ((e, _minus(e.get("fieldsV1", {}), kept.get(_key(e), {}))) for e in before)
    return [entry | {"fieldsV1": fields} for entry, fields in lost if fields]


class Shape:
    """One place in an object, as a number of managers' field sets describe it."""

    def __init__(self, sets: list[Json]) -> None:
        self._sets = sets

    @classmethod
    def of(cls, *objects: Json, applier: str | None = None) -> "Shape":
        found = [entry for live in objects for entry in entries(live)]
        if applier:
            found = [e for e in found if (e.get("manager"), e["operation"]) == (applier, "Apply")]
        return cls([entry.get("fieldsV1", {}) for entry in found])

    @property
    def owned(self) -> bool:
        return bool(self._sets)

    @property
    def atomic(self) -> bool:
        return self.owned and not any(self._sets)

    def field(self, name: str) -> "Shape":
        key = f"f:{name}"
        return Shape([fields[key] for fields in self._sets if key in fields])

    def keys(self) -> tuple[str, ...]:
        """The fields that identify an item, if this is a list that merges by key."""
        named = (key for fields in self._sets for key in fields if key.startswith("k:"))
        return tuple(orjson.loads(next(named, "k:{}")[2:]))

    def items(self, keys: tuple[str, ...]) -> dict[Identity, "Shape"]:
        found: dict[Identity, Shape] = {}
        for fields in self._sets:
            for key, inner in fields.items():
                if key.startswith("k:"):
                    identity = tuple(map(orjson.loads(key[2:]).get, keys))
                    found.setdefault(identity, Shape([]))._sets.append(inner)
        return found


UNKNOWN = Shape([])


def restored(live: Json, before: list[Json], after: list[Json], manager: str) -> list[Json]:
    """The entries of `live`, with `manager`'s put back and what it took from others returned."""
    present = live["metadata"].get("managedFields") or []
    result = {_key(entry): entry for entry in present if entry.get("manager") != manager}
    for lost in losses(before, after):
        now = result.get(_key(lost), lost)
        result[_key(lost)] = now | {"fieldsV1": _union(now["fieldsV1"], lost["fieldsV1"])}
    result |= {_key(entry): entry for entry in before if entry.get("manager") == manager}
    return list(result.values())


def _key(entry: Json) -> tuple[Any, ...]:
    return entry.get("manager"), entry.get("operation"), entry.get("subresource")


def _minus(fields: Json, other: Json) -> Json:
    lost = {key: inner for key, inner in fields.items() if key not in other}
    shared = ((key, _minus(inner, other[key])) for key, inner in fields.items() if key in other)
    return lost | {key: inner for key, inner in shared if inner}


def _union(fields: Json, other: Json) -> Json:
    return fields | {key: _union(fields.get(key, {}), inner) for key, inner in other.items()}
