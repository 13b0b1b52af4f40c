"""What an Intent would do."""

from intentctl.cli.screen import Screen, count
from intentctl.cli.views import diff, tree
from intentctl.client.decisions import owners
from intentctl.client.forecasts import Forecast, PlannedAction, PlannedTask
from intentctl.compiler.graph import DECIDED

_SAID = {
    "CarriedOver": "done in an earlier run",
    "Unchanged": "runs again only if what it reads changes",
    "Forecast": "not fully known yet",
    "Refused": "refused",
    "Skipped": "skipped, as its condition is false",
    "Unanswered": "needs an answer",
}


def show(screen: Screen, plan: Forecast) -> None:
    screen.say((f"Plan for Intent {plan.namespace}/{plan.name}", "bold"))
    if plan.tasks:
        tasks(screen, plan)
        _changes(screen, plan)
        left(screen, plan)
        permissions(screen, plan)
        decisions(screen, plan)
        grounds(screen, plan)
    unchecked(screen, plan)
    screen.say()
    verdict(screen, plan)


def unchecked(screen: Screen, plan: Forecast) -> None:
    if plan.unchecked:
        screen.heading("Not checked; the controller checks these before anything runs")
        for line in plan.unchecked:
            screen.say(line, lead="  - ", hang="    ")


def verdict(screen: Screen, plan: Forecast) -> None:
    for note in plan.notes:
        screen.say(note)
    status, risk = plan.certificate.status, plan.certificate.risk
    style = "red" if plan.problem else "green" if status == "Ready" else "yellow"
    known = "" if plan.all_decisions_known else "as far as is known, "
    stakes = f" ({known}risk {risk.level}, {count(risk.writes, 'write')})" * (not plan.problem)
    screen.say(("Certificate: ", "bold"), (status, f"bold {style}"), stakes)
    if plan.problem:
        screen.say((f"{plan.problem.reason}: ", "bold red"), plan.problem.message)


def _doing(task: PlannedTask) -> str:
    writes = sum(action.shown.verb != "get" for action in task.actions)
    if task.outcome == DECIDED:
        return _SAID.get(task.status, "a person decides")
    doing = count(writes, "write") if writes else "reads" if task.actions else "no change"
    return _SAID.get(task.status, doing)


def tasks(screen: Screen, plan: Forecast) -> None:
    for task, branch, stem, after in tree.rows(plan.tasks):
        gates = list(dict.fromkeys(name for action in task.actions for name in action.decisions))
        doing = f"  {_doing(task)}", "red" if task.status == "Refused" else ""
        waits = f"  waits for {tree.few(gates)}" * bool(gates), "yellow"
        aside = f"  {after}" * bool(after), "dim"
        tree.row(screen, branch, stem, task.id, (f"  {task.outcome}", "dim"), doing, waits, aside)
        for note in task.notes:
            screen.say((note, "dim"), lead=f"{stem}  ")


def _changes(screen: Screen, plan: Forecast) -> None:
    actions = [action for task in plan.tasks for action in task.actions]
    if actions:
        screen.heading("Changes")
    for action in actions:
        change(screen, action)


def change(screen: Screen, action: PlannedAction) -> None:
    shown, remark = action.shown, f"goal {action.shown.task}"
    if action.assumed and shown.changes:
        remark += "; as written, and the object may already exist" * (shown.verb == "create")
        remark += "; as written, not compared" * (shown.verb != "create")
    elif action.assumed and shown.verb != "get":
        remark += "; a forecast"
    diff.action(screen, shown, remark)


def left(screen: Screen, plan: Forecast) -> None:
    if lines := [line for task in plan.tasks for line in task.left]:
        screen.heading("Left in place")
        for line in lines:
            screen.say(line, lead="  ")


def permissions(screen: Screen, plan: Forecast) -> None:
    if rights := plan.certificate.permissions:
        checked = "checked" if plan.rights_checked else "not checked"
        screen.heading(f"Permissions that {plan.service_account} needs, undo included ({checked})")
    for right in rights:
        resource = ".".join(filter(None, (right.resource, right.api_group)))
        place = f"in {right.namespace}" if right.namespace else "cluster-wide"
        screen.say(f"{resource} {place}: {', '.join(right.verbs)}", lead="  ")


def grounds(screen: Screen, plan: Forecast) -> None:
    rules = [
        f"{rule.id}: {rule.strength}, {rule.source}, {'kept' if rule.kept else 'broken'}"
        for rule in plan.certificate.constraints or ()
    ]
    for title, lines in (("Constraints", rules), ("Assumptions", plan.certificate.assumptions)):
        if lines:
            screen.heading(title)
            for line in lines:
                screen.say(line, lead="  ")


def decisions(screen: Screen, plan: Forecast) -> None:
    screen.heading("Decisions")
    for reserved in plan.decisions:
        who = owners(reserved.users, reserved.groups)
        needs = f"  {count(reserved.quorum, 'approval')} from {who}: "
        screen.say((reserved.id, "yellow"), needs, reserved.question, lead="  ")
    if not plan.all_decisions_known:
        some = "More" if plan.decisions else "Some"
        screen.say(f"{some} may be needed: not everything could be judged yet.", lead="  ")
    elif not plan.decisions:
        screen.say("No decision needed.", lead="  ")
