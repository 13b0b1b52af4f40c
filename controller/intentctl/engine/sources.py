"""What an Intent is compiled from besides its own spec: Recipes, proposals and bundles.

A run pins the ones that it used, so that a later change to them reaches only a new run.
"""

from dataclasses import dataclass, field
from typing import Any

from intentctl.api.base import Json
from intentctl.api.outcomes import INPUTS
from intentctl.compiler.bundles import among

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


def foreign_outcomes(stored: Any) -> set[str]:
    """The outcomes in a stored spec that are not built in. An open goal's is empty."""
    goals = stored.get("goals") if isinstance(stored, dict) else None
    listed = [g for g in goals if isinstance(g, dict)] if isinstance(goals, list) else []
    others = (way for goal in listed for way in goal.get("alternatives") or ())
    ways = (way for way in (*listed, *others) if isinstance(way, dict))
    return {str(way.get("outcome", "")) for way in ways} - INPUTS.keys()
