"""How a call ends: done, failed, tried again, escalated, dead-lettered, or unknown."""

from dataclasses import replace

from intentctl.api.base import Json
from intentctl.api.status import Problem, Reason
from intentctl.compiler.actions import Target, Undo
from intentctl.compiler.hashing import digest
from intentctl.compiler.offers import Offer
from intentctl.engine import attesting, fanning, steps
from intentctl.engine.messages import Answer, Reply, Reverted
from intentctl.engine.state import Call, Standing, Step, step_key
from intentctl.engine.transitions import Move, Stage
from intentctl.engine.turn import Turn, backoff
from intentctl.engine.work import UNDO_PREFIX
from intentctl.governance import ledger

RELEASE = "release/"
SET_ASIDE = "@"


def repeat_key(offer: Offer, inputs: Json) -> str:
    """The same for a call that would do the same thing again, from whatever goal or Intent."""
    return digest([offer.spec.provides, inputs])


def _remember(turn: Turn, call: Call) -> None:
    """It has had an effect, or may have, so a later run does not make it again unasked."""
    if not call.offer.repeatable:
        turn.made[repeat_key(call.offer, call.inputs)] = turn.run.number


def waiting(turn: Turn, name: str, note: str) -> None:
    if name in turn.tasks and turn.tasks[name].open and turn.tasks[name].note != note[:1000]:
        turn.update(name, note=note[:1000])


def _working_on(turn: Turn, name: str) -> bool:
    return turn.run.stage is Stage.RUNNING and name in turn.memory.open


def shelve(turn: Turn, name: str, call: Call) -> None:
    """It is not in flight. Whoever opens it again does so under the same invocation id."""
    turn.calls[name] = replace(call, standing=Standing.IDLE, ask=None)
    if finding := turn.memory.findings.get(name):
        turn.memory.findings[name] = replace(finding, outdated=True)


def release(turn: Turn, call: Call) -> None:
    """A Job is removed once this is durable."""
    if call.offer.spec.executor.job:
        spent = replace(call, standing=Standing.SPENT, ask=None, polls=0)
        turn.calls[RELEASE + call.invocation] = spent
        turn.memory.barrier += 1


def lost(turn: Turn, name: str, call: Call, answer: Answer) -> None:
    if call.offer.repeatable:
        failed(turn, name, replace(call, doubtful=not call.offer.pure), answer)
        return
    unknown = replace(call, standing=Standing.UNKNOWN, why=answer.message)
    turn.calls[name] = replace(unknown, ask=attesting.settlement(turn, name, unknown))
    turn.note("OutcomeUnknown", answer.message, name, evidence={"invocation": call.invocation})
    waiting(turn, name, f"its outcome is unknown: {answer.message}")


def conclude(turn: Turn, name: str, call: Call, answer: Answer) -> None:
    """It happened, whether or not the validators accept what it gave."""
    refuted = answer.reply is Reply.REFUTED
    evidence = {"invocation": call.invocation, "outputs": digest(answer.outputs), **answer.evidence}
    turn.note("Refuted" if refuted else "Answered", call.offer.name, name, evidence=evidence)
    release(turn, call)
    undoing = name.startswith(UNDO_PREFIX)
    if not call.offer.pure:
        turn.note(
            ledger.PERFORMED, "undo" * undoing, name, evidence={"changes": [_change(call, answer)]}
        )
    if not (call.offer.pure or undoing):
        _record_step(turn, name, call, answer)
    if refuted or not undoing:
        _remember(turn, call)
    if refuted:
        del turn.calls[name]
        message = f"goal {name}: {call.offer.name} claims success, but {answer.message}"
        _give_up(
            turn, name, call, Problem(Reason.VERIFICATION_FAILED, message), clean=call.offer.pure
        )
    elif undoing and turn.run.stage is Stage.UNDOING:
        del turn.calls[name]
        steps.undone(turn, Reverted(name.removeprefix(UNDO_PREFIX)))
    elif undoing and name in turn.tasks and turn.tasks[name].open:
        # It ends at once, as its revocation may have been cut short and take no further step.
        del turn.calls[name]
        turn.move(name, Move.FINISH)
        steps.reverted(turn, name.removeprefix(UNDO_PREFIX), ())
    else:
        why = call.why if call.standing is Standing.UNKNOWN else ""  # kept if a person settled it
        done = replace(call, standing=Standing.DONE, doubtful=False, ask=None, why=why)
        turn.calls[name] = replace(done, outputs=answer.outputs)


