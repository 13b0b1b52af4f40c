"""kopf's watches. Each handler only hands the event on: it writes nothing and returns nothing."""

import itertools
from collections.abc import Callable
from typing import Any

import kopf
from aiohttp import ClientHandlerType, ClientRequest, ClientResponse

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.cluster.connection import WATCH_SECONDS, new_session
from intentctl.cluster.nesting import ShallowStream
from intentctl.operators.controller import Controller
from intentctl.runtime.admission import GUARD_KINDS, GUARD_LABEL
from intentctl.runtime.rights import started
from intentctl.runtime.sources import PROPOSALS

_ADMISSION = "admissionregistration.k8s.io"


class _NoDiffBase(kopf.DiffBaseStorage):
    """kopf would copy every object to compare it with a last state that no handler here uses."""

    def build(self, **_: Any) -> Any:
        return {}

    def fetch(self, **_: Any) -> None:
        return None

    def store(self, **_: Any) -> None:
        return None


def settings() -> kopf.OperatorSettings:
    chosen = kopf.OperatorSettings()
    chosen.posting.enabled = False
    chosen.scanning.disabled = True
    chosen.persistence.diffbase_storage = _NoDiffBase()
    chosen.watching.server_timeout = WATCH_SECONDS
    chosen.watching.client_timeout = WATCH_SECONDS + 10
    chosen.networking.connect_timeout = 10
    chosen.networking.error_backoffs = itertools.repeat(1)  # or an outage would end the operator
    chosen.process.ultimate_exiting_timeout = None
    for kind in GUARD_KINDS:
        chosen.watching.label_selectors[_ADMISSION, kind] = GUARD_LABEL
    chosen.watching.label_selectors[names.GROUP, "taskgraphs"] = PROPOSALS
    return chosen


def registry(controller: Controller) -> kopf.OperatorRegistry:
    handlers, hub = kopf.OperatorRegistry(), controller.hub
    credentials = hub.connection.credentials

    async def authorize(request: ClientRequest, send: ClientHandlerType) -> ClientResponse:
        """The token is read for each request, so that kopf follows its rotation."""
        if token := await credentials.header():
            request.headers["Authorization"] = token
        request.server_hostname = credentials.settings.tls_server_name
        response = await send(request)
        response.content = ShallowStream(response.content)  # type: ignore[assignment]
        return response

    @kopf.on.login(registry=handlers)
    async def login(**_: Any) -> kopf.AiohttpSession:
        session = new_session(
            credentials, middlewares=(authorize,), proxy=credentials.settings.proxy
        )
        return kopf.AiohttpSession(server=credentials.settings.host, aiohttp_session=session)

    def watch(*resource: str, tell: Callable[[Json, str | None], object]) -> None:
        async def handle(event: Any, **_: Any) -> None:
            tell(event["object"], event["type"])

        group, version, plural = resource
        kopf.on.event(group, version, plural, id=plural, registry=handlers)(handle)

    def intent(item: Json, kind: str | None) -> None:
        controller.saw(item, deleted=kind == "DELETED", live=kind is not None)

    def approval(item: Json, kind: str | None) -> None:
        hub.ballots.saw(item, deleted=kind == "DELETED")
        if kind:
            hub.ballots.heard(item)

    def namespace(item: Json, kind: str | None) -> None:
        name, labels = item["metadata"]["name"], item["metadata"].get("labels", {})
        if name in hub.policies.labels and (
            kind == "DELETED" or hub.policies.labels[name] != labels
        ):
            started(hub.policies.read_namespace(name))

    ours = names.GROUP, names.VERSION
    watch(*ours, "intents", tell=intent)
    watch(*ours, "approvals", tell=approval)
    watch(*ours, "intentpolicies", tell=lambda *_: started(hub.policies.read()))
    watch(*ours, "capabilities", tell=lambda *_: started(hub.policies.catalogue.read()))
    for source in ("recipes", "taskgraphs"):
        watch(*ours, source, tell=lambda item, _: controller.saw_source(item))
    watch("", "v1", "namespaces", tell=namespace)
    for guard in GUARD_KINDS:
        watch(_ADMISSION, "v1", guard, tell=lambda *_: hub.admission.suspect())
    return handlers
