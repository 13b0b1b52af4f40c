"""Runs: when one begins, and how it ends. An Intent has one at a time."""

from dataclasses import replace

from intentctl.api.status import Problem, Reason
from intentctl.compiler.cel import CHOICE
from intentctl.compiler.certificate import bindings
from intentctl.compiler.graph import Graph, goal_of
from intentctl.compiler.hashing import digest
from intentctl.engine import endings, recurring, steps, surveys
from intentctl.engine.state import Cause, Plan, Run, Standing
from intentctl.engine.transitions import ENDED, WORKING, Move, Stage, Status
from intentctl.engine.turn import Memory, Turn, authors
from intentctl.engine.wish import Wish
from intentctl.engine.work import UNDO_PREFIX, dropped, work_of
from intentctl.governance.amendments import weakenings
from intentctl.governance.ledger import CONTROLLER, Entry

_UNKNOWN = Graph()


def wanted(wish: Wish, run: Run | None) -> Cause | None:
    """Why the Intent needs a new run, if it does."""
    revoked = wish.desired == "Revoked"
    if not run:
        return Cause.REVOKED if revoked else Cause.SUBMITTED
    retried = bool(wish.retry) and wish.retry != run.retry
    edited = wish.contract.revision != run.revision
    if revoked:
        again = run.cause is not Cause.REVOKED or retried or (edited and run.stage not in ENDED)
        return Cause.REVOKED if again else None
    if edited or run.cause is Cause.REVOKED:
        return Cause.EDITED
    if retried:
        return Cause.RETRIED
    replanned = run.stage in WORKING and run.follows_spec and run.basis != wish.contract.basis
    return Cause.REPLANNED if replanned else None


def keeps_pins(wish: Wish, run: Run | None) -> bool:
    """Whether the Intent is compiled from what its run pinned, and not from what is there now."""
    if not run or run.revision != wish.contract.revision:
        return False
    if wish.desired == "Revoked":
        return True
    stuck = run.stage is Stage.PLANNING and run.blocked and run.follows_spec
    return not stuck and wanted(wish, run) in (None, Cause.REPLANNED)


def lost(wish: Wish, number: int, retry: str, why: str, now: float) -> tuple[Run, Entry]:
    """Stands for a run whose plan is gone. Its work is never started again unasked."""
    failure = Problem(Reason.OUTCOME_UNKNOWN, f"{why}, so what run {number} did is unknown")
    cause = Cause.REVOKED if wish.desired == "Revoked" else Cause.SUBMITTED
    run = Run(number, cause, wish.contract.revision, retry, wish.authors, now, stage=Stage.FAILED)
    remains = (f"whatever run {number} changed",)
    return replace(run, failure=failure, remains=remains), Entry(now, number, Move.FAIL, why)


def recover(turn: Turn) -> None:
    """The first turn after a start. Nothing is in flight, whatever the state says."""
    if turn.run.stage not in ENDED:
        steps.suspect(turn)
    _load_work(turn)
    turn.memory.due_at = turn.now


def regain_work(turn: Turn) -> None:
    """An edit that was taken back before it had a run lets the earlier run go on."""
    if turn.memory.work is _UNKNOWN:
        _load_work(turn)


def _load_work(turn: Turn) -> None:
    run, contract = turn.run, turn.wish.contract
    # A run of an older revision is only ended, which needs no graph.
    known = contract.made(run.revision, run.basis) or run.cause is Cause.REVOKED
    turn.memory.work = work_of(contract, run, turn.results) if known else _UNKNOWN
    tasks = turn.work.tasks.items() if run.stage in WORKING else ()
    turn.memory.open = {name: task for name, task in tasks if turn.progress(name).open}


