"""Whether an Intent still cares about what it has applied, by what is stored of it."""

from intentctl.api.base import Json
from intentctl.executors.world import Standing


def standing_of(intent: Json) -> Standing:
    spec, conditions = intent["spec"], intent.get("status", {}).get("conditions", ())
    if spec["desiredState"] == "Revoked" or any(c["reason"] == "Superseded" for c in conditions):
        return Standing.GONE
    return Standing.KEEPS if spec["lifecycle"] == "Continuous" else Standing.DONE


def keeps(intent: Json) -> bool:
    """Whether it is meant to repair the objects that it applies."""
    return standing_of(intent) is Standing.KEEPS
