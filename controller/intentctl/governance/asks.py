"""An ask: one decision, put to its owners about one frozen list of actions."""

from dataclasses import dataclass
from functools import cached_property

import orjson

from intentctl.api.status import Exhibit
from intentctl.compiler import fields, jobs, manifests
from intentctl.compiler.actions import Action, Target, Verb
from intentctl.compiler.cel import CHOICE
from intentctl.compiler.fields import Change
from intentctl.compiler.hashing import digest
from intentctl.compiler.ownership import Shape
from intentctl.governance.rules import Decision

_UNDONE = {
    "get": "",
    "call": "its compensation is called",
    "run": "its compensation is run",
    "create": "it is deleted",
    "update": "these fields are put back",
    "delete": "it is created again, with a new uid",
}


@dataclass(frozen=True, slots=True)
class Shown:
    """An action as the approver sees it."""

    task: str
    action: str
    title: str
    verb: Verb
    target: Target
    changes: tuple[Change, ...]
    """One change with an empty path, for an object that is created or deleted."""
    reversible: bool
    undo: str
    """What happens to it if the run fails; empty for a read."""

    def line(self) -> str:
        listed = [
            f"{change.path}: {brief(change.before)} -> {brief(change.after)}"
            for change in self.changes[:3]
            if change.path
        ]
        if self.verb == "call":
            listed = [brief(change.after) for change in self.changes]
        if self.verb == "run":
            listed = [part for change in self.changes for part in jobs.summary(change.after)]
        more = [f"and {len(self.changes) - 3} more fields"] if len(self.changes) > 3 else []
        detail = f": {', '.join(listed + more)}" if listed else ""
        return f"{self.title}{detail}"[:400] + ("" if self.reversible else " (cannot be undone)")


@dataclass(frozen=True)
class Ask:
    decision: Decision
    digest: str
    since: float
    actions: tuple[Shown, ...]
    evidence: tuple[Exhibit, ...] = ()
    closes_at: float | None = None
    cautions: tuple[str, ...] = ()
    timed_out: bool = False

    @cached_property
    def chooses(self) -> bool:
        """Whether a vote on it also makes the decision's choice."""
        return any(shown.task == CHOICE + self.decision.id for shown in self.actions)

    @cached_property
    def ids(self) -> frozenset[str]:
        return frozenset(shown.action for shown in self.actions)


def ask_digest(
    intent_uid: str, run: str, decision: Decision, actions: list[str], evidence: tuple[Exhibit, ...]
) -> str:
    """`actions` are ids, each the hash of a capability, a request and the state that it changes."""
    shown = [exhibit.value for exhibit in evidence]
    return digest([intent_uid, run, decision.definition, sorted(actions), shown])


def show(task: str, action: Action, *, undone: bool) -> Shown:
    old, new = action.old or {}, action.request if action.new is None else action.new
    changes = []
    if action.verb != "get" and not action.offer:
        before, after = (manifests.content(state) if state else None for state in (old, new))
        changes = fields.changes(before, after, Shape.of(old, new))
    if action.offer:
        changes = [Change("", None, action.new)] if action.new else []
    if action.method == "decide":
        changes = fields.changes(action.present, action.request.get("decision"))
    if not action.reversible:
        undo = "it cannot be undone"
    elif action.offer and action.offer.pure:
        undo = ""
    else:
        undo = _UNDONE[action.verb] if undone or action.verb == "get" else "it is left as it is"
    return Shown(
        task,
        action.id,
        str(action),
        action.verb,
        action.target,
        tuple(changes),
        action.reversible,
        undo,
    )


def brief(value: object) -> str:
    text = "(absent)" if value is None else orjson.dumps(value).decode()
    return text if len(text) <= 80 else f"{text[:79]}…"
