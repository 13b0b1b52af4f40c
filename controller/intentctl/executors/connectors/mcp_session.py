"""A bounded session with an MCP server. The only importer of the SDK, which is an extra."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.types import Tool

from intentctl.api.base import seconds
from intentctl.api.status import ProblemError, Reason
from intentctl.executors.connectors.protocol import MAX_ANSWER
from intentctl.executors.connectors.wire import NOT_TAKEN, OVERSIZE, REDIRECT

T = TypeVar("T")

_TLS = ssl.create_default_context()  # slow, so it is made with the import

for _name in ("mcp.client", "mcp.shared", "client"):
    # The SDK logs what it cannot parse, and a server may echo its credential.
    logging.getLogger(_name).setLevel(logging.CRITICAL + 1)


class SessionError(Exception):
    def __init__(self, message: str, *, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing


class _Guard:
    """Sees each response before the SDK, which follows redirects and reads without a limit."""

    def __init__(self) -> None:
        self.size, self.status = 0, 200
        self.fault: SessionError | None = None

    def refuse(self, why: str) -> SessionError:
        self.fault = SessionError(why)  # the SDK turns some exceptions into others
        return self.fault

    async def inspect(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            self.status = response.status_code
        if 300 <= response.status_code < 400:
            raise self.refuse(f"HTTP {response.status_code}: {REDIRECT}")
        if response.headers.get("Content-Encoding", "identity") != "identity":
            raise self.refuse("its answer is compressed, which was not asked for")
        assert isinstance(response.stream, httpx2.AsyncByteStream)
        response.stream = _Counted(response.stream, self)


class _Counted(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, guard: _Guard) -> None:
        self._stream, self._guard = stream, guard

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            self._guard.size += len(chunk)
            if self._guard.size > MAX_ANSWER:
                raise self._guard.refuse(OVERSIZE)
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def converse(
    url: str, headers: dict[str, str], limit: str, talk: Callable[[Client], Awaitable[T]]
) -> T:
    """Raises SessionError. What `talk` returned stands, even if the session then closes badly."""
    guard, results = _Guard(), list[T]()
    try:
        async with (
            asyncio.timeout(seconds(limit)),
            httpx2.AsyncClient(
                headers={"User-Agent": "intentctl", "Accept-Encoding": "identity"} | headers,
                event_hooks={"response": [guard.inspect]},
                limits=httpx2.Limits(max_keepalive_connections=0),
                timeout=None,
                trust_env=False,
                verify=_TLS,
            ) as http,
            Client(
                streamable_http_client(url, http_client=http, max_sse_event_size=None),
                cache=None,
                validate_tool_results=False,  # the Capability's schema counts, not the server's
            ) as client,
        ):
            results.append(await talk(client))
    except Exception as error:
        if not results:
            raise guard.fault or _explained(error, guard.status, limit) from None
    return results[0]


def _explained(error: BaseException, status: int, limit: str) -> SessionError:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    match error:
        case ProblemError():
            return SessionError(str(error), passing=error.problem.reason is Reason.UNAVAILABLE)
        case TimeoutError():
            return SessionError(f"it gave no answer within {limit}", passing=True)
        case httpx2.ConnectError():
            return SessionError(f"it cannot be reached: {error}", passing=True)
        case httpx2.TransportError():
            return SessionError(f"the connection broke: {type(error).__name__}", passing=True)
        case MCPError():
            said = f"HTTP {status}" if status >= 400 else f"MCP error {error.code}"
            passing = status >= 500 or status in NOT_TAKEN
            # The rest of the SDK's parse errors quotes pieces of the answer.
            first_line = error.message.partition("\n")[0]
            return SessionError(f"{said}: {first_line}", passing=passing)
    return SessionError(f"its answer cannot be used: {type(error).__name__}")


async def tools(client: Client) -> list[Tool]:
    """Every page. The session's limits end a listing that never does."""
    page = await client.list_tools()
    found = list(page.tools)
    while page.next_cursor:
        page = await client.list_tools(cursor=page.next_cursor)
        found += page.tools
    return found
