"""A task's way from its writes to its end: verified, tried again, or broken."""

from dataclasses import replace
from math import inf

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.api.plan import CertificateStatus
from intentctl.api.status import Problem, Reason
from intentctl.compiler.actions import Preview
from intentctl.compiler.graph import DECIDED, Task
from intentctl.compiler.origins import origin_of
from intentctl.engine import fanning, promoting, recurring, steps
from intentctl.engine.messages import (
    Check,
    Checked,
    Performed,
)
from intentctl.engine.state import Result
from intentctl.engine.transitions import Move, Stage, Status
from intentctl.engine.turn import WHOLE_RUN, Turn, backoff
from intentctl.engine.work import AMEND_PREFIX, PRUNED, RESTORED, UNDO_PREFIX
from intentctl.governance import ledger
from intentctl.governance.writes import change, doubt

_LONGEST_BACKOFF = 15.0

# These pass by themselves or when someone mends the cause, so they do not fail a run.
_BLOCKING = {Reason.PERMISSION_DENIED, Reason.OWNED_ELSEWHERE, Reason.NOT_FOUND}
_BLOCKING |= {Reason.NON_GOAL_VIOLATED, Reason.CONSTRAINT_VIOLATED, Reason.INVALID_POLICY}
_BLOCKING |= {Reason.EFFECT_DENIED, Reason.RISK_EXCEEDED, Reason.INVARIANT_VIOLATED}
_BLOCKING |= {Reason.NO_CAPABILITY, Reason.BUDGET_EXCEEDED}

_ANSWER_IS_PROOF = (outcomes.APPLIED, outcomes.PATCHED, *outcomes.PURE, RESTORED, DECIDED)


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
        turn.note(ledger.PERFORMED, task=task.id, evidence={"changes": changes})
    if unsure := [doubt(a.undo()) for a in preview.actions if a.id in event.doubtful]:
        turn.note(ledger.IN_DOUBT, "no answer came", task.id, evidence={"changes": unsure})
    if event.problem:
        setback(turn, task, event.problem)
    elif event.conflicted:
        _conflict(turn, task)
    elif len(done) == len(preview.actions):
        verify(turn, task, preview)


def _conflict(turn: Turn, task: Task) -> None:
    """The world moved between the read and the write. Judge again, at first without delay."""
    certificate, stale = turn.plan.certificate, CertificateStatus.STALE_WORLD_STATE
    if certificate and certificate.status is not stale:
        turn.plan = replace(turn.plan, certificate=certificate.model_copy(update={"status": stale}))
    attempts = turn.progress(task.id).attempts + 1
    turn.update(task.id, attempts=attempts)
    if attempts % 10 == 0:
        message = f"goal {task.id}: its objects keep changing between the check and the write"
        setback(turn, task, Problem(Reason.UNAVAILABLE, message), longest=0.25)


def verify(turn: Turn, task: Task, preview: Preview) -> None:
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


def deadline(turn: Turn, task: Task) -> float:
    return (turn.progress(task.id).since or turn.now) + task.timeout


def _late(turn: Turn, task: Task) -> bool:
    return not (turn.run.paused or turn.run.blocked) and turn.now >= deadline(turn, task)


def _after(task: Task) -> str:
    return f", after the goal's timeout of {task.timeout:g}s"


def _break(turn: Turn, task: Task, problem: Problem) -> None:
    if task.id in turn.calls and not turn.calls[task.id].doubtful:
        del turn.calls[task.id]
    turn.move(task.id, Move.BREAK, problem.message)
    fanning.fail(turn, task.id, problem)


def setback(turn: Turn, task: Task, problem: Problem, longest: float = _LONGEST_BACKOFF) -> None:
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
        retry_at = min(turn.now + backoff(progress.attempts, longest), deadline(turn, task))
        turn.update(task.id, attempts=progress.attempts + 1, since=progress.since or turn.now)
        turn.move(task.id, Move.BACK_OFF, problem.message, retry_at=retry_at)
