"""Asks a fence again when a request's bytes leave. Connecting can take longer than a Lease."""

from collections.abc import Callable

import aiohttp

Fence = Callable[[], None]
"""Raises to keep a request from being sent."""


def fenced_requests(fence: Fence) -> aiohttp.TraceConfig:
    """For a whole session."""

    async def ask(*_: object) -> None:
        fence()

    trace = aiohttp.TraceConfig()
    trace.on_request_headers_sent.append(ask)  # both come before the bytes are written
    trace.on_request_chunk_sent.append(ask)
    return trace
