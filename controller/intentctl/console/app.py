"""The server."""

import asyncio
import logging
import os
import pkgutil
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from intentctl.client.decisions import Mandate
from intentctl.client.errors import ClientError
from intentctl.client.roster import following
from intentctl.client.session import AbsentError, Session, in_plain_words
from intentctl.client.stakes import Scales
from intentctl.client.words import printable
from intentctl.cluster.connection import ApiError
from intentctl.console import guards, pages
from intentctl.console.context import CONSOLE, Console, console
from intentctl.console.rendering import render, sentence

_QUIET_SECONDS = 20
"""A live page is read again this often even if no Intent changes."""
_TITLES = {
    403: "You may not see this",
    404: "Not found",
    500: "The console failed",
    502: "The cluster does not answer",
}


async def _frame(request: web.Request) -> web.Response:
    return render("frame.html")


async def _pulse(request: web.Request) -> web.Response:
    roster = console(request).roster
    if request.query.get("seen") == str(roster.version):
        with suppress(TimeoutError):
            await asyncio.wait_for(roster.changed(roster.version), _QUIET_SECONDS)
    return web.Response(text=str(roster.version))


async def _caller(request: web.Request) -> web.Response:
    own = console(request)
    return web.json_response({"user": printable(own.caller.username), "server": own.session.server})


@web.middleware
async def _explained(request: web.Request, handler: Handler) -> web.StreamResponse:
    seen = console(request).roster.version  # before the read, so that no change is missed
    try:
        response = await handler(request)
    except Exception as error:
        status, message = _in_words(request, error)
        if request.method == "GET":
            title = _TITLES.get(status, "This cannot be shown")
            response = render("error.html", title=title, message=message)
        else:
            response = web.json_response({"message": printable(sentence(message))})
        response.set_status(status)
    response.headers["Pulse"] = str(seen)
    return response


def _in_words(request: web.Request, error: Exception) -> tuple[int, str]:
    match error:
        case web.HTTPNotFound():
            return 404, "there is no such page"
        case web.HTTPException():
            return error.status, error.text or error.reason
        case ClientError():
            return 404 if isinstance(error, AbsentError) else 400, str(error)
        case ApiError():
            status = 502 if error.passing else error.status
            return status, in_plain_words(error, console(request).session.server)
    logging.getLogger(__name__).error("cannot serve %r", request.path, exc_info=error)
    return 500, "the cause is in the terminal where `intentctl ui` runs"


def _application(shared: Console, token: str) -> web.Application:
    app = web.Application(
        middlewares=[guards.guard(token, _frame), _explained], client_max_size=guards.LONGEST_BODY
    )
    app[CONSOLE] = shared
    app.on_response_prepare.append(guards.add_headers)
    app.router.add_static("/static", Path(__file__).with_name("static"))
    app.add_routes([web.get("/pulse", _pulse), web.get("/caller", _caller)])
    for module in pkgutil.iter_modules(pages.__path__, f"{pages.__name__}."):
        app.add_routes(getattr(import_module(module.name), "routes", ()))
    return app


@asynccontextmanager
async def serving(session: Session, port: int = 0) -> AsyncIterator[str]:
    """Gives the link that opens the console. Whoever has it acts as the caller."""
    caller, token = await session.caller(), secrets.token_urlsafe(32)
    try:
        listener = socket.create_server((guards.HOST, port))
    except OSError as error:
        raise ClientError(
            f"cannot listen on port {port}: {os.strerror(error.errno or 0)}"
        ) from None
    with listener:
        async with following(session) as roster:
            own = Console(session, caller, roster, Mandate(session), Scales(session))
            app = _application(own, token)
            runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
            await runner.setup()
            try:
                await web.SockSite(runner, listener).start()
                yield f"http://{guards.HOST}:{listener.getsockname()[1]}/#token={token}"
            finally:
                await runner.cleanup()
