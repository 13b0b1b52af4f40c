"""The engine's one entry point. It does no I/O, reads no clock, and changes nothing it is given."""

from collections.abc import Iterable

from intentctl.compiler.actions import Target
from intentctl.engine import (
    asking,
    calls,
    finishing,
    gate,
    keeping,
    pressure,
    recurring,
    runs,
    steps,
    surveys,
    tasks,
)
from intentctl.engine.messages import (
    Answered,
    Audited,
    Changed,
    Checked,
    Command,
    Event,
    Facts,
    Performed,
    Prepared,
    Progressed,
    Reverted,
    Surveyed,
    Watch,
)
from intentctl.engine.state import Cause, Run
from intentctl.engine.transitions import ENDED, WORKING, Stage, Status
from intentctl.engine.turn import WHOLE_RUN, Machine, Turn
from intentctl.engine.wish import Wish

_LONGEST_REST = 10.0


def advance(
    wish: Wish, machine: Machine, events: Iterable[Event], facts: Facts
) -> tuple[Machine, list[Command]]:
    turn = Turn(wish, machine, facts)
    if turn.maybe_run and turn.memory.work is None:
        runs.recover(turn)
    runs.regain_work(turn)
    if turn.maybe_run and turn.run.stage in WORKING:
        asking.review(turn)  # a rejection comes before anything that the events would start
    for event in events:
        _handle(turn, event)
    while not facts.stopping and _steer(turn):
        pass
    turn.memory.asking = pressure.waiting(turn)
    if (watched := _interests(turn)) != turn.memory.watched:
        turn.memory.watched = watched
        turn.commands.append(Watch(watched))
    return Machine(turn.state, turn.memory), turn.commands


def halted(wish: Wish, machine: Machine, facts: Facts) -> bool:
    """Whether a dispatch that has not yet sent its next write should give up."""
    return _halted(wish, machine.state.run, facts)


def _halted(wish: Wish, run: Run | None, facts: Facts) -> bool:
    return bool(
        not run
        or run.stage is not Stage.RUNNING
        or run.blocked
        or wish.desired == "Paused"
        or run.paused
        or (facts.successor and run.cause is not Cause.REVOKED)
        or facts.obstacle
        or facts.stopping
        or runs.wanted(wish, run)
    )


def _may_start(turn: Turn) -> bool:
    return not (
        _halted(turn.wish, turn.maybe_run, turn.facts)
        or WHOLE_RUN in turn.memory.jobs
        or turn.memory.hiccup
        or turn.facts.congested
        or not turn.due(turn.run.opens_at)
        or surveys.outdated(turn)
    )


def _handle(turn: Turn, event: Event) -> None:
    if isinstance(event, Changed):
        _changed(turn, event.keys)
        return
    if isinstance(event, Progressed):
        calls.progressed(turn, event.task, event.note)
        return
    key = event.task if isinstance(event, Prepared | Performed | Checked | Answered) else WHOLE_RUN
    # Looking again takes a bounded share of the time; but a look may have hung in an outage.
    rest = min(0.05 + 4 * (turn.now - turn.memory.jobs.pop(key)), _LONGEST_REST)
    match event:
        case Surveyed():
            surveys.surveyed(turn, event, rest)
        case Prepared():
            tasks.prepared(turn, event, may_start=_may_start(turn))
        case Performed():
            finishing.performed(turn, event)
        case Checked():
            finishing.checked(turn, event, rest)
        case Answered():
            calls.answered(turn, event)
        case Reverted():
            steps.undone(turn, event)
        case Audited():
            keeping.audited(turn, event, rest)


def _changed(turn: Turn, keys: frozenset[str]) -> None:
    memory, unclaimed = turn.memory, set(keys)
    for name, due in memory.recheck.items():
        if own := keys.intersection(t.key for t in memory.findings[name].preview.targets):
            memory.recheck[name] = min(due, turn.now + 0.02)
            unclaimed -= own
    memory.changed |= keys if turn.asks or memory.guarded else unclaimed


