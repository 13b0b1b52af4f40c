import pytest

from intentctl.engine.transitions import (
    ENDED,
    TRANSITIONS,
    IllegalMoveError,
    Move,
    Stage,
    Status,
    after,
)


def test_every_state_can_be_reached():
    reached = {destination for _, destination in TRANSITIONS.values()}
    assert reached | {Stage.PLANNING, Status.PENDING} == {*Stage, *Status}


@pytest.mark.parametrize("state", [*sorted(ENDED), Status.UNDONE])
def test_nothing_moves_on_from_an_end(state):
    for move in Move:
        with pytest.raises(IllegalMoveError):
            after(state, move)


def test_a_task_that_waits_for_people_cannot_finish_without_starting():
    with pytest.raises(IllegalMoveError):
        after(Status.AWAITING, Move.FINISH)
