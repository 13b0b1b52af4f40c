"""What an Intent is compiled from besides its own spec: Recipes and proposals.

A run pins the ones that it used, so that a later change to them reaches only a new run.
"""

from dataclasses import dataclass
from typing import Any

from intentctl.api.base import Json
from intentctl.api.outcomes import INPUTS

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

    @classmethod
    def pinned(cls, pins: dict[str, Json], uid: str) -> "Sources":
        recipes = tuple(pin for key, pin in pins.items() if key != PROPOSAL)
        return cls(recipes, (pins[PROPOSAL],) if PROPOSAL in pins else (), uid)


NO_SOURCES = Sources()


def foreign_outcomes(stored: Any) -> set[str]:
    """The outcomes in a stored spec that are not built in. An open goal's is empty."""
    goals = stored.get("goals") if isinstance(stored, dict) else None
    listed = [g for g in goals if isinstance(g, dict)] if isinstance(goals, list) else []
    others = (way for goal in listed for way in goal.get("alternatives") or ())
    ways = (way for way in (*listed, *others) if isinstance(way, dict))
    return {str(way.get("outcome", "")) for way in ways} - INPUTS.keys()