def begin(turn: Turn, cause: Cause) -> None:
    wish, last, drifted = turn.wish, turn.maybe_run, turn.memory.drifted
    if last and last.stage in WORKING:
        _cancel_all(turn)
        turn.move_run(Move.SUPERSEDE, cause)
    scope, remains = tuple(drifted), tuple[str, ...]()
    unrepaired = last and last.cause is Cause.DRIFTED and last.stage is not Stage.SUCCEEDED
    if (
        last
        and (unrepaired or drifted)
        and cause is Cause.RETRIED
        and last.basis == wish.contract.basis
    ):
        cause, scope = Cause.DRIFTED, scope or last.scope
    repair, revocation = cause is Cause.DRIFTED, cause is Cause.REVOKED
    past = last or Run(0, cause, "", "", (), turn.now)
    turn.steps = steps.since(turn, 0)
    if revocation:
        scope, remains = steps.undo_order(steps.since(turn, past.base), judged=True)
        if past.failure and past.failure.reason is Reason.OUTCOME_UNKNOWN:
            remains += past.remains
        remains += endings.doubts(turn, past.base)
    graph = wish.contract.graph
    if past.follows_spec:
        _forget_overtaken_choices(turn)
    if not (repair or revocation or wish.contract.problem):
        turn.results = {task: r for task, r in turn.results.items() if _stays(graph, task)}
    turn.maybe_run = Run(
        round=recurring.next_round(turn, cause, past),
        spending=past.spending,
        number=past.number + 1,
        cause=cause,
        revision=wish.contract.revision,
        retry=wish.retry or past.retry,
        authors=authors(wish, past) if repair or cause is Cause.SCHEDULED else wish.authors,
        started_at=turn.now,
        compensates=wish.contract.compensates and not (repair or revocation),
        scope=scope if repair or revocation else (),
        sweeps=bool(graph.tasks and turn.applied and dropped(graph, turn.applied.values(), {})),
        remains=remains,
        succeeded=past.succeeded,
        floor=past.number if revocation else past.floor,
        base=past.base if repair or revocation else past.succeeded,
        drifted=drifted_objects(turn) if repair else (),
        amends=() if repair or revocation or wish.contract.problem else _weakened(turn),
        ordered=past.ordered,
        basis=wish.contract.basis,
    )
    turn.tasks, turn.asks, turn.candidates = {}, {}, {}
    turn.calls = {
        n: c for n, c in turn.calls.items() if c.doubtful or c.standing is not Standing.IDLE
    }
    if turn.pins != wish.contract.pins:
        turn.pins = wish.contract.pins
    turn.memory = Memory(barrier=turn.memory.barrier, watched=turn.memory.watched)
    _load_work(turn)
    turn.plan = Plan(tuple(bindings(turn.work, {})))
    evidence = {"revision": turn.run.revision, "generation": wish.generation}
    if turn.pins:
        evidence["sources"] = {
            key: [pin["name"], digest(pin["spec"])] for key, pin in turn.pins.items()
        }
    if repair:
        evidence["drifted"] = turn.run.drifted
    actor = CONTROLLER if repair or cause is Cause.SCHEDULED else ", ".join(wish.authors)
    turn.note("RunStarted", cause, actor=actor, evidence=evidence)
    recurring.note_changes(turn, past)
    if wish.contract.problem and (not revocation or scope):
        turn.block(wish.contract.problem)
        surveys.issue_certificate(turn, wish.contract.problem)


def _stays(graph: Graph, task: str) -> bool:
    """Children are listed afresh in each run, and those that are listed again may carry over."""
    goal = graph.tasks.get(goal_of(task))
    return bool(goal and (goal.id == task or (goal.fan and task.endswith("]"))))


def _forget_overtaken_choices(turn: Turn) -> None:
    """A choice that the last run did not reach may rest on what that run has done anew."""
    if any(progress.ran for progress in turn.tasks.values()):
        for task in [task for task in turn.results if task.startswith(CHOICE)]:
            if not _finished(turn, task):
                del turn.results[task]


def _cancel_all(turn: Turn) -> None:
    turn.asks = {}
    for name, progress in list(turn.tasks.items()):
        if progress.open and progress.status is not Status.PENDING:
            turn.move(name, Move.CANCEL)
    turn.memory.open = {}


def follow_pause(turn: Turn) -> None:
    run, successor = turn.run, turn.facts.successor
    if successor and not run.superseded_by and run.cause is not Cause.REVOKED:
        turn.update_run(superseded_by=successor, paused=True)
        turn.note("Superseded", successor)
    if (paused := turn.wish.desired == "Paused" or bool(turn.run.superseded_by)) != turn.run.paused:
        turn.update_run(paused=paused)
        turn.note("Paused" if paused else "Resumed", "spec.desiredState")
        turn.restart_clocks()
        turn.memory.epoch = None


