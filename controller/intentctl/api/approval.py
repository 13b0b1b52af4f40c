"""Approval: one person's vote on one digest."""

from typing import Annotated, Literal

from pydantic import Field

from intentctl.api.base import Digest, Id, Json, Model, Name, Resource, Text

MAX_SIGNATURE = 4096


class Approver(Model):
    """Who votes. The API server checks it against the caller."""

    username: str = Field(max_length=512)
    """The caller's username."""
    groups: list[Annotated[str, Field(max_length=512)]] = Field(
        default_factory=list, max_length=1000
    )
    """Groups that the caller is in."""


class ApprovalSpec(Model):
    """The vote. It cannot be edited."""

    rules = (
        ("self == oldSelf", "an Approval cannot be edited; delete it and vote again"),
        ("has(self.signature) == has(self.signedAt)", "signature and signedAt go together"),
        (
            "has(self.signature) ? !has(self.approver) : !has(self.deliverer)",
            "a signed Approval has no approver, and an unsigned one has no deliverer",
        ),
    )

    intent: Name
    """The Intent, in the same namespace."""
    decision: str = Field(min_length=1, max_length=320)
    """The `id` from the Intent's status.pendingDecisions."""
    digest: Digest
    """The `digest` from the Intent's status.pendingDecisions."""
    verdict: Literal["Approve", "Reject"]
    """One owner's Reject fails the run."""
    option: Id | None = None
    """The choice, where the decision has options."""
    answers: Json | None = None
    """The values by id, where the decision asks for answers."""
    comment: Text | None = None
    """Kept in the ledger; a rejection's comment is also shown in the Intent's status."""
    approver: Approver | None = None
    """Who votes. Filled in by the API server or by `intentctl approve`."""
    signed_at: str | None = Field(
        default=None, pattern=r"^[0-9]{4}(-[0-9]{2}){2}T[0-9]{2}(:[0-9]{2}){2}Z$", max_length=20
    )
    """When it was signed, in UTC. The decision's `validFor` runs from then."""
    signature: str | None = Field(default=None, min_length=1, max_length=MAX_SIGNATURE)
    """From `intentctl approve --sign`, or `ssh-keygen -Y sign`. The vote is that of the person for
    whom an IntentPolicy lists the key, whoever creates the Approval."""
    deliverer: str | None = Field(default=None, max_length=512)
    """Who created a signed Approval. The API server checks it, and fills it in where it can."""


class Approval(Resource):
    """One person's vote on one exact change."""

    plural = "approvals"
    short_names = ("appr",)
    written_by_users = True
    columns = (
        ("Intent", "string", ".spec.intent"),
        ("Decision", "string", ".spec.decision"),
        ("Verdict", "string", ".spec.verdict"),
        ("Approver", "string", ".spec.approver.username"),
        ("Signed", "string", ".spec.signedAt"),
    )

    spec: ApprovalSpec
    """The vote. It cannot be edited."""
