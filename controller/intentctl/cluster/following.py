"""Follows a small collection that is read again whole whenever it changes."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, NoReturn

import structlog

from intentctl.cluster.connection import METADATA, METADATA_LIST, ApiError, Connection


async def follow(
    connection: Connection, path: str, changed: Callable[[], Awaitable[None]], **query: Any
) -> NoReturn:
    while True:
        try:
            page = await connection.call("GET", path, accept=METADATA_LIST, **query)
            await changed()
            version = page["metadata"]["resourceVersion"]
            async for kind, _ in connection.watch(path, version, METADATA, **query):
                if kind != "BOOKMARK":
                    await changed()
        except ApiError as error:
            structlog.get_logger().warning("cannot follow", path=path, error=str(error))
        await asyncio.sleep(1)
