"""Calls: effects outside Kubernetes, which cannot be made conditional or read back.

A call is committed as open before it is sent. An open call with no request in flight, as after a
crash, is looked up and never simply sent again. If that gives no answer, only a call that is safe
to repeat is repeated; any other waits for a person. No new run begins while one is unsettled.
"""

from dataclasses import replace

from intentctl.api.base import Json
from intentctl.compiler.actions import Action, Undo
from intentctl.compiler.graph import Task
from intentctl.compiler.hashing import digest
from intentctl.compiler.offers import Offer
from intentctl.engine import attesting, pressure, recurring, steps
from intentctl.engine.endings import (
    SET_ASIDE,
    conclude,
    failed,
    lost,
    release,
    repeat_key,
    shelve,
    waiting,
)
from intentctl.engine.messages import Answer, Answered, Finding, Invoke, Reply, Reverted
from intentctl.engine.state import Call, Cause, Standing
from intentctl.engine.transitions import Stage
from intentctl.engine.turn import Turn, backoff
from intentctl.engine.work import UNDO_PREFIX

LOOKUPS_WITHOUT_ANSWER = 4
CANCEL_GRACE = 10.0
PER_NAMESPACE = 32


def unsettled(turn: Turn) -> bool:
    return any(call.holds_up for call in turn.calls.values())


def has_room(turn: Turn, offer: Offer, cost: float, *, preparing: bool = False) -> bool:
    """Whether one more call may be open. With `preparing`, those on their way count too."""
    if not pressure.may_spend(turn, cost):
        return False
    own = [call.offer.name for call in turn.calls.values() if call.takes_a_slot]
    if preparing:
        busy = (name for name in turn.memory.jobs if name not in turn.calls)
        coming = (turn.memory.findings.get(name) for name in busy)
        own += [finding.offer.name for finding in coming if finding and finding.offer]
    elsewhere = turn.facts.calls_elsewhere
    return bool(offer.spec.executor.human) or (
        own.count(offer.name) + elsewhere.get(offer.name, 0) < offer.spec.concurrency
        and len(own) + elsewhere.get("", 0) < PER_NAMESPACE
    )


def result(turn: Turn, name: str, finding: Finding | None) -> Json | None:
    """The outputs of a task's call, if that has ended; perhaps in a run that was cut short."""
    call = turn.calls.get(name)
    same = call and finding and [a.id for a in finding.preview.actions] == [call.action]
    return call.outputs if call and same and call.standing is Standing.DONE else None


def open_call(turn: Turn, name: str, action: Action, account: str, deadline: float) -> Call:
    """The claim. A call that an earlier try left without a result keeps its invocation id."""
    assert action.offer
    earlier = turn.calls.get(name)
    if earlier and earlier.action != action.id:
        if earlier.doubtful:  # another call takes its place, and does not settle it
            turn.calls[name + SET_ASIDE + earlier.invocation] = earlier
        earlier = None
    fresh = f"inv-{digest([turn.wish.uid, turn.run.id, name, action.id])[-32:]}"
    call = turn.calls[name] = Call(
        earlier.invocation if earlier else fresh,
        action.id,
        action.offer,
        action.request["inputs"],
        account,
        action.reversible,
        deadline,
        doubtful=bool(earlier and earlier.doubtful),
        run=turn.run.number,
        handle=earlier.handle if earlier and action.offer.repeatable else "",
        tries=1 + (earlier.tries if earlier else 0),
    )
    spec = action.offer.spec
    evidence: Json = {"invocation": call.invocation, "version": spec.version, "cost": spec.cost}
    evidence |= {"effects": spec.effects, "inputs": call.inputs}
    once = {} if action.offer.repeatable else {"once": repeat_key(action.offer, call.inputs)}
    turn.note("Invoked", action.offer.name, name, evidence=evidence | once)
    cost = 0 if earlier else spec.cost
    turn.update_run(
        spent=turn.run.spent + cost, spending=pressure.charged(turn.run, cost, turn.now)
    )
    recurring.note_version(turn, action.offer)
    turn.memory.barrier += not action.offer.pure
    if spec.executor.human:
        call = turn.calls[name] = replace(call, ask=attesting.work_order(turn, name, call))
    return call


def launch(turn: Turn, task: Task, finding: Finding, valid_until: float) -> None:
    (action,) = finding.preview.actions
    turn.update(task.id, since=turn.progress(task.id).since or turn.now)
    deadline = turn.progress(task.id).since + task.timeout
    call = open_call(turn, task.id, action, turn.wish.contract.account, deadline)
    decisions = tuple(finding.decisions.values())
    turn.calls[task.id] = replace(call, keep=task.keep, decisions=decisions, spare=finding.spare)
    if not call.ask:
        turn.issue(
            task.id, Invoke(task.id, "start", turn.memory.barrier, finding.epoch, valid_until)
        )


def compensate(turn: Turn, key: str, undo: Undo) -> None:
    """Undo a call of a failing run. Like any undo it is not judged, but it is claimed."""
    name = UNDO_PREFIX + key
    if name in turn.memory.jobs or (name in turn.calls and turn.calls[name].holds_up):
        return
    action = undo.compensation(turn.steps[key].task)
    assert action.offer
    made = turn.state.made_earlier(repeat_key(action.offer, action.request["inputs"]))
    if made is not None and not action.offer.repeatable:
        left = f"goal {turn.steps[key].task}: its compensation may have had an effect in run {made}"
        steps.undone(turn, Reverted(key, left=(left,)))
        return
    call = open_call(turn, name, action, turn.steps[key].account, turn.now + steps.UNDO_SECONDS)
    if not call.ask:
        turn.issue(name, Invoke(name, "start", turn.memory.barrier))


