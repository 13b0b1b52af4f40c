"""The one place that turns the engine's state into an Intent's status."""

from dataclasses import replace

from intentctl.api.base import Json, timestamp
from intentctl.api.names import owners_in_words
from intentctl.api.status import (
    Condition,
    IntentStatus,
    PendingDecision,
    Phase,
    Problem,
    Reason,
)
from intentctl.compiler.cel import QUESTION
from intentctl.engine import pressure, recurring, runs
from intentctl.engine.messages import Facts
from intentctl.engine.pending import pending_decision
from intentctl.engine.state import Cause, Run, Standing
from intentctl.engine.transitions import ENDED, WORKING, Stage, Status
from intentctl.engine.turn import Machine, tally
from intentctl.engine.wish import Wish
from intentctl.engine.work import SWEEP, is_listed

_OVERLAPS_LISTED = 20
_REMAINS_LISTED = 100
_IN_PROGRESS = {Phase.PENDING, Phase.RUNNING, Phase.AWAITING_APPROVAL}
_IN_PROGRESS |= {Phase.PAUSED, Phase.COMPENSATING, Phase.NEEDS_CLARIFICATION}


def at_rest(wish: Wish, machine: Machine, facts: Facts) -> bool:
    """Whether the Intent has ended or waits for someone, so that its status is wanted at once."""
    state, run = machine.state, machine.state.run
    if state.attestations:
        return True
    if not run or runs.wanted(wish, run):
        return bool(facts.obstacle or wish.doubted)
    waits = (tally(wish, run, facts, ask).granted_until <= facts.now for ask in state.asks.values())
    stopped = run.stage in ENDED or run.blocked or run.paused or facts.obstacle or facts.stopping
    held = stopped or _held(machine, run, facts)
    return bool(held or any(waits) or (wish.contract.questions and _needs_answers(machine)))


def status_of(wish: Wish, machine: Machine, facts: Facts, previous: Json) -> IntentStatus:
    state, run = machine.state, machine.state.run
    current = run if not runs.wanted(wish, run) else None
    pending = _pending(wish, machine, run, facts) if run else []
    phase, reason, message = _verdict(wish, machine, current, facts, pending)
    ended = current and current.stage in (Stage.FAILED, Stage.REVOKED)
    asked = _asking(wish, pending) if pending else ""
    conditions = [
        ("Ready", phase is Phase.SUCCEEDED, reason, message),
        ("Reconciling", phase in _IN_PROGRESS, reason, message if phase in _IN_PROGRESS else ""),
        ("Stalled", stalled := phase in (Phase.BLOCKED, Phase.FAILED), reason, message * stalled),
        ("AwaitingApproval", bool(pending), "DecisionPending" if pending else "NonePending", asked),
    ]
    if current and ended:
        left = _count(len(current.remains), "change")
        said = f"left in place: {left}; see status.remains" if current.remains else ""
        conditions.append(("WorldReverted", not said, "Remains" if said else "NothingLeft", said))
    listed = [task for binding in state.plan.bindings for task in binding.tasks if is_listed(task)]
    done = sum(state.progress(task).status in (Status.DONE, Status.SKIPPED) for task in listed)
    swept = state.results.get(SWEEP)
    return IntentStatus(
        observed_generation=wish.generation,
        phase=phase,
        summary=_short(message),
        run=run.number if run else None,
        retry=run.retry or None if run else None,
        progress=f"{done}/{len(listed)}" if current else None,
        conditions=[_condition(wish, facts, previous, *row) for row in conditions],
        pending_decisions=pending or None,
        open_questions=list(wish.contract.questions) or None,
        schedule=recurring.status(wish.contract, state, facts.now),
        spending=pressure.recent(run.spending, facts.now) or None if run else None,
        drafts=facts.drafts,
        proposal=wish.contract.proposal,
        object_names=wish.object_names,
        overlaps=list(facts.overlaps[:_OVERLAPS_LISTED]) or None,
        dropped=swept.outputs["dropped"][:_REMAINS_LISTED] or None if swept else None,
        remains=list(current.remains[:_REMAINS_LISTED]) or None if current and ended else None,
    )


