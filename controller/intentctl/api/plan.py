"""CapabilityPlan: how an Intent's tasks are carried out, and how far they have come."""

from enum import StrEnum

from pydantic import Field

from intentctl.api.base import Model, Resource, RiskLevel
from intentctl.api.record import Signature


class CertificateStatus(StrEnum):
    READY = "Ready"
    WAITING_FOR_APPROVAL = "WaitingForApproval"
    BLOCKED = "Blocked"
    STALE_WORLD_STATE = "StaleWorldState"
    INSUFFICIENT_EVIDENCE = "InsufficientEvidence"
    UNSUPPORTED = "Unsupported"


class Binding(Model):
    """A capability, and the tasks that it carries out."""

    capability: str
    """The capability's name."""
    tasks: list[str]
    """The tasks bound to it."""


class Candidate(Model):
    """A capability that provides a task's outcome, and how it fared."""

    capability: str
    """Its name."""
    score: float | None = None
    """Its weighted cost, if it is permitted. Lower is better."""
    verdict: str
    """`chosen`, or why not."""


class Permission(Model):
    """An RBAC rule that the run needs."""

    namespace: str
    """Where it is needed; empty for the whole cluster."""
    api_group: str
    """The resource's API group."""
    resource: str
    """The resource, with its subresource if any."""
    verbs: list[str]
    """The verbs, those for the undo included."""
    names: list[str] | None = None
    """The capabilities, for the verb `use`."""


class Risk(Model):
    """How much is at stake."""

    level: RiskLevel
    """None: no write. Low: only creates. Medium: changes or deletes. High: cannot be undone."""
    writes: int
    """How many writes are known."""
    irreversible: list[str]
    """The first actions that cannot be undone."""


class Verification(Model):
    """How success will be observed, besides the API server's answer to each write."""

    conditions: int
    """How many success conditions are checked."""
    readiness: int
    """How many tasks wait for their objects to be ready."""


class Provenance(Model):
    """A line of the constraint ledger."""

    id: str
    """The constraint; a policy's is `<policy>/<id>`."""
    source: str
    """Where it came from. A claim that only service accounts have made says so."""
    strength: str
    """Hard or Soft."""
    kept: bool
    """Whether every known action keeps it."""


class Certificate(Model):
    """What was known before the run's first effect."""

    status: CertificateStatus
    """Ready: all is judged and allowed. WaitingForApproval: some actions are reserved. Blocked:
    a rule or a missing right forbids it. StaleWorldState: a target changed after it was read.
    InsufficientEvidence: evidence is lacking, or some actions can only be judged later.
    Unsupported: it does not
    compile."""
    intent_hash: str
    """The hash of the Intent's spec, without desiredState."""
    task_graph_hash: str
    """The hash of the tasks and edges."""
    plan_hash: str
    """The hash of the bindings and permissions."""
    world_state: str
    """The hash of the present state of the fields that the known actions change."""
    permissions: list[Permission]
    """The least rights that the known actions need."""
    risk: Risk
    """How much is at stake."""
    verification: Verification
    """How success will be observed."""
    decisions: list[str]
    """The decisions that reserve a known action."""
    constraints: list[Provenance] | None = None
    """The constraints that apply to the known actions."""
    assumptions: list[str] | None = None
    """What the plan takes to be true without checking."""
    unresolved: list[str]
    """The first tasks whose actions depend on earlier tasks."""


class CapabilityPlanSpec(Model):
    """The plan of the Intent's latest run."""

    intent: str
    """The Intent's name."""
    intent_uid: str
    """The Intent's uid."""
    run: int
    """The run's number."""
    bindings: list[Binding]
    """Which capability carries out which tasks."""
    certificate: Certificate | None = None
    """The pre-execution certificate."""


class Shelf(Model):
    """Bulky execution state that was moved into Records."""

    records: list[str]
    """The Records whose data, joined, is one compressed JSON object."""
    digest: str
    """The hash of that data."""


class Checkpoint(Model):
    """The controller's word that it committed this plan, and that the ledger ended here."""

    count: int
    """How many entries the ledger had."""
    head: str
    """The hash of the last of them."""
    at: str
    """When it was committed."""
    plan: str
    """The hash of the spec and the state that were committed with it."""
    signature: Signature
    """Binds these to the namespace, and to the Intent's name and uid."""


class Execution(Model):
    """The engine's durable state, and the end of the ledger that describes it."""

    stage: str
    """How far the run has come."""
    state: str
    """Parts of the state by key, as a JSON object in zlib and base64. They override the shelves;
    null is absent."""
    shelves: list[Shelf] = Field(default_factory=list)
    """Older parts of the state, oldest first."""
    sealed: int
    """How many ledger entries come before `entries`. They are in Records."""
    head: str
    """The hash of the ledger's last entry."""
    entries: str
    """The latest ledger entries, each on a line as it was hashed, in zlib and base64.
    `intentctl history` shows them."""
    spent_reason: str | None = None
    """A hash of the change-cause at the latest revision, which no later one may inherit."""
    checkpoint: Checkpoint | None = None
    """The controller acts on no plan without one that verifies."""


class CapabilityPlan(Resource):
    """Bindings, certificate and execution state of the Intent with the same name."""

    plural = "capabilityplans"
    short_names = ("cplan",)
    columns = (
        ("Run", "integer", ".spec.run"),
        ("Certificate", "string", ".spec.certificate.status"),
        ("Risk", "string", ".spec.certificate.risk.level"),
        ("Stage", "string", ".status.stage"),
    )

    spec: CapabilityPlanSpec
    """The plan of the Intent's latest run."""
    status: Execution
    """The execution state. It is written together with the spec."""
