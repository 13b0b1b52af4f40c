"""The operator protocol's three requests, over HTTP."""

import hmac

from aiohttp import web
from pydantic import ValidationError

from intentctl.api.base import explain
from intentctl.api.invocation import UNKNOWN_INVOCATION, Request, Result
from intentctl.kit.invocations import BusyError, CannotTellError, Invocations

PATH = "/invoke"
_MAX_REQUEST = 16 << 20
_MAX_ID = 128


def application(invocations: Invocations, token: str | None) -> web.Application:
    async def dispatch(request: web.Request) -> Result:
        if request.method == "POST":
            return await invocations.start(await _parsed(request))
        ask = invocations.cancel if request.method == "DELETE" else invocations.lookup
        return await ask(request.match_info["id"])

    async def handle(request: web.Request) -> web.Response:
        given = request.headers.get("Authorization", "").encode(errors="replace")
        if token is not None and not hmac.compare_digest(given, f"Bearer {token}".encode()):
            raise web.HTTPUnauthorized(text="the bearer token is missing or wrong")
        try:
            result = await dispatch(request)
        except BusyError as error:
            raise web.HTTPTooManyRequests(text=str(error)) from None
        except CannotTellError as error:
            # To a POST, any 4xx would promise that nothing happened.
            status = 500 if request.method == "POST" else 410
            return web.Response(status=status, text=f"cannot tell: {error}")
        absent = result.error and result.error.code == UNKNOWN_INVOCATION
        return web.json_response(text=result.model_dump_json(), status=404 if absent else 200)

    app = web.Application(client_max_size=_MAX_REQUEST)
    one = f"{PATH}/{{id:[^/]{{1,{_MAX_ID}}}}}"
    app.add_routes([web.post(PATH, handle), web.get(one, handle), web.delete(one, handle)])
    return app


async def _parsed(request: web.Request) -> Request:
    # A web page can send other types to loopback without asking first.
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType(text="send application/json")
    try:
        parsed = Request.model_validate_json(await request.read())
    except ValidationError as error:
        raise web.HTTPBadRequest(text=explain(error, "request")) from None
    if not 0 < len(parsed.invocation_id) <= _MAX_ID:
        raise web.HTTPBadRequest(text=f"an invocation_id has 1 to {_MAX_ID} characters")
    return parsed
