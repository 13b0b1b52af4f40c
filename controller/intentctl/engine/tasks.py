"""One task's way from ready to sent: prepare, pass the gate, claim, dispatch."""

from dataclasses import replace
from math import inf

from intentctl.api.status import Problem
from intentctl.compiler.graph import DECIDED, Task
from intentctl.compiler.offers import Offer
from intentctl.engine import calls, fanning, finishing, gate, steps
from intentctl.engine.messages import (
    Check,
    Dispatch,
    Finding,
    Prepare,
    Prepared,
)
from intentctl.engine.state import SKIPPED
from intentctl.engine.transitions import Move, Status
from intentctl.engine.turn import Turn
from intentctl.engine.work import carries

MAX_IN_FLIGHT = 64


def carry_over(turn: Turn, task: Task, inputs: str) -> bool:
    if task.id not in turn.results or not carries(turn.state, task, inputs):
        return False
    turn.move(task.id, Move.CARRY, ran=any(turn.progress(need).ran for need in task.needs))
    return True


def schedule(turn: Turn, *, may_start: bool) -> None:
    """Give each open task that has no command in flight its next one."""
    memory = turn.memory
    working: Task | None = None  # the first has the highest priority, by the order of the graph
    work = memory.work
    for name, task in list(memory.open.items()):
        if memory.work is not work or turn.run.failure:
            return  # new children are judged first, and a failing run starts nothing
        if name in memory.jobs:
            working = working or task
            continue
        if task.fan:
            if may_start and memory.open.keys().isdisjoint(task.needs):
                fanning.gather(turn, task)
            continue
        if len(memory.jobs) >= MAX_IN_FLIGHT:
            return
        progress, finding = turn.tasks.get(name), memory.findings.get(name)
        if turn.calls and _follow_call(turn, name, finding):
            continue
        if progress and progress.status is Status.VERIFYING and name in memory.recheck:
            stopped = turn.run.paused or turn.run.blocked
            deadline = inf if stopped else finishing.deadline(turn, task)
            if turn.due(min(memory.recheck[name], deadline)):
                memory.recheck[name] = inf
                turn.issue(name, Check(name, memory.findings[name].preview, reread=True))
        elif (
            not may_start
            or not turn.ready(task)
            or task.unanswered
            or (not progress and working and working.priority > task.priority)
            or (
                finding
                and finding.offer
                and not calls.has_room(
                    turn, finding.offer, _due(turn, name, finding), preparing=True
                )
            )
        ):
            continue
        elif progress and progress.status is Status.AWAITING:
            if not (finding and gate.passes(turn, name, finding)):
                continue
            if _stands(turn, finding) and finding.preview.conditional and gate.just_voted(turn):
                _launch(turn, task, finding, confirm=True)
            else:
                turn.issue(name, Prepare(name, finding, confirm=True))
        elif not progress or turn.due(progress.retry_at):
            _begin(turn, task, finding)
        working = working or (task if name in memory.jobs else None)


def _follow_call(turn: Turn, name: str, finding: Finding | None) -> bool:
    """True if the task's call has still to end, or has just given the task its outputs."""
    outputs = calls.result(turn, name, finding)
    if finding and outputs is not None and turn.progress(name).status is Status.RUNNING:
        finishing.verify(turn, turn.task(name), replace(finding.preview, values=outputs))
        return True
    return name in turn.calls and turn.calls[name].holds_up


def _stands(turn: Turn, finding: Finding) -> bool:
    """The judge is a pure function, so its verdict stands while none of its arguments changes.
    Invariants are read afresh before each step."""
    unchanged = not finding.outdated and finding.epoch == turn.facts.epoch
    return unchanged and not turn.wish.contract.invariants


