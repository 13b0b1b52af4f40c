"""Requests to the API server, as plain JSON.

The kubernetes client loads the credentials and builds the TLS context. Its own request path is not
used, as it costs more than the server's answer.
"""

import asyncio
import random
import re
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any
from urllib.parse import quote, urlencode

import aiohttp
import orjson
from kubernetes.aio.client.rest import RESTClientObject
from yarl import URL

from intentctl.api.base import Json
from intentctl.cluster import wire
from intentctl.cluster.credentials import Address, Bearer, ConfigError, Credentials
from intentctl.cluster.fencing import Fence
from intentctl.cluster.nesting import parsed

JSON = "application/json"
APPLY = "application/apply-patch+yaml"
MERGE = "application/merge-patch+json"
JSON_PATCH = "application/json-patch+json"
METADATA = f"{JSON};as=PartialObjectMetadata;g=meta.k8s.io;v=v1,{JSON}"
METADATA_LIST = f"{JSON};as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,{JSON}"

WATCH_SECONDS = 60
_STARTING_SECONDS = 30
_WATCH_TIMEOUT = aiohttp.ClientTimeout(total=WATCH_SECONDS + 10, sock_connect=10)
_FAILURES = "0", "401", "403", "429", "5xx"
_REVIEWS = "/apis/authorization.k8s.io/"
_TRIES_WHEN_THROTTLED = 5
_NETWORK = (aiohttp.ClientError, TimeoutError, OSError)
_CLOSED = (
    aiohttp.ServerDisconnectedError,
    aiohttp.ClientOSError,
    aiohttp.ClientConnectionResetError,
)
"""How a kept connection fails that the other side has just closed."""
# The server reads an apply as YAML, which refuses these characters or takes them for line breaks.
_NOT_YAML = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class ApiError(Exception):
    """The server's refusal. Status 0 means that no answer came, so a write may have happened."""

    def __init__(self, status: int, body: Json) -> None:
        super().__init__(body.get("message") or f"HTTP {status}")
        self.status = status
        self.reason: str = body.get("reason", "")
        self.details: Json = body.get("details") or {}
        self.causes: list[Json] = self.details.get("causes") or []

    @property
    def passing(self) -> bool:
        """Whether the same request may succeed later with nothing mended."""
        return self.status in (0, 401, 408, 429) or self.status >= 500


@dataclass(slots=True)
class _Outage:
    """When the server last took no connection. All copies of a Connection share it."""

    seen_at: float = -inf

    @property
    def recent(self) -> bool:
        return time.monotonic() < self.seen_at + _STARTING_SECONDS


