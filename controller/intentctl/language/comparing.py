"""How readings differ, and whether a person should be asked about that.

A question is asked if ambiguity x difference x impact is over THRESHOLD for any two readings.
Doing nothing is always one of them, as a model may simply be wrong.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from intentctl.api.base import Json, RiskLevel
from intentctl.api.draft import Choice
from intentctl.compiler.actions import RISKS

THRESHOLD = 0.2
NONE_OF_THESE = "none of these"

_DOUBT, _MORE_DOUBT = 0.3, 0.6
_IMPACT = {"None": 0.0, "Low": 0.15, "Medium": 0.5, "High": 1.0}
_LONGEST = 300


@dataclass(frozen=True, slots=True)
class Profile:
    """A spec that compiles, and what it may do."""

    spec: Json
    outcomes: tuple[str, ...]
    values: dict[str, str]
    """Each input, by goal and path."""
    permissions: tuple[str, ...]
    risk: RiskLevel
    irreversible: bool
    hazards: tuple[str, ...]
    """Why its impact is the highest, whatever its risk."""
    doubts: tuple[str, ...] = ()
    """Why a model's reading is less likely to be right."""

    @property
    def impact(self) -> float:
        return 1.0 if self.hazards else _IMPACT[self.risk]


def safest_first(profiles: Sequence[Profile]) -> list[Profile]:
    """Ties keep the model's order."""
    return sorted(profiles, key=lambda p: (p.impact, RISKS.index(p.risk)))


def difference(one: Profile, other: Profile) -> float:
    """From 0 to 1: the largest of those in goals, permissions, risk and irreversibility."""
    goals = 1.0 if one.outcomes != other.outcomes else 0.5 * (one.values != other.values)
    mine, theirs = set(one.permissions), set(other.permissions)
    permissions = len(mine ^ theirs) / max(len(mine | theirs), 1)
    risk = abs(RISKS.index(one.risk) - RISKS.index(other.risk)) / (len(RISKS) - 1)
    return max(goals, permissions, risk, float(one.irreversible != other.irreversible))


def urgency(profiles: Sequence[Profile]) -> float:
    rivals = (difference(a, b) * max(a.impact, b.impact) for a, b in combinations(profiles, 2))
    return max([*rivals, *((_MORE_DOUBT if p.doubts else _DOUBT) * p.impact for p in profiles)])


def questions(profiles: Mapping[str, Profile]) -> list[Choice]:
    """About candidates, by id; the most useful first. No two divide them in the same way."""
    found: dict[frozenset[frozenset[str]], tuple[float, Choice]] = {}
    for question, answer_of in _facets(list(profiles.values())):
        answers: dict[str, list[str]] = {}
        for name, profile in profiles.items():
            answers.setdefault(answer_of(profile)[:_LONGEST], []).append(name)
        if len(answers) > 1:
            choice = Choice(question=question[:_LONGEST], answers=answers | {NONE_OF_THESE: []})
            division = frozenset(map(frozenset, answers.values()))
            found.setdefault(division, (_utility(division, profiles), choice))
    if found:
        return [choice for _, choice in sorted(found.values(), key=lambda pair: -pair[0])]
    first = next(iter(profiles.values()))
    why = "; ".join((*first.hazards, *first.doubts)[:4]) or f"its risk is {first.risk}"
    question = f"Is this what you mean? Take care: {why}."
    return [Choice(question=question, answers={"yes": list(profiles), "no": []})]


def _facets(profiles: Sequence[Profile]) -> Iterator[tuple[str, Callable[[Profile], str]]]:
    def value(path: str) -> Callable[[Profile], str]:
        return lambda profile: profile.values.get(path, "not given")

    yield "What should be done?", lambda p: ", then ".join(p.outcomes)
    for path in dict.fromkeys(path for profile in profiles for path in profile.values):
        yield f"What should {path} be?", value(path)
    yield "May it do what cannot be undone?", lambda p: "yes" if p.irreversible else "no"
    yield "What may it do?", lambda p: ", ".join(p.permissions) or "nothing"


def _utility(division: frozenset[frozenset[str]], profiles: Mapping[str, Profile]) -> float:
    """What is at stake between the candidates that it tells apart, for each answer to read."""
    settled = sum(
        difference(profiles[a], profiles[b]) * max(profiles[a].impact, profiles[b].impact)
        for one, other in combinations(division, 2)
        for a in one
        for b in other
    )
    return settled / (len(division) + 1)
