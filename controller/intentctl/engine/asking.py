"""Putting decisions to people: opening asks, withdrawing them, and ending them."""

from dataclasses import replace
from math import ceil, inf

from intentctl.api.status import Exhibit, Problem, Reason
from intentctl.compiler.actions import Action
from intentctl.compiler.graph import Task
from intentctl.compiler.ordering import downstream
from intentctl.engine import pressure, promoting
from intentctl.engine.gate import approved, ungranted, unused, vote_evidence
from intentctl.engine.state import Cause
from intentctl.engine.transitions import Move, Status
from intentctl.engine.turn import Turn
from intentctl.governance.amendments import Owed
from intentctl.governance.asks import Ask, Shown, ask_digest, show
from intentctl.governance.rules import Decision

Wanted = dict[str, tuple[str, Action]]
"""The actions that need one decision, by id, each with its task."""


def reconsider(turn: Turn, evidence: dict[str, tuple[Exhibit, ...] | str]) -> None:
    """After a survey: withdraw asks that no longer describe the change, and put new ones.

    `evidence` has, for each decision that requires some, either that or what it waits for.
    """
    wanted: dict[Decision, Wanted] = {}
    urgent = set()
    for name, task in turn.memory.open.items():
        finding = turn.memory.findings.get(name)
        if not finding or finding.preview.provisional:
            continue
        for action, decision in ungranted(turn, name, finding):
            wanted.setdefault(decision, {})[action.id] = name, action
            if name in turn.just_read and finding.ready and turn.ready(task):
                urgent.add(decision)
                _reserve(turn, name, decision, evidence.get(decision.id, ()))
    due = {
        task
        for decision, actions in wanted.items()
        for id, (task, _) in actions.items()
        if decision.id in turn.asks and id not in turn.asks[decision.id].ids
        if turn.ready(turn.memory.open[task])
    }
    voided = {
        ask.decision.id: ask
        for ask in list(turn.asks.values())
        if _withdraw(turn, ask, wanted.get(ask.decision, {}), due)
    }
    turn.memory.lacks_evidence = turn.memory.held = False
    for decision, actions in wanted.items():
        exhibits = evidence.get(decision.id, ())
        if decision not in urgent or decision.id in turn.asks:
            continue
        if isinstance(exhibits, str):
            turn.memory.lacks_evidence = True
        elif decision.id in voided or pressure.may_ask(turn):
            _open(turn, decision, actions, exhibits, voided.get(decision.id))


def _reserve(turn: Turn, task: str, decision: Decision, evidence: object) -> None:
    lacking = f", which waits for evidence from {evidence}" if isinstance(evidence, str) else ""
    note, progress = f"reserved by {decision.id}{lacking}", turn.progress(task)
    if progress.status is not Status.AWAITING:
        turn.move(task, Move.RESERVE, note, since=0)
    elif progress.note != note and (lacking or progress.note.startswith(note)):
        turn.update(task, note=note)


def _withdraw(turn: Turn, ask: Ask, current: Wanted, due: set[str]) -> bool:
    """True if the ask was void. `due` are the ready tasks that need some decision's next ask."""
    waiting = [shown.action in current for shown in unused(turn, ask)]
    # A task passes only as a whole, so one that has gained an action could never use this ask.
    asking = {shown.task for shown in unused(turn, ask)}
    gained = {task for id, (task, _) in current.items() if id not in ask.ids}
    # Nor could one that waits for such a task, while this ask keeps the next from being put.
    stuck = downstream(turn.memory.open.values(), due) if gained & due else set()
    grown = asking & (gained | stuck)
    if waiting and all(waiting) and not grown:
        return False
    if waiting:
        del turn.asks[ask.decision.id]
        turn.note("DecisionVoided", ask.decision.id, evidence={"digest": ask.digest})
    else:
        _close(turn, ask)
    return bool(waiting)