def _position(turn: Turn) -> object:
    held = sum(call.holds_up for call in turn.calls.values())
    work = id(turn.memory.work)  # it is replaced when a goal gains children
    return turn.maybe_run and (turn.run.number, turn.run.stage, len(turn.run.scope), held, work)


def _steer(turn: Turn) -> bool:
    """Do what is next for the run as a whole. True if that leads straight on to more."""
    wish, memory = turn.wish, turn.memory
    before = _position(turn)
    cause = runs.wanted(wish, turn.maybe_run)
    calls.tend(turn, wanted=cause)
    if cause and (not turn.maybe_run or turn.run.stage in WORKING | ENDED):
        if memory.jobs or calls.unsettled(turn) or wish.doubted or turn.facts.obstacle:
            return False
        runs.begin(turn, cause)
        return True
    runs.follow_pause(turn)
    idle = not (turn.run.paused or turn.facts.obstacle or WHOLE_RUN in memory.jobs)
    if (
        idle
        and not (memory.jobs or calls.unsettled(turn))
        and turn.due(recurring.next_at(wish.contract, turn.run))
    ):
        runs.begin(turn, Cause.SCHEDULED)
        return True
    match turn.run.stage:
        case Stage.PLANNING | Stage.RUNNING:
            _work(turn, idle=idle)
        case Stage.STOPPING if not (memory.jobs or calls.unsettled(turn)):
            runs.stop(turn)
        case Stage.UNDOING if not turn.run.scope:
            runs.give_up(turn)
        case Stage.UNDOING if cause and turn.run.superseded_by and not memory.jobs:
            runs.give_up(turn)  # its undo is stopped for good, so the next run cannot wait for it
        case Stage.UNDOING if idle:
            _undo(turn)
        case Stage.SUCCEEDED if idle and wish.contract.continuous:
            keeping.keep_true(turn)
    calls.tend(turn, wanted=cause)
    return before != _position(turn)


def _undo(turn: Turn) -> None:
    key = turn.run.scope[0]
    first = turn.steps[key].happened[0]
    if first.verb != "call":
        steps.undo_next(turn)
    elif turn.due(turn.memory.due_at):
        calls.compensate(turn, key, first)


def _work(turn: Turn, *, idle: bool) -> None:
    memory = turn.memory
    if turn.wish.contract.problem and turn.run.blocked:
        turn.due(turn.wish.contract.retry_at)
        return
    pressure.relieve(turn)
    if memory.open:
        runs.watch_deadline(turn)
    if turn.run.stage in WORKING:
        asking.close_spent(turn)
        asking.review(turn)
    if idle and turn.run.stage in WORKING:
        surveys.start(turn)
    if turn.run.stage is not Stage.RUNNING:
        return
    tasks.schedule(turn, may_start=_may_start(turn))
    asking.close_spent(turn)
    if idle and WHOLE_RUN not in memory.jobs and surveys.outdated(turn):
        surveys.start(turn)
    if not (memory.open or memory.jobs or turn.run.failure):
        runs.succeed(turn)


def _interests(turn: Turn) -> frozenset[Target]:
    """The objects whose change would change what the engine does or shows."""
    memory = turn.memory
    if not turn.maybe_run or turn.run.superseded_by:
        return frozenset()
    if turn.run.stage not in WORKING:
        return memory.kept or frozenset()
    waiting = {name for name in memory.recheck if turn.progress(name).status is Status.VERIFYING}
    for ask in turn.asks.values():
        if not gate.approved(turn, ask):
            waiting.update(shown.task for shown in gate.unused(turn, ask))
    previews = [memory.findings[name].preview for name in waiting if name in memory.findings]
    selected = (preview.selected for preview in previews if preview.selected)
    return memory.guarded.union(selected, *(preview.targets for preview in previews))
