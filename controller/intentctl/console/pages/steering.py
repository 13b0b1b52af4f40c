"""What an author can do from an Intent's page. Each form names the Intent that was displayed."""

from aiohttp import web

from intentctl.client import adopting, answering, intents
from intentctl.client.errors import ClientError
from intentctl.client.intents import Seen, Written
from intentctl.console.context import form, session
from intentctl.console.pages.intent import INTENT
from intentctl.console.rendering import done, sentence

routes = web.RouteTableDef()

_COMMANDS = {
    "pause": intents.pause,
    "resume": intents.resume,
    "retry": intents.retry,
    "revoke": intents.revoke,
}
_ANSWER = "answer."


def _displayed(fields: dict[str, str]) -> Seen:
    try:
        return Seen(fields["uid"], int(fields["generation"]), fields["retry"])
    except (KeyError, ValueError):
        raise ClientError("the form does not say which Intent you saw; reload the page") from None


def _said(written: Written, displayed: Seen) -> web.Response:
    """The new generation is worked out, as one that was read could be someone else's edit."""
    said = "; ".join((f"Intent {written.name} {written.result}", *written.warnings))
    edited = written.result not in ("unchanged", "retried")
    return done(sentence(said), generation=displayed.generation + edited)


@routes.post(INTENT + "/{command:pause|resume|retry|revoke}")
async def command(request: web.Request) -> web.Response:
    act, displayed = _COMMANDS[request.match_info["command"]], _displayed(await form(request))
    return _said(await act(session(request), request.match_info["name"], displayed), displayed)


@routes.post(INTENT + "/answer")
async def answer(request: web.Request) -> web.Response:
    fields, name = await form(request), request.match_info["name"]
    given = {k.removeprefix(_ANSWER): v for k, v in fields.items() if k.startswith(_ANSWER) and v}
    if not given:
        raise ClientError("answer at least one question")
    displayed = _displayed(fields)
    return _said(await answering.answer(session(request), name, given, displayed), displayed)


@routes.post(INTENT + "/adopt")
async def adopt(request: web.Request) -> web.Response:
    fields, name = await form(request), request.match_info["name"]
    candidate, account = fields.get("candidate", ""), fields.get("account", "").strip() or None
    displayed = _displayed(fields)
    return _said(
        await adopting.adopt(session(request), name, candidate, account, displayed), displayed
    )
