"""kopf's watches. Each handler only hands the event on: it writes nothing and returns nothing."""

import itertools
from collections.abc import Callable
from typing import Any

import kopf

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.cluster.connection import new_session
from intentctl.operators.controller import Controller
from intentctl.operators.vigil import RENEW_EVERY, SILENT_AFTER, Vigil
from intentctl.runtime.admission import GUARD_KINDS, GUARD_LABEL
from intentctl.runtime.rights import started
from intentctl.runtime.sources import PROPOSALS

_NAMESPACED = "intents", "approvals", "recipes", "taskgraphs"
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
    chosen.watching.server_timeout = RENEW_EVERY
    chosen.watching.client_timeout = SILENT_AFTER
    chosen.watching.chunk_size = 200
    chosen.queueing.idle_timeout = 0.2  # a worker for each listed object would pile up
    chosen.networking.request_timeout = 60
    chosen.networking.connect_timeout = 10
    chosen.networking.error_backoffs = itertools.repeat(1)  # or an outage would end the operator
    chosen.process.ultimate_exiting_timeout = None
    for kind in GUARD_KINDS:
        chosen.watching.label_selectors[_ADMISSION, kind] = GUARD_LABEL
    chosen.watching.label_selectors[names.GROUP, "taskgraphs"] = PROPOSALS
    return chosen


def paths(confined: tuple[str, ...]) -> list[str]:
    """What kopf will list and watch."""
    return [
        *(names.path(plural, home) for plural in _NAMESPACED for home in confined or ("",)),
        *map(names.path, ("intentpolicies", "capabilities")),
        *(f"/apis/{_ADMISSION}/v1/{guard}" for guard in GUARD_KINDS),
        "/api/v1/namespaces",
    ]


def registry(controller: Controller, vigil: Vigil) -> kopf.OperatorRegistry:
    handlers, hub = kopf.OperatorRegistry(), controller.hub
    credentials = hub.connection.credentials

    @kopf.on.login(registry=handlers)
    async def login(**_: Any) -> kopf.AiohttpSession:
        session = new_session(credentials, middlewares=(vigil,), proxy=credentials.settings.proxy)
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
        controller.saw_namespace(item["metadata"]["name"], None if kind == "DELETED" else item)

    def source(item: Json, _: str | None) -> None:
        home, only = item["metadata"]["namespace"], item.get("spec", {}).get("intent")
        controller.sources_changed(home, only)

    def proposal(item: Json, kind: str | None) -> None:
        hub.proposal_seen = item["metadata"]["resourceVersion"]
        source(item, kind)

    ours = names.GROUP, names.VERSION
    watch(*ours, "intents", tell=intent)
    watch(*ours, "approvals", tell=approval)
    watch(*ours, "intentpolicies", tell=lambda *_: started(hub.policies.read()))
    watch(*ours, "capabilities", tell=lambda *_: started(hub.policies.catalogue.read()))
    watch(*ours, "recipes", tell=source)
    watch(*ours, "taskgraphs", tell=proposal)
    watch("", "v1", "namespaces", tell=namespace)
    for guard in GUARD_KINDS:
        watch(_ADMISSION, "v1", guard, tell=lambda *_: hub.admission.suspect())
    return handlers
