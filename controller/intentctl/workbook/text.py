"""Users' text, and changes, as a cell can hold them."""

import re
from collections.abc import Iterable
from math import ceil

from intentctl.client.differences import Budget
from intentctl.client.differences import lines as diff_lines
from intentctl.client.words import printable
from intentctl.compiler.fields import Change
from intentctl.governance.asks import Shown

LONGEST = 16_000
"""A cell holds 32,767 UTF-16 units, and a character may take two."""
_CUT = "… [cut]"
_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{1,4}_)")
"""A spreadsheet reads _x0041_ as A."""


def lines(parts: Iterable[str]) -> str:
    return "\n".join(map(printable, parts))


def _escaped(text: str) -> str:
    return _ESCAPE.sub("_x005F_", lines(text[: LONGEST + 1].split("\n")))


def fits(text: str) -> bool:
    return len(_escaped(text)) <= LONGEST


def stored(text: str) -> str:
    escaped = _escaped(text)
    return escaped if len(escaped) <= LONGEST else escaped[: LONGEST - len(_CUT)] + _CUT


def height(text: str, width: int) -> int:
    """About how many lines it takes in a column, where it wraps at words."""
    room = width - 2
    return sum(1 if len(s) <= room else ceil(len(s) / (room * 0.85)) for s in text.split("\n"))


def differences(changes: Iterable[Change], budget: Budget) -> list[str]:
    found = []
    for change in changes:
        found += [f"  {change.path}:"] * bool(change.path)
        found += [f"  {line[0]} {line[1:]}" for line in diff_lines(change, budget)]
    return found


def change(actions: Iterable[Shown], budget: Budget) -> str:
    found = []
    for shown in actions:
        found += [f"{shown.title} (goal {shown.task})", *differences(shown.changes, budget)]
        found += [f"  If the run fails: {shown.undo}"] * bool(shown.undo)
    return lines(found)
