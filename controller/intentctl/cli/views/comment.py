"""A plan as a pull-request comment.

Markdown is made only of our own words and numbers. All else is in fenced blocks, where GitHub
and GitLab see no markup, mention or link, and where no line begins with a user's text.
"""

import sys
from bisect import bisect
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from intentctl.cli.exits import Status
from intentctl.cli.screen import Screen, count
from intentctl.cli.views import plan as view
from intentctl.client.forecasts import Forecast, PlannedAction

MOST_BYTES = 60_000
"""GitHub takes 65,536 characters. The rest is for a pipeline's own header."""

_LONGEST_LINE = 1000
_SECTION_BYTES = 5_000
_OPEN_LINES = 60
_HEADLINES = {
    Status.OK: "ready, and needs no approval",
    Status.ERROR: "could not be made",
    Status.FAULT: "illegal",
    Status.NEEDS_PERSON: "waits for a person",
    Status.UNKNOWN: "not fully checked",
}


def comment(plan: Forecast, status: Status) -> str:
    page = _Page()

    def verdict(screen: Screen, plan: Forecast) -> None:
        screen.say(f"Intent {plan.namespace}/{plan.name}")
        view.verdict(screen, plan)

    def section(title: str, *parts: Callable[[Screen, Forecast], None], folded: bool) -> str:
        screen = _Lines()
        for part in parts:
            part(screen, plan)
        lines = page.first(page.narrow(screen.plain()), _SECTION_BYTES)
        return _block(title, "text", lines, folded=folded)

    actions = [action for task in plan.tasks for action in task.actions]
    above = [section("", verdict, folded=False), _totals(actions)]
    below = []
    if plan.tasks:
        above.append(section("", view.decisions, folded=False))
        below.append(section("Tasks", view.tasks, folded=True))
        below.append(section("Left in place", view.left, folded=True))
        below.append(section("Permissions and rules", view.permissions, view.grounds, folded=True))
    above.append(section("", view.unchecked, folded=False))
    room = MOST_BYTES - _size([*above, *below]) - 1000
    changes = page.changes(actions, room)
    middle = _block("Changes", "diff", changes, folded=len(changes) > _OPEN_LINES)
    parts = f"### Intent plan: {_HEADLINES[status]}", page.notice(), *above, middle, *below
    return "\n\n".join(filter(None, parts))


class _Lines(Screen):
    def __init__(self) -> None:
        super().__init__(held=True, width=sys.maxsize)

    def plain(self) -> list[str]:
        lines = [line.plain for line in self.lines]
        return lines[1:] if lines[:1] == [""] else lines


def _size(lines: list[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


@dataclass
class _Page:
    """Cuts, and counts what it has cut."""

    lines: int = 0
    narrowed: int = 0
    actions: int = 0

    def narrow(self, lines: list[str]) -> list[str]:
        self.narrowed += sum(len(line) > _LONGEST_LINE for line in lines)
        return [
            f"{line[:_LONGEST_LINE]}… cut: {count(over, 'more character')}" if over > 0 else line
            for line in lines
            for over in [len(line) - _LONGEST_LINE]
        ]

    def first(self, lines: list[str], room: int) -> list[str]:
        """The first line, and as many more as fit."""
        used = 0
        for number, line in enumerate(lines):
            used += _size([line])
            if number and used > room:
                self.lines += len(lines) - number
                return [*lines[:number], f"  … cut: {count(len(lines) - number, 'more line')}"]
        return lines

    def changes(self, actions: list[PlannedAction], room: int) -> list[str]:
        """Every action gets an equal share, so that a long diff cannot hide the one after it.
        If even the titles do not fit, the gravest are kept."""
        blocks = [self.narrow(_action(action)) for action in actions]
        sizes = [_size(block) for block in blocks]
        if sum(sizes) > room:
            least = [_size(block[:1]) + 40 for block in blocks]  # with the note of the cut
            kept, spare = [], room
            for index in sorted(range(len(actions)), key=lambda n: _gravity(actions[n])):
                if least[index] > spare:
                    break
                kept.append(index)
                spare -= least[index]
            self.actions = len(actions) - len(kept)
            share = bisect(
                range(1, room), spare, key=lambda most: sum(min(sizes[n], most) for n in kept)
            )
            blocks = [self.first(blocks[n], share) for n in sorted(kept)]
        rest = [f"  … cut: {count(self.actions, 'more action')}"] * bool(self.actions)
        return [line for block in blocks for line in block] + rest

    def notice(self) -> str:
        cuts = [
            *[count(self.actions, "action")] * bool(self.actions),
            *[count(self.lines, "line")] * bool(self.lines),
            *[f"the end of {count(self.narrowed, 'long line')}"] * bool(self.narrowed),
        ]
        advice = "Run `intentctl plan` to see the whole plan."
        return f"> **Cut to fit a comment:** {', '.join(cuts)}. {advice}" if cuts else ""


def _gravity(action: PlannedAction) -> tuple[bool, ...]:
    shown = action.shown
    return shown.reversible, shown.verb != "delete", not action.decisions, shown.verb == "get"


def _action(action: PlannedAction) -> list[str]:
    """A diff is coloured by each line's first character."""
    screen = _Lines()
    view.change(screen, action)
    title, *rest = screen.plain()
    return [f"! {title[2:]}", *(line[4:] if line[4:6] in ("+ ", "- ") else line for line in rest)]


def _totals(actions: list[PlannedAction]) -> str:
    verbs = Counter(action.shown.verb for action in actions if action.shown.verb != "get")
    final = sum(not action.shown.reversible for action in actions)
    totals = ", ".join(count(number, verb) for verb, number in verbs.items())
    return totals and f"**{totals}{f'; {final} cannot be undone' * bool(final)}.**"


def _block(title: str, language: str, lines: list[str], *, folded: bool) -> str:
    if not lines:
        return ""
    # A fence is closed only by one that is indented by less than four spaces.
    safe = (f"    {line}" if line.lstrip().startswith("```") else line for line in lines)
    fenced = "\n".join((f"```{language}", *safe, "```"))
    if not title:
        return fenced
    return f"<details{' open' * (not folded)}><summary>{title}</summary>\n\n{fenced}\n\n</details>"
