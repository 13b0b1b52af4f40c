"""What a stored Intent says about itself as it now is."""

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.status import Phase
from intentctl.engine.wish import annotation


def current_status(intent: Json) -> Json:
    """The status; empty while it describes an older spec or an older retry."""
    status: Json = intent.get("status", {})
    seen = status.get("observedGeneration") == intent["metadata"]["generation"]
    # A revision that is held back has no run, and so no retry, until its obstacle is gone.
    retried = annotation(intent, names.RETRY) in ("", status.get("retry"))
    held = status.get("phase") == Phase.BLOCKED and "progress" not in status
    return status if seen and (retried or held) else {}


def authors_of(intent: Json) -> tuple[str, ...]:
    """Those who wrote its spec, and whoever made the proposal that it follows."""
    proposer = current_status(intent).get("proposal", {}).get("proposer")
    written = names.split_authors(annotation(intent, names.AUTHORS))
    return tuple(dict.fromkeys((*written, proposer))) if proposer else written


def readiness(intent: Json) -> Json:
    """The reason and message of its Ready condition."""
    conditions = current_status(intent).get("conditions", ())
    unseen = {"reason": "NotSeen", "message": "the controller has not seen this revision yet"}
    return next((condition for condition in conditions if condition["type"] == "Ready"), unseen)
