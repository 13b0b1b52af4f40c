"""What an Intent would do, task by task, in the form that the projections show."""

from dataclasses import dataclass, field, replace
from typing import Literal

from intentctl.api.plan import Certificate
from intentctl.api.status import AWAITED, Problem
from intentctl.compiler.actions import Action
from intentctl.compiler.graph import Task
from intentctl.engine.messages import Finding, Survey
from intentctl.engine.turn import Turn
from intentctl.governance.asks import Shown, show
from intentctl.governance.rules import Decision

Verdict = Literal["Ready", "NeedsPerson", "Incomplete", "Refused"]


@dataclass(frozen=True, slots=True)
class PlannedAction:
    shown: Shown
    decisions: tuple[str, ...]
    assumed: bool
    """The object's present state is unknown, so even the verb is a guess."""


@dataclass(frozen=True, slots=True)
class PlannedTask:
    id: str
    outcome: str
    needs: tuple[str, ...]
    status: Literal[
        "Planned", "Forecast", "CarriedOver", "Unchanged", "Refused", "Skipped", "Unanswered"
    ]
    """Forecast: its actions are not known for certain. Unchanged: it runs again only if an
    earlier task changes what it reads."""
    actions: tuple[PlannedAction, ...] = ()
    left: tuple[str, ...] = ()
    """What it leaves in place."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Forecast:
    name: str
    namespace: str
    service_account: str
    certificate: Certificate
    problem: Problem | None
    """Why the plan is illegal."""
    tasks: list[PlannedTask] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    all_decisions_known: bool = False
    rights_checked: bool = False
    unchecked: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        if self.problem:
            return "Incomplete" if self.problem.reason in AWAITED else "Refused"
        if self.decisions or any(task.status == "Unanswered" for task in self.tasks):
            return "NeedsPerson"
        unsure = self.unchecked or self.certificate.unresolved or not self.all_decisions_known
        return "Incomplete" if unsure else "Ready"


def planned_task(turn: Turn, task: Task, finding: Finding | None) -> PlannedTask:
    origin = turn.wish.contract.origins.get(task.id)
    head = task.id, origin or task.outcome, task.needs
    if not turn.progress(task.id).open:
        return PlannedTask(*head, "CarriedOver")
    if task.unanswered:
        return PlannedTask(*head, "Unanswered")
    if finding and finding.preview.applies is False:
        return PlannedTask(*head, "Skipped")
    if not finding:
        surveyed = any(isinstance(job, Survey) and task.id in job.tasks for job in turn.commands)
        return PlannedTask(*head, "Refused" if surveyed else "Unchanged")
    preview, undone = finding.preview, turn.run.undoes(task)

    def planned(action: Action) -> PlannedAction:
        # A new object is shown as it was written, without the server's defaults.
        written = replace(action, new=None) if action.verb == "create" else action
        return PlannedAction(
            show(task.id, written, undone=undone), action.decisions, action.old is None
        )

    head = task.id, origin or task.way(preview.way).outcome, task.needs
    notes = (
        *["only if its condition holds"] * (preview.applies is None),
        *(f"passes over {why}" for why in finding.passed_over),
        *(f"breaks {rule.label}" for rule in finding.objections),
    )
    dropped = (preview.values or {}).get("dropped", ()) if not task.definition else ()
    status: Literal["Forecast", "Planned"] = "Forecast" if preview.provisional else "Planned"
    actions = tuple(map(planned, preview.actions))
    return PlannedTask(*head, status, actions, (*preview.left, *dropped), notes)
