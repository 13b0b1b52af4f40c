"""One task's way from ready to done: prepare, pass the gate, claim, dispatch, verify."""

from dataclasses import replace
from math import inf

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.api.plan import CertificateStatus
from intentctl.api.status import Problem, Reason
from intentctl.compiler.actions import Preview
from intentctl.compiler.graph import DECIDED, Task
from intentctl.compiler.offers import Offer
from intentctl.compiler.origins import origin_of
from intentctl.engine import calls, fanning, gate, promoting, recurring, steps
from intentctl.engine.messages import (
    Check,
    Checked,
    Dispatch,
    Finding,
    Performed,
    Prepare,
    Prepared,
)
from intentctl.engine.state import SKIPPED, Result
from intentctl.engine.transitions import Move, Stage, Status
from intentctl.engine.turn import WHOLE_RUN, Turn, backoff
from intentctl.engine.work import AMEND_PREFIX, PRUNED, RESTORED, UNDO_PREFIX, carries
from intentctl.governance.writes import change, doubt

MAX_IN_FLIGHT = 64
LONGEST_BACKOFF = 15.0

# These pass by themselves or when someone mends the cause, so they do not fail a run.
_BLOCKING = {Reason.PERMISSION_DENIED, Reason.OWNED_ELSEWHERE, Reason.NOT_FOUND}
_BLOCKING |= {Reason.NON_GOAL_VIOLATED, Reason.CONSTRAINT_VIOLATED, Reason.INVALID_POLICY}
_BLOCKING |= {Reason.EFFECT_DENIED, Reason.RISK_EXCEEDED, Reason.INVARIANT_VIOLATED}
_BLOCKING |= {Reason.NO_CAPABILITY, Reason.BUDGET_EXCEEDED}

_ANSWER_IS_PROOF = (outcomes.APPLIED, outcomes.PATCHED, *outcomes.PURE, RESTORED, DECIDED)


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
            if turn.due(min(memory.recheck[name], inf if stopped else _deadline(turn, task))):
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
        _verify(turn, turn.task(name), replace(finding.preview, values=outputs))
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
        _setback(turn, task, finding)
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
        _verify(turn, task, replace(preview, values=outputs))
    elif finding.offer:
        calls.launch(turn, task, finding, valid_until)
    elif writes := tuple(action for action in preview.actions if action.verb != "get"):
        steps.claim(turn, task, writes, finding)
        limits = turn.memory.barrier, finding.epoch, valid_until
        turn.issue(task.id, Dispatch(task.id, writes, *limits, confirm))
    else:
        _verify(turn, task, preview)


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


def performed(turn: Turn, event: Performed) -> None:
    task, finding = turn.task(event.task), turn.memory.findings[event.task]
    steps.settle(turn, task, event)
    preview = replace(finding.preview, seen=finding.preview.seen | event.objects)
    turn.memory.findings[task.id] = replace(finding, preview=preview, outdated=True)
    for undo in event.done:
        if undo.verb == "create" and (known := turn.applied.get(undo.target.key)):
            turn.applied[undo.target.key] = replace(known, uid=undo.uid)
    done = {undo.action for undo in event.done}
    if sent := [action for action in preview.actions if action.id in done]:
        turn.update(task.id, written=(*turn.progress(task.id).written, *event.objects))
        changes = [change(action, event.objects[action.target.key]) for action in sent]
        turn.note("Performed", task=task.id, evidence={"changes": changes})
    if unsure := [doubt(a.undo()) for a in preview.actions if a.id in event.doubtful]:
        turn.note("InDoubt", "no answer came", task.id, evidence={"changes": unsure})
    if event.problem:
        _setback(turn, task, event.problem)
    elif event.conflicted:
        _conflict(turn, task)
    elif len(done) == len(preview.actions):
        _verify(turn, task, preview)


def _conflict(turn: Turn, task: Task) -> None:
    """The world moved between the read and the write. Judge again, at first without delay."""
    certificate, stale = turn.plan.certificate, CertificateStatus.STALE_WORLD_STATE
    if certificate and certificate.status is not stale:
        turn.plan = replace(turn.plan, certificate=certificate.model_copy(update={"status": stale}))
    attempts = turn.progress(task.id).attempts + 1
    turn.update(task.id, attempts=attempts)
    if attempts % 10 == 0:
        message = f"goal {task.id}: its objects keep changing between the check and the write"
        _setback(turn, task, Problem(Reason.UNAVAILABLE, message), longest=0.25)


def _verify(turn: Turn, task: Task, preview: Preview) -> None:
    gone = [t for t in preview.targets if t.key not in preview.seen]
    if gone and task.outcome in (outcomes.APPLIED, outcomes.PATCHED):
        message = f"goal {task.id}: {gone[0]} was deleted after this run had written it"
        _break(turn, task, Problem(Reason.VERIFICATION_FAILED, message))
    elif (task.outcome in _ANSWER_IS_PROOF or outcomes.is_call(task.outcome)) and not (
        task.success or task.wait
    ):
        _finish(turn, task, preview, preview.outputs(preview.seen))
    elif turn.run.stage is Stage.RUNNING:
        turn.memory.recheck[task.id] = inf
        turn.issue(task.id, Check(task.id, preview, reread=False))


