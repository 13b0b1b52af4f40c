"""A graph of tasks as a tree in which each task appears once."""

from collections.abc import Iterator, Sequence
from typing import Protocol, TypeVar

from intentctl.cli.screen import Part, Screen
from intentctl.client import words

_DEEPEST = 4
_NAMED = 3


class Node(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def needs(self) -> tuple[str, ...]: ...


N = TypeVar("N", bound=Node)


def few(names: Sequence[str]) -> str:
    return words.few(names, _NAMED)


def rows(tasks: Sequence[N]) -> Iterator[tuple[N, str, str, str]]:
    """Each task with its branch, the stem below it, and what it follows if the tree cannot say.

    `tasks` are in running order. A task hangs from the last that it needs; past a few levels it
    stands beside that one, so that a long chain stays on the screen.
    """
    order = {task.id: index for index, task in enumerate(tasks)}
    parents: dict[str, str] = {}
    depths, children = {"": 0}, dict[str, list[N]]()
    for task in tasks:
        parent = max((n for n in task.needs if n in order), key=order.__getitem__, default="")
        parent = parents[task.id] = parent if depths[parent] < _DEEPEST else parents[parent]
        depths[task.id] = depths[parent] + 1
        children.setdefault(parent, []).append(task)

    def below(parent: str, stem: str) -> Iterator[tuple[N, str, str, str]]:
        for task in (listed := children.get(parent, [])):
            branch, under = ("└─ ", "   ") if task is listed[-1] else ("├─ ", "│  ")
            after = "" if task.needs in ((), (parent,)) else f"after {few(task.needs)}"
            yield task, stem + branch, stem + under, after
            yield from below(task.id, stem + under)

    return below("", "")


def row(screen: Screen, branch: str, stem: str, *parts: Part) -> None:
    screen.say(*parts, lead=(branch, "dim"), hang=(f"{stem}    ", "dim"))
