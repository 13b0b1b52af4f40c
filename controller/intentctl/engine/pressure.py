"""Back-pressure: a policy's caps hold new decisions and new spending until there is room."""

from intentctl.engine.gate import approved
from intentctl.engine.state import Cause, Run
from intentctl.engine.turn import WHOLE_RUN, Turn

HOUR, HOURS = 3600, 24

DECISIONS = "its namespace has as many open decisions as a policy allows"
COST = "its namespace has spent what a policy allows in a day"


def hour_of(moment: float) -> str:
    """Hours are counted from the epoch."""
    return str(int(moment // HOUR))


def is_recent(hour: str, now: float) -> bool:
    return int(hour) > now // HOUR - HOURS


def recent(spending: dict[str, float], now: float) -> dict[str, float]:
    return {hour: cost for hour, cost in spending.items() if is_recent(hour, now)}


def added(spending: dict[str, float], cost: float, at: float) -> dict[str, float]:
    hour = hour_of(at)
    return spending | {hour: spending.get(hour, 0) + cost}


def charged(run: Run, cost: float, now: float) -> dict[str, float]:
    return added(recent(run.spending, now), cost, now) if cost else run.spending


def waiting(turn: Turn) -> int:
    """An ask that has passed takes no room, as its action may need a further decision."""
    return sum(not (ask.timed_out or approved(turn, ask)) for ask in turn.asks.values())


def may_ask(turn: Turn) -> bool:
    """An undo is never held."""
    if turn.run.cause is Cause.REVOKED or waiting(turn) < turn.facts.room.to_ask:
        return True
    turn.memory.held = True
    return False


def may_spend(turn: Turn, cost: float) -> bool:
    if not cost or turn.run.cause is Cause.REVOKED:
        return True
    if (room := turn.facts.room.to_spend) is None:
        return False
    if sum(recent(turn.run.spending, turn.now).values()) + cost <= room:
        return True
    turn.memory.short = True
    turn.due((turn.now // HOUR + 1) * HOUR)
    return False


def relieve(turn: Turn) -> None:
    """Have a decision that was held asked, once there is room."""
    memory = turn.memory
    free = not (WHOLE_RUN in memory.jobs or turn.run.blocked or memory.hiccup)
    if memory.held and free and waiting(turn) < turn.facts.room.to_ask:
        memory.epoch = None  # it keeps its place in the queue until that survey has asked
