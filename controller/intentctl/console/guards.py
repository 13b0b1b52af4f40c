"""Who may talk to the console.

There is no cookie, because a browser sends a host's cookies to each of its ports. The token comes
in the link's fragment, which is never sent; the script keeps it in the origin's own storage, and
puts it in a header. A request with no token gets only the empty frame and the static files.
"""

import secrets

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

HOST = "127.0.0.1"
LONGEST_BODY = 256 * 1024
FORM = "application/x-www-form-urlencoded"

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none';"
    " frame-ancestors 'none'",
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
    "Server": "intentctl",
}


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)


def guard(token: str, frame: Handler) -> Middleware:
    expected = f"Bearer {token}".encode()

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        _check_place(request)
        given = request.headers.get("Authorization")
        if given is None and request.method == "GET":
            static = isinstance(request.match_info.route.resource, web.StaticResource)
            return await (handler if static else frame)(request)
        if not secrets.compare_digest((given or "").encode(errors="replace"), expected):
            raise web.HTTPUnauthorized(text="open the link that `intentctl ui` printed")
        if request.method == "POST" and request.content_type != FORM:
            raise web.HTTPUnsupportedMediaType(text=f"a form is sent as {FORM}")
        return await handler(request)

    return check


def _check_place(request: web.Request) -> None:
    _, port = request.get_extra_info("sockname", (HOST, 0))
    host = request.headers.get("Host")
    if host not in (f"{HOST}:{port}", f"localhost:{port}"):
        raise web.HTTPMisdirectedRequest(text=f"the console is at http://{HOST}:{port}/")
    own = f"http://{host}"
    if request.headers.get("Origin", own if request.method == "GET" else "") != own:
        raise web.HTTPForbidden(text="only the console's own pages may send this")
