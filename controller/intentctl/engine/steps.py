"""Steps: what is stored so that writes can be undone, and the undoing of a failed run."""

from dataclasses import replace

from intentctl.api.status import Reason
from intentctl.compiler.actions import Action
from intentctl.compiler.graph import Task
from intentctl.engine.messages import Finding, Performed, Revert, Reverted
from intentctl.engine.state import Step, step_key
from intentctl.engine.transitions import Move
from intentctl.engine.turn import WHOLE_RUN, Turn

UNDO_ATTEMPTS = 50


def _step(turn: Turn, task: Task) -> tuple[str, Step]:
    key, account = step_key(turn.run.number, task.id), turn.wish.contract.account
    return key, turn.steps.get(key) or Step(turn.run.number, task.id, account, task.keep)


def _needs_claim(action: Action) -> bool:
    """A delete is claimed too: afterwards, nothing in the world shows who did it."""
    return bool(action.decisions) or not action.reversible or action.verb == "delete"


def store_ahead(turn: Turn) -> None:
    """Put the earlier state of plain conditional writes in the plan's first commit.

    They then need no commit of their own, which is where the engine's speed comes from.
    """
    turn.memory.barrier += 1
    if not turn.run.follows_spec:
        return
    for position, (name, finding) in enumerate(turn.memory.findings.items()):
        writes = [action for action in finding.preview.actions if action.verb != "get"]
        if writes and not finding.preview.provisional and not any(map(_needs_claim, writes)):
            key, step = _step(turn, turn.work.tasks[name])
            undo = tuple(action.undo() for action in writes)
            turn.steps[key] = replace(step, undo=undo, position=position)


def claim(turn: Turn, task: Task, writes: tuple[Action, ...], finding: Finding) -> None:
    """Make sure that the undo of these writes is durable before they are sent."""
    if not turn.run.follows_spec:
        turn.memory.barrier += any(map(_needs_claim, writes))
        return
    key, step = _step(turn, task)
    stored = {undo.action for undo in step.undo}
    if any(action.id not in stored for action in writes):
        wanted = {action.id for action in writes}.union(step.effects)
        undo = [undo for undo in step.undo if undo.action in wanted]
        undo += [action.undo() for action in writes if action.id not in stored]
        decisions = tuple(dict.fromkeys((*step.decisions, *finding.decisions.values())))
        turn.steps[key] = replace(step, undo=tuple(undo), decisions=decisions)
        turn.memory.barrier += 1
    elif not set(step.decisions).issuperset(finding.decisions.values()):
        turn.steps[key] = replace(step, decisions=(*step.decisions, *finding.decisions.values()))


def settle(turn: Turn, task: Task, event: Performed) -> None:
    """Record which writes happened, and what they really changed."""
    if turn.run.follows_spec and (event.done or event.doubtful):
        key, step = _step(turn, task)
        real = {undo.action: undo for undo in event.done}
        turn.steps[key] = replace(
            step,
            undo=tuple(real.get(undo.action, undo) for undo in step.undo),
            effects=tuple(dict.fromkeys((*step.effects, *real, *event.doubtful))),
            order=step.order or _next_order(turn),
        )


def _next_order(turn: Turn) -> int:
    turn.update_run(ordered=turn.run.ordered + 1)
    return turn.run.ordered


def suspect(turn: Turn) -> None:
    """After a crash, any stored write of an unfinished task may have happened.

    That is safe to assume, because an undo first checks that the write is there.
    """
    for key, step in sorted(turn.steps.items(), key=lambda row: row[1].position):
        effects = tuple(undo.action for undo in step.undo)
        if (
            step.run == turn.run.number
            and turn.progress(step.task).open
            and effects != step.effects
        ):
            turn.steps[key] = replace(step, effects=effects, order=step.order or _next_order(turn))


def remaining(step: Step, why: str) -> list[str]:
    return [f"{undo.verb} {undo.target}: {why}" for undo in step.happened]


def undo_order(steps: dict[str, Step]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The steps to take back, latest first, and what will remain all the same."""
    order, remains, stopped = [], [], ""
    for key, step in sorted(steps.items(), key=lambda row: -row[1].order):
        final = [undo for undo in step.happened if not undo.reversible]
        if stopped:
            remains += remaining(step, f"it came before goal {stopped}, which cannot be undone")
        elif step.keep:
            remains += remaining(step, f"goal {step.task} says keep")
        else:
            order += [key] if len(final) < len(step.happened) else []
            remains += [f"{undo.verb} {undo.target}: it cannot be undone" for undo in final]
        stopped = stopped or (step.task if final else "")
    return tuple(order), tuple(remains)


def undo_next(turn: Turn) -> None:
    if turn.due(turn.memory.due_at):
        turn.issue(WHOLE_RUN, Revert(turn.run.scope[0], turn.memory.barrier))


def undone(turn: Turn, event: Reverted) -> None:
    step, left, problem = turn.steps[event.step], event.left, event.problem
    if problem and problem.reason is Reason.UNAVAILABLE and turn.memory.setbacks < UNDO_ATTEMPTS:
        turn.memory.hiccup = problem
        turn.set_back(longest=15)
        return
    if problem:
        left = (*left, f"goal {step.task}: the undo failed: {problem.message}")
    turn.memory.hiccup, turn.memory.setbacks = None, 0
    turn.update_run(scope=turn.run.scope[1:])
    if step.run == turn.run.number:
        turn.move(step.task, Move.REVERT, evidence={"left": left[:20]} if left else None)
    else:
        turn.note(Move.REVERT, f"a step of run {step.run}", step.task)
    reverted(turn, event.step, left)
    turn.memory.barrier += 1


def reverted(turn: Turn, key: str, left: tuple[str, ...]) -> None:
    """A step that left something behind stays, so that a later undo can try again."""
    step = turn.steps[key]
    turn.results.pop(step.task, None)
    if left:
        turn.update_run(remains=(*turn.run.remains, *left))
    elif final := tuple(undo for undo in step.happened if not undo.reversible):
        turn.steps[key] = replace(step, undo=final)
    else:
        del turn.steps[key]
