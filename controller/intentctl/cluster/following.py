"""Follows a small collection that is read again whole whenever it changes."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, NoReturn

import structlog

from intentctl.cluster.connection import METADATA, METADATA_LIST, ApiError, Connection


async def follow(
    connection: Connection, path: str, changed: Callable[[], Awaitable[None]], **query: Any
) -> NoReturn:
    fault = ""
    while True:
        try:
            page = await connection.call("GET", path, accept=METADATA_LIST, **query)
            await changed()
            fault = ""
            version = page["metadata"]["resourceVersion"]
            async for kind, _ in connection.watch(path, version, METADATA, **query):
                if kind != "BOOKMARK":
                    await changed()
        except ApiError as error:
            if fault != (fault := str(error)):
                structlog.get_logger().warning("cannot follow", path=path, error=fault)
        await asyncio.sleep(1)
