"""Steps: what is stored so that writes can be undone, and the undoing of a failed run."""

from dataclasses import replace

from intentctl.api.base import Json
from intentctl.api.outcomes import APPLIED, OBSERVED
from intentctl.api.status import Reason
from intentctl.compiler.actions import Action, Preview
from intentctl.compiler.graph import Task
from intentctl.engine.messages import Finding, Performed, Revert, Reverted
from intentctl.engine.state import Applied, Step, step_key
from intentctl.engine.transitions import Move, Stage
from intentctl.engine.turn import WHOLE_RUN, Turn
from intentctl.engine.work import RESTORED, UNDO_PREFIX
from intentctl.governance import ledger
from intentctl.governance.writes import attempt, doubt, reversal

UNDO_ATTEMPTS = 50
UNDO_SECONDS = 600


def _step(turn: Turn, task: Task) -> tuple[str, Step]:
    run, account = turn.run, turn.wish.contract.account
    key = step_key(run.number, task.id)
    return key, turn.steps.get(key) or Step(
        run.number, task.id, account, task.keep, run.compensates, position=task.position
    )


def _needs_claim(action: Action) -> bool:
    """A delete is claimed too: afterwards, nothing in the world shows who did it."""
    return (
        bool(action.decisions) or not action.reversible or action.verb in ("delete", "call", "run")
    )


def engage(turn: Turn, task: Task, preview: Preview) -> None:
    """A task may run from now on: its earlier result no longer stands."""
    if not turn.run.follows_spec:
        if task.outcome == RESTORED:
            turn.results.pop(turn.steps[task.id.removeprefix(UNDO_PREFIX)].task, None)
        return
    turn.results.pop(task.id, None)
    for target in preview.targets if task.outcome == APPLIED else ():
        known = turn.applied.get(target.key)
        entry = Applied(target, task.id, preview.prune, known.uid if known else "")
        if entry != known:
            turn.applied[target.key] = entry


def store_ahead(turn: Turn, claimed: str = "") -> None:
    """Add to a commit the earlier state of the plain conditional writes that can follow it.

    They then need no commit of their own, which is where the engine's speed comes from. It stops
    at each task that may wait, because after a crash whatever is stored counts as maybe done.
    """
    turn.memory.barrier += 1
    held: set[str] = set()
    for name, task in turn.memory.open.items() if turn.run.follows_spec else ():
        finding = turn.memory.findings.get(name)
        unsure = not finding or finding.preview.provisional or task.when or task.others
        if not finding or unsure or not held.isdisjoint(task.needs):
            held.add(name)
            continue
        actions = finding.preview.actions
        plain = not any(map(_needs_claim, actions))
        if task.success or task.wait or task.outcome == OBSERVED or not (plain or name == claimed):
            held.add(name)
        key, step = _step(turn, task)
        if plain and not step.undo and (writes := [a for a in actions if a.verb != "get"]):
            turn.steps[key] = replace(step, undo=tuple(action.undo() for action in writes))
            engage(turn, task, finding.preview)


def claim(turn: Turn, task: Task, writes: tuple[Action, ...], finding: Finding) -> None:
    """Make sure that these writes, and any undo of them, are durable before they are sent."""
    if not turn.run.follows_spec:
        turn.update(task.id, sending=tuple(map(attempt, writes)))
        turn.memory.barrier += 1
        return
    key, step = _step(turn, task)
    stored = {undo.action for undo in step.undo}
    if any(action.id not in stored for action in writes):
        wanted = {action.id for action in writes}.union(step.effects)
        undo = [undo for undo in step.undo if undo.action in wanted]
        undo += [action.undo() for action in writes if action.id not in stored]
        decisions = tuple(dict.fromkeys((*step.decisions, *finding.decisions.values())))
        turn.steps[key] = replace(step, undo=tuple(undo), decisions=decisions)
        store_ahead(turn, task.id)
    elif not set(step.decisions).issuperset(finding.decisions.values()):
        turn.steps[key] = replace(step, decisions=(*step.decisions, *finding.decisions.values()))