def watch_deadline(turn: Turn) -> None:
    deadline = turn.wish.contract.deadline
    if (
        deadline is not None
        and not turn.run.superseded_by
        and turn.due(turn.run.opens_at + deadline)
    ):
        waiting = ", ".join(list(turn.memory.open)[:5])
        why = f" ({turn.run.blocked.message})" if turn.run.blocked else ""
        message = f"goal {waiting}: not done within the run's deadline of {deadline:g}s{why}"
        turn.fail(Problem(Reason.DEADLINE_EXCEEDED, message))


def succeed(turn: Turn) -> None:
    if turn.run.cause is Cause.REVOKED:
        _end(turn, Move.REVOKE)
        return
    # A doubt lasts as long as the steps of its run do, so that a revocation reports it.
    changed = turn.run.follows_spec and steps.since(turn, turn.run.base)
    base = turn.run.base if changed else 0
    turn.calls = {
        name: call
        for name, call in turn.calls.items()
        if call.standing is Standing.SPENT or (call.doubtful and call.run > base)
    }
    recurring.hand_on(turn)
    if turn.run.cause is Cause.DRIFTED:
        _end(turn, Move.SUCCEED)
    else:
        # A run that changed nothing leaves the one before it as what a revocation undoes.
        turn.steps = steps.since(turn, turn.run.base) or steps.since(turn, 0)
        _end(turn, Move.SUCCEED, succeeded=turn.run.number, floor=turn.run.number, base=0)


def stop(turn: Turn) -> None:
    """Nothing of the failing run is in flight any more: undo it, or hold."""
    _cancel_all(turn)
    run = turn.run
    if run.cause is Cause.REVOKED:
        undone = (key for key in run.scope if not _finished(turn, UNDO_PREFIX + key))
        left = [line for key in undone for line in steps.remaining(turn.steps[key], "not undone")]
        _end(turn, Move.REVOKE, remains=(*run.remains, *left))
    elif run.cause is Cause.DRIFTED:
        _end(turn, Move.FAIL, remains=("a failed repair is not undone",))
    elif run.compensates:
        scope, remains = steps.undo_order(steps.since(turn, run.floor), judged=False)
        turn.move_run(Move.UNDO, scope=scope, remains=remains + endings.doubts(turn, run.floor))
        turn.memory.barrier += 1
        turn.memory.due_at, turn.memory.setbacks, turn.memory.hiccup = turn.now, 0, None
    else:
        why, own = "onFailure is Hold", steps.since(turn, run.floor).values()
        held = [line for step in own for line in steps.remaining(step, why)]
        _end(turn, Move.FAIL, remains=(*held, *endings.doubts(turn, run.floor)))


def _finished(turn: Turn, task: str) -> bool:
    return turn.progress(task).status is Status.DONE


def give_up(turn: Turn) -> None:
    waiting = (turn.steps[key] for key in turn.run.scope)
    left = (line for step in waiting for line in steps.remaining(step, "not undone"))
    _end(turn, Move.FAIL, remains=(*turn.run.remains, *left))


def _end(turn: Turn, move: Move, **changes: object) -> None:
    turn.update_run(ended_at=turn.now, blocked=None, **changes)
    remains = turn.run.remains
    cause = turn.run.failure.message if turn.run.failure else ""
    turn.move_run(move, cause, {"remains": remains[:100]} if remains else None)
    turn.asks = {}
    old = turn.memory
    turn.memory = Memory(
        old.work, jobs=old.jobs, barrier=old.barrier, watched=old.watched, due_at=turn.now
    )


def drifted_objects(turn: Turn) -> tuple[str, ...]:
    return tuple(name for names in turn.memory.drifted.values() for name in names)[:20]


def _weakened(turn: Turn) -> tuple[str, ...]:
    present = {r.decision.id: r.written for r in turn.wish.contract.rules.reservations}
    return tuple(id for id, owed in turn.owed.items() if weakenings(owed, present.get(id)))
