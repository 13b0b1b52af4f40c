"""What the pages of one launch share."""

from dataclasses import dataclass, field

from aiohttp import web

from intentctl.client.decisions import Mandate
from intentctl.client.roster import Roster
from intentctl.client.session import Caller, Session
from intentctl.client.stakes import Scales


@dataclass(frozen=True, slots=True)
class Console:
    session: Session
    caller: Caller
    roster: Roster
    """Live pages are read again when it changes."""
    mandate: Mandate
    scales: Scales
    casting: dict[tuple[str, str], float] = field(default_factory=dict)
    """By digest and verdict: until when a vote that was sent keeps a second one from being sent."""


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
