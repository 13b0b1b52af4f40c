"""The part of a page that is read after it. See `later` in templates/parts.html."""

from collections.abc import Awaitable, Callable

from aiohttp import web
from aiohttp.typedefs import Handler

from intentctl.api.base import Json
from intentctl.client.errors import ClientError
from intentctl.client.session import in_plain_words
from intentctl.cluster.connection import ApiError
from intentctl.console.context import console
from intentctl.console.rendering import render

Reader = Callable[[web.Request], Awaitable[Json]]


def section(template: str, *, live: bool = True) -> Callable[[Reader], Handler]:
    """Renders what a function reads. A failure is shown in the section's place."""

    def serve(read: Reader) -> Handler:
        async def handler(request: web.Request) -> web.Response:
            source = request.rel_url if live else ""
            try:
                return render(template, source=source, **await read(request))
            except ClientError as error:
                why = str(error)
            except ApiError as error:
                why = in_plain_words(error, console(request).session.server)
            return render("section.html", source=source, why=why)

        return handler

    return serve
