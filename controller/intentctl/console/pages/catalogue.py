"""What can be done, and what must hold."""

from urllib.parse import urlsplit

from aiohttp import web

from intentctl.api import names, outcomes
from intentctl.api.base import Json
from intentctl.client import compiling
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.console.context import session
from intentctl.console.pages.intent import as_yaml
from intentctl.console.rendering import render

routes = web.RouteTableDef()

_SHOWN = {"version", "provides", "description", "effects", "idempotent", "verify", "cost", "risk"}
_SHOWN |= {"latency", "attempts", "inputSchema", "outputSchema"}
"""An executor is never among them: its address, headers and environment may hold a credential."""


async def _listed(own: Session, plural: str) -> list[Json] | None:
    """None if the caller may not list them."""
    try:
        return await own.connection.items(names.path(plural))
    except ApiError as error:
        if error.status != 403:
            raise
        return None


def _capability(stored: Json) -> Json:
    spec = stored["spec"]
    kind, executor = next(iter(spec["executor"].items()), ("", Json()))
    return {key: spec.get(key) for key in _SHOWN} | {
        "name": stored["metadata"]["name"],
        "kind": kind,
        "host": _host(executor.get("url", "")),
        "compensated": "compensation" in spec,
        "flaws": [flaw.message for flaw in compiling.capability(stored)],
    }


def _host(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


def _policy(stored: Json) -> Json:
    name, spec = stored["metadata"]["name"], stored["spec"]
    flaws = [flaw.message for flaw in compiling.policy(name, spec)]
    return {"name": name, "spec": spec, "flaws": flaws}


@routes.get("/catalogue")
async def catalogue(request: web.Request) -> web.Response:
    own = session(request)
    offered, enacted = await together(_listed(own, p) for p in ("capabilities", "intentpolicies"))
    return render(
        "catalogue.html",
        capabilities=offered and list(map(_capability, offered)),
        policies=enacted and list(map(_policy, enacted)),
        built_in=[name for name in outcomes.INPUTS if name not in outcomes.INTERNAL],
        as_yaml=as_yaml,
    )
