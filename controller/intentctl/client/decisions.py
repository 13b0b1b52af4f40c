"""The decisions that wait for people: whose they are, and exactly what they are about."""

import asyncio
import time
from collections.abc import Iterable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from math import inf

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.names import owners_in_words
from intentctl.api.plan import Permission
from intentctl.api.status import PendingDecision, Phase
from intentctl.client.errors import ClientError
from intentctl.client.scanning import UNFINISHED
from intentctl.client.session import Caller, Session
from intentctl.client.statuses import authors_of, current_status
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.compiler.actions import Need
from intentctl.engine.state import State
from intentctl.governance import votes
from intentctl.governance.asks import Ask, Shown, ask_digest
from intentctl.governance.rules import Decision
from intentctl.runtime.rights import Rights

_PLANNING_SECONDS = 5
_REMEMBERED_SECONDS = 30
_REVIEWS_AT_ONCE = 16

APPROVED = "you have approved it, and it waits for others"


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
    permissions: tuple[Permission, ...] = ()
    """What the whole run needs."""


class Mandate:
    """Where RBAC lets the caller vote. It asks about the cluster, then about a namespace, and only
    then about one Intent, so that many Intents take few access reviews."""

    def __init__(self, session: Session) -> None:
        self._rights = Rights(session.connection)
        self._known: dict[Need, bool] = {}
        self._since = time.monotonic()

    async def among(self, intents: set[tuple[str, str]]) -> set[tuple[str, str]]:
        """Each is a namespace and a name."""
        if time.monotonic() > self._since + _REMEMBERED_SECONDS:
            self._known, self._since = {}, time.monotonic()
        may_create = await self._allowed("create", "approvals", intents, widths=(0, 1))
        return await self._allowed("approve", "intents", may_create, widths=(0, 1, 2))

    async def _allowed(
        self, verb: str, resource: str, intents: set[tuple[str, str]], widths: tuple[int, ...]
    ) -> set[tuple[str, str]]:
        known, refused = self._known, intents
        for width in widths:
            needs = {
                (home, name): Need(
                    verb, names.GROUP, resource, home * (width > 0), name * (width > 1)
                )
                for home, name in refused
            }
            unknown = list({*needs.values()} - known.keys())
            for start in range(0, len(unknown), _REVIEWS_AT_ONCE):
                batch = unknown[start : start + _REVIEWS_AT_ONCE]
                answers = await together(self._rights.review(need._asdict()) for need in batch)
                known.update(zip(batch, answers, strict=True))
            refused = {key for key, need in needs.items() if not known[need]}
        return intents - refused


def owners(users: Sequence[str], groups: Sequence[str]) -> str:
    return " or ".join(owners_in_words(users, groups))


def set_by(pending: PendingDecision) -> str:
    """Whose words the question is in."""
    policy, _, name = pending.id.rpartition("/")
    own = "." in name or policy.startswith(("outcome.undo/", "attest.undo/"))
    return "the controller" if own else f"policy {policy}" if policy else "the Intent's author"


def undoing(actions: Iterable[Shown]) -> dict[str, list[str]]:
    """What happens if the run fails, each with the objects that it happens to."""
    undone: dict[str, dict[str, None]] = {}
    for shown in actions:
        if shown.reversible and shown.undo:
            undone.setdefault(shown.undo, {})[str(shown.target)] = None
    return {
        _of_several(undo) if len(targets) > 1 else undo: list(targets)
        for undo, targets in undone.items()
    }


def _of_several(undo: str) -> str:
    subject, _, rest = undo.partition(" ")
    plural = {"it": "each", "its": "each one's"}
    return f"{plural.get(subject, subject)} {rest}"


def objection(caller: Caller, intent: Json, pending: PendingDecision, *, approves: bool) -> str:
    """Why the controller would ignore the caller's vote, found by counting such a vote."""
    owners = tuple(pending.owners.users), tuple(pending.owners.groups)
    decision = Decision(pending.id, "", *owners, 1, inf, pending.allow_self_approval, "")
    vote = votes.Vote("", "", pending.id, "", approves, caller.username, caller.groups, 0)
    tally = votes.count(Ask(decision, "", 0, ()), [vote], authors_of(intent), 0, 0)
    return next((why for _, why in tally.ignored), "")


async def questions(
    mandate: Mandate, caller: Caller, intents: Iterable[Json], *, approves: bool = True
) -> list[Question]:
    """The pending decisions of these Intents."""
    found = []
    for intent in intents:
        meta, words = intent["metadata"], intent["spec"].get("source", {}).get("utterance", "")
        for written in current_status(intent).get("pendingDecisions", ()):
            pending = PendingDecision.parse(written)
            why = objection(caller, intent, pending, approves=approves)
            found.append(
                Question(meta["name"], meta["namespace"], authors_of(intent), words, pending, why)
            )
    allowed = await mandate.among({(q.namespace, q.intent) for q in found if not q.not_yours})

    def checked(question: Question) -> Question:
        if question.not_yours:
            return question
        if (question.namespace, question.intent) not in allowed:
            why = f"you need the ClusterRole intentctl-approver in namespace {question.namespace}"
            return replace(question, not_yours=why)
        voted = approves and any(vote.user == caller.username for vote in question.decision.votes)
        return replace(question, not_yours=APPROVED) if voted else question

    return [checked(question) for question in found]


async def inbox(session: Session, *, everywhere: bool = False) -> list[Question]:
    """Every pending decision that the caller can see, the oldest first. It is read from the API
    server's cache, which may lag by a moment."""
    path = names.path("intents") if everywhere else session.path("intents")
    try:
        intents = await session.connection.items(path, **UNFINISHED)
    except ApiError as error:
        if error.status != 400:
            raise
        intents = await session.connection.items(path)
    found = await questions(Mandate(session), await session.caller(), intents)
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
    pending = await questions(Mandate(session), await session.caller(), [intent], approves=approves)
    if not pending:
        phase = current_status(intent).get("phase", "not yet seen by the controller")
        summary = current_status(intent).get("summary") if phase == "Pending" else None
        why = f" ({summary})" if summary else ""
        raise ClientError(f"Intent {name} waits for no decision: it is {phase}{why}")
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
    if not (found := await session.plan(intent)):
        return Review(question, None)
    state = found[1]
    needed = state.plan.certificate.permissions if state.plan.certificate else ()
    return Review(question, frozen_actions(intent, state, question.decision), tuple(needed))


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
