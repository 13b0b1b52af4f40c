"""The revisions in a history, and how two specs differ."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import ValidationError

from intentctl.api.base import Json, timestamp
from intentctl.api.intent import IntentSpec
from intentctl.compiler import fields, manifests
from intentctl.governance import authorship, ledger

_SECTIONS = {
    "goals": "Goals",
    "nonGoals": "Non-goals",
    "constraints": "Constraints",
    "authorization": "Permissions",
    "reservedDecisions": "Decisions",
    "affectedSubjects": "Subjects",
}


@dataclass(frozen=True, slots=True)
class Revision:
    number: int
    """That of its first run, which stays the same when earlier history is pruned."""
    revision: str
    at: str
    editor: str
    reason: str
    spec: Json | None
    """None if its evidence is missing."""


@dataclass(frozen=True, slots=True)
class Difference:
    section: str
    item: str
    """The id of a list's item; empty for a part that is not such a list."""
    verb: Literal["added", "removed", "changed", "reordered"]
    changes: tuple[fields.Change, ...]


def revisions(entries: Iterable[Json]) -> list[Revision]:
    found: list[Revision] = []
    for entry in entries:
        evidence = entry["evidence"]
        if entry["event"] in ledger.ANCHORS and ("spec" in evidence or entry["attached"]):
            hashed, said = evidence["revision"], [evidence.get(k, "") for k in ("editor", "reason")]
            if not found or found[-1].revision != hashed:
                when, spec = timestamp(entry["at"]), evidence.get("spec")
                found.append(Revision(entry["run"], hashed, when, said[0], said[1], spec))
    return found


def _comparable(*specs: Json) -> list[Json]:
    """With defaults filled in, so that a file compares with what the server stored."""
    recorded = list(map(authorship.recorded, specs))
    try:
        filled = [IntentSpec.parse(spec).dump() for spec in recorded]
    except ValidationError:
        return recorded
    return [_lean(authorship.recorded(spec)) for spec in filled]


def _lean(spec: Json) -> Json:
    def lean(item: Any) -> Any:
        keep = isinstance(item, dict)
        return {key: part for key, part in item.items() if part not in ([], {})} if keep else item

    return {k: list(map(lean, v)) if isinstance(v, list) else v for k, v in spec.items()}


def _by_id(part: Any) -> dict[str, Json] | None:
    items = part or []
    if not isinstance(items, list) or not all(isinstance(i, dict) and "id" in i for i in items):
        return None
    named = {str(item["id"]): {k: v for k, v in item.items() if k != "id"} for item in items}
    return named if len(named) == len(items) else None


def differences(before: Json, after: Json) -> list[Difference]:
    before, after = _comparable(before, after)
    found = []
    for key in [*_SECTIONS, *sorted((before | after).keys() - _SECTIONS.keys())]:
        section = _SECTIONS.get(key, key)
        old, new = _by_id(before.get(key)), _by_id(after.get(key))
        if old is None or new is None:
            found += _differs(section, "", before.get(key), after.get(key))
            continue
        for item in old | new:
            found += _differs(section, item, old.get(item), new.get(item))
        orders = [item for item in old if item in new], [item for item in new if item in old]
        if orders[0] != orders[1]:
            found.append(Difference(section, "", "reordered", (fields.Change("", *orders),)))
    return found


def _objects_by_name(*goals: Any) -> tuple[Any, Any]:
    """Two versions of a goal, so that each object is compared with itself. An object's place
    shows in the goal's outputs, so lists that were reordered stay as they are."""
    keyed = []
    for goal in goals:
        inputs = goal.get("inputs") if isinstance(goal, dict) else None
        listed = inputs.get("objects") if isinstance(inputs, dict) else None
        objects = listed if isinstance(listed, list) else []
        found = {manifests.reference(item, "-"): item for item in objects}
        named = {f"{r.kind} {r.name}": item for r, item in found.items() if r}
        keyed.append(named if len(named) == len(objects) else {})
    old, new = keyed
    if not (old and new) or [k for k in old if k in new] != [k for k in new if k in old]:
        return goals[0], goals[1]
    pairs = zip(goals, keyed, strict=True)
    before, after = (g | {"inputs": g["inputs"] | {"objects": named}} for g, named in pairs)
    return before, after


def _differs(section: str, item: str, old: Any, new: Any) -> list[Difference]:
    changes = tuple(fields.changes(*_objects_by_name(old, new)))
    verb: Literal["added", "removed", "changed"]
    verb = "added" if old is None else "removed" if new is None else "changed"
    return [Difference(section, item, verb, changes)] if changes else []
