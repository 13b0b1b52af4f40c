"""The cluster as one Intent's service account sees it. Every read and write of a step is here."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import orjson

from intentctl.api.base import Json
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.connection import APPLY, MERGE, ApiError, Connection
from intentctl.cluster.discovery import Discovery
from intentctl.cluster.nesting import DEEPEST, TooDeepError, whole
from intentctl.compiler import manifests, ownership
from intentctl.compiler.actions import Action, Target
from intentctl.compiler.graph import Graph, unknown
from intentctl.compiler.manifests import Reference
from intentctl.executors.refusals import owned_elsewhere, repeatable
from intentctl.governance.writes import HIDDEN

MAX_READ = 32 << 20

# Server-side apply with this version creates an absent object, and answers 409 for a present one.
_ONLY_IF_ABSENT = {"resourceVersion": "1"}


class MovedError(Exception):
    """The object is no longer as it was read. Nothing was written."""


class UnservedError(Exception):
    """The Intent's own CRD defines this kind, but the server does not serve it yet."""

    def __init__(self, target: Target) -> None:
        super().__init__(f"the CRD of {target.kind} is not established yet")
        self.target = target


def hide(live: Json, request: Json | None = None) -> Json:
    """A Secret without its values. Tools copy values and their hashes into annotations, so only
    annotations that the request itself states stay readable."""
    if not manifests.is_secret(live):
        return live
    meta = live["metadata"]
    if "annotations" in meta:
        stated = ((request or {}).get("metadata") or {}).get("annotations") or {}
        notes = {k: v if stated.get(k) == v else HIDDEN for k, v in meta["annotations"].items()}
        meta = meta | {"annotations": notes}
    hidden = {"data": dict.fromkeys(live["data"], HIDDEN)} if live.get("data") else {}
    return live | hidden | {"metadata": meta}


def trace(target: Target, uid: str) -> Json:
    """What stands for a deleted object in outputs."""
    place = {"namespace": target.namespace} if target.namespace else {}
    meta = {"name": target.name, **place, "uid": uid}
    return {"apiVersion": target.api_version, "kind": target.kind, "metadata": meta}


def member(among: Target, live: Json) -> Target:
    meta = live["metadata"]
    return among._replace(namespace=meta.get("namespace", ""), name=meta["name"])


def _tied_to_its_node(pod: Json) -> bool:
    meta = pod["metadata"]
    owners = [owner["kind"] for owner in meta.get("ownerReferences", ()) if owner.get("controller")]
    return "DaemonSet" in owners or "kubernetes.io/config.mirror" in meta.get("annotations", {})


class Standing(Enum):
    """How another Intent stands to the fields that it has written."""

    KEEPS = auto()
    DONE = auto()
    """It has no repairs, but is still there."""
    GONE = auto()
    SUPERSEDED = auto()
    """By the Intent that asks."""


async def _keeps(_manager: str) -> Standing:
    return Standing.KEEPS


