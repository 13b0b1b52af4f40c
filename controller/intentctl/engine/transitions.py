"""Every way in which a run or a task may move. A move that is not here raises.

Invariants that the rest of the engine keeps, and that its property tests check:
- An action is dispatched only from a finding judged under the current policies.
- A reserved action is dispatched only with a grant for each of its decisions, and only after
  the state that holds those grants is durable.
- A write is dispatched only after the state that holds its undo is durable.
- Each move appends a ledger entry, named for the move.
"""

from enum import StrEnum


class Stage(StrEnum):
    PLANNING = "Planning"
    RUNNING = "Running"
    STOPPING = "Stopping"
    UNDOING = "Undoing"
    SUCCEEDED = "Succeeded"
    FAILED = "Failed"
    REVOKED = "Revoked"
    SUPERSEDED = "Superseded"


class Status(StrEnum):
    PENDING = "Pending"
    AWAITING = "AwaitingApproval"
    RUNNING = "Running"
    RETRYING = "Retrying"
    VERIFYING = "Verifying"
    DONE = "Done"
    SKIPPED = "Skipped"
    BROKEN = "Broken"
    DEAD = "DeadLettered"
    CANCELLED = "Cancelled"
    UNDONE = "Undone"


class Move(StrEnum):
    PLAN = "Planned"
    STOP = "RunFailing"
    UNDO = "UndoStarted"
    SUCCEED = "RunSucceeded"
    FAIL = "RunFailed"
    REVOKE = "RunRevoked"
    SUPERSEDE = "RunSuperseded"

    RESERVE = "TaskReserved"
    START = "TaskStarted"
    BACK_OFF = "TaskBackedOff"
    WAIT = "TaskWaiting"
    FINISH = "TaskSucceeded"
    CARRY = "TaskCarriedOver"
    SKIP = "TaskSkipped"
    BREAK = "TaskFailed"
    GIVE_UP = "TaskDeadLettered"
    CANCEL = "TaskCancelled"
    REVERT = "TaskUndone"


ENDED = frozenset({Stage.SUCCEEDED, Stage.FAILED, Stage.REVOKED, Stage.SUPERSEDED})
WORKING = frozenset({Stage.PLANNING, Stage.RUNNING})

_STARTED = frozenset({Status.RUNNING, Status.RETRYING, Status.VERIFYING})
OPEN = _STARTED | {Status.PENDING, Status.AWAITING}

TRANSITIONS: dict[Move, tuple[frozenset[Stage] | frozenset[Status], Stage | Status]] = {
    Move.PLAN: (frozenset({Stage.PLANNING}), Stage.RUNNING),
    Move.STOP: (WORKING, Stage.STOPPING),
    Move.UNDO: (frozenset({Stage.STOPPING}), Stage.UNDOING),
    Move.SUCCEED: (frozenset({Stage.RUNNING}), Stage.SUCCEEDED),
    Move.FAIL: (frozenset({Stage.STOPPING, Stage.UNDOING}), Stage.FAILED),
    Move.REVOKE: (frozenset({Stage.RUNNING, Stage.STOPPING}), Stage.REVOKED),
    Move.SUPERSEDE: (WORKING, Stage.SUPERSEDED),
    Move.RESERVE: (OPEN - {Status.AWAITING}, Status.AWAITING),
    Move.START: (OPEN - {Status.RUNNING}, Status.RUNNING),
    Move.BACK_OFF: (OPEN, Status.RETRYING),
    Move.WAIT: (_STARTED - {Status.VERIFYING}, Status.VERIFYING),
    Move.FINISH: (_STARTED, Status.DONE),
    Move.CARRY: (OPEN, Status.DONE),
    Move.SKIP: (OPEN, Status.SKIPPED),
    Move.BREAK: (OPEN, Status.BROKEN),
    Move.GIVE_UP: (OPEN, Status.DEAD),
    Move.CANCEL: (OPEN - {Status.PENDING}, Status.CANCELLED),
    Move.REVERT: (
        frozenset(
            {
                Status.PENDING,
                Status.DONE,
                Status.SKIPPED,
                Status.BROKEN,
                Status.DEAD,
                Status.CANCELLED,
            }
        ),
        Status.UNDONE,
    ),
}


class IllegalMoveError(Exception):
    pass


def after(state: Stage | Status, move: Move) -> Stage | Status:
    sources, destination = TRANSITIONS[move]
    if type(state) is not type(destination) or state not in sources:
        raise IllegalMoveError(f"{move} is not possible from {state}")
    return destination
