"""What the ledger keeps of a write."""

from intentctl.api.base import Json
from intentctl.compiler import fields, manifests
from intentctl.compiler.actions import Action, Undo

HIDDEN = "(hidden)"


def _fields(write: Action | Undo, before: Json | None, after: Json | None) -> list[Json]:
    """The path is empty for a whole object. Of a Secret, only paths are kept."""
    return [
        {"path": change.path}
        | {
            side: HIDDEN if write.target.is_secret else value
            for side, value in (("before", change.before), ("after", change.after))
            if value is not None
        }
        for change in fields.changes(before, after)
    ]


def _named(write: Action | Undo, action: str) -> Json:
    about = {"object": str(write.target), "apiVersion": write.target.api_version}
    return {"action": action, "verb": write.verb} | about


def change(action: Action, result: Json) -> Json:
    """A write that happened, from the server's answer."""
    before = manifests.content(action.old) if action.old else None
    after = None if action.verb == "delete" else manifests.content(result)
    meta = result["metadata"]
    state = {"uid": meta.get("uid", ""), "version": meta.get("resourceVersion", "")}
    return _named(action, action.id) | state | {"fields": _fields(action, before, after)}


def doubt(undo: Undo) -> Json:
    """A write whose answer was never recorded, from what was stored before it."""
    changed = _fields(undo, undo.before or None, undo.after or None)
    return _named(undo, undo.action) | {"fields": changed}


def attempt(action: Action) -> Json:
    """A write of a repair or a revocation, of which nothing else is stored before it is sent."""
    return _named(action, action.id) | {"fields": []}


def reversal(undo: Undo) -> Json:
    """The write that would take back a step's, if its answer was never recorded."""
    verb = {"create": "delete", "delete": "create"}.get(undo.verb, undo.verb)
    return _named(undo, f"undo:{undo.action}") | {"verb": verb, "fields": [], "undo": True}
