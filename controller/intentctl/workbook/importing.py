"""Checks a workbook's commands against the cluster, and submits them as the caller."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from intentctl.api.base import Json
from intentctl.api.status import PendingDecision, Phase
from intentctl.client import decisions, histories, intents, voting
from intentctl.client.actuals import actuals
from intentctl.client.answering import meant, pairs, typed
from intentctl.client.archive import Archive
from intentctl.client.differences import Budget
from intentctl.client.errors import ClientError
from intentctl.client.intents import Seen, StaleError
from intentctl.client.knowledge.answers import Gaps
from intentctl.client.knowledge.dossiers import checked
from intentctl.client.roster import Row, row_of
from intentctl.client.session import AbsentError, Session, in_plain_words
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import Turns, together
from intentctl.compiler.hashing import canonical
from intentctl.governance.history import History
from intentctl.governance.rules import Decision
from intentctl.governance.votes import choice_fault
from intentctl.workbook import text
from intentctl.workbook.keys import Cluster, Key
from intentctl.workbook.layout import MEANINGS, VOTES, Verb
from intentctl.workbook.reading import Order
from intentctl.workbook.receipts import Receipts
from intentctl.workbook.rows import meaning
from intentctl.workbook.snapshot import AT_ONCE

_WRITES = {
    Verb.RUN: intents.resume,
    Verb.PAUSE: intents.pause,
    Verb.RETRY: intents.retry,
    Verb.CANCEL: intents.revoke,
}
_DESIRES = {Verb.RUN: "Active", Verb.PAUSE: "Paused", Verb.CANCEL: "Revoked"}
_RETRIABLE = Phase.FAILED, Phase.BLOCKED, Phase.SUCCEEDED, Phase.REVOKED


class Result(StrEnum):
    READY = "ready"
    DONE = "done"
    ALREADY = "already"
    REFUSED = "refused"
    FAULT = "fault"
    """Reverifying found something wrong."""
    UNKNOWN = "unknown"
    """Reverifying could not check everything."""
    ERROR = "error"
    """The cluster or the controller did not answer, so it may have happened."""


@dataclass(frozen=True, slots=True)
class Step:
    order: Order
    result: Result
    message: str
    seen: Seen | None = None
    review: decisions.Review | None = None
    stated: Json | None = None
    """The vote."""


class Import:
    def __init__(self, session: Session, receipts: Receipts, archive: str | None) -> None:
        self._session, self._receipts, self._archive = session, receipts, archive
        self._user = ""
        self._approvals: dict[str, asyncio.Task[list[Json]]] = {}
        self.warnings: set[str] = set()

    async def preview(self, orders: list[Order], namespace: str | None) -> list[Step]:
        """Writes nothing. With a `namespace`, rows of any other are refused."""
        self._user = (await self._session.caller()).username
        cluster, turns = await Cluster.of(self._session), Turns(AT_ONCE)
        keys = [order.key for order in orders if order.key and order.key.uid]
        if keys and not any(map(cluster.exported, keys)):
            other = f"the workbook was exported from another cluster than {cluster.address}"
            raise ClientError(f"{other}; its Guide sheet says which. Choose that with --context")

        async def check(step: Step) -> Step:
            if (order := step.order).fault or not (key := order.key):
                raise ClientError(order.fault)
            if not cluster.exported(key):
                raise ClientError("its row was exported from another cluster")
            if namespace not in (None, key.namespace):
                raise ClientError(f"it is not in namespace {namespace}, which -n names")
            async with turns.of(""):
                return await self._check(order, key)

        steps = await together(self._attempt(check, Step(o, Result.READY, "")) for o in orders)
        unheld = _unheld(steps)
        return [_held_back(step, unheld) for step in steps]

    async def submit(self, steps: list[Step], tell: Callable[[Step], None]) -> list[Step]:
        """Votes go last, so that a pause holds what they allow."""
        self._user, found = (await self._session.caller()).username, list(steps)
        unheld: set[str] = set()
        for at, step in sorted(enumerate(steps), key=lambda pair: pair[1].order.command in VOTES):
            if step.result is Result.READY:
                found[at] = _held_back(step, unheld)
                if found[at] is step:
                    found[at] = await self._attempt(self._submit, step)
                unheld |= _unheld([found[at]])
                tell(found[at])
            if found[at].result not in (Result.REFUSED, Result.ERROR):
                try:
                    self._receipts.add(step.order, self._by(step.order))
                except OSError as error:
                    self.warnings.add(f"cannot write {self._receipts.file}: {error.strerror}")
        return found

    def _by(self, order: Order) -> str:
        if order.command == Verb.ARCHIVE:
            return self._archive or ""
        return self._user if order.command in VOTES else ""

    async def _attempt(self, job: Callable[[Step], Awaitable[Step]], step: Step) -> Step:
        try:
            return await job(step)
        except (StaleError, AbsentError) as error:
            return replace(step, result=Result.REFUSED, message=f"stale: {error}; export again")
        except ClientError as error:
            return replace(step, result=Result.REFUSED, message=str(error))
        except ApiError as error:
            said = in_plain_words(error, self._session.connection.credentials.settings.host)
            result = Result.ERROR if error.passing else Result.REFUSED
            return replace(step, result=result, message=said)

    async def _check(self, order: Order, key: Key) -> Step:
        home, verb = self._session.within(key.namespace), Verb(order.command)
        if verb is not Verb.REVERIFY and self._receipts.has(order, self._by(order)):
            return Step(order, Result.ALREADY, "it was imported before")
        intent = await home.intent(key.name)
        now, row = Seen.of(intent), row_of(intent)
        replace(now, uid=key.uid).check(intent)
        if verb in VOTES:
            return await self._check_vote(home, order, key, intent)
        edited, retried = str(now.generation) != key.generation, now.retry != key.retry
        if edited and _DESIRES.get(verb) == row.desired_state:
            return Step(
                order, Result.ALREADY, f"it has become {row.desired_state} since the export"
            )
        if retried and verb is Verb.RETRY and not edited:
            return Step(order, Result.ALREADY, "it has been retried since the export")
        generation = int(key.generation) if key.generation.isdecimal() else 0
        Seen(key.uid, generation, key.retry if retried else now.retry).check(intent)
        if verb is Verb.PAUSE and row.desired_state == _DESIRES[verb]:
            return Step(order, Result.ALREADY, "it is paused")
        if verb in _WRITES:
            _applies(verb, key, row)
            if not await home.may("patch", "intents", key.name):
                role = f"the ClusterRole intentctl-author in namespace {key.namespace}"
                raise ClientError(f"you may not change it; you need {role}")
        if verb is Verb.ARCHIVE and not self._archive:
            raise ClientError("it needs a destination; add --archive-to DIR or s3://BUCKET/PREFIX")
        said = MEANINGS[verb].replace("the place that --archive-to names", self._archive or "")
        run = f" (run {row.run})" if row.run else ""
        return Step(order, Result.READY, f"It is {row.phase}{run}. {said}", now)

    async def _check_vote(self, home: Session, order: Order, key: Key, intent: Json) -> Step:
        approves, digest = order.command == Verb.APPROVE, f"sha256:{key.digest}"
        if home.namespace not in self._approvals:
            listing = home.connection.items(home.path("approvals"))
            self._approvals[home.namespace] = asyncio.create_task(listing)
        for approval in await self._approvals[home.namespace]:
            spec, name = approval["spec"], approval["metadata"]["name"]
            mine = spec.get("approver", {}).get("username") == self._user
            if mine and (spec["digest"], spec["verdict"]) == (digest, order.command.title()):
                if why := _ignored(intent, name):
                    again = "to vote again, use `intentctl approve` or `intentctl reject`"
                    raise ClientError(f"your vote, Approval {name}, is ignored: {why}; {again}")
                return Step(order, Result.ALREADY, f"your vote is Approval {name}")
        question = await _question(home, key, intent, approves=approves)
        if question.not_yours:
            raise ClientError(f"it is not yours to decide: {question.not_yours}")
        review = await decisions.review(home, question)
        actions = None if key.cut else review.actions
        if approves and (actions is None or not text.fits(text.change(actions, Budget()))):
            instead = f"intentctl approve {key.name} -n {key.namespace}"
            raise ClientError(f"the sheet does not show the whole change; use `{instead}`")
        stated = voting.statement(question, approves=approves, comment=order.comment or None)
        stated |= _choice(question.decision, order) if approves else {}
        voting.spec_of(stated)
        given = {k: stated[k] for k in ("option", "answers", "comment") if stated.get(k)}
        said = f"Votes to {order.command} {question.decision.id}, as {self._user}"
        said += f", with {canonical(given).decode()}." if given else "."
        said += "" if approves else " That fails the run."
        return Step(order, Result.READY, said, review=review, stated=stated)

    async def _submit(self, step: Step) -> Step:
        key, verb = step.order.key, Verb(step.order.command)
        assert key
        home, result = self._session.within(key.namespace), Result.DONE
        if step.stated:
            result, said = await _vote(home, key, step.stated)
        elif verb in _WRITES:
            written = await _WRITES[verb](home, key.name, step.seen)
            said = "; ".join((written.result, *written.warnings))
        elif verb is Verb.REVERIFY:
            result, said = await _reverify(home, key)
        else:
            history = await _history(home, key)
            new = await asyncio.to_thread(Archive(self._archive or "").store, history)
            said = f"archived in {self._archive}; Records: {len(history.records)}, new: {new}"
        return replace(step, result=result, message=said)


def _unheld(steps: list[Step]) -> set[str]:
    """The uids of the Intents that were to be paused, and are not."""
    failed = (step.order for step in steps if step.result in (Result.REFUSED, Result.ERROR))
    return {order.key.uid for order in failed if order.key and order.command == Verb.PAUSE}


def _held_back(step: Step, unheld: set[str]) -> Step:
    order = step.order
    if step.stated and order.command == Verb.APPROVE and order.key and order.key.uid in unheld:
        return Step(order, Result.REFUSED, "the pause of its Intent was refused, so it would run")
    return step


def _applies(verb: Verb, key: Key, row: Row) -> None:
    if verb in (Verb.RETRY, Verb.CANCEL) and row.run and key.run not in ("", str(row.run)):
        raise StaleError(f"Intent {row.name} has gone on from run {key.run} to run {row.run}")
    if verb is Verb.RETRY:
        if row.phase.lower() != key.phase:
            raise StaleError(f"Intent {row.name} has become {row.phase} since you saw it")
        if row.phase not in _RETRIABLE:
            raise ClientError(f"it does not apply: the Intent is {row.phase}, and has not ended")
    elif row.desired_state in (_DESIRES[verb], "Revoked"):
        state = "not paused" if row.desired_state == "Active" else row.desired_state.lower()
        advice = "; for a new run, use retry" * (state == "not paused" and row.phase in _RETRIABLE)
        raise ClientError(f"it does not apply: the Intent is {state}{advice}")


def _ignored(intent: Json, approval: str) -> str:
    votes = (vote for asked in row_of(intent).pending for vote in asked.ignored_votes)
    return next((vote.why for vote in votes if vote.approval == approval), "")


async def _question(home: Session, key: Key, intent: Json, *, approves: bool) -> decisions.Question:
    digest, pending = f"sha256:{key.digest}", intent.get("status", {}).get("pendingDecisions", ())
    if all(asked["digest"] != digest for asked in pending):
        fate = "it was decided, or is now another change"
        raise StaleError(f"Intent {key.name} no longer waits for the change in this row: {fate}")
    return (await decisions.choose(home, key.name, None, digest, approves=approves))[0]


def _choice(asked: PendingDecision, order: Order) -> Json:
    given = pairs(re.split(r"\n|;(?=\s*[\w-]+\s*=)", order.answers))
    stated: Json = {"answers": typed(asked.answers or (), given)} if given else {}
    if order.option:
        stated["option"] = meant(order.option, (option.id for option in asked.options or ()))
    form = Decision(asked.id, "", (), (), 1, 0, False, "")
    form = replace(form, options=tuple(asked.options or ()), answers=tuple(asked.answers or ()))
    if fault := choice_fault(form, stated):
        raise ClientError(f"{fault}; see the columns Option and Answers")
    return stated


async def _vote(home: Session, key: Key, stated: Json) -> tuple[Result, str]:
    approves = stated["verdict"] == "Approve"
    question = await _question(home, key, await home.intent(key.name), approves=approves)
    try:
        cast = await voting.vote(home, question, stated)
    except ClientError as error:
        return Result.ERROR, str(error)
    if not cast.counted:
        return Result.REFUSED, f"your vote, Approval {cast.approval}, is ignored: {cast.why}"
    more = f"; approvals still needed: {cast.missing}" * (approves and cast.missing > 0)
    return Result.DONE, f"your vote on {cast.decision} counted{more}"


async def _history(home: Session, key: Key) -> History:
    for history in await histories.in_cluster(home, key.name):
        if history.intent_uid == key.uid:
            return history
    raise ClientError("it has no history yet")


async def _reverify(home: Session, key: Key) -> tuple[Result, str]:
    history, gaps = await _history(home, key), Gaps()
    faults, signed = await checked(home, history, gaps)
    found = await actuals(home, key.name)
    verdict = "does NOT verify" if faults else "verifies" if signed else "is whole"
    matching = sum(one.verdict == "Matches" for one in found.objects)
    others = [one for one in found.objects if one.verdict != "Matches"]
    said = [f"its history {verdict}", *map(str, faults[:5])]
    said += [f"objects that match: {matching} of {len(found.objects)}"]
    said += [f"{one.object}: {one.verdict} ({meaning(one, found.kept)})" for one in others[:10]]
    said += [f"not read: {what}" for what in (*gaps.unread, *found.unread)[:5]]
    if faults or any(one.done and one.verdict != "Unread" for one in others):
        return Result.FAULT, "; ".join(said)
    unread = not signed or any(one.verdict == "Unread" for one in others)
    return Result.UNKNOWN if unread else Result.DONE, "; ".join(said)
