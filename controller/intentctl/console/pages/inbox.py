"""What the caller can decide: the oldest decisions, and of those the gravest first."""

from aiohttp import web

from intentctl.client import decisions
from intentctl.console.context import console
from intentctl.console.rendering import render

routes = web.RouteTableDef()

_LISTED = 100
_FIRST_LIST_SECONDS = 0.8


@routes.get("/")
async def inbox(request: web.Request) -> web.Response:
    own = console(request)
    await own.roster.settled(_FIRST_LIST_SECONDS)
    waiting = [row.waiting for row in own.roster.rows.values() if row.waiting]
    found = await decisions.questions(own.mandate, own.caller, waiting)
    found.sort(key=lambda question: (question.decision.since, question.namespace, question.intent))
    yours = [question for question in found if not question.not_yours]
    others = [question for question in found if question.not_yours]
    weighed = await own.scales.weigh(yours[:_LISTED] + others[:_LISTED])
    for group in yours, others:
        group[:_LISTED] = sorted(
            group[:_LISTED], key=lambda q: weighed[q.decision.digest].stake.rank
        )
    return render(
        "inbox.html", roster=own.roster, yours=yours, others=others, weighed=weighed, listed=_LISTED
    )
