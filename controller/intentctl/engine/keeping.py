"""After success: look for drift and repair it, but do not fight over it for ever."""

from math import inf

from intentctl.api.status import Problem, Reason
from intentctl.engine import runs
from intentctl.engine.messages import Audit, Audited
from intentctl.engine.state import Cause
from intentctl.engine.turn import WHOLE_RUN, Turn, backoff

PROMPT_REPAIRS = 10
MOST_REPAIRS = 13
QUIET_AFTER_REPAIR = 600.0


def keep_true(turn: Turn) -> None:
    memory, run = turn.memory, turn.run
    if memory.drifted and not run.blocked:
        again = run.cause is Cause.DRIFTED and turn.now < run.ended_at + QUIET_AFTER_REPAIR
        same = not set(run.drifted).isdisjoint(runs.drifted_objects(turn))
        streak = run.streak + same if again else 0
        delay = backoff(streak - PROMPT_REPAIRS + 2, longest=60) if streak >= PROMPT_REPAIRS else 0
        if streak >= MOST_REPAIRS:
            turn.block(_contested(turn))
        elif turn.due(run.ended_at + delay):
            runs.begin(turn, Cause.DRIFTED)
            # A rival that takes turns between objects is still the same fight.
            fought_over = dict.fromkeys((*turn.run.drifted, *(run.drifted if again else ())))
            turn.update_run(streak=streak, drifted=tuple(fought_over)[:20])
    elif turn.due(memory.due_at):
        memory.due_at, memory.changed = inf, frozenset()
        turn.issue(WHOLE_RUN, Audit(None))
    elif memory.changed and turn.due(memory.rested_at):
        turn.issue(WHOLE_RUN, Audit(None if run.blocked else memory.changed))
        memory.changed = frozenset()


def _contested(turn: Turn) -> Problem:
    goals, objects = ", ".join(turn.memory.drifted), ", ".join(runs.drifted_objects(turn)[:5])
    who = ", ".join(turn.memory.editors) or "something"
    retry = f"intentctl retry {turn.wish.name} -n {turn.wish.namespace}"
    message = (
        f"goal {goals}: {who} keeps changing {objects}, so repairs stopped after {MOST_REPAIRS};"
        f" stop that, or leave those fields out; run: {retry}"
    )
    return Problem(Reason.OWNED_ELSEWHERE, message)


def audited(turn: Turn, event: Audited, rest: float) -> None:
    memory = turn.memory
    memory.rested_at, memory.hiccup = turn.now + rest, event.problem
    if event.problem:
        turn.set_back(longest=30)
        return
    memory.kept, memory.drifted, memory.editors = event.kept, event.drifted, event.editors
    memory.setbacks = 0
    if not event.drifted:
        turn.block(None)
