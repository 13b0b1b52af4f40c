"""One decision: all that its digest stands for, and the vote on exactly that digest."""

import time
from dataclasses import dataclass
from typing import Literal

from aiohttp import web

from intentctl.api.base import Json
from intentctl.api.status import PendingDecision
from intentctl.client import decisions, stakes, voting
from intentctl.client.answering import typed
from intentctl.client.decisions import Question, Review
from intentctl.client.errors import ClientError
from intentctl.client.session import AbsentError
from intentctl.client.stakes import Stake
from intentctl.client.statuses import current_status
from intentctl.client.words import count
from intentctl.cluster.connection import ApiError
from intentctl.console import folding
from intentctl.console.context import console, form, session
from intentctl.console.rendering import decision_url, done, render
from intentctl.engine.attesting import OUTPUTS, reported

routes = web.RouteTableDef()

_WHICH = "{namespace}/{name}/{decision:.+}"
_UNCOUNTED_SECONDS = 600
_ASSUMES = "assumes: "


@dataclass(frozen=True, slots=True)
class Standing:
    """A decision as it is now, compared with the digest that a page shows."""

    state: Literal["open", "changed", "planning", "closed", "deleted"]
    intent: Json
    question: Question | None = None
    cannot_reject: str = ""

    @property
    def status(self) -> Json:
        return current_status(self.intent) if self.intent else {}

    @property
    def others(self) -> list[Json]:
        """The Intent's other pending decisions."""
        own = self.question.decision.id if self.question else None
        return [asked for asked in self.status.get("pendingDecisions", ()) if asked["id"] != own]


async def _standing(request: web.Request, digest: str | None) -> Standing:
    """Read from the API server, never from the roster."""
    own, which = console(request), request.match_info
    try:
        intent = await session(request).intent(which["name"])
    except AbsentError:
        if digest is None:
            raise
        return Standing("deleted", {})

    async def asked(*, approves: bool) -> Question | None:
        found = await decisions.questions(own.mandate, own.caller, [intent], approves=approves)
        return next((q for q in found if q.decision.id == which["decision"]), None)

    to_approve, to_reject = await asked(approves=True), await asked(approves=False)
    if not (to_approve and to_reject):
        return Standing("closed" if current_status(intent) else "planning", intent)
    if digest not in (None, to_approve.decision.digest):
        return Standing("changed", intent)
    return Standing("open", intent, to_approve, to_reject.not_yours)


async def _reviewed(request: web.Request, digest: str) -> tuple[Standing, Review]:
    now = await _standing(request, digest)
    if not now.question:
        gone = "the change is no longer the one shown here, or has been decided"
        raise web.HTTPConflict(text=f"nothing was done: {gone}")
    return now, await decisions.review(session(request), now.question)


@routes.get(f"/decisions/{_WHICH}")
async def decision(request: web.Request) -> web.Response:
    now = await _standing(request, None)
    if not now.question:
        return render("decided.html", now=now, **request.match_info)
    review, pending = await decisions.review(session(request), now.question), now.question.decision
    actions, cautions = review.actions or (), pending.cautions or ()
    return render(
        "decision.html",
        **request.match_info,
        now=now,
        source=_source(request, pending.digest),
        unwatched=console(request).roster.scope not in ("", now.question.namespace),
        review=review,
        asked=pending,
        stake=stakes.of_decision(pending, review.actions),
        set_by=decisions.set_by(pending),
        owners=decisions.owners(pending.owners.users, pending.owners.groups),
        diffs=folding.fitted(actions),
        final=[shown for shown in actions if not shown.reversible],
        undoing=decisions.undoing(actions),
        assumptions=[line.removeprefix(_ASSUMES) for line in cautions if line.startswith(_ASSUMES)],
        cautions=[line for line in cautions if not line.startswith(_ASSUMES)],
    )


@routes.get(f"/standing/{_WHICH}")
async def standing(request: web.Request) -> web.Response:
    """The parts of an open page that follow the cluster."""
    digest = request.query.get("digest", "")
    now, source = await _standing(request, digest), _source(request, digest)
    return render("standing.html", now=now, source=source, **request.match_info)


def _source(request: web.Request, digest: str) -> str:
    return f"{decision_url(**request.match_info, view='standing')}?digest={digest}"


@routes.get(f"/diffs/{_WHICH}")
async def diffs(request: web.Request) -> web.Response:
    """One action unfolded, or all."""
    _, review = await _reviewed(request, request.query.get("digest", ""))
    wanted = folding.unfolded(review.actions or (), request.query.get("action"))
    return render("diffs.html", diffs=wanted)


@routes.post(f"/decisions/{_WHICH}")
async def vote(request: web.Request) -> web.Response:
    fields, casting = await form(request), console(request).casting
    key = digest, verdict = fields.get("digest", ""), fields.get("verdict", "")
    if verdict not in ("Approve", "Reject"):
        raise ClientError("the verdict must be Approve or Reject")
    if casting.get(key, 0) > time.monotonic():
        raise web.HTTPConflict(text="your vote has been sent, and waits to be counted")
    casting[key], unsure = time.monotonic() + _UNCOUNTED_SECONDS, False
    try:
        now, review = await _reviewed(request, digest)
        stated = _stated(now, review, fields, approves=verdict == "Approve")
        unsure = True
        cast = await voting.vote(session(request), review.question, stated)
        unsure = False
    except ApiError as error:
        unsure &= error.passing
        raise
    finally:
        if not unsure:
            del casting[key]
    if not cast.counted:
        raise web.HTTPConflict(text=f"your vote is ignored: {cast.why}")
    if verdict == "Reject":
        return done("Rejected. Your vote counted.")
    more = f"; it needs {count(cast.missing, 'more approval')}" if cast.missing else ""
    settles = stakes.of_decision(review.question.decision) in (Stake.UNKNOWN, Stake.STEP)
    return done("Your word is recorded." if settles else f"Approved. Your vote counted{more}.")


def _stated(now: Standing, review: Review, fields: dict[str, str], *, approves: bool) -> Json:
    question = review.question
    settles = stakes.of_decision(question.decision) is Stake.UNKNOWN
    if why := question.not_yours if approves else now.cannot_reject:
        raise ClientError(f"no vote was cast: {why}")
    if approves and review.actions is None:
        raise ClientError("no vote was cast, as the whole change is not shown")
    if settles and not approves:
        raise ClientError("an unknown outcome cannot be rejected; say whether the call happened")
    comment = fields.get("comment", "").strip() or None
    stated = voting.statement(question, approves=approves, comment=comment)
    stated |= _choice(question.decision, fields) if approves else {}
    if settles and reported(stated["answers"][OUTPUTS.id]) is None:
        raise ClientError("the outputs must be a JSON object")
    voting.spec_of(stated)
    return stated


def _choice(pending: PendingDecision, fields: dict[str, str]) -> Json:
    stated: Json = {}
    if pending.options:
        if fields.get("option") not in [option.id for option in pending.options]:
            raise ClientError("choose an option")
        stated["option"] = fields["option"]
    given = {prompt.id: fields.get(f"answer.{prompt.id}", "") for prompt in pending.answers or ()}
    for prompt in pending.answers or ():
        if prompt.choices:  # sent by position, as the page spells out invisible characters
            by_position = {str(at): choice for at, choice in enumerate(prompt.choices)}
            if given[prompt.id] not in by_position:
                raise ClientError(f"choose an answer to {prompt.id}")
            given[prompt.id] = by_position[given[prompt.id]]
    return stated | ({"answers": typed(pending.answers, given)} if pending.answers else {})
