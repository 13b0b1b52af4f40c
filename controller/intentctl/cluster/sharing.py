"""Sharing the API server: equal reads become one, and namespaces take turns."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Hashable, Iterable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Shared(Generic[K, V]):
    """Callers with the same key share one read, which always starts after they asked."""

    def __init__(self, read: Callable[[K], Awaitable[V]]) -> None:
        self._read = read
        self._next: dict[K, asyncio.Task[V]] = {}
        self._running: dict[K, asyncio.Task[V]] = {}

    async def __call__(self, key: K) -> V:
        if key not in self._next:
            self._next[key] = asyncio.create_task(self._run(key))
        return await asyncio.shield(self._next[key])

    async def _run(self, key: K) -> V:
        if key in self._running:
            await asyncio.wait([self._running[key]])
        self._running[key] = self._next.pop(key)
        try:
            return await self._read(key)
        finally:
            del self._running[key]


class Turns:
    """A number of slots, handed to the waiting parties in rotation."""

    def __init__(self, slots: int) -> None:
        self._slots = self._free = slots
        self._used_at = 0.0
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    @property
    def waiting(self) -> int:
        return sum(map(len, self._waiting.values()))

    @property
    def idle_for(self) -> float:
        return time.monotonic() - self._used_at if self._free == self._slots else 0

    def of(self, party: str) -> "Turn":
        return Turn(self, party)

    async def take(self, party: str) -> None:
        if self._free:
            self._free -= 1
            return
        granted = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(party, deque()).append(granted)
        try:
            await granted
        except asyncio.CancelledError:
            if not granted.cancelled():
                self.give_back()
            raise

    def give_back(self) -> None:
        self._used_at = time.monotonic()
        while self._waiting:
            party = next(iter(self._waiting))
            queue = self._waiting.pop(party)
            granted = queue.popleft()
            if queue:
                self._waiting[party] = queue
            if not granted.done():
                granted.set_result(None)
                return
        self._free += 1


class Turn:
    def __init__(self, turns: Turns, party: str) -> None:
        self._turns, self._party = turns, party

    async def __aenter__(self) -> None:
        await self._turns.take(self._party)

    async def __aexit__(self, *_: object) -> None:
        self._turns.give_back()


async def together(jobs: Iterable[Awaitable[V]]) -> list[V]:
    """Run jobs at once, let all end, and raise the first failure in their order."""
    listed = list(jobs)
    if len(listed) == 1:
        return [await listed[0]]
    results = []
    for result in await asyncio.gather(*listed, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result
        results.append(result)
    return results