def settle(turn: Turn, task: Task, event: Performed) -> None:
    """Record which writes happened, and what they really changed."""
    if not turn.run.follows_spec:
        turn.update(task.id, sending=())
    elif event.done or event.doubtful:
        key, step = _step(turn, task)
        real = {undo.action: undo for undo in event.done}
        turn.steps[key] = replace(
            step,
            undo=tuple(real.get(undo.action, undo) for undo in step.undo),
            effects=tuple(dict.fromkeys((*step.effects, *real, *event.doubtful))),
            order=step.order or next_order(turn),
        )


def conclude(turn: Turn, task: Task) -> None:
    """A step that was found already done after a crash takes its place in the order now."""
    key, step = _step(turn, task)
    if step.effects and not step.order:
        turn.steps[key] = replace(step, order=next_order(turn))


def next_order(turn: Turn) -> int:
    turn.update_run(ordered=turn.run.ordered + 1)
    return turn.run.ordered


def suspect(turn: Turn) -> None:
    """After a crash, any stored write of an unfinished task may have happened, as may an undo.

    That is safe to assume, because an undo first checks that the write is there.
    """
    unsure = []
    for key, step in turn.steps.items():
        effects = tuple(undo.action for undo in step.undo)
        unfinished = step.run == turn.run.number and turn.progress(step.task).open
        if unfinished and effects != step.effects:
            turn.steps[key] = replace(step, effects=effects)
            new = (undo for undo in step.undo if undo.action not in step.effects)
            unsure += [doubt(undo) | {"task": step.task} for undo in new]
    for name, progress in list(turn.tasks.items()):
        if progress.sending:
            unsure += [write | {"task": name} for write in progress.sending]
            turn.update(name, sending=())
    if turn.run.stage is Stage.UNDOING and turn.run.scope:  # steps are undone one at a time
        unsure += _reversals(turn.steps[turn.run.scope[0]])
    if unsure:
        turn.note(ledger.IN_DOUBT, "the controller restarted", evidence={"changes": unsure})


def _reversals(step: Step) -> list[Json]:
    undone = (undo for undo in step.happened if undo.reversible and undo.verb != "call")
    return [reversal(undo) | {"task": step.task} for undo in undone]


def since(turn: Turn, run: int) -> dict[str, Step]:
    return {key: step for key, step in turn.steps.items() if step.run > run and step.effects}


def remaining(step: Step, why: str) -> list[str]:
    return [f"{undo.verb} {undo.target}: {why}" for undo in step.happened]


def undo_order(steps: dict[str, Step], *, judged: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The steps to take back, latest first, and what will remain all the same.

    An undo that is not judged takes back only steps whose approvers were shown it.
    """
    order, remains, stopped = [], [], ""
    for key, step in sorted(steps.items(), key=lambda row: row[1].rank, reverse=True):
        final = [undo for undo in step.happened if not undo.reversible]
        if stopped:
            remains += remaining(step, f"it came before goal {stopped}, which cannot be undone")
        elif step.keep:
            remains += remaining(step, f"goal {step.task} says keep")
        elif not (judged or step.compensated):
            remains += remaining(step, f"run {step.run} said onFailure: Hold")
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
    if event.changes:
        turn.note(ledger.PERFORMED, "undo", step.task, evidence={"changes": list(event.changes)})
    if event.doubtful:
        turn.note(
            ledger.IN_DOUBT, "no answer came", step.task, evidence={"changes": _reversals(step)}
        )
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
    if step.task in turn.calls and not turn.calls[step.task].doubtful:
        del turn.calls[step.task]
    for undo in step.happened if not left else ():
        turn.made.pop(undo.before.get("once", "") if undo.verb == "call" else "", None)
    if left:
        turn.update_run(remains=(*turn.run.remains, *left))
    elif final := tuple(undo for undo in step.happened if not undo.reversible):
        turn.steps[key] = replace(step, undo=final)
    else:
        del turn.steps[key]
