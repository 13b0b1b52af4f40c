"""What the ledger keeps of a revision: its spec, who made it, and why."""

from typing import Any

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.compiler.hashing import canonical, digest
from intentctl.compiler.manifests import SECRET_FIELDS, SECRET_VALUES, is_core
from intentctl.governance.ledger import short
from intentctl.governance.writes import HIDDEN

LONGEST_REASON = 1000


def _notes(intent: Json) -> tuple[str, str]:
    notes = intent["metadata"].get("annotations") or {}
    return notes.get(names.CHANGE_CAUSE, ""), notes.get(names.CHANGE_CAUSE_FOR, "")


def binding(reason: str, revision: str) -> str:
    """Says that this reason was given for this revision."""
    return f"{short(digest(reason))}/{short(revision)}"


def mark(intent: Json) -> str:
    """Stands for the Intent's present reason, so that a later revision cannot inherit it."""
    reason, bound = _notes(intent)
    return short(digest([reason, bound])) if reason else ""


def _written_with_the_spec(intent: Json) -> bool:
    """Whether the reason belongs to the field manager that wrote the spec last."""
    managers = intent["metadata"].get("managedFields", ())
    writers = [
        (entry.get("time", ""), entry["fieldsV1"].get("f:metadata", {}).get("f:annotations", {}))
        for entry in managers
        if entry.get("fieldsV1", {}).get("f:spec", {}).keys() - {"f:desiredState"}
    ]
    latest = max((time for time, _ in writers), default="")
    return any(time == latest and f"f:{names.CHANGE_CAUSE}" in notes for time, notes in writers)


def reason_for(intent: Json, revision: str, spent: str) -> str:
    """The reason given for this very revision. `spent` is the mark at the revision before."""
    reason, bound = _notes(intent)
    if not reason or mark(intent) == spent:
        return ""
    if bound.startswith(binding(reason, "")):
        return reason if bound == binding(reason, revision) else ""
    return reason if _written_with_the_spec(intent) else ""


def _without_secrets(value: Any, secret: bool = False, sure: bool = False) -> Any:
    """Admission refuses a Secret's values, but cannot see through a kind that is an expression,
    nor through every typo."""
    if isinstance(value, list):
        return [_without_secrets(item, secret, sure) for item in value]
    if not isinstance(value, dict):
        return value
    kind, version = str(value.get("kind")).lower(), str(value.get("apiVersion"))
    core = is_core(version) or "${{" in version
    sure = sure or (core and kind in ("secret", "secretlist"))
    secret = secret or sure or (core and "${{" in kind)
    strays = value.keys() - SECRET_FIELDS - {"items"} if sure and "metadata" in value else ()
    return {
        key: HIDDEN
        if secret and part and (key.lower() in SECRET_VALUES or key in strays)
        else _without_secrets(part, secret, sure)
        for key, part in value.items()
    }


def recorded(spec: Json) -> Json:
    """A spec as the ledger keeps it."""
    spec = {key: value for key, value in spec.items() if key != "desiredState"}
    text = canonical(spec)
    return _without_secrets(spec) if b'"secret' in text.lower() or b"${{" in text else spec


def revision_evidence(intent: Json, authors: tuple[str, ...], reason: str) -> Json:
    stored = intent.get("spec") or {}
    spec = recorded(stored)
    found = {"spec": spec, "redacted": any(part != stored[key] for key, part in spec.items())}
    found |= {"editor": authors[-1] if authors else "", "reason": reason[:LONGEST_REASON]}
    return {key: value for key, value in found.items() if value}