def _verdict(
    wish: Wish, machine: Machine, run: Run | None, facts: Facts, pending: list[PendingDecision]
) -> tuple[Phase, str, str]:
    """`run` is None while the run that the spec asks for has not begun."""
    retry = f"intentctl retry {wish.name} -n {wish.namespace}"
    if facts.obstacle and not (run and run.stage in ENDED):
        return _stalled(Phase.BLOCKED, facts.obstacle)
    for name, call in machine.state.calls.items():
        if call.standing is Standing.UNKNOWN:
            unknown = f"whether call {call.invocation} of {call.offer.name} happened is unknown"
            command = f"intentctl resolve {wish.name} -n {wish.namespace}"
            message = f"goal {name}: {unknown}: {call.why}; run: {command}"
            return Phase.BLOCKED, Reason.OUTCOME_UNKNOWN, message
    if not run and wish.doubted:
        message = (
            "this revision was written while the admission policies were not known to be in"
            f" force, so its author is unchecked; review it, then run: {retry}"
        )
        return Phase.BLOCKED, Reason.ADMISSION_NOT_ENFORCED, message
    if not run:
        return Phase.PENDING, "Pending", "waiting for the previous run's steps to end"
    if run.stage is Stage.FAILED and run.failure:
        advice = f"; edit the Intent, or run: {retry}"
        return Phase.FAILED, run.failure.reason, run.failure.message + advice
    if run.stage is Stage.REVOKED:
        why = f" ({run.failure.message})" if run.failure else ""
        left = f"; {_count(len(run.remains), 'change')} left in place" if run.remains else ""
        return Phase.REVOKED, "Revoked", f"revoked{left or ' and undone'}{why}"
    if run.superseded_by:
        return Phase.PAUSED, "Superseded", f"superseded by {run.superseded_by}; it can be deleted"
    if run.paused:
        return (
            Phase.PAUSED,
            "Paused",
            f"paused; run: intentctl resume {wish.name} -n {wish.namespace}",
        )
    hiccup = machine.memory.hiccup
    if run.stage is Stage.SUCCEEDED and not run.blocked:
        if hiccup and hiccup.reason is not Reason.UNAVAILABLE:
            return Phase.BLOCKED, hiccup.reason, f"cannot look for drift: {hiccup.message}"
        if machine.memory.drifted:
            return Phase.RUNNING, "Drifted", "drift keeps coming back; the next repair is delayed"
        return (
            Phase.SUCCEEDED,
            "Succeeded",
            "repaired" if not run.follows_spec else "all goals hold",
        )
    if run.failure:
        phase = Phase.COMPENSATING if run.compensates else Phase.RUNNING
        return phase, run.failure.reason, f"stopping, because {run.failure.message}"
    if run.blocked and run.blocked.reason is Reason.AWAITING_ADOPTION:
        return _drafted(wish, facts, run.blocked)
    if run.blocked:
        return _stalled(Phase.BLOCKED, run.blocked)
    if late := [name for name, ask in machine.state.asks.items() if ask.timed_out]:
        message = f"decision {late[0]} was not approved within its timeout; run: {retry}"
        return Phase.BLOCKED, Reason.DECISION_TIMED_OUT, message
    if pending:
        return Phase.AWAITING_APPROVAL, "AwaitingApproval", _asking(wish, pending)
    if held := _held(machine, run, facts):
        return Phase.PENDING, *held
    if run.stage is Stage.RUNNING and (asked := _needs_answers(machine)):
        command = f"intentctl answer {wish.name} -n {wish.namespace}"
        return (
            Phase.NEEDS_CLARIFICATION,
            "OpenQuestion",
            f"answer {', '.join(asked)}; run: {command}",
        )
    if run.stage is Stage.PLANNING:
        return Phase.PENDING, "Planning", hiccup.message if hiccup else "planning"
    phase = Phase.COMPENSATING if run.cause is Cause.REVOKED else Phase.RUNNING
    return phase, "Progressing", hiccup.message if hiccup else _doing(machine)


