"""The immutable graph of tasks that an Intent compiles to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

from intentctl.api import outcomes
from intentctl.api.base import Json, Model, explain
from intentctl.api.claims import Proposers
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import cel, manifests, templates
from intentctl.compiler.hashing import digest
from intentctl.compiler.manifests import Reference

DEFAULT_TIMEOUT = 600.0
DECIDED = outcomes.DECIDED
_MADE_FOR = re.compile(r"\[.*|(?<=[^.])\((items|wave|positions)[ 0-9]*\)$")


@dataclass(frozen=True, slots=True)
class Inputs:
    """A task's inputs, resolved and checked."""

    options: Model
    objects: dict[Reference, Json]
    hash: str


@dataclass(frozen=True, slots=True)
class Fan:
    """A goal's forEach, compiled."""

    items: cel.Expression
    key: cel.Expression | None
    priority: cel.Expression | None
    more: cel.Expression | None
    reads: tuple[str, ...]
    most: int
    deepest: int
    dearest: float
    waves: tuple[int, ...]
    tolerated: int
    proposers: Proposers | None = None
    """If given, the items are Capabilities, and each child is bound to its own."""


def goal_of(task: str) -> str:
    """The forEach goal that a task was made for; otherwise the task itself."""
    return _MADE_FOR.sub("", task) if task[-1:] in "])" else task


@dataclass(frozen=True, slots=True)
class Task:
    id: str
    outcome: str
    definition: str = ""
    """A hash of all that the goal says, apart from its place in the graph."""
    inputs: Inputs | None = None
    """None until run time if `template` has expressions."""
    template: Json = field(default_factory=dict)
    needs: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    """The goals whose outputs its expressions name."""
    names: tuple[Reference, ...] = ()
    """The objects that it names outright."""
    follows: tuple[str, ...] = ()
    """Earlier tasks that write one of those objects, whose present state says little till then."""
    success: tuple[cel.Expression, ...] = ()
    wait: bool = False
    timeout: float = DEFAULT_TIMEOUT
    irreversible: bool = False
    keep: bool = False
    position: int = 0
    priority: int = 0
    """Its own, or that of the highest task that needs it."""
    when: tuple[tuple[cel.Expression, ...], ...] = ()
    """It is skipped unless one condition of each group holds."""
    others: tuple["Task", ...] = ()
    """Its alternatives."""
    serves: tuple[str, ...] = ()
    unanswered: bool = False
    """It stands for an open question, and never starts."""
    fan: Fan | None = None
    """It is the pattern of its children, and ends when they have."""
    lists: tuple[Fan, int] | None = None
    """It lists the children of this depth."""
    item: tuple[Any, ...] = ()
    """A child's item, alone in a tuple as it may be null."""
    parent: str = ""
    """Where a child's item came from: the child whose `more` gave it, or the first listing."""
    bound_to: str = ""
    """The one Capability that may carry it out."""
    promotes: str = ""
    review: Json | None = None
    """It has people choose among these proposers' positions."""

    def variables(self, outputs: dict[str, Json]) -> Json:
        """What its expressions see, given the outputs of the tasks that it reads."""
        return cel.results(outputs) | ({"item": self.item[0]} if self.item else {})

    @property
    def settled(self) -> Inputs | None:
        """Its inputs, if nothing about what it will do is left to run time."""
        return None if self.when or self.others else self.inputs

    def way(self, number: int) -> "Task":
        """The task as one of its alternatives; 0 is the goal as written."""
        if not number:
            return self
        other = self.others[number - 1]
        parts = "outcome", "inputs", "template", "names", "success"
        return replace(self, **{part: getattr(other, part) for part in parts})


@dataclass(frozen=True, slots=True)
class Graph:
    tasks: dict[str, Task] = field(default_factory=dict)
    """Each after those that it needs; ties go by the author's order."""
    kinds: dict[tuple[str, str], tuple[str, bool]] = field(default_factory=dict)
    """(group, kind) -> (plural, namespaced), for the CRDs that the Intent itself applies."""
    namespaces: dict[str, Json] = field(default_factory=dict)
    """The labels of the Namespaces that the Intent itself applies."""

    @property
    def hash(self) -> str:
        return digest([(task.id, task.definition, task.needs) for task in self.tasks.values()])


def revision(spec: Json) -> str:
    """Identifies what a stored spec asks for. Pausing is not a revision."""
    return digest({key: value for key, value in spec.items() if key != "desiredState"})


def unknown(name: str, known: Any, what: str) -> str:
    close = get_close_matches(name, known, n=1)
    return f"there is no {what} {name!r}" + (f"; did you mean {close[0]!r}?" if close else "")


def unique(what: str, items: Iterable[Any]) -> None:
    seen = set()
    for item in items:
        if item.id in seen:
            raise ProblemError(Reason.INVALID_SPEC, f"{what} {item.id}: two {what}s have this id")
        seen.add(item.id)


def require_goals(tasks: dict[str, Task], names: Iterable[str] | None, place: str) -> None:
    for name in names or ():
        if name not in tasks:
            raise ProblemError(Reason.INVALID_SPEC, f"{place}: {unknown(name, tasks, 'goal')}")


def extended(task: Task, needs: Iterable[str]) -> Task:
    return replace(task, needs=tuple(dict.fromkeys((*task.needs, *needs))))


def resolve_inputs(task: Task, namespace: str, outputs: dict[str, Json]) -> Inputs:
    """The inputs of a task, given the outputs of the goals that it reads."""
    if task.inputs:
        return task.inputs
    return checked_inputs(
        task.id, task.outcome, templates.filled(task.template, task.variables(outputs)), namespace
    )


def checked_inputs(goal: str, outcome: str, values: Json, namespace: str) -> Inputs:
    place = f"goal {goal}: inputs"
    try:
        options = outcomes.inputs_of(outcome).parse(values)
    except ValidationError as error:
        raise ProblemError(Reason.INVALID_SPEC, explain(error, place)) from None
    listed = options.objects if isinstance(options, outcomes.ObjectInputs) else []
    objects = manifests.prepare(listed, namespace, place)
    if outcome == outcomes.EVICTED and any(r[:2] != ("v1", "Pod") for r in objects):
        raise ProblemError(Reason.INVALID_SPEC, f"{place}.objects: only v1 Pods can be evicted")
    return Inputs(options, objects, digest(values))
