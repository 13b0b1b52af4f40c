"""Stands between kopf and the API server. It knows how each watch is doing, and turns each failure
that would end kopf into one from which it resumes or lists again."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, field
from typing import NoReturn

import aiohttp
import structlog
from aiohttp import ClientHandlerType, ClientRequest, ClientResponse
from yarl import URL

from intentctl.cluster.connection import Connection, pause_as_told
from intentctl.cluster.nesting import ShallowStream

RENEW_EVERY = 15
"""The server ends each watch after this long, so one that lasts longer has gone silent."""
SILENT_AFTER = RENEW_EVERY + 3
_STUCK_AFTER = 180
_EXPIRED = b'{"type":"ERROR","object":{"code":410}}\n'

_log = structlog.get_logger()


@dataclass(slots=True)
class Watch:
    tried_at: float = field(default_factory=time.monotonic)
    opened_at: float = 0.0
    fault: str = "it has not started"
    expired: bool = False

    @property
    def trouble(self) -> str:
        silent = time.monotonic() > self.opened_at + RENEW_EVERY + 2
        return self.fault or "it has gone silent" * silent


class _Events(ShallowStream):
    def __init__(self, content: aiohttp.StreamReader, watch: Watch) -> None:
        super().__init__(content)
        self._watch = watch

    async def iter_chunked(self, size: int) -> AsyncIterator[bytes]:
        if not self._watch.expired:
            try:
                async for line in super().iter_chunked(size):
                    if line.startswith(b'{"type":"ERROR"'):
                        break
                    yield line
                else:
                    return
            except TimeoutError:
                self._watch.fault = "it has gone silent"
                raise
        self._watch.expired = False
        await asyncio.sleep(random.uniform(0.1, 1))
        yield _EXPIRED


class Vigil:
    def __init__(
        self, connection: Connection, paths: Iterable[str], relisted: Callable[[], None]
    ) -> None:
        self._connection, self._relisted = connection, relisted
        self._prefix = URL(connection.credentials.settings.host).path.rstrip("/")
        self.watches = {path: Watch() for path in paths}
        self.tried = asyncio.Event()
        """Set once every watch has been opened or refused."""
        self._untried = set(self.watches)

    @property
    def stuck(self) -> list[str]:
        """Watches that no longer even try. Only these would a restart mend."""
        overdue = time.monotonic() - _STUCK_AFTER
        return [path for path, watch in self.watches.items() if watch.tried_at < overdue]

    async def __call__(self, request: ClientRequest, send: ClientHandlerType) -> ClientResponse:
        credentials, path = self._connection.credentials, request.url.path
        if token := await credentials.header():  # for each request, as it rotates
            request.headers["Authorization"] = token
        request.server_hostname = credentials.settings.tls_server_name
        if not (watch := self.watches.get(path := path.removeprefix(self._prefix))):
            return await send(request)
        watch.tried_at, streaming = time.monotonic(), "watch" in request.url.query
        try:
            response = await send(request)
        except (aiohttp.ClientError, OSError) as error:
            self._connection.count(0)
            await self._again(path, f"no answer from the API server: {error}")
        if streaming and response.status in (410, 504):  # its version is too old, or too new
            response.status, watch.expired = 200, True
        elif response.status >= 300:
            refusal = self._connection.refusal(response.status, await response.read())
            if not refusal.passing:
                self._has_tried(path)
            await self._again(path, str(refusal), response)
        if streaming:
            watch.opened_at, watch.fault = time.monotonic(), ""
            self._has_tried(path)
        elif path not in self._untried:
            self._relisted()
        response.content = _Events(response.content, watch)  # type: ignore[assignment]
        return response

    def _has_tried(self, path: str) -> None:
        self._untried.discard(path)
        if not self._untried:
            self.tried.set()

    async def _again(
        self, path: str, fault: str, response: ClientResponse | None = None
    ) -> NoReturn:
        if self.watches[path].fault != fault:
            _log.warning("cannot watch", path=path, error=fault)
        self.watches[path].fault = fault
        await pause_as_told(response.headers if response else {})
        raise aiohttp.ClientPayloadError(fault)