def _begin(turn: Turn, task: Task, finding: Finding | None) -> None:
    if task.settled and carry_over(turn, task, task.settled.hash):
        return
    reserved = bool(finding and any(gate.ungranted(turn, task.id, finding)))
    if (
        finding
        and not reserved
        and _stands(turn, finding)
        and turn.facts.fresh
        and (finding.preview.conditional or (finding.ready and task.id in turn.just_read))
    ):
        _launch(turn, task, finding)
    else:
        turn.issue(task.id, Prepare(task.id, finding, confirm=reserved))


def prepared(turn: Turn, event: Prepared, *, may_start: bool) -> None:
    task, finding = turn.work.tasks[event.task], event.finding
    if isinstance(finding, Problem):
        finishing.setback(turn, task, finding)
        return
    earlier, turn.memory.findings[task.id] = turn.memory.findings.get(task.id), finding
    if finding.candidates and finding.candidates != turn.candidates.get(task.id):
        turn.candidates[task.id] = finding.candidates
        turn.bind()
    if not may_start or finding.epoch != turn.facts.epoch:
        if turn.progress(task.id).status is Status.AWAITING and _ids(earlier) != _ids(finding):
            turn.memory.epoch = None  # its ask is void, and only a survey puts a new one
        return  # it is prepared again when the run goes on
    if not any(gate.ungranted(turn, task.id, finding)) or (
        event.confirmed and gate.passes(turn, task.id, finding)
    ):
        _launch(turn, task, finding)
    else:
        gate.hold(turn, task.id, finding)


def _ids(finding: Finding | None) -> set[str]:
    return {action.id for action in finding.preview.actions} if finding else set()


def _launch(turn: Turn, task: Task, finding: Finding, *, confirm: bool = False) -> None:
    preview, progress = finding.preview, turn.progress(task.id)
    assert not preview.provisional and preview.applies is not None
    if not preview.applies:
        ran = turn.results.get(task.id) != SKIPPED or any(turn.progress(n).ran for n in task.needs)
        turn.move(task.id, Move.SKIP, "its condition is false", ran=ran)
        turn.results[task.id] = SKIPPED
        return
    task = task.way(preview.way)
    if carry_over(turn, task, preview.inputs):
        return
    outputs = calls.result(turn, task.id, finding)
    if finding.offer and outputs is None and not _affords(turn, task, finding, finding.offer):
        return
    if task.outcome == DECIDED:
        preview = replace(preview, values=gate.choice(turn, finding))
    valid_until = gate.consume(turn, task.id, finding)
    if progress.status is not Status.RUNNING:
        chosen = (
            {"way": preview.way, "passedOver": finding.passed_over} if finding.passed_over else None
        )
        since = progress.since or turn.now
        turn.move(task.id, Move.START, evidence=chosen, since=since, ran=True, way=preview.way)
    steps.engage(turn, task, preview)
    if outputs is not None:
        finishing.verify(turn, task, replace(preview, values=outputs))
    elif finding.offer:
        calls.launch(turn, task, finding, valid_until)
    elif writes := tuple(action for action in preview.actions if action.verb != "get"):
        steps.claim(turn, task, writes, finding)
        limits = turn.memory.barrier, finding.epoch, valid_until
        turn.issue(task.id, Dispatch(task.id, writes, *limits, confirm))
    else:
        finishing.verify(turn, task, preview)


def _affords(turn: Turn, task: Task, finding: Finding, offer: Offer) -> bool:
    """Tasks are judged side by side, so slots and the budget are counted again at the claim."""
    cost = _due(turn, task.id, finding)
    if cost and turn.run.spent + cost > finding.budget:
        turn.memory.epoch = None  # a survey finds a cheaper one, or says that there is none
        turn.memory.findings[task.id] = replace(finding, outdated=True)
        return False
    return calls.has_room(turn, offer, cost) and fanning.affords(turn, task, cost)


def _due(turn: Turn, name: str, finding: Finding) -> float:
    """What its call costs. Trying the very same call again is free."""
    paid = name in turn.calls and _ids(finding) == {turn.calls[name].action}
    return finding.offer.spec.cost if finding.offer and not paid else 0
