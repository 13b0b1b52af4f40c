"""Says when objects may have changed. One metadata-only watch serves every Intent that shares a
service account and a collection; where that account may not watch, a timer stands in."""

import asyncio
from collections.abc import Callable

from intentctl.cluster.connection import METADATA, METADATA_LIST, ApiError, Connection
from intentctl.compiler.actions import Target

Listener = Callable[[str], None]

POLL_SECONDS = 1.0
_POLLS_BETWEEN_TRIES = 10


class _Stream:
    def __init__(self, connection: Connection, collection: str) -> None:
        self.listeners: dict[str, dict[Listener, str]] = {}
        """By object name, or by '' for all; each with the key that it is told."""
        self.established = False
        self.task = asyncio.create_task(self._follow(connection, collection))

    def _tell(self, *names: str) -> None:
        for name in names:
            for listener, key in self.listeners.get(name, {}).items():
                listener(key)

    async def _follow(self, connection: Connection, collection: str) -> None:
        while True:
            try:
                page = await connection.call("GET", collection, accept=METADATA_LIST, limit=1)
                version, self.established = page["metadata"]["resourceVersion"], True
                self._tell(*self.listeners)
                while True:
                    async for kind, item in connection.watch(collection, version, METADATA):
                        version = item["metadata"]["resourceVersion"]
                        if kind != "BOOKMARK":
                            self._tell(item["metadata"]["name"], "")
                    await asyncio.sleep(0.1)
            except ApiError as error:
                self.established = False
                lasting = error.status in (403, 405)
                for _ in range(_POLLS_BETWEEN_TRIES if lasting else 1):
                    await asyncio.sleep(POLL_SECONDS)
                    if not error.passing:
                        self._tell(*self.listeners)


class Watches:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._streams: dict[tuple[str, str], _Stream] = {}
        self._wanted: dict[Listener, set[tuple[str, Target]]] = {}

    def follow(self, listener: Listener, user: str, targets: frozenset[Target]) -> None:
        """Tell `listener` about these and no others; each once at the start, to close the gap
        since it was read."""
        old, new = self._wanted.pop(listener, set()), {(user, target) for target in targets}
        if new:
            self._wanted[listener] = new
        for account, target in new - old:
            place = account, target.collection
            if place not in self._streams:
                self._streams[place] = _Stream(self._connection.acting_as(account), place[1])
            self._streams[place].listeners.setdefault(target.name, {})[listener] = target.key
            if self._streams[place].established:
                listener(target.key)
        for account, target in old - new:
            stream = self._streams[account, target.collection]
            del stream.listeners[target.name][listener]
            if not stream.listeners[target.name]:
                del stream.listeners[target.name]
            if not stream.listeners:
                self._streams.pop((account, target.collection)).task.cancel()