def _change(call: Call, answer: Answer) -> Json:
    fields = [
        {"path": "inputs", "after": call.inputs},
        {"path": "outputs", "after": answer.outputs},
    ]
    about = {"object": call.offer.name, "apiVersion": "", "version": call.offer.spec.version}
    return {"action": call.action, "verb": "call", "uid": call.invocation, "fields": fields} | about


def _record_step(turn: Turn, name: str, call: Call, answer: Answer) -> None:
    before = {"offer": call.offer.to_json(), "inputs": call.inputs, "invocation": call.invocation}
    if not call.offer.repeatable:
        before["once"] = repeat_key(call.offer, call.inputs)
    undo = Undo(
        call.action,
        "call",
        Target.of_call(call.offer),
        call.reversible,
        before=before,
        after=answer.outputs,
    )
    run = turn.run
    step = Step(run.number, name, call.account, call.keep, run.compensates, (undo,), (call.action,))
    turn.steps[step_key(run.number, name)] = replace(
        step, order=steps.next_order(turn), decisions=call.decisions
    )


def failed(turn: Turn, name: str, call: Call, answer: Answer) -> None:
    """It did not happen, or, if it is doubtful, may have."""
    shelve(turn, name, call)
    said = {"invocation": call.invocation, "retryable": answer.retryable, **answer.evidence}
    turn.note("CallFailed", answer.message, name, evidence=said)
    again = answer.retryable and not call.cancelled_at
    if again and call.tries < call.offer.spec.attempts and turn.now < call.deadline:
        retry_at = min(turn.now + backoff(call.tries, longest=15), call.deadline)
        if turn.run.stage is Stage.UNDOING:
            turn.memory.due_at = retry_at
        elif _working_on(turn, name):
            turn.move(name, Move.BACK_OFF, answer.message, retry_at=retry_at, attempts=call.tries)
        return
    release(turn, call)
    late = bool(call.cancelled_at) and turn.now >= call.deadline
    reason = (
        Reason.DEAD_LETTERED if again else Reason.DEADLINE_EXCEEDED if late else Reason.CALL_FAILED
    )
    tried = f" (after {call.tries} attempts)" if again else ""
    if late and name in turn.tasks and turn.tasks[name].note:
        tried = f" (at the goal's timeout: {turn.tasks[name].note})"
    problem = Problem(reason, f"goal {name}: {call.offer.name}: {answer.message}{tried}")
    if call.doubtful:  # a later run has all its attempts, under the same id
        turn.calls[name] = replace(turn.calls[name], tries=0)
        _remember(turn, call)
    else:
        del turn.calls[name]
    _give_up(turn, name, call, problem, clean=not call.doubtful)


def _give_up(turn: Turn, name: str, call: Call, problem: Problem, *, clean: bool) -> None:
    """Only a call that has left no effect is escalated: another would add its own to it."""
    if turn.run.stage is Stage.UNDOING and name.startswith(UNDO_PREFIX):
        steps.undone(turn, Reverted(name.removeprefix(UNDO_PREFIX), problem=problem))
    elif not _working_on(turn, name):
        return
    elif clean and call.spare:
        progress = turn.progress(name)
        evidence = {"from": call.offer.name, "to": call.spare, "spent": turn.run.spent}
        turn.note(
            "Escalated",
            problem.message,
            name,
            evidence=evidence | {"seconds": turn.now - progress.since},
        )
        turn.memory.findings.pop(name, None)
        tried = (*progress.tried, call.offer.name)
        turn.move(
            name, Move.BACK_OFF, problem.message, tried=tried, since=0, attempts=0, retry_at=0
        )
        turn.memory.epoch = None  # the next is planned and judged afresh
    else:
        turn.move(
            name,
            Move.GIVE_UP if problem.reason is Reason.DEAD_LETTERED else Move.BREAK,
            problem.message,
        )
        fanning.fail(turn, name, problem)


def doubts(turn: Turn, since: int) -> tuple[str, ...]:
    """What no undo can take back, because it is not known to have happened."""
    doubtful = ((name, c) for name, c in turn.calls.items() if c.doubtful and c.run > since)
    return tuple(
        f"call {call.offer.name} of goal {name.partition(SET_ASIDE)[0]}: it may have had an effect"
        for name, call in doubtful
        if call.standing is Standing.IDLE and not name.startswith(UNDO_PREFIX)
    )
