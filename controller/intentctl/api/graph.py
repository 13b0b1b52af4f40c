"""TaskGraph: an Intent's tasks and edges, with the proof that they cover it."""

from pydantic import Field

from intentctl.api.base import Model, Resource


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
    """The tasks that support each goal: its own, and its means."""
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
    """The compiled form of one revision of an Intent."""

    intent: str
    """The Intent's name."""
    intent_hash: str
    """The hash of the revision that was compiled."""
    tasks: list[TaskNode]
    """The tasks, each after those that it depends on."""
    coverage: Coverage
    """The coverage proof."""


class TaskGraph(Resource):
    """An Intent's tasks and their order, independent of tools. It has the Intent's name."""

    plural = "taskgraphs"
    short_names = ("tg",)
    columns = (
        ("Intent", "string", ".spec.intent"),
        ("Uncovered", "string", ".spec.coverage.uncovered"),
    )

    spec: TaskGraphSpec
    """The compiled form of one revision of an Intent."""
