"""An Intent's page. A tab that is slow to read comes as a section, after the page."""

from typing import Any

from aiohttp import web

from intentctl.api.base import Json
from intentctl.api.status import IntentStatus
from intentctl.client.actuals import actuals
from intentctl.client.dialect import dump
from intentctl.client.intents import Seen
from intentctl.client.knowledge.answers import Gaps
from intentctl.client.knowledge.dossiers import dossier
from intentctl.client.knowledge.tasks import tasks_of
from intentctl.client.looks import LOOKS, look_of
from intentctl.client.session import Session
from intentctl.client.statuses import authors_of, current_status, readiness
from intentctl.compiler.hashing import digest
from intentctl.console.context import session
from intentctl.console.drawing import layout
from intentctl.console.rendering import render
from intentctl.console.sections import section

routes = web.RouteTableDef()

INTENT = "/intents/{namespace}/{name}"
_LONGEST_YAML = 200_000
_ROWS = 100
_TELLING = {state: rank for rank, state in enumerate(LOOKS)}


def as_yaml(value: Any) -> str:
    text = dump(value).removesuffix("...\n").rstrip("\n")
    left = len(text) - _LONGEST_YAML
    return text if left <= 0 else f"{text[:_LONGEST_YAML]}\n… and {left:,} more characters"


async def heading(own: Session, intent: Json) -> Json:
    """What templates/intent/frame.html needs."""
    name, status = intent["metadata"]["name"], current_status(intent)
    return {
        "meta": intent["metadata"],
        "spec": intent["spec"],
        "base": INTENT.format(namespace=own.namespace, name=name),
        "status": IntentStatus.parse(status),
        "ready": readiness(intent),
        "authors": authors_of(intent),
        "seen": Seen.of(intent),
        "asked": digest([intent["metadata"]["uid"], status.get("openQuestions")])[-12:],
        "may_edit": await own.may("patch", "intents", name),
    }


@routes.get(INTENT)
async def tasks(request: web.Request) -> web.Response:
    own, gaps = session(request), Gaps()
    about = await dossier(own, request.match_info["name"], gaps)
    listed = tasks_of(about)
    shown = listed
    if len(listed) > _ROWS and "all" not in request.query:
        shown = sorted(listed, key=lambda task: _TELLING.get(task.state, 0))[:_ROWS]
    return render(
        "intent/tasks.html",
        **await heading(own, about.intent),
        tasks=[(task, look_of(task.state)) for task in shown],
        total=len(listed),
        drawing=layout(listed),
        unread=gaps.unread if about.goals else [],
    )


@routes.get(INTENT + "/{tab:actual|certificates|timeline}")
async def later_tab(request: web.Request) -> web.Response:
    own = session(request)
    top = await heading(own, await own.intent(request.match_info["name"]))
    source = request.rel_url.with_path(f"{request.path}/section").with_query(request.query)
    return render("intent/later.html", **top, tab=request.match_info["tab"], source=source)


@routes.get(INTENT + "/spec")
async def spec(request: web.Request) -> web.Response:
    own = session(request)
    intent = await own.intent(request.match_info["name"])
    return render("intent/spec.html", **await heading(own, intent), text=as_yaml(intent["spec"]))


@routes.get(INTENT + "/actual/section")
@section("intent/actual.html")
async def actual(request: web.Request) -> Json:
    found = await actuals(session(request), request.match_info["name"])
    base = INTENT.format_map(request.match_info)
    return {"found": found, "base": base, "as_yaml": as_yaml}
