"""What the caller can decide, the gravest first and then the oldest."""

from aiohttp import web

from intentctl.client import decisions, stakes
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
    ranked = sorted(
        ((stakes.of_decision(question.decision), question) for question in found),
        key=lambda it: (it[0].rank, it[1].decision.since, it[1].namespace, it[1].intent),
    )
    return render(
        "inbox.html",
        roster=own.roster,
        yours=[it for it in ranked if not it[1].not_yours],
        others=[it for it in ranked if it[1].not_yours],
        gravest=stakes.gravest_line,
        listed=_LISTED,
    )
