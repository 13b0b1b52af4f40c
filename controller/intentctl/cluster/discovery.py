"""Which resource serves a kind, asked one API group at a time."""

import time

from intentctl.api.base import Json
from intentctl.cluster.connection import Connection
from intentctl.cluster.sharing import Shared

_FRESH_FOR = 300


def _root(api_version: str) -> str:
    return f"/{'apis' if '/' in api_version else 'api'}/{api_version}"


class Discovery:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._groups: dict[str, tuple[float, dict[str, Json]]] = {}
        self._reads: Shared[str, dict[str, Json]] = Shared(self._read)

    async def _read(self, api_version: str) -> dict[str, Json]:
        listing = await self._connection.find(_root(api_version)) or {}
        kinds = {r["kind"]: r for r in listing.get("resources", ()) if "/" not in r["name"]}
        if kinds:
            self._groups[api_version] = time.monotonic(), kinds
        else:
            self._groups.pop(api_version, None)
        return kinds

    async def kinds(self, api_version: str, expecting: str = "") -> dict[str, Json]:
        """The kinds of one group version. A miss is never answered from memory."""
        read_at, kinds = self._groups.get(api_version, (0.0, {}))
        if expecting in kinds and time.monotonic() < read_at + _FRESH_FOR:
            return kinds
        return await self._reads(api_version)

    def forget(self, api_version: str) -> None:
        self._groups.pop(api_version, None)

    async def versions(self) -> list[str]:
        """The preferred version of every group."""
        groups = (await self._connection.call("GET", "/apis"))["groups"]
        return ["v1", *(group["preferredVersion"]["groupVersion"] for group in groups)]
