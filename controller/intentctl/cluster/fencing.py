"""Asks a fence again when a request's bytes leave. Connecting can take longer than a Lease."""

from collections.abc import Callable

import aiohttp
from aiohttp.abc import AbstractStreamWriter

Fence = Callable[[], None]
"""Raises to keep a request from being sent."""


class FencedBody(aiohttp.BytesPayload):
    """If the fence raises, nothing is sent, and its error is the cause of aiohttp's.

    It is sent once. aiohttp would repeat a DELETE whose connection broke, and the second answer
    would hide that the first had an effect.
    """

    def __init__(self, body: bytes, fence: Fence) -> None:
        super().__init__(body)
        self._fence, self._sent = fence, False

    async def write_with_length(
        self, writer: AbstractStreamWriter, content_length: int | None
    ) -> None:
        if self._sent:
            raise ConnectionError("the connection broke")
        self._fence()
        self._sent = True
        await super().write_with_length(writer, content_length)


def fenced_requests(fence: Fence) -> aiohttp.TraceConfig:
    """For a whole session, and so also for requests with no body. It costs more on each."""

    async def ask(*_: object) -> None:
        fence()

    trace = aiohttp.TraceConfig()
    trace.on_request_headers_sent.append(ask)  # both come before the bytes are written
    trace.on_request_chunk_sent.append(ask)
    return trace
