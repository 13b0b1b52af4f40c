"""A changed field, as the lines of a diff."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import Match, SequenceMatcher
from itertools import accumulate
from typing import Any

from intentctl.client.dialect import dump
from intentctl.compiler.fields import Change

_LONGEST_COMPARED = 2000
"""Lines. Comparing can take quadratic time, so a longer text is shown whole."""


@dataclass(slots=True)
class Budget:
    """What one page or export may spend on comparing. Past it, texts are shown whole."""

    steps: int = 3_000_000
    """Lines and pairs of equal lines looked at, so that the outcome is the same on any machine."""


class _SpentError(Exception):
    pass


class _Matcher(SequenceMatcher[str]):
    """Pays for each search before making it."""

    b2j: dict[str, list[int]]

    def __init__(self, before: list[str], after: list[str], budget: Budget) -> None:
        super().__init__(None, before, after)
        self._budget = budget
        self._costs = [0, *accumulate(1 + len(self.b2j.get(line, ())) for line in before)]

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        cost = self._costs[-1 if ahi is None else ahi] - self._costs[alo]
        if cost > self._budget.steps:
            raise _SpentError
        self._budget.steps -= cost
        return super().find_longest_match(alo, ahi, blo, bhi)


def _hunks(before: list[str], after: list[str], budget: Budget) -> Iterator[str]:
    """As `difflib.unified_diff`, which takes no matcher, for texts of several lines."""
    for group in _Matcher(before, after, budget).get_grouped_opcodes():
        (_, old, _, new, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        yield f"@@ -{_span(old, old_end)} +{_span(new, new_end)} @@"
        for tag, old, old_end, new, new_end in group:
            yield from ((" " if tag == "equal" else "-") + line for line in before[old:old_end])
            yield from (f"+{line}" for line in after[new:new_end] if tag != "equal")


def _span(start: int, end: int) -> str:
    return f"{start + 1}" if end - start == 1 else f"{start + 1},{end - start}"


def lines(change: Change, budget: Budget | None = None) -> list[str]:
    """Each begins with its sign."""
    before, after = _spelt(change.before), _spelt(change.after)
    if min(len(before), len(after)) > 1 and max(len(before), len(after)) <= _LONGEST_COMPARED:
        with suppress(_SpentError):
            return list(_hunks(before, after, budget or Budget()))
    return [f"-{line}" for line in before] + [f"+{line}" for line in after]


def _spelt(value: Any) -> list[str]:
    if value is None:
        return []
    if isinstance(value, dict | list) or (isinstance(value, str) and "\n" in value):
        return dump(value).removesuffix("...\n").removesuffix("\n").split("\n")
    return [json.dumps(value, ensure_ascii=False)]
