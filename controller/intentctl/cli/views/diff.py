"""An action and the fields that it changes."""

import json
from collections.abc import Iterable
from difflib import unified_diff
from typing import Any

from intentctl.cli.screen import Screen
from intentctl.client.dialect import dump
from intentctl.compiler.fields import Change
from intentctl.governance.asks import Shown

_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_LONGEST_COMPARED = 2000
"""Lines. Comparing can take quadratic time, so a longer text is shown whole."""


def action(screen: Screen, shown: Shown, remark: str = "") -> None:
    final = "" if shown.reversible else "  CANNOT BE UNDONE"
    title = (shown.title, "bold"), (final, "bold red"), (f"  ({remark})" * bool(remark), "dim")
    screen.say(*title, lead="  ", hang="      … ")
    changes(screen, shown.changes)


def changes(screen: Screen, listed: Iterable[Change], indent: str = "    ") -> None:
    for change in listed:
        if change.path:
            screen.say(f"{change.path}:", lead=indent, hang=f"{indent}  … ")
        for line in _lines(change):
            style = _STYLES.get(line[0], "dim")
            lead = f"{indent}{line[0]} "
            screen.say((line[1:], style), lead=(lead, style), hang=(f"{lead}… ", style))


def _lines(change: Change) -> list[str]:
    """Each begins with its sign."""
    before, after = _spelt(change.before), _spelt(change.after)
    if min(len(before), len(after)) > 1 and max(len(before), len(after)) <= _LONGEST_COMPARED:
        return list(unified_diff(before, after, lineterm=""))[2:]
    return [f"-{line}" for line in before] + [f"+{line}" for line in after]


def _spelt(value: Any) -> list[str]:
    if value is None:
        return []
    if isinstance(value, dict | list) or (isinstance(value, str) and "\n" in value):
        return dump(value).removesuffix("...\n").removesuffix("\n").split("\n")
    return [json.dumps(value, ensure_ascii=False)]
