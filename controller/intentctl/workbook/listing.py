"""A connection for one export, which turns many reads from one collection into one list."""

import asyncio
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import orjson

from intentctl.cluster.connection import ApiError, Connection
from intentctl.runtime.rights import started

_ALONE = 10
"""So many objects of a collection are read singly, as it may be far larger than what is wanted."""
_DISCOVERY = re.compile(r"/api/[^/]+|/apis/[^/]+/[^/]+")
_OBJECT = re.compile(rf"((?:{_DISCOVERY.pattern})(?:/namespaces/[^/]+)?/([^/]+))/([^/]+)")


@dataclass(frozen=True, slots=True)
class Listing(Connection):
    asked: Counter[str] = field(default_factory=Counter)
    lists: dict[str, asyncio.Task[dict[str, bytes] | None]] = field(default_factory=dict)
    discovered: dict[str, asyncio.Task[bytes]] = field(default_factory=dict)

    @classmethod
    def over(cls, connection: Connection) -> "Listing":
        return cls(connection.credentials, connection.session, connection.impersonation)

    async def raw(self, method: str, path: str, body: Any = None, **options: Any) -> bytes:
        if method == "GET" and not options:
            if _DISCOVERY.fullmatch(path):
                if path not in self.discovered:
                    self.discovered[path] = started(Connection.raw(self, method, path))
                return await self.discovered[path]
            # Secrets that no Intent names are never fetched.
            if (named := _OBJECT.fullmatch(path)) and named[2] != "secrets":
                collection = named[1]
                self.asked[collection] += 1
                if self.asked[collection] == _ALONE + 1:
                    self.lists[collection] = started(self._list(collection))
                listed = await self.lists[collection] if collection in self.lists else None
                if listed is not None:
                    if named[3] not in listed:
                        raise ApiError(404, {"reason": "NotFound"})
                    return listed[named[3]]
        return await Connection.raw(self, method, path, body, **options)

    async def _list(self, collection: str) -> dict[str, bytes] | None:
        found = {}
        try:
            async for page in self.pages(collection):
                typed = {
                    "apiVersion": page["apiVersion"],
                    "kind": page["kind"].removesuffix("List"),
                }
                for item in page["items"] or ():
                    found[item["metadata"]["name"]] = orjson.dumps(typed | item)
        except ApiError:
            return None  # one who may not list may still get
        return found
