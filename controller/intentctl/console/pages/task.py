"""One task: what it was given, what it gave, and each attempt at it."""

from contextlib import suppress
from typing import Any

from aiohttp import web

from intentctl.api.base import Json, timestamp
from intentctl.api.status import ProblemError
from intentctl.client.knowledge.answers import Gaps
from intentctl.client.knowledge.dossiers import Dossier, dossier, history_of
from intentctl.client.knowledge.tasks import tasks_of
from intentctl.client.looks import look_of
from intentctl.client.reading import readable
from intentctl.compiler import templates
from intentctl.compiler.graph import Task, unknown
from intentctl.console.context import session
from intentctl.console.pages.intent import INTENT, as_yaml
from intentctl.console.rendering import render
from intentctl.console.sections import section
from intentctl.engine.transitions import Status

routes = web.RouteTableDef()

_ENTRIES = 200


def _written(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _written(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_written, value))
    if isinstance(value, templates.Template):
        return "".join(p if isinstance(p, str) else f"${{{{ {p.source} }}}}" for p in value.parts)
    return value


def _inputs(about: Dossier, task: Task) -> tuple[Json, Json | None]:
    """As written and, if that has expressions whose values are known, as resolved."""
    if task.inputs:
        return task.inputs.options.dump(), None
    results, written = about.state.results, _written(task.template)
    if all(about.state.progress(read).status is Status.DONE for read in task.reads):
        with suppress(KeyError, ProblemError):
            outputs = {read: results[read].outputs for read in task.reads}
            resolved = templates.resolve(task.template, outputs)
            return written, resolved if resolved != written else None
    return written, None


@routes.get(INTENT + "/task")
async def page(request: web.Request) -> web.Response:
    gaps, id = Gaps(), request.query.get("id", "")
    about = await dossier(session(request), request.match_info["name"], gaps)
    nodes = {node.id: node for node in tasks_of(about)}
    # A repair or a revocation has tasks of its own, and those of the spec can still be read.
    if not (task := about.work.tasks.get(id) or about.contract.graph.tasks.get(id)):
        raise web.HTTPBadRequest(text=unknown(id[:253], nodes, "task"))
    node, result = nodes.get(id), about.state.results.get(id)
    if result and result.definition != task.definition:
        result = None
    way = about.state.progress(id).way if about.run else None
    task = task.way(way or (result.way if result else 0))
    written, resolved = _inputs(about, task)
    return render(
        "intent/task.html",
        base=INTENT.format_map(request.match_info),
        meta=about.intent["metadata"],
        task=task,
        node=node,
        look=look_of(node.state if node else ""),
        goal=about.goals.get(about.goal_of(id) or "", {}),
        needed_by=[other.id for other in nodes.values() if id in other.needs],
        written=as_yaml(written) if written else "",
        resolved=as_yaml(resolved) if resolved else "",
        outputs=as_yaml(result.outputs) if result else "",
        candidates=about.state.candidates.get(id, ()),
        unread=gaps.unread,
    )


@routes.get(INTENT + "/task/section")
@section("intent/attempts.html")
async def attempts(request: web.Request) -> Json:
    own, name, id = session(request), request.match_info["name"], request.query.get("id", "")
    entries = []
    if history := await history_of(own, name, await own.intent(name)):
        with readable(history):
            about = (entry for entry in history.bare.values() if entry["task"] == id)
            entries = [entry | {"at": timestamp(entry["at"])} for entry in about]
    return {"entries": entries[-_ENTRIES:], "total": len(entries)}
