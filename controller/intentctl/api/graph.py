"""TaskGraph: an Intent's tasks and edges, with the proof that they cover it."""

from pydantic import Field

from intentctl.api.base import Model, Resource
from intentctl.api.names import PROPOSAL_PREFIX
from intentctl.api.proposal import Proposal


class TaskNode(Model):
    """One state to reach. It names no tool."""

    id: str
    """The task's name."""
    outcome: str
    """What must become true."""
    depends_on: list[str] = Field(default_factory=list)
    """Tasks that must succeed first."""
    affects: list[str] | None = None
    """The subjects that it affects."""
    serves: list[str] | None = None
    """The ends that it is a means to."""
    expanded: str | None = None
    """The Recipe or proposal that gave the tasks under it."""
    definition: str
    """A hash of all that the goal says. The inputs themselves stay in the Intent."""


class Covered(Model):
    """One part of the Intent, and what takes care of it."""

    id: str
    """The goal, rule or success condition."""
    by: list[str]
    """The tasks or checks that take care of it. `*` is every task that has actions."""


class Coverage(Model):
    """Shows that nothing in the Intent was lost on the way to its tasks."""

    goals: list[Covered]
    """The tasks that support each goal: its own, those under it, and its means."""
    non_goals: list[Covered]
    """The tasks whose actions are judged against each non-goal."""
    constraints: list[Covered]
    """The tasks whose actions are judged against each constraint."""
    decisions: list[Covered]
    """The tasks that each reserved decision can hold back."""
    invariants: list[Covered] = Field(default_factory=list)
    """The tasks before which each invariant is checked."""
    success: list[Covered]
    """The task whose read-back verifies each success condition."""
    uncovered: list[str]
    """Parts of the Intent that nothing takes care of."""


class TaskGraphSpec(Model):
    """The compiled form of one revision of an Intent, or a proposal for one."""

    rules = (
        (
            "has(self.proposal) ? !has(self.tasks) && !has(self.coverage)"
            " : has(self.tasks) && has(self.coverage)",
            "a proposal has its tasks under spec.proposal, and no coverage: that is worked out",
        ),
        (
            "!has(oldSelf.proposal) || self == oldSelf",
            "a proposal cannot be edited; create another",
        ),
    )

    intent: str
    """The Intent's name."""
    intent_hash: str
    """The hash of the revision that was compiled, or that the proposal is for."""
    tasks: list[TaskNode] | None = None
    """The tasks, each after those that it depends on."""
    coverage: Coverage | None = None
    """The coverage proof."""
    proposal: Proposal | None = None
    """Tasks that someone proposes for the Intent's open goals."""


class TaskGraph(Resource):
    """An Intent's tasks and their order, independent of tools. The controller's own has the
    Intent's name; the rest are proposals."""

    plural = "taskgraphs"
    short_names = ("tg",)
    written_by_users = True
    rules = (
        (
            f"self.metadata.name.startsWith('{PROPOSAL_PREFIX}') == has(self.spec.proposal)",
            f"a proposal's name, and no other, begins with '{PROPOSAL_PREFIX}'",
        ),
    )
    columns = (
        ("Intent", "string", ".spec.intent"),
        ("Proposer", "string", ".spec.proposal.proposer"),
        ("Uncovered", "string", ".spec.coverage.uncovered"),
    )

    spec: TaskGraphSpec
    """The compiled form of one revision of an Intent, or a proposal for one."""
