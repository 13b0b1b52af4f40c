"""One bounded HTTP exchange, and what each way of failing says about the call."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

import aiohttp
import orjson
from yarl import URL

from intentctl.api.base import seconds
from intentctl.api.connectors import Endpoint
from intentctl.engine.messages import Answer, Reply
from intentctl.executors.connectors.protocol import MAX_ANSWER, Errand

DEFAULT_TIMEOUT = "30s"
# Not 503: a proxy also says that when its connection broke after the request had been sent.
NOT_TAKEN = (408, 425, 429)
OVERSIZE = f"its answer is over the limit of {MAX_ANSWER >> 20} MiB"
REDIRECT = "a redirect, which is never followed"


class GarbledError(Exception):
    """An answer came, and cannot be used."""


async def chunks(response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in response.content.iter_any():
        if (size := size + len(chunk)) > MAX_ANSWER:
            raise GarbledError(OVERSIZE)
        yield chunk


async def body(response: aiohttp.ClientResponse) -> bytes:
    return b"".join([chunk async for chunk in chunks(response)])


def refusal(status: int, text: bytes) -> Answer:
    """What an HTTP error alone says. A server that fails may have done the work first.

    The text is cut only after credentials have been blanked out of it.
    """
    said = f"HTTP {status} {text.decode(errors='replace')}".strip()
    if 300 <= status < 400:
        return Answer(Reply.UNKNOWN, f"HTTP {status}: {REDIRECT}")
    if status < 500:
        return Answer(Reply.FAILED, said, retryable=status in NOT_TAKEN)
    return Answer(Reply.UNKNOWN, said, retryable=True)


async def exchange(
    errand: Errand,
    endpoint: Endpoint,
    method: str,
    url: URL,
    payload: Any,
    read: Callable[[aiohttp.ClientResponse], Awaitable[Answer]],
) -> Answer:
    headers = await headers_of(errand, endpoint)
    return await send(errand.http, headers, endpoint, method, url, payload, read)


async def headers_of(errand: Errand, endpoint: Endpoint) -> dict[str, str]:
    return await errand.headers(endpoint.credential) | {"Idempotency-Key": errand.invocation}


async def send(
    http: aiohttp.ClientSession,
    headers: dict[str, str],
    endpoint: Endpoint,
    method: str,
    url: URL,
    payload: Any,
    read: Callable[[aiohttp.ClientResponse], Awaitable[Answer]],
) -> Answer:
    limit = endpoint.timeout or DEFAULT_TIMEOUT
    if payload is not None:
        headers = headers | {"Content-Type": "application/json"}
    try:
        async with http.request(
            method,
            url,
            data=None if payload is None else orjson.dumps(payload),
            headers=headers,
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(total=seconds(limit)),
        ) as response:
            return await read(response)
    except aiohttp.ClientConnectorError as error:
        return Answer(Reply.FAILED, f"it cannot be reached: {error.os_error}", retryable=True)
    except TimeoutError:
        return Answer(Reply.UNKNOWN, f"it gave no answer within {limit}", retryable=True)
    except aiohttp.ClientError as error:
        return Answer(
            Reply.UNKNOWN, f"the connection broke: {type(error).__name__}", retryable=True
        )
    except GarbledError as error:
        return Answer(Reply.UNKNOWN, str(error))
