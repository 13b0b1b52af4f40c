"""What the caller can decide."""

from aiohttp import web

from intentctl.console.rendering import render

routes = web.RouteTableDef()


@routes.get("/")
async def inbox(request: web.Request) -> web.Response:
    return render("inbox.html")