def tend(turn: Turn, *, wanted: Cause | None) -> None:
    """Follow every open call, whatever the run is doing."""
    for name, call in list(turn.calls.items()):
        if name in turn.memory.jobs:
            continue
        ending = not name.startswith(UNDO_PREFIX) and (turn.run.failure or wanted is Cause.REVOKED)
        if call.standing is Standing.SPENT:
            if turn.due(turn.memory.polls.get(name, 0)):
                turn.issue(name, Invoke(name, "release", turn.memory.barrier))
        elif call.ask:
            _hear(
                turn,
                name,
                call,
                ending=bool(ending or (wanted and turn.run.stage is Stage.RUNNING)),
            )
        elif call.standing is Standing.OPEN:
            late = turn.due(call.deadline)
            if (ending or late) and call.offer.spec.cancellable and not call.cancelled_at:
                turn.calls[name] = replace(call, cancelled_at=turn.now)
                turn.issue(name, Invoke(name, "cancel"))
            elif turn.due(turn.memory.polls.get(name, 0)):
                again = call.cancelled_at and call.handle  # the first may have been lost in a crash
                turn.issue(name, Invoke(name, "cancel" if again else "lookup"))


def _hear(turn: Turn, name: str, call: Call, *, ending: bool) -> None:
    """A person's word on a step that is theirs, or on a call whose result is unknown."""
    verdict = attesting.verdict(turn, name, call)
    if call.standing is Standing.UNKNOWN:
        if verdict and verdict.reply is Reply.DONE:
            conclude(turn, name, call, verdict)
        elif verdict:
            release(turn, call)
            del turn.calls[name]
            turn.memory.findings.pop(name, None)
            if name in turn.tasks:  # sending it again is a new action, which is asked about again
                turn.update(name, resent=turn.progress(name).resent + 1, since=turn.now, note="")
    elif verdict and verdict.reply is Reply.DONE:
        turn.issue(name, Invoke(name, "accept", outputs=verdict.outputs))
    elif verdict:
        failed(turn, name, call, verdict)
    elif ending:
        shelve(turn, name, call)


def answered(turn: Turn, event: Answered) -> None:
    name, answer = event.task, event.answer
    call = turn.calls[name]
    if call.standing is Standing.SPENT:
        turn.calls[name] = replace(call, polls=call.polls + 1)
        turn.memory.polls[name] = turn.now + backoff(call.polls, longest=5)
        if answer.reply is Reply.DONE or call.polls >= LOOKUPS_WITHOUT_ANSWER:
            del turn.calls[name]
        return
    overdue = turn.now >= call.deadline + CANCEL_GRACE * bool(call.cancelled_at or call.handle)
    to_cancel = call.offer.spec.cancellable and not call.cancelled_at
    match answer.reply:
        case Reply.DONE | Reply.REFUTED:
            conclude(turn, name, call, answer)
        case Reply.RUNNING if answer.handle:
            turn.calls[name] = replace(call, handle=answer.handle)
            turn.memory.barrier += 1
            # What allowed it to start must still hold.
            turn.issue(name, replace(event.request, mode="proceed", barrier=turn.memory.barrier))
        case Reply.RUNNING if not overdue or to_cancel:
            _poll_later(turn, name, replace(call, silences=0))
            if answer.message or not call.cancelled_at:  # the last note explains a timeout
                waiting(turn, name, answer.message or "it is running")
        case Reply.RUNNING:
            lost(
                turn, name, call, Answer(Reply.UNKNOWN, "it did not end within the goal's timeout")
            )
        case Reply.UNKNOWN if _worth_asking(turn, call, event):
            _poll_later(
                turn,
                name,
                replace(call, silences=call.silences + 1, why=call.why or answer.message),
            )
            waiting(turn, name, f"looking it up: {answer.message}")
        case Reply.UNKNOWN:
            again = answer.retryable or event.request.mode != "start"
            lost(turn, name, call, Answer(Reply.UNKNOWN, call.why or answer.message, again))
        case Reply.UNSENT:
            shelve(turn, name, replace(call, tries=call.tries - 1))
        case Reply.FAILED if answer.unheard and call.polls > call.silences:
            forgotten = "it was running, and its operator no longer knows it"
            lost(turn, name, call, Answer(Reply.UNKNOWN, forgotten, retryable=True))
        case Reply.FAILED:
            failed(turn, name, replace(call, doubtful=call.doubtful or answer.doubtful), answer)


def _worth_asking(turn: Turn, call: Call, event: Answered) -> bool:
    if (mode := event.request.mode) == "start":
        return not call.offer.repeatable
    patient = call.silences < LOOKUPS_WITHOUT_ANSWER or (
        call.polls > call.silences and turn.now < call.deadline
    )
    unasked = mode == "proceed" or (mode == "cancel" and not call.silences)
    return unasked or (event.answer.retryable and patient)


def _poll_later(turn: Turn, name: str, call: Call) -> None:
    turn.calls[name] = replace(call, polls=call.polls + 1)
    turn.memory.polls[name] = turn.now + backoff(call.polls, longest=2) / 2


def progressed(turn: Turn, name: str, note: str) -> None:
    if (call := turn.calls.get(name)) and not call.polls:  # it is known to have arrived
        turn.calls[name] = replace(call, polls=1)
    waiting(turn, name, f"partial: {note}")
