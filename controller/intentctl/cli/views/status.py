"""An Intent's tasks, what it is waiting for, and what to do about that."""

from collections import Counter
from dataclasses import replace

from intentctl.api.schedule import ScheduleStatus
from intentctl.api.status import Overlap, Phase, Reason
from intentctl.cli.screen import Screen, count
from intentctl.cli.views import decision, tree
from intentctl.client.looks import LOOKS
from intentctl.client.progress import Standing, TaskProgress
from intentctl.compiler.graph import goal_of
from intentctl.engine.transitions import Status
from intentctl.governance.asks import brief

_MOST_ROWS = 25
_FOLDED_ROWS = 10

_COLOURS: dict[Phase | None, str] = {
    Phase.SUCCEEDED: "green",
    Phase.FAILED: "red",
    Phase.BLOCKED: "red",
}


def show(screen: Screen, standing: Standing, *, unfolded: bool = False) -> None:
    phase = standing.phase or Phase.PENDING, f"bold {_COLOURS.get(standing.phase, 'yellow')}"
    run = f"  run {standing.run}, tasks done: {standing.progress}" if standing.progress else ""
    screen.say((f"Intent {standing.namespace}/{standing.name}  ", "bold"), phase, (run, "dim"))
    if standing.tasks:
        _tasks(screen, standing.tasks, unfolded)
    elif standing.tasks is None and standing.run:
        screen.say(("Its tasks are not shown: you cannot read its CapabilityPlan.", "dim"))
    for title, lines in (
        ("No longer in the spec, and still in the cluster", standing.dropped),
        ("Left in place", standing.remains),
        ("Open questions", [f"{q.id}: {q.question}" for q in standing.open_questions]),
        ("Shared with other Intents", [_overlap(overlap) for overlap in standing.overlaps]),
    ):
        if lines:
            screen.heading(title)
            for line in lines:
                screen.say(line, lead="  ")
    if standing.schedule:
        _schedule(screen, standing, standing.schedule)
    for pending in standing.pending_decisions:
        screen.say()
        decision.pending(screen, pending)
    screen.say()
    _answer(screen, standing)


def _schedule(screen: Screen, standing: Standing, schedule: ScheduleStatus) -> None:
    screen.heading("Schedule")
    due = schedule.next_at or ("none is due" if standing.ended else "not before this one has ended")
    paused = standing.phase is Phase.PAUSED
    decision.field(screen, "Next run", "none while it is paused" if paused else due)
    carried = [f"{name}: {brief(value)}" for name, value in (schedule.carried or {}).items()]
    if len(carried) > _FOLDED_ROWS:
        carried[_FOLDED_ROWS:] = [f"and {len(carried) - _FOLDED_ROWS} more; -o json has all"]
    for number, line in enumerate(carried):
        decision.field(screen, "" if number else "Carried", line)
    if results := Counter(past.result for past in schedule.earlier):
        totals = ", ".join(f"{number} {result}" for result, number in results.items())
        decision.field(screen, "Earlier", f"the last {count(results.total(), 'run')}: {totals}")


def _overlap(overlap: Overlap) -> str:
    fields = f" ({tree.few(overlap.fields)})" if overlap.fields else ""
    return f"{overlap.object}, with {overlap.intent}: {overlap.relation}{fields}"


def _by_family(tasks: list[TaskProgress]) -> list[TaskProgress]:
    """A forEach goal ends last, but is shown above its tasks, and a child below its finder."""
    families: dict[str, list[TaskProgress]] = {}
    ids = {task.id for task in tasks}
    for task in tasks:
        if (goal := goal_of(task.id)) != task.id and goal in ids:
            above = task.parent if task.parent.endswith("]") else goal
            families.setdefault(goal, []).append(replace(task, needs=(above,)))
        else:
            own = families.pop(task.id, [])
            needs = tuple(need for need in task.needs if not own or goal_of(need) != task.id)
            families[task.id] = [replace(task, needs=needs), *own]
    return [task for family in families.values() for task in family]