def _held(machine: Machine, run: Run, facts: Facts) -> tuple[str, str] | None:
    memory = machine.memory
    if run.stage is not Stage.RUNNING or memory.jobs:
        return None
    if memory.held or memory.short:
        why = pressure.DECISIONS if memory.held else pressure.COST
        return "Held", f"{why}; it goes on by itself"
    return (
        ("Scheduled", f"it starts at {timestamp(run.opens_at)}")
        if facts.now < run.opens_at
        else None
    )


def _drafted(wish: Wish, facts: Facts, waiting: Problem) -> tuple[Phase, str, str]:
    if not facts.drafts:
        return Phase.PENDING, "Drafting", "it has no goals yet; its utterance is being read"
    if facts.drafts.candidates:
        return _stalled(Phase.NEEDS_CLARIFICATION, waiting)
    why = "; ".join(facts.drafts.notes or ())[:1000]
    retry = f"intentctl retry {wish.name} -n {wish.namespace}"
    message = f"its utterance gave no candidate: {why}; edit the Intent, or run: {retry}"
    return Phase.NEEDS_CLARIFICATION, "NoCandidate", message


def _stalled(phase: Phase, problem: Problem) -> tuple[Phase, str, str]:
    return phase, problem.reason, problem.message


def _doing(machine: Machine) -> str:
    busy = [(name, task) for name, task in machine.state.tasks.items() if task.open]
    for name, task in busy:
        if task.status is Status.VERIFYING or (task.status is Status.RUNNING and task.note):
            return f"goal {name}: {task.note}"
        if task.status is Status.RETRYING:
            return f"trying again: {task.note}"
    if waiting := next(((n, t) for n, t in busy if t.status is Status.AWAITING), None):
        return f"goal {waiting[0]}: {waiting[1].note}"
    return f"running {', '.join(name for name, _ in busy[:3])}".strip()


def _asking(wish: Wish, pending: list[PendingDecision]) -> str:
    first = pending[0]
    who = " or ".join(owners_in_words(first.owners.users, first.owners.groups)[:4])
    more = f", and {_count(len(pending) - 1, 'more decision')}" if pending[1:] else ""
    needs = _count(first.quorum - len(first.votes), "approval")
    command = f"intentctl approve {wish.name} -n {wish.namespace}"
    return f"{first.id} needs {needs} from {who}{more}; run: {command}"


def _pending(wish: Wish, machine: Machine, run: Run, facts: Facts) -> list[PendingDecision]:
    going = run.stage in WORKING and not (run.superseded_by or runs.wanted(wish, run))
    asks = [*machine.state.attestations.values(), *(machine.state.asks.values() if going else ())]
    tallies = ((ask, tally(wish, run, facts, ask)) for ask in asks if not ask.timed_out)
    # To a repair, or the next round of a schedule, the votes of earlier runs are no news.
    since = int(run.started_at) if run.cause in (Cause.SCHEDULED, Cause.DRIFTED) else 0
    pending = [
        pending_decision(
            wish, ask, replace(t, ignored=tuple(i for i in t.ignored if i[0].arrived_at >= since))
        )
        for ask, t in tallies
        if t.granted_until <= facts.now
    ]
    return sorted(pending, key=lambda decision: ("/" in decision.id, decision.id))


def _needs_answers(machine: Machine) -> list[str]:
    """The open questions, if they are all that the run is waiting for."""
    memory = machine.memory
    asked = [name.removeprefix(QUESTION) for name, task in memory.open.items() if task.unanswered]
    working = memory.jobs or any(progress.open for progress in machine.state.tasks.values())
    return [] if working else asked


def _condition(
    wish: Wish, facts: Facts, previous: Json, kind: str, holds: bool, reason: str, message: str
) -> Condition:
    status = "True" if holds else "False"
    same = (
        condition["lastTransitionTime"]
        for condition in previous.get("conditions", ())
        if (condition["type"], condition["status"]) == (kind, status)
    )
    return Condition(
        type=kind,
        status="True" if holds else "False",
        reason=reason,
        message=message,
        observed_generation=wish.generation,
        last_transition_time=next(same, None) or timestamp(facts.now),
    )


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _short(message: str) -> str:
    line = "".join(c if c.isprintable() else " " for c in message.partition("; run: ")[0][:101])
    return line if len(line) <= 100 else f"{line[:99]}…"