@dataclass(frozen=True, slots=True)
class Connection:
    credentials: Credentials
    session: aiohttp.ClientSession
    impersonation: tuple[tuple[str, str], ...] = ()
    turn: AbstractAsyncContextManager[Any] = field(default_factory=nullcontext)
    """Entered around each request, so that a caller can share out the connections."""
    fence: Fence = lambda: None
    """Asked before each request but a watch, and again once it has a connection."""
    failures: dict[str, int] = field(default_factory=lambda: dict.fromkeys(_FAILURES, 0))
    outage: _Outage = field(default_factory=_Outage)

    def acting_as(self, user: str, groups: Iterable[str] = ()) -> "Connection":
        headers = [("Impersonate-User", user), *(("Impersonate-Group", g) for g in groups)]
        return replace(self, impersonation=tuple(headers))

    async def _headers(self, accept: str) -> list[tuple[str, str]]:
        token = await self.credentials.header()
        identity = [("Authorization", token)] if token else []
        return [("Accept", accept), *identity, *self.impersonation]

    async def _exchange(self, request: wire.Request) -> wire.Reply:
        settings, pool = self.credentials.settings, self.session.connector
        assert pool
        server = wire.Server(settings.host, settings.proxy, settings.tls_server_name)
        self.fence()
        return await wire.exchange(pool, server, request, self.fence)

    def count(self, status: int) -> None:
        code = "5xx" if status >= 500 else str(status)
        if code in self.failures and not (status == 403 and self.impersonation):
            self.failures[code] += 1

    def refusal(self, status: int, content: bytes) -> ApiError:
        if status == 401:
            self.credentials.expire()
        try:
            body = orjson.loads(content)
        except orjson.JSONDecodeError:
            body = None
        text = content[:300].decode(errors="replace").strip()
        # A server that is starting forbids everything, until it has read its roles and policies.
        meant = 429 if status == 403 and self.outage.recent else status
        refusal = ApiError(meant, body if isinstance(body, dict) else {"message": text})
        if not (status == 429 and refusal.causes):
            self.count(status)
        return refusal

    async def raw(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        kind: str = JSON,
        accept: str = JSON,
        **query: Any,
    ) -> bytes:
        data = b"" if body is None else orjson.dumps(body)
        if kind == APPLY and (not data.isascii() or b"\x7f" in data):
            data = _NOT_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", data.decode()).encode()
        target = _target(path, query)
        # A write is never sent again here: by then it should be judged again.
        harmless = method == "GET" or "dryRun" in query or path.startswith(_REVIEWS)
        patience, may_be_stale = _TRIES_WHEN_THROTTLED if harmless else 1, harmless
        while True:
            try:
                async with self.turn:
                    headers = [*await self._headers(accept), ("Content-Type", kind)]
                    reply = await self._exchange(wire.Request(method, target, headers, data))
            except _NETWORK as error:
                if may_be_stale and type(error) in _CLOSED:
                    may_be_stale = False
                    continue
                raise self._unreachable(error) from None
            if reply.status < 300:
                return reply.content
            if reply.status != 429 or not (patience := patience - 1):
                raise self.refusal(reply.status, reply.content)  # a local would make it a cycle
            if (refusal := self.refusal(reply.status, reply.content)).causes:
                raise refusal  # it is a disruption budget that refuses, not a busy server
            await pause_as_told(reply.headers)

    async def call(self, method: str, path: str, body: Any = None, **options: Any) -> Json:
        answer: Json = parsed(await self.raw(method, path, body, **options))
        return answer

    async def find(self, path: str, **options: Any) -> Json | None:
        try:
            return await self.call("GET", path, **options)
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    async def pages(self, path: str, limit: int = 500, **options: Any) -> AsyncIterator[Json]:
        page = await self.call("GET", path, limit=limit, **options)
        yield page
        options.pop("resourceVersion", None)  # the token holds it
        while token := page["metadata"].get("continue"):
            page = await self.call("GET", path, limit=limit, **options, **{"continue": token})
            yield page

    async def items(self, path: str, **options: Any) -> list[Json]:
        return [item async for page in self.pages(path, **options) for item in page["items"] or ()]

    async def watch(
        self, path: str, version: str, accept: str = JSON, **query: Any
    ) -> AsyncIterator[tuple[str, Json]]:
        """Events after `version`, bookmarks included, until the server ends the stream."""
        query |= {"watch": 1, "resourceVersion": version, "allowWatchBookmarks": "true"}
        query["timeoutSeconds"] = WATCH_SECONDS
        headers, settings = await self._headers(accept), self.credentials.settings
        try:
            async with self.session.get(
                URL(settings.host.rstrip("/") + _target(path, query), encoded=True),
                headers=headers,
                server_hostname=settings.tls_server_name,
                proxy=settings.proxy,
                allow_redirects=False,
                timeout=_WATCH_TIMEOUT,
            ) as reply:
                if reply.status >= 300:
                    raise self.refusal(reply.status, await reply.read())
                async for line in reply.content:
                    event = parsed(line)
                    if event["type"] == "ERROR":
                        raise ApiError(event["object"].get("code", 500), event["object"])
                    yield event["type"], event["object"]
        except (*_NETWORK, orjson.JSONDecodeError) as error:
            raise self._unreachable(error) from None

    def _unreachable(self, error: Exception) -> ApiError:
        if isinstance(error, aiohttp.ClientConnectorError):
            self.outage.seen_at = time.monotonic()
        self.count(0)
        return ApiError(
            0, {"message": f"no answer from the API server: {str(error) or 'timed out'}"}
        )


def _target(path: str, query: Json) -> str:
    """Whatever is in a name stays in the path."""
    return quote(path, "/%:@") + (f"?{urlencode(query)}" if query else "")


async def pause_as_told(headers: Mapping[str, str]) -> None:
    told = headers.get("Retry-After", "")
    await asyncio.sleep(min(int(told) if told.isdecimal() else 1, 10) * random.uniform(1, 1.5))


def new_session(credentials: Credentials, **options: Any) -> aiohttp.ClientSession:
    try:
        tls = RESTClientObject(credentials.settings).ssl_context
    except OSError as error:
        raise ConfigError(f"cannot use the kubeconfig's certificates: {error}") from None
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=tls, limit=0, keepalive_timeout=80),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers=wire.HEADERS,
        read_bufsize=wire.BUFFER,
        **options,
    )


@asynccontextmanager
async def connect(
    kubeconfig: str | None = None, context: str | None = None
) -> AsyncIterator[Connection]:
    credentials = Credentials(kubeconfig, context)
    await credentials.load()
    async with new_session(credentials) as session:
        connection = Connection(credentials, session)
        user, groups = credentials.identity
        yield connection.acting_as(user, groups) if user else connection


@asynccontextmanager
async def relay(
    kubeconfig: str | None = None, context: str | None = None
) -> AsyncIterator[Callable[[str], Connection]]:
    """Gives a connection for each token. They share sockets, which carry no identity."""
    address = Address(kubeconfig, context)
    await address.load()
    async with new_session(address) as session:
        yield lambda token: Connection(Bearer(address, token), session)