def _tasks(screen: Screen, tasks: list[TaskProgress], unfolded: bool) -> None:
    listed = tasks = _by_family(tasks)
    if len(tasks) > _MOST_ROWS and not unfolded:
        telling = sorted(tasks, key=lambda task: list(LOOKS).index(task.status))[:_FOLDED_ROWS]
        listed = [task for task in tasks if task in telling]
    for task, branch, stem, after in tree.rows(listed):
        mark, word, style = LOOKS[task.status]
        said = f"  {word}: {task.note}" if task.note and task.status != Status.DONE else f"  {word}"
        if after and task.needs == (goal_of(task.id),):
            after = ""
        elif after and task.needs == (task.parent,):
            after = f"from {task.parent}"
        aside = f"  {after}" * bool(after), "dim"
        tree.row(screen, branch, stem, (f"{mark} ", style), task.id, (said, style), aside)
    if listed is not tasks:
        totals = ", ".join(
            f"{n} {LOOKS[s][1]}" for s, n in Counter(t.status for t in tasks).items()
        )
        screen.say((f"{count(len(tasks), 'task')}: {totals}. --all lists them.", "dim"))


def _answer(screen: Screen, standing: Standing) -> None:
    it = f"{standing.name} -n {standing.namespace}"
    message = standing.message
    for advice in (
        f"; run: intentctl approve {it}",
        f"; run: intentctl answer {it}",
        f"; run: intentctl retry {it}",
        f"; run: intentctl resolve {it}",
        f"; edit the Intent, or run: intentctl retry {it}",
    ):
        message = message.removesuffix(advice)
    label, advice, command = "Waiting for", "nothing; it goes on by itself", ""
    match standing.phase:
        case None:
            advice = "if this lasts, check that the controller is running"
        case Phase.AWAITING_APPROVAL:
            advice, command = "an owner reviews the change with", f"intentctl approve {it}"
            if all(pending.options for pending in standing.pending_decisions):
                advice, command = "an owner reviews and chooses with", f"{command} --option ID"
        case Phase.PENDING if standing.reason == "Scheduled":
            advice, command = "nothing; or, to run it now", f"intentctl retry {it}"
        case Phase.PENDING if standing.reason == "Held":
            label, message = "Held", message.removesuffix("; it goes on by itself")
        case Phase.NEEDS_CLARIFICATION if standing.reason == Reason.AWAITING_ADOPTION:
            message, _, command = standing.message.rpartition("; run: ")
            advice = "see the candidates, and choose one, with"
        case Phase.NEEDS_CLARIFICATION if standing.reason == "NoCandidate":
            advice, command = "edit the Intent, or run", f"intentctl retry {it}"
        case Phase.NEEDS_CLARIFICATION:
            advice, command = "an author answers with", f"intentctl answer {it} ID=VALUE"
        case Phase.PAUSED if standing.reason == "Superseded":
            label, advice = "Result", "nothing; deleting it leaves the cluster as it is"
        case Phase.PAUSED:
            message, advice = "someone to resume it", "when it may go on, run"
            command = f"intentctl resume {it}"
        case Phase.BLOCKED if standing.reason == Reason.OUTCOME_UNKNOWN:
            label, advice = f"Blocked ({standing.reason})", "find out whether it happened, and run"
            command = f"intentctl resolve {it} --happened  # or --did-not-happen"
        case Phase.BLOCKED if standing.reason == Reason.AWAITING_PROPOSAL:
            message, _, command = standing.message.rpartition("; run: ")
            label, advice = f"Blocked ({standing.reason})", "write tasks for it, and run"
        case Phase.BLOCKED:
            label, advice = f"Blocked ({standing.reason})", "mend that; it then goes on by itself"
            if standing.message.endswith(f"intentctl retry {it}"):
                advice, command = "when it should be tried again, run", f"intentctl retry {it}"
        case Phase.FAILED:
            label, advice = f"Failed ({standing.reason})", "edit the Intent, or run"
            if standing.reason == Reason.OUTCOME_UNKNOWN:
                advice = f"check what happened in the cluster; then {advice}"
            elif standing.schedule and standing.schedule.next_at:
                advice = f"wait for the next run, {advice}"
            command = f"intentctl retry {it}"
        case Phase.SUCCEEDED | Phase.REVOKED:
            label = "Result"
            advice = "see to what is left in place" if standing.remains else "nothing"
    screen.say((f"{label}: ", "bold"), message)
    if standing.world_reverted is not None:
        screen.say(("WorldReverted: ", "bold"), str(standing.world_reverted))
    screen.say(("What to do: ", "bold"), advice)
    if command:
        screen.command(command)
