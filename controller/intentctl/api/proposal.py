"""The part of a TaskGraph that makes it a proposal for an Intent's open goals."""

from pydantic import Field

from intentctl.api.base import Cel, Duration, Id, Json, Model, Name, Text

FORGED_PROPOSAL: Json = {
    "intent": "probe",
    "intentHash": "probe",
    "proposal": {
        "intentUid": "probe",
        "serviceAccountName": "probe",
        "proposer": "someone-else",
        "tasks": [{"id": "probe", "outcome": "value.computed", "supports": ["probe"]}],
    },
}
"""A spec that admission must refuse, to show that it is in force."""


class ProposedTask(Model):
    """One step toward goals that name no outcome."""

    id: Id
    """Names the task. No goal of the Intent may have the same id."""
    description: Text | None = None
    """The task in words."""
    outcome: str = Field(min_length=1, max_length=253)
    """As in a goal."""
    inputs: Json = Field(default_factory=dict)
    """As in a goal. Expressions read other tasks and the Intent's goals through `goals`."""
    supports: list[Id] = Field(min_length=1, max_length=100)
    """The open goals that it works toward."""
    depends_on: list[Id] = Field(default_factory=list, max_length=500)
    """Tasks, or goals of the Intent, that must succeed first."""
    success: list[Cel] = Field(default_factory=list, max_length=32)
    """As in a goal. These add to the conditions of the goals that it supports."""
    wait: bool | None = None
    """As in a goal."""
    timeout: Duration | None = None
    """As in a goal. The timeout of a goal that it supports comes first."""


class Proposal(Model):
    """Tasks for one revision of one Intent. The controller works out what they cover."""

    intent_uid: str = Field(min_length=1, max_length=64)
    """The Intent's metadata.uid."""
    service_account_name: Name
    """The Intent's service account. The proposer needs the RBAC verb `use` on it."""
    proposer: str | None = Field(default=None, max_length=512)
    """The caller's username. The API server checks it, and fills it in where it can."""
    tasks: list[ProposedTask] = Field(min_length=1, max_length=500)
    """What would reach the open goals."""


class Refusal(Model):
    """A proposal that was not accepted."""

    name: str
    """The TaskGraph's name."""
    why: str
    """What is wrong with it."""


class ProposalStatus(Model):
    """Where an Intent with open goals stands."""

    intent_hash: str
    """The value for a proposal's spec.intentHash."""
    open_goals: list[str]
    """The goals that name no outcome."""
    accepted: str | None = None
    """The TaskGraph that this run follows."""
    proposer: str | None = None
    """Who proposed it, and so counts as an author."""
    refused: list[Refusal] | None = None
    """Proposals newer than that one which were refused, the newest first."""
