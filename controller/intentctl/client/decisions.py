"""The decisions that wait for people: whose they are, and exactly what they are about."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import dataclass
from math import inf

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.status import PendingDecision, Phase
from intentctl.client.errors import ClientError
from intentctl.client.intents import authors_of, current_status
from intentctl.client.session import Caller, Session
from intentctl.cluster.sharing import together
from intentctl.engine.state import State
from intentctl.governance import votes
from intentctl.governance.asks import Ask, Shown, ask_digest
from intentctl.governance.rules import Decision

_PLANNING_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Question:
    """A pending decision, as it stands for the caller."""

    intent: str
    namespace: str
    authors: tuple[str, ...]
    utterance: str
    """The author's own words, which nothing has checked."""
    decision: PendingDecision
    not_yours: str
    """Why the caller cannot decide it; empty if they can."""


@dataclass(frozen=True, slots=True)
class Review:
    question: Question
    actions: tuple[Shown, ...] | None
    """All that the digest stands for. None if the caller cannot read the plan."""


def objection(caller: Caller, intent: Json, pending: PendingDecision, *, approves: bool) -> str:
    """Why the controller would ignore the caller's vote, found by counting such a vote."""
    owners = tuple(pending.owners.users), tuple(pending.owners.groups)
    decision = Decision(pending.id, "", *owners, 1, inf, pending.allow_self_approval, "")
    vote = votes.Vote("", "", pending.id, "", approves, caller.username, caller.groups, 0)
    tally = votes.count(Ask(decision, "", 0, ()), [vote], authors_of(intent), 0, 0)
    return next((why for _, why in tally.ignored), "")


async def _questions(
    session: Session, caller: Caller, intent: Json, *, approves: bool
) -> list[Question]:
    listed = [PendingDecision.parse(p) for p in current_status(intent).get("pendingDecisions", ())]
    if not listed:
        return []
    meta = intent["metadata"]
    home = Session(session.connection, meta["namespace"], session.system)
    rights = home.may("approve", "intents", meta["name"]), home.may("create", "approvals")
    allowed = all(await together(rights))

    def not_yours(pending: PendingDecision) -> str:
        if why := objection(caller, intent, pending, approves=approves):
            return why
        if not allowed:
            return f"you need the ClusterRole intentctl-approver in namespace {home.namespace}"
        voted = approves and any(vote.user == caller.username for vote in pending.votes)
        return "you have approved it, and it waits for others" if voted else ""

    utterance = intent["spec"].get("source", {}).get("utterance", "")
    return [
        Question(meta["name"], home.namespace, authors_of(intent), utterance, p, not_yours(p))
        for p in listed
    ]


async def inbox(session: Session, *, everywhere: bool = False) -> list[Question]:
    """Every pending decision that the caller can see, the oldest first."""
    path = names.path("intents") if everywhere else session.path("intents")
    caller, found = await session.caller(), []
    async for page in session.connection.pages(path, limit=100):
        asked = (_questions(session, caller, i, approves=True) for i in page["items"])
        found += [question for questions in await together(asked) for question in questions]
    return sorted(found, key=lambda question: question.decision.since)


async def choose(
    session: Session,
    name: str,
    decision: str | None,
    digest: str | None,
    *,
    approves: bool,
    signs: bool = False,
) -> list[Question]:
    """The pending decision with this digest; or else those that are the caller's to decide. For a
    caller who `signs` that is all of them, as the key says who votes."""
    intent = await _planned(session, name)
    pending = await _questions(session, await session.caller(), intent, approves=approves)
    if not pending:
        phase = current_status(intent).get("phase", "not yet seen by the controller")
        raise ClientError(f"Intent {name} waits for no decision: it is {phase}")
    named = [question for question in pending if decision in (None, question.decision.id)]
    if not named:
        known = ", ".join(question.decision.id for question in pending)
        raise ClientError(f"Intent {name} does not wait for {decision}, but for {known}")
    if digest is not None:
        if found := [question for question in named if question.decision.digest == digest]:
            return found
        raise ClientError(
            f"no pending decision of Intent {name} has the digest {digest}; the change may differ"
            f" from the one you reviewed. See: intentctl status {name} -n {session.namespace}"
        )
    if found := [question for question in named if signs or not question.not_yours]:
        return found
    why = "; ".join(f"{question.decision.id}: {question.not_yours}" for question in named)
    raise ClientError(f"no decision of Intent {name} is yours. {why}")


async def _planned(session: Session, name: str) -> Json:
    """An Intent that was applied a moment ago is given a moment to ask."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_PLANNING_SECONDS), aclosing(session.follow(name)) as versions:
            async for intent in versions:
                phase = current_status(intent).get("phase")
                if phase not in (None, Phase.PENDING, Phase.RUNNING):
                    return intent
    return await session.intent(name)


async def review(session: Session, question: Question) -> Review:
    intent = await session.intent(question.intent)
    plan = await session.plan(intent)
    return Review(question, frozen_actions(intent, plan[1], question.decision) if plan else None)


def frozen_actions(intent: Json, state: State, pending: PendingDecision) -> tuple[Shown, ...]:
    """The plan's list of actions, provided that it hashes to the digest that will be voted on."""
    if state.run and (ask := (state.asks | state.attestations).get(pending.id)):
        ids = [shown.action for shown in ask.actions]
        if (
            ask_digest(intent["metadata"]["uid"], state.run.id, ask.decision, ids, ask.evidence)
            == pending.digest
        ):
            return ask.actions
    raise ClientError(f"the change under decision {pending.id} has just moved on; try again")
