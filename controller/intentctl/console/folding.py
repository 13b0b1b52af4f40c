"""Keeps a huge change quick to show. What does not fit is folded, and the page says so."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from intentctl.client import differences, stakes
from intentctl.client.differences import Budget
from intentctl.client.words import printable
from intentctl.governance.asks import Shown

_ROWS_OF_PAGE, _ROWS_OF_ACTION = 1000, 150
_ROW = 120
"""Characters. A longer line counts as several rows."""

FIELD = "field"
_KINDS = {"+": "added", "-": "removed", "@": "skipped", " ": "same"}


@dataclass(frozen=True, slots=True)
class Diff:
    number: int
    shown: Shown
    lines: list[tuple[str, str]]
    """Each is a kind and a text."""
    folded: int | None
    """How many more lines there are; None if it is folded whole."""


def _diff(number: int, shown: Shown, budget: Budget, room: float = inf) -> Diff:
    lines = []
    for change in shown.changes:
        lines += [(FIELD, printable(change.path))] * bool(change.path)
        lines += [
            (_KINDS[it[0]], it if it[0] == "@" else it[1:])
            for it in differences.lines(change, budget)
        ]
    for at, (_, text) in enumerate(lines):
        if (room := room - _rows(text)) < 0:
            return Diff(number, shown, lines[:at], len(lines) - at)
    return Diff(number, shown, lines, 0)


def unfolded(actions: Sequence[Shown], only: str | None) -> list[Diff]:
    """The action of that number, or all."""
    budget = Budget()
    return [_diff(at, shown, budget) for at, shown in enumerate(actions) if only in (None, str(at))]


def fitted(actions: Sequence[Shown]) -> list[Diff]:
    """The gravest actions are the last to be folded."""
    room, budget, diffs = _ROWS_OF_PAGE, Budget(), {}
    for number, shown in sorted(enumerate(actions), key=lambda at: stakes.of_action(at[1]).rank):
        if room > 0 or not shown.changes:
            diffs[number] = _diff(number, shown, budget, _ROWS_OF_ACTION)
            room -= sum(_rows(text) for _, text in diffs[number].lines)
        else:
            diffs[number] = Diff(number, shown, [], None)
    return [diffs[number] for number in range(len(actions))]


def _rows(text: str) -> int:
    return 1 + len(text) // _ROW
