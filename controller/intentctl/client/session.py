"""One caller's connection to one cluster, with failures put in plain words."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client.errors import ClientError
from intentctl.client.naming import checked_name
from intentctl.cluster.connection import METADATA, METADATA_LIST, ApiError, Connection, connect
from intentctl.cluster.credentials import ConfigError
from intentctl.compiler.actions import Need
from intentctl.engine.state import State
from intentctl.runtime.records import DamagedError
from intentctl.runtime.rights import Rights
from intentctl.runtime.store import read_state

_REREAD_SECONDS = 0.25


class AbsentError(ClientError):
    """There is no such Intent."""


@dataclass(frozen=True, slots=True)
class Caller:
    """Who the API server takes the caller to be."""

    username: str
    groups: tuple[str, ...]


class Session:
    def __init__(
        self, connection: Connection, namespace: str | None, system: str = names.SYSTEM_NAMESPACE
    ) -> None:
        self.connection = connection
        self.system = checked_name(system, "a namespace")
        """The namespace of the chart's release."""
        self.namespace = checked_name(namespace or connection.credentials.namespace, "a namespace")
        self._chosen = namespace

    @property
    def server(self) -> str:
        return str(self.connection.credentials.settings.host)

    def home(self, manifest: Json) -> "Session":
        """The session in a manifest's own namespace."""
        meta = manifest["metadata"]
        own = meta.get("namespace") or self.namespace
        if self._chosen not in (None, own):
            raise ClientError(f"Intent {meta['name']} names namespace {own}, not {self._chosen}")
        return Session(self.connection, own, self.system)

    def within(self, namespace: str | None) -> "Session":
        """In this namespace. With none, the present one is only a default for manifests."""
        session = Session(self.connection, namespace or self.namespace, self.system)
        session._chosen = namespace or None
        return session

    def path(self, plural: str, name: str | None = None) -> str:
        known = "" if name is None else checked_name(name, "an Intent")
        return names.path(plural, self.namespace, known)

    async def caller(self) -> Caller:
        path = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
        user = (await self.connection.call("POST", path, {}))["status"]["userInfo"]
        return Caller(user["username"], tuple(user.get("groups", ())))

    async def may(self, verb: str, resource: str, name: str = "", group: str = names.GROUP) -> bool:
        need = Need(verb, group, resource, self.namespace, name)
        return await Rights(self.connection).review(need._asdict())

    async def intent(self, name: str) -> Json:
        try:
            return await self.connection.call("GET", self.path("intents", name))
        except ApiError as error:
            if error.status == 404 and error.details.get("name"):
                absent = f"there is no Intent {name} in namespace {self.namespace}"
                raise AbsentError(absent) from None
            raise

    async def plan(self, intent: Json) -> tuple[Json, State] | None:
        """The Intent's plan and its state. None if it has none that the caller can read."""
        meta = intent["metadata"]
        for _ in range(3):  # a commit may remove the shelves of the version that was read
            try:
                plan = await self.connection.find(self.path("capabilityplans", meta["name"]))
                if not plan or plan["spec"]["intentUid"] != meta["uid"]:
                    return None
                return plan, await read_state(self.connection, plan)
            except DamagedError:
                continue
            except ApiError as error:
                if error.status != 403:
                    raise
                break
        return None

    async def follow(self, name: str, *, plan: bool = False) -> AsyncGenerator[Json]:
        """The Intent now, and again after each change to it or, if asked, to its plan."""
        changed = asyncio.Event()
        plurals = ["intents", "capabilityplans"] if plan else ["intents"]
        watches = [asyncio.create_task(self._watch(plural, name, changed)) for plural in plurals]
        try:
            while True:
                changed.clear()
                yield await self.intent(name)
                await changed.wait()
        finally:
            for watch in watches:
                watch.cancel()
            await asyncio.wait(watches)

    async def _watch(self, plural: str, name: str, changed: asyncio.Event) -> None:
        path, only = self.path(plural), f"metadata.name={name}"
        while True:
            try:
                page = await self.connection.call(
                    "GET", path, accept=METADATA_LIST, fieldSelector=only
                )
                changed.set()  # closes the gap between the last read and the start of the watch
                version = page["metadata"]["resourceVersion"]
                async for kind, _ in self.connection.watch(
                    path, version, METADATA, fieldSelector=only
                ):
                    if kind != "BOOKMARK":
                        changed.set()
            except ApiError as error:
                if error.status == 403 and plural != "intents":
                    return
            # The read that follows reports a lasting failure, and serves one who may not watch.
            await asyncio.sleep(_REREAD_SECONDS)
            changed.set()


def in_plain_words(error: ApiError, server: str) -> str:
    if error.status == 0:
        return f"{error}; is the cluster at {server} running?"
    if error.status == 401:
        return f"{server} does not accept the kubeconfig's credentials; log in again"
    if error.status == 404 and not error.details.get("name"):
        return f"{server} does not serve {names.API_VERSION}; install the chart, with its CRDs"
    return str(error)


@asynccontextmanager
async def open_session(
    kubeconfig: str | None = None,
    context: str | None = None,
    namespace: str | None = None,
    user: str | None = None,
    groups: Sequence[str] = (),
    system: str = names.SYSTEM_NAMESPACE,
) -> AsyncIterator[Session]:
    """Inside it, a refusal that nothing handles becomes a ClientError."""
    if groups and not user:
        raise ClientError("impersonating a group needs a user too: add --as")
    if not all(name.isprintable() for name in (user or "", *groups)):
        raise ClientError("a user or group to impersonate has a control character in its name")
    async with AsyncExitStack() as stack:
        try:
            connection = await stack.enter_async_context(connect(kubeconfig, context))
            acting = connection.acting_as(user, groups) if user else connection
            yield Session(acting, namespace, system)
        except ConfigError as error:
            raise ClientError(f"{error}; name a cluster with KUBECONFIG or --kubeconfig") from None
        except ApiError as error:
            raise ClientError(in_plain_words(error, connection.credentials.settings.host)) from None