def checked(turn: Turn, event: Checked, rest: float) -> None:
    task, problem = turn.task(event.task), event.problem
    progress = turn.progress(task.id)
    if event.outputs is not None:
        _finish(turn, task, turn.memory.findings[task.id].preview, event.outputs)
    elif problem and problem.reason not in (Reason.UNAVAILABLE, Reason.PERMISSION_DENIED):
        _break(turn, task, problem)
    elif _late(turn, task):
        waited = problem.message if problem else f"goal {task.id}: {event.waiting}"
        _break(turn, task, Problem(Reason.VERIFICATION_FAILED, f"{waited}{_after(task)}"))
    else:
        note = problem.message if problem else event.waiting
        if progress.status is not Status.VERIFYING:
            turn.move(task.id, Move.WAIT, note)
        elif progress.note != note:
            turn.update(task.id, note=note[:1000])
        # A change that came during the check is not lost; a busy object is not followed closely.
        if problem or turn.memory.recheck[task.id] < inf:
            turn.memory.recheck[task.id] = turn.now + (1 if problem else rest)


def _finish(turn: Turn, task: Task, preview: Preview, outputs: Json) -> None:
    if problem := recurring.checked(task.id, outputs):
        _break(turn, task, problem)
        return
    checks = [check.source for check in task.success] + (["ready"] if task.wait else [])
    origin: Json = {}
    if (call := turn.calls.get(task.id)) and not call.doubtful:
        del turn.calls[task.id]
        # No validator saw a call that a person settled, and an edit may have left another's.
        if not call.why and [action.id for action in preview.actions] == [call.action]:
            origin = origin_of(call.offer)
            checks += call.offer.spec.verify
    turn.move(task.id, Move.FINISH, evidence={"verified": checks} if checks else None)
    if task.outcome == RESTORED:
        steps.reverted(turn, task.id.removeprefix(UNDO_PREFIX), preview.remains)
    elif task.id.startswith(AMEND_PREFIX):
        owed = turn.owed.pop(name := task.id.removeprefix(AMEND_PREFIX))
        if own := turn.wish.contract.rules.reservation(name):
            turn.owed[name] = owed.amended(own)
        turn.memory.epoch = None  # what it reserved is judged again without it
    elif task.outcome == PRUNED:
        for key in (preview.values or {})["gone"]:
            turn.applied.pop(key, None)
        if outputs["dropped"]:
            turn.note("Dropped", ", ".join(outputs["dropped"][:20]))
    if turn.run.follows_spec:
        steps.conclude(turn, task)
        promoting.record(turn, task, preview)
        targets = () if task.outcome == PRUNED else preview.targets
        turn.results[task.id] = Result(
            task.definition, preview.inputs, outputs, targets, preview.way, origin
        )
    if task.lists and turn.run.stage is Stage.RUNNING:
        fanning.listed(turn, task, outputs)


def _deadline(turn: Turn, task: Task) -> float:
    return (turn.progress(task.id).since or turn.now) + task.timeout


def _late(turn: Turn, task: Task) -> bool:
    return not (turn.run.paused or turn.run.blocked) and turn.now >= _deadline(turn, task)


def _after(task: Task) -> str:
    return f", after the goal's timeout of {task.timeout:g}s"


def _break(turn: Turn, task: Task, problem: Problem) -> None:
    if task.id in turn.calls and not turn.calls[task.id].doubtful:
        del turn.calls[task.id]
    turn.move(task.id, Move.BREAK, problem.message)
    fanning.fail(turn, task.id, problem)


def _setback(turn: Turn, task: Task, problem: Problem, longest: float = LONGEST_BACKOFF) -> None:
    progress = turn.progress(task.id)
    if finding := turn.memory.findings.get(task.id):
        turn.memory.findings[task.id] = replace(finding, outdated=True)
    if turn.run.stage is not Stage.RUNNING:
        return
    if problem.reason in _BLOCKING:
        turn.block(problem)
        if WHOLE_RUN not in turn.memory.jobs:
            turn.set_back(longest=5)
    elif problem.reason is not Reason.UNAVAILABLE:
        _break(turn, task, problem)
    elif _late(turn, task):
        _break(turn, task, Problem(Reason.DEADLINE_EXCEEDED, problem.message + _after(task)))
    else:
        retry_at = min(turn.now + backoff(progress.attempts, longest), _deadline(turn, task))
        turn.update(task.id, attempts=progress.attempts + 1, since=progress.since or turn.now)
        turn.move(task.id, Move.BACK_OFF, problem.message, retry_at=retry_at)
