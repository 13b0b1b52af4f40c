"""The review backlog, the Intents by phase, and the installation."""

import time

from aiohttp import web

from intentctl.api.base import Json
from intentctl.client.doctor import examine
from intentctl.client.errors import ClientError
from intentctl.client.health import health_of, trend
from intentctl.console.context import console
from intentctl.console.pages.listing import PATIENCE
from intentctl.console.rendering import render
from intentctl.console.sections import section

routes = web.RouteTableDef()


@routes.get("/health")
async def health(request: web.Request) -> web.Response:
    roster = console(request).roster
    await roster.settled(PATIENCE)
    return render("health.html", roster=roster, health=health_of(roster.rows.values(), time.time()))


@routes.get("/health/section")
@section("trend.html", live=False)
async def backlog_trend(request: web.Request) -> Json:
    own = console(request)
    await own.roster.settled()
    if own.roster.stale:
        raise ClientError(f"whether the backlog is growing is not known: {own.roster.stale}")
    rows = list(own.roster.rows.values())
    return {"trend": await trend(own.session, own.roster.scope, rows, time.time())}


@routes.get("/health/installation")
async def installation(request: web.Request) -> web.Response:
    return render("installation.html")


@routes.get("/health/installation/section")
@section("checks.html", live=False)
async def checks(request: web.Request) -> Json:
    return {"results": await examine(console(request).session)}