def _close(turn: Turn, ask: Ask) -> None:
    """Only its owners' approval settles a decision, and approving an undo does not."""
    del turn.asks[ask.decision.id]
    if approved(turn, ask) and turn.run.cause is not Cause.REVOKED:
        turn.owed.pop(ask.decision.id, None)


def _open(
    turn: Turn, decision: Decision, actions: Wanted, evidence: tuple[Exhibit, ...], void: Ask | None
) -> None:
    tasks = {name: turn.memory.open[name] for name, _ in actions.values()}
    evidence += promoting.exhibits(turn, tasks.values())
    digest = ask_digest(turn.wish.uid, turn.run.id, decision, list(actions), evidence)
    shown = tuple(_shown(turn, tasks[name], action) for name, action in actions.values())
    # A change that keeps moving does not keep its question open for ever.
    closes_at = void.closes_at if void else None
    if decision.timeout is not None and not closes_at:
        closes_at = ceil(turn.now + decision.timeout)
    broken = (rule for name in tasks for rule in turn.memory.findings[name].objections)
    cautions = tuple(dict.fromkeys(f"breaks {rule.label}"[:500] for rule in broken))
    turn.asks[decision.id] = Ask(decision, digest, turn.now, shown, evidence, closes_at, cautions)
    said = {"digest": digest, "question": decision.question, "actions": len(shown)}
    exhibits = {"exhibits": [exhibit.dump() for exhibit in evidence]} if evidence else {}
    turn.note("DecisionOpened", decision.id, evidence=said | exhibits)
    own = turn.wish.contract.rules.reservation(decision.id)
    if own and turn.run.cause is not Cause.REVOKED:  # whose spec has passed no amendment
        earlier = turn.owed[decision.id].targets if decision.id in turn.owed else ()
        targets = tuple(dict.fromkeys((*earlier, *(s.target.key for s in shown))))
        turn.owed[decision.id] = Owed(decision, own.written, targets)


def _shown(turn: Turn, task: Task, action: Action) -> Shown:
    shown = show(task.id, action, undone=turn.run.undoes(task))
    if turn.memory.findings[task.id].preview.applies:
        return shown
    conditions = " and ".join(" or ".join(test.source for test in either) for either in task.when)
    return replace(shown, title=f"{shown.title}, only if {conditions[:200]}")


def close_spent(turn: Turn) -> None:
    for ask in [ask for ask in turn.asks.values() if not any(unused(turn, ask))]:
        _close(turn, ask)
        if any(turn.progress(task).status is Status.AWAITING for task in turn.memory.open):
            turn.memory.epoch = None  # they may have been waiting for their turn to ask


def review(turn: Turn) -> None:
    """Act on rejections and timeouts, and wake when a vote lapses."""
    for ask in list(turn.asks.values()):
        decision, tally = ask.decision, turn.tally(ask)
        if vote := tally.rejection:
            evidence = {"digest": ask.digest, "votes": [vote_evidence(vote)]}
            turn.note("Rejected", decision.id, actor=vote.user, evidence=evidence)
            said = f": {vote.comment}" if vote.comment else ""
            _reject(turn, ask, f"{vote.user} rejected decision {decision.id}{said}")
            return
        if not (ask.timed_out or approved(turn, ask)) and turn.due(ask.closes_at or inf):
            turn.note("DecisionTimedOut", decision.id, evidence={"digest": ask.digest})
            if not decision.holds:
                _reject(turn, ask, f"decision {decision.id} was not approved within its timeout")
                return
            turn.asks[decision.id] = replace(ask, timed_out=True)
        for vote in tally.counted:
            turn.due(vote.cast_at + decision.valid_for)


def _reject(turn: Turn, ask: Ask, why: str) -> None:
    goals = ", ".join(list(dict.fromkeys(shown.task for shown in ask.actions))[:5])
    turn.fail(Problem(Reason.REJECTED, f"goal {goals}: {why}"))
