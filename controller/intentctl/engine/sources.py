"""What an Intent is compiled from besides its own spec: Recipes, proposals and bundles.

A run pins the ones that it used, so that a later change to them reaches only a new run.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from intentctl.api.base import Json
from intentctl.api.outcomes import COMPUTED, INPUTS
from intentctl.compiler import manifests
from intentctl.compiler.bundles import among

_MOST_NAMES, _LONGEST_NAME = 20, 253

PROPOSAL = "proposal"
"""The key of the pinned proposal. A Recipe's is its namespace and name."""


@dataclass(frozen=True, slots=True)
class Sources:
    recipes: tuple[Json, ...] = ()
    """Each with its namespace, name and spec."""
    proposals: tuple[Json, ...] = ()
    """The newest first; each with its name, its spec, and whether it is trusted."""
    uid: str = ""
    """The Intent's."""
    bundles: dict[str, Json] = field(default_factory=dict)
    """Those that have been read, as pins."""

    @classmethod
    def pinned(cls, pins: dict[str, Json], uid: str) -> "Sources":
        bundles = among(pins)
        recipes = tuple(pin for key, pin in pins.items() if key != PROPOSAL and key not in bundles)
        return cls(recipes, (pins[PROPOSAL],) if PROPOSAL in pins else (), uid, bundles)


NO_SOURCES = Sources()


def ways_of(stored: Any) -> Iterator[Json]:
    """The goals of a stored spec, and their alternatives."""
    goals = stored.get("goals") if isinstance(stored, dict) else None
    listed = [g for g in goals if isinstance(g, dict)] if isinstance(goals, list) else []
    lists = (goal.get("alternatives") for goal in listed)
    others = (way for ways in lists if isinstance(ways, list) for way in ways)
    return (way for way in (*listed, *others) if isinstance(way, dict))


def foreign_outcomes(stored: Any) -> set[str]:
    """The outcomes in a stored spec that are not built in. An open goal's is empty."""
    return {str(way.get("outcome", "")) for way in ways_of(stored)} - INPUTS.keys()


def objects_named(way: Json, namespace: str) -> Iterator[manifests.Reference | None]:
    """None stands for any that only a plan can name."""
    inputs, outcome = way.get("inputs"), str(way.get("outcome"))
    objects = inputs.get("objects") if isinstance(inputs, dict) else None
    if outcome in INPUTS and isinstance(objects, list):
        for manifest in manifests.flatten(objects):
            named = manifests.reference(manifest, namespace)
            yield named if named and "${{" not in "".join(named) else None
    elif outcome != COMPUTED:
        yield None


def object_names(stored: Any, namespace: str) -> str | None:
    """For `status.objectNames`."""
    found: dict[str, None] = {}
    for way in ways_of(stored):
        for named in objects_named(way, namespace):
            if not named or " " in named.name or len(named.name) > _LONGEST_NAME:
                return None
            found[named.name] = None
            if len(found) > _MOST_NAMES:
                return None
    return " ".join(found)
