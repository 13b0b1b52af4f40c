"""Short accounts of a plan and of an Intent's standing."""

import shlex
from collections.abc import Sequence

from intentctl.api.base import Json
from intentctl.api.names import owners_in_words
from intentctl.api.status import PendingDecision, Phase, Reason
from intentctl.client.forecasts import Forecast
from intentctl.client.intents import Written
from intentctl.client.progress import Standing
from intentctl.client.statuses import current_status
from intentctl.mcp.answers import Data, Details, Plan, Progress, Question, Step
from intentctl.mcp.refusals import of_problem

STALLED = Phase.BLOCKED, Phase.FAILED
_TASKS = 30
_LINES = 10
_ADOPT = (
    "It has no goals. Ask a person any questions in drafts, then call submit_intent with its"
    " name and a candidate's id, if there is one, or with goals that you write."
)
_NEXT = {
    Phase.AWAITING_APPROVAL: "Tell a person, then call wait_intent with through_gates.",
    Phase.NEEDS_CLARIFICATION: "Ask a person the open questions; do not guess the answers.",
    Phase.PAUSED: "It was paused on purpose. Leave resuming it to a person.",
    **dict.fromkeys((None, Phase.PENDING, Phase.RUNNING, Phase.COMPENSATING), "Call wait_intent."),
}


def _few(lines: Sequence[str]) -> list[str] | None:
    more = [f"and {len(lines) - _LINES} more"] * (len(lines) > _LINES)
    return [*(line[:500] for line in lines[:_LINES]), *more] or None


def plan(forecast: Forecast, spec: Json, *, with_spec: bool) -> Plan:
    problem = forecast.problem
    tasks = [
        Step(
            id=task.id,
            status=task.status,
            actions=_few([a.shown.line() + " (a guess)" * a.assumed for a in task.actions]),
            notes=_few([*task.notes, *(f"leaves {left}" for left in task.left)]),
        )
        for task in forecast.tasks[:_TASKS]
    ]
    decisions = [
        Question(
            id=d.id,
            question=d.question,
            owners=owners_in_words(d.users, d.groups),
            approvals_needed=d.quorum,
        )
        for d in forecast.decisions
    ]
    details = Details(
        tasks=tasks or None,
        tasks_left_out=len(forecast.tasks[_TASKS:]) or None,
        decisions=decisions or None,
        unchecked=forecast.unchecked or None,
        notes=forecast.notes or None,
        spec=spec if with_spec else None,
    )
    refusals = [of_problem(problem.reason, problem.message, spec)] if problem else None
    return Plan(verdict=forecast.verdict, refusals=refusals, details=Data(untrusted=details))


def _asked(pending: PendingDecision) -> Question:
    return Question(
        id=pending.id,
        question=pending.question,
        owners=owners_in_words(pending.owners.users, pending.owners.groups),
        approvals_needed=pending.quorum - len(pending.votes),
        change=_few(pending.summary),
    )


def _commands(standing: Standing) -> list[str]:
    """With no digest, so that the person is shown the change before they vote."""
    wanted = [["approve", "--decision", pending.id] for pending in standing.pending_decisions]
    wanted += [["answer"]] * bool(standing.open_questions)
    if standing.reason == Reason.OUTCOME_UNKNOWN and standing.phase is Phase.BLOCKED:
        wanted += [["resolve", "--happened"], ["resolve", "--did-not-happen"]]
    it = standing.name, "-n", standing.namespace
    return [shlex.join(["intentctl", verb, *it, *flags]) for verb, *flags in wanted]


def progress(
    standing: Standing, intent: Json, written: Written | None, *, with_spec: bool
) -> Progress:
    """`intent` may be empty unless it is stalled or unclear, or its spec is wanted."""
    spec, drafts = intent.get("spec", {}), intent and current_status(intent).get("drafts")
    stalled = standing.phase in STALLED
    # Of many tasks, those that have something to say come first.
    every = standing.tasks or []
    tasks = sorted(every, key=lambda task: not task.note) if every[_TASKS:] else every
    notes = [
        *(written.warnings if written else ()),
        *(f"left in place: {what}" for what in standing.remains),
        *(f"no longer in the spec, but still there: {what}" for what in standing.dropped),
        *(f"shares {o.object} with Intent {o.intent}: {o.relation}" for o in standing.overlaps),
    ]
    steps = [
        Step(id=task.id, status=task.status, notes=_few([task.note] * bool(task.note)))
        for task in tasks[:_TASKS]
    ]
    asked = [
        Question(id=prompt.id, question=prompt.question, choices=prompt.choices)
        for prompt in standing.open_questions
    ]
    details = Details(
        message=None if stalled or standing.pending_decisions else standing.message,
        tasks=steps or None,
        tasks_left_out=len(tasks[_TASKS:]) or None,
        decisions=[_asked(pending) for pending in standing.pending_decisions] or None,
        open_questions=asked or None,
        drafts=drafts or None,
        notes=_few(notes),
        spec=spec if with_spec else None,
    )
    return Progress(
        name=standing.name,
        namespace=standing.namespace,
        result=written.result if written else None,
        phase=standing.phase,
        run=standing.run,
        progress=standing.progress,
        world_reverted=standing.world_reverted,
        person_must_run=_commands(standing) or None,
        next=_ADOPT if drafts else _NEXT.get(standing.phase),
        refusals=[of_problem(standing.reason, standing.message, spec)] if stalled else None,
        details=Data(untrusted=details),
    )
