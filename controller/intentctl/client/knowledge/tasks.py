"""One Intent's task graph, with each task's state."""

from collections import defaultdict

from intentctl.api.base import Model
from intentctl.client.knowledge.dossiers import Dossier, capabilities_of
from intentctl.compiler.graph import goal_of
from intentctl.engine.state import State


class TaskNode(Model):
    id: str
    goal: str | None
    """None for a task that the controller added, such as an undo."""
    outcome: str
    needs: list[str]
    state: str
    """As in `intentctl status`; Unknown if the caller cannot read the plan."""
    note: str
    """What it waits for, or why it failed."""
    capability: str | None
    decisions: list[str]
    """Those that are asked about it now, or that its writes were approved under."""
    parent: str | None = None
    """For a forEach child, the task that found its item."""


def part_of(task: str, whole: str) -> bool:
    """Whether a task is `whole`, or was made for it by a Recipe or a forEach."""
    return whole in (task, goal_of(task)) or task.startswith(f"{whole}.")


def tasks_of(about: Dossier) -> list[TaskNode]:
    state = about.state if about.run else State()
    bound = capabilities_of(state)
    decisions: dict[str, set[str]] = defaultdict(set)
    for name, ask in (state.asks | state.attestations).items():
        for shown in ask.actions:
            decisions[shown.task].add(name)
    for step in state.steps.values():
        if state.run and step.run == state.run.number:
            decisions[step.task].update(decision.id for decision in step.decisions)
    return [
        TaskNode(
            id=task.id,
            goal=about.goal_of(task.id),
            outcome=about.contract.origins.get(task.id, task.outcome),
            needs=list(task.needs),
            state="Unknown" if about.plan_hidden else state.progress(task.id).status.value,
            note=state.progress(task.id).note,
            capability=bound.get(task.id),
            decisions=sorted(decisions[task.id]),
            parent=task.parent or None,
        )
        for task in about.work.tasks.values()
    ]
