"""What the pages of one launch share."""

import asyncio
from contextlib import suppress

from aiohttp import web

from intentctl.client.session import Caller, Session


class Pulse:
    """Counts changes, so that open pages know when to read again."""

    def __init__(self) -> None:
        self.count = 0
        self._next = asyncio.Event()

    def beat(self) -> None:
        self.count += 1
        self._next.set()
        self._next = asyncio.Event()

    async def after(self, seen: str, patience: float) -> int:
        if seen == str(self.count):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._next.wait(), patience)
        return self.count


class Console:
    def __init__(self, session: Session, caller: Caller) -> None:
        self.session = session
        self.caller = caller
        self.pulse = Pulse()

    @property
    def server(self) -> str:
        return str(self.session.connection.credentials.settings.host)


CONSOLE = web.AppKey("console", Console)


def console(request: web.Request) -> Console:
    return request.app[CONSOLE]


def session(request: web.Request) -> Session:
    """In the route's {namespace}, if it has one."""
    own = console(request).session
    return own.within(request.match_info["namespace"]) if "namespace" in request.match_info else own


async def form(request: web.Request) -> dict[str, str]:
    """Browsers send a line break as CRLF."""
    try:
        fields = await request.post()
    except (ValueError, LookupError):
        raise web.HTTPBadRequest(text="the form is not UTF-8") from None
    return {name: str(value).replace("\r\n", "\n") for name, value in fields.items()}
