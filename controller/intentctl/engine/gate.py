"""The gate: which reserved actions may pass.

An ask freezes a list of actions. It stands while each action that has not used it is still what
its task would do. A task takes its grants from the ask in the same commit that claims it.
"""

from collections.abc import Iterator
from dataclasses import asdict
from math import inf

import orjson

from intentctl.api.base import Json
from intentctl.compiler.actions import Action
from intentctl.engine.messages import Finding
from intentctl.engine.transitions import Move, Status
from intentctl.engine.turn import Turn
from intentctl.governance.asks import Ask, Shown
from intentctl.governance.rules import Decision
from intentctl.governance.votes import Vote

_JUST_CAST = 1.5  # timestamps are rounded down to a second


def _key(action: str, decision: Decision) -> str:
    return f"{action}/{decision.definition}"


def _holds(turn: Turn, task: str, action: str, decision: Decision) -> bool:
    return turn.progress(task).grants.get(_key(action, decision), -inf) > turn.now


def _reserved(finding: Finding) -> Iterator[tuple[Action, Decision]]:
    for action in finding.preview.actions:
        for decision in action.decisions:
            yield action, finding.decisions[decision]


def ungranted(turn: Turn, task: str, finding: Finding) -> Iterator[tuple[Action, Decision]]:
    return ((a, d) for a, d in _reserved(finding) if not _holds(turn, task, a.id, d))


def unused(turn: Turn, ask: Ask) -> Iterator[Shown]:
    for shown in ask.actions:
        finding = turn.memory.findings.get(shown.task)
        if finding and finding.preview.applies is False:
            continue
        if shown.task in turn.memory.open and not _holds(
            turn, shown.task, shown.action, ask.decision
        ):
            yield shown


def _asked(turn: Turn, action: Action, decision: Decision) -> Ask | None:
    ask = turn.asks.get(decision.id)
    return ask if ask and ask.decision == decision and action.id in ask.ids else None


def approved(turn: Turn, ask: Ask) -> bool:
    return turn.tally(ask).granted_until > turn.now


def passes(turn: Turn, task: str, finding: Finding) -> bool:
    asks = (_asked(turn, action, decision) for action, decision in ungranted(turn, task, finding))
    return all(ask and approved(turn, ask) for ask in asks)


def just_voted(turn: Turn) -> bool:
    """Whether every counted vote is so new that the watch which brought it cannot be far behind,
    so that the votes need not be read again before they are used. A signed vote also rests on a
    policy's list of keys, about which its age says nothing."""
    votes = (vote for ask in turn.asks.values() for vote in turn.tally(ask).counted)
    return all(turn.now < vote.cast_at + _JUST_CAST and not vote.signed for vote in votes)


def choice(turn: Turn, finding: Finding) -> Json:
    """What the owners have decided, for a task that is nothing but their decision."""
    (decision,) = finding.decisions
    counted = turn.tally(turn.asks[decision]).counted
    chosen = orjson.loads(counted[0].choice) if turn.asks[decision].chooses else {}
    return {"option": "", "answers": {}} | chosen | {"approvers": [vote.user for vote in counted]}


def hold(turn: Turn, task: str, finding: Finding) -> None:
    """Make a task wait. If nobody has been asked about what it would do, a survey will ask."""
    missing = list(ungranted(turn, task, finding))
    if turn.progress(task).status is not Status.AWAITING:
        decisions = ", ".join(sorted({decision.id for _, decision in missing}))
        turn.move(task, Move.RESERVE, f"reserved by {decisions}", since=0)
    if not all(_asked(turn, action, decision) for action, decision in missing):
        turn.memory.epoch = None


def consume(turn: Turn, task: str, finding: Finding) -> float:
    """Take the grants for a task that passes. Returns when the first of them lapses."""
    grants, used = dict(turn.progress(task).grants), {}
    for action, decision in ungranted(turn, task, finding):
        ask = used[decision.id] = turn.asks[decision.id]
        grants[_key(action.id, decision)] = turn.tally(ask).granted_until
    for ask in used.values():
        counted = turn.tally(ask).counted
        evidence = {"digest": ask.digest, "votes": [vote_evidence(vote) for vote in counted]}
        voters = ", ".join(vote.user for vote in counted)
        if turn.work.tasks[task].promotes:
            known = turn.progress(task).approvers
            turn.update(task, approvers=tuple(dict.fromkeys((*known, *(v.user for v in counted)))))
        turn.note("Approved", ask.decision.id, task, voters, evidence)
    if used:
        turn.update(task, grants=grants)
        turn.memory.barrier += 1
    return min((grants[_key(a.id, d)] for a, d in _reserved(finding)), default=inf)


def vote_evidence(vote: Vote) -> dict[str, object]:
    comment = {"comment": vote.comment} if vote.comment else {}
    comment |= {"choice": vote.choice} if vote.choice != "{}" else {}
    signed = {"signed": asdict(vote.signed)} if vote.signed else {}
    return {"approval": vote.approval, "user": vote.user, "at": vote.cast_at} | comment | signed
