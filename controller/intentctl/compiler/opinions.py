"""Compares what several proposers have answered. Disagreement is classed, never averaged."""

from math import inf
from typing import Any

from intentctl.api.base import Json
from intentctl.api.claims import Proposers
from intentctl.compiler.hashing import canonical
from intentctl.compiler.origins import roots

CONSENSUS, DIVERGENCE, UNRESOLVED = "Consensus", "Divergence", "Unresolved"


def distance(one: Any, other: Any) -> float:
    if type(one) in (int, float) and type(other) in (int, float):
        return float(abs(one - other))
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        return sum(distance(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        return sum(map(distance, one, other))
    return 0 if canonical(one) == canonical(other) else inf


def _voices(origins: list[Json]) -> list[set[str]]:
    """The Capabilities, in groups that share nothing, not even by way of a third."""
    groups: list[tuple[set[str], set[str]]] = []
    for origin in origins:
        shared, names = roots(origin), {origin["capability"]}
        for group in [group for group in groups if group[0] & shared]:
            groups.remove(group)
            shared, names = shared | group[0], names | group[1]
        groups.append((shared, names))
    return [names for _, names in groups]


def compared(asked: Proposers, answers: list[tuple[Json, Json]]) -> Json:
    """`answers` are each an origin and its outputs. One that lacks the output has abstained."""
    given = [(who, out) for who, out in answers if out.get(asked.compare) is not None]
    camps: list[list[tuple[Json, Json]]] = []
    for who, outputs in given:
        value = outputs[asked.compare]
        near = (
            camp
            for camp in camps
            if all(distance(value, theirs[asked.compare]) <= asked.tolerance for _, theirs in camp)
        )
        if (camp := next(near, None)) is None:
            camps.append(camp := [])
        camp.append((who, outputs))
    voices = _voices([who for who, _ in given])
    positions = [
        {
            "value": camp[0][1][asked.compare],
            "proposers": sorted(names),
            "voices": sum(voice <= names for voice in voices),  # one that is split is nobody's
        }
        for camp in camps
        for names in [{who["capability"] for who, _ in camp}]
    ]
    positions.sort(key=lambda position: -position["voices"])
    positions = [{"id": f"p{n}"} | position for n, position in enumerate(positions, 1)]
    enough = [p for p in positions if p["voices"] >= (asked.quorum or max(len(voices), 2))]
    verdict = CONSENSUS if len(enough) == 1 else DIVERGENCE if positions[1:] else UNRESOLVED
    said = [{"by": who, "outputs": outputs} for who, outputs in answers]
    found = {"verdict": verdict, "positions": positions, "answers": said}
    return settled(found, enough[0]["id"] if verdict == CONSENSUS else "")


def described(position: Json, value: str) -> str:
    """For people. `value` is the position's, as short text."""
    voices = f"{position['voices']} independent voice{'s' * (position['voices'] != 1)}"
    return f"{value}, from {', '.join(position['proposers'])} ({voices})"


def settled(comparison: Json, choice: str) -> Json:
    """With no position chosen, there is no value, and all are dissent."""
    positions = comparison["positions"]
    value = next((position["value"] for position in positions if position["id"] == choice), None)
    return comparison | {"value": value, "dissent": [p for p in positions if p["id"] != choice]}
