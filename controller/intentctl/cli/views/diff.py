"""An action and the fields that it changes."""

from collections.abc import Iterable

from intentctl.cli.screen import Screen
from intentctl.client.differences import Budget, lines
from intentctl.compiler.fields import Change
from intentctl.governance.asks import Shown

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def action(screen: Screen, shown: Shown, remark: str = "") -> None:
    final = "" if shown.reversible else "  CANNOT BE UNDONE"
    title = (shown.title, "bold"), (final, "bold red"), (f"  ({remark})" * bool(remark), "dim")
    screen.say(*title, lead="  ", hang="      … ")
    changes(screen, shown.changes)


def changes(screen: Screen, listed: Iterable[Change], indent: str = "    ") -> None:
    budget = Budget()
    for change in listed:
        if change.path:
            screen.say(f"{change.path}:", lead=indent, hang=f"{indent}  … ")
        for line in lines(change, budget):
            style = _STYLES.get(line[0], "dim")
            lead = f"{indent}{line[0]} "
            screen.say((line[1:], style), lead=(lead, style), hang=(f"{lead}… ", style))
