"""One request and its answer, on aiohttp's pool, writer and parser.

Its session would cost more than they do together. It would also write a body in a later pass of
the loop, after the fence, and silently repeat a PUT or DELETE whose connection broke.
"""

import asyncio
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import aiohttp
from aiohttp.http import HttpProcessingError, StreamWriter
from yarl import URL

from intentctl.cluster.fencing import Fence

HEADERS = {"User-Agent": "intentctl", "Accept-Encoding": "identity"}
BUFFER = 4 << 20
_TIMEOUT = aiohttp.ClientTimeout(total=35)


class Server(NamedTuple):
    url: str
    proxy: str | None
    tls_name: str | None


class Request(NamedTuple):
    method: str
    target: str
    """The path and the query, encoded."""
    headers: Iterable[tuple[str, str]]
    body: bytes


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes


@lru_cache(8)
def _route(server: Server) -> tuple[aiohttp.ClientRequest, str]:
    """What the pool connects by, and what each target begins with."""
    url, proxy = URL(server.url), URL(server.proxy) if server.proxy else None
    route = aiohttp.ClientRequest(
        "GET",
        url,
        headers=HEADERS,
        loop=asyncio.get_running_loop(),
        proxy=proxy,
        server_hostname=server.tls_name,
    )
    return route, (str(route.url) if proxy and not route.is_ssl() else url.raw_path).rstrip("/")


async def exchange(
    pool: aiohttp.BaseConnector, server: Server, request: Request, fence: Fence
) -> Reply:
    """Sends it once. The fence is asked last, as connecting can take longer than a Lease."""
    route, prefix = _route(server)
    async with asyncio.timeout(_TIMEOUT.total):
        connection = await pool.connect(route, [], _TIMEOUT)
        try:
            protocol = connection.protocol
            assert protocol is not None
            protocol.set_response_params(read_until_eof=True, read_bufsize=BUFFER)
            headers = route.headers.copy()
            headers.update([*request.headers, ("Content-Length", str(len(request.body)))])
            writer = StreamWriter(protocol, asyncio.get_running_loop())
            fence()
            await writer.write_headers(
                f"{request.method} {prefix}{request.target} HTTP/1.1", headers
            )
            await writer.write(request.body, drain=False)  # it may be refused before its end
            writer.set_eof()
            head, content = await protocol.read()
            while head.code < 200:
                head, content = await protocol.read()
            reply = Reply(head.code, head.headers, await content.read())
            connection.release()
        except HttpProcessingError as error:
            raise aiohttp.ClientPayloadError(f"that was not HTTP: {error.message}") from None
        finally:
            connection.close()  # unless it was released, an answer may still be on its way
    return reply