@dataclass(slots=True)
class World:
    connection: Connection
    discovery: Discovery
    manager: str
    room: int = MAX_READ
    """How many more bytes may be read."""
    standing: Callable[[str], Awaitable[Standing]] = _keeps
    shared: dict[str, Json] = field(default_factory=dict)
    """The objects read so far in which other Intents have fields, by key."""
    absent: set[Target] = field(default_factory=set)
    """Objects that a listing has just shown not to exist. Each spares one read."""

    def noted(self, target: Target, live: Json) -> Json:
        if ownership.other_intents(ownership.entries(live), self.manager):
            self.shared[target.key] = live
        return live

    async def locate(self, named: Reference, graph: Graph) -> Target:
        version, kind, namespace, name = named
        kinds = await self.discovery.kinds(version, expecting=kind)
        if found := kinds.get(kind):
            return Target(version, kind, found["name"], namespace * found["namespaced"], name)
        if declared := graph.kinds.get((named.group, kind)):
            raise UnservedError(Target(version, kind, declared[0], namespace * declared[1], name))
        fault = unknown(kind, kinds, "kind") if kinds else "the cluster serves no such apiVersion"
        message = f"{kind} {name} in {version}: {fault} (correct it, or install its CRD)"
        raise ProblemError(Reason.INVALID_SPEC, message)

    async def _call(self, method: str, path: str, body: Any = None, **options: Any) -> Json:
        content = await self.connection.raw(method, path, body, **options)
        if method == "GET":
            self.room -= len(content)
            if self.room < 0:
                message = f"an Intent reads at most {MAX_READ >> 20} MiB of objects; split it"
                raise ProblemError(Reason.LIMIT_EXCEEDED, message)
        try:
            answer: Json = whole(content) if method == "GET" else orjson.loads(content)
        except TooDeepError:
            message = f"{path} nests over {DEEPEST} levels deep, which no step can handle"
            raise ProblemError(Reason.LIMIT_EXCEEDED, message) from None
        return answer

    async def read(self, target: Target, request: Json | None = None) -> Json | None:
        if target in self.absent:
            self.absent.remove(target)
            return None
        try:
            return self.noted(target, hide(await self._call("GET", target.path), request))
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    async def select(self, among: Target, selector: str, most: int, node: str = "") -> list[Json]:
        """The objects that match, or more than `most` of them. With `node`, its movable pods."""
        found: list[Json] = []
        query: Json = {"labelSelector": selector, "limit": most + 1}
        query |= {"fieldSelector": f"spec.nodeName={node}"} if node else {}
        kind = {"apiVersion": among.api_version, "kind": among.kind}
        while True:
            try:
                page = await self._call("GET", among.collection, **query)
            except ApiError as error:
                if error.status != 404:
                    raise
                return found
            for item in page["items"]:
                if not (node and _tied_to_its_node(item)):
                    found.append(self.noted(member(among, item), hide(item | kind)))
            query["continue"] = page["metadata"].get("continue")
            if len(found) > most or not query["continue"]:
                return found

    async def send(self, action: Action, *, dry_run: bool = False) -> Json:
        """Send a write, conditional on the very state that was judged."""
        query: Json = {"dryRun": "All"} if dry_run else {}
        try:
            return hide(await self._send(action, query), action.request)
        except ApiError as error:
            if _moved(action, error):
                raise MovedError from None
            if error.status == 404:
                self.discovery.forget(action.target.api_version)
            raise repeatable(error, action.target) from None

    async def _send(self, action: Action, query: Json) -> Json:
        target, request, old = action.target, action.request, action.old
        state = {key: old["metadata"][key] for key in ("uid", "resourceVersion")} if old else {}
        if action.verb == "delete":
            options = {"preconditions": state, "propagationPolicy": "Background"}
            options |= {"dryRun": ["All"]} if query else {}
            if action.method == "evict":
                meta = {"name": target.name, "namespace": target.namespace}
                eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": meta}
                body = eviction | {"deleteOptions": options}
                await self._call("POST", f"{target.path}/eviction", body, **query)
            else:
                await self._call("DELETE", target.path, options)
            return trace(target, action.uid)
        query |= {"fieldManager": self.manager, "fieldValidation": "Strict"}
        if action.method == "post":
            return await self._call("POST", target.collection, request, **query)
        if action.method == "patch":
            body = action.patch | {"metadata": action.patch.get("metadata", {}) | state}
            return await self._call("PATCH", target.path, body, kind=MERGE, **query)
        body = request | {"metadata": request["metadata"] | (state or _ONLY_IF_ABSENT)}
        # An apply refuses unknown fields anyway. Strict would parse it again, for repeated keys.
        query["fieldValidation"] = "Ignore"
        query |= {"force": "true"} if action.method == "force" else {}
        return await self._call("PATCH", target.path, body, kind=APPLY, **query)

    async def set_owners(self, target: Target, live: Json, entries: list[Json]) -> None:
        """Rewrite who owns an object's fields, and nothing else."""
        state = {key: live["metadata"][key] for key in ("uid", "resourceVersion")}
        body = {"metadata": state | {"managedFields": entries or [{}]}}
        await self._call("PATCH", target.path, body, kind=MERGE, fieldManager=self.manager)


def _moved(action: Action, error: ApiError) -> bool:
    if error.status == 409:
        return not owned_elsewhere(error)
    if error.status == 422:
        return any(cause.get("field") == "metadata.uid" for cause in error.causes)
    return error.status == 404 and bool(action.old)
