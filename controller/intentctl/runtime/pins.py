"""The bundles that live Intents keep in memory: shared within a namespace, and bounded."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from typing import NamedTuple
from weakref import WeakValueDictionary

from intentctl.api.base import Json
from intentctl.api.bundle import Bundle
from intentctl.api.status import Problem, ProblemError, Reason
from intentctl.cluster.sharing import Turns
from intentctl.compiler.bundles import among, key_of
from intentctl.runtime.sandbox import Workers
from intentctl.runtime.unpacking import unpack

MAX_PINNED = 32 << 20
MAX_PINNED_IN_ALL = 128 << 20  # parsed, manifests take about four times their size
ALWAYS_ROOM_FOR = 2 << 20
"""In each namespace, so that a few full ones do not shut the others out."""
READERS = 4
_REMEMBERED = 1000
_MEMORY_SECONDS = 600  # a worker can also be killed for a reason that passes


class BadBundleError(ProblemError):
    """These very bytes are pinned, so waiting cannot help."""


class _Outcome(NamedTuple):
    until: float
    size: int = 0
    problem: Problem | None = None


class Pins:
    def __init__(self, workers: Workers) -> None:
        self._workers, self._readers = workers, Turns(READERS)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._held: dict[str, dict[Hashable, dict[str, Json]]] = {}
        self._outcomes: dict[tuple[str, str], _Outcome] = {}

    def lock(self, namespace: str) -> asyncio.Lock:
        """To be held from `obtain` until its pin is given to `hold`."""
        return self._locks.setdefault(namespace, asyncio.Lock())

    def hold(self, namespace: str, holder: Hashable, pins: dict[str, Json]) -> None:
        """These take the place of what it held before."""
        holders = self._held.setdefault(namespace, {})
        holders[holder] = among(pins)
        if not holders[holder]:
            del holders[holder]
        if not holders:
            del self._held[namespace]

    def shared(self, namespace: str, pins: dict[str, Json]) -> dict[str, Json]:
        """Pins in memory that are equal to these."""
        found = {key: self._find(namespace, key) for key in among(pins)}
        return {key: pin for key, pin in found.items() if pin and pin == pins[key]}

    async def obtain(
        self, namespace: str, bundle: Bundle, read: Callable[[], Awaitable[bytes]]
    ) -> Json:
        """The bytes are read whatever is known of them, as that proves the right to see them."""
        key = key_of(bundle)
        async with self._readers.of(namespace):
            data = await read()
            if pin := self._find(namespace, key):
                self._require_room(namespace, 0)
                return pin
            known = self._outcomes.get((namespace, key))
            if known and time.monotonic() < known.until:
                if known.problem:
                    raise BadBundleError(known.problem.reason, known.problem.message)
                self._require_room(namespace, known.size)
            try:
                pin = await unpack(self._workers, namespace, bundle, data)
            except ProblemError as error:
                self._remember(namespace, key, problem=error.problem)
                raise BadBundleError(error.problem.reason, error.problem.message) from None
        self._remember(namespace, key, size=pin["size"])
        self._require_room(namespace, pin["size"])
        return pin

    def _find(self, namespace: str, key: str) -> Json | None:
        holders = self._held.get(namespace, {}).values()
        return next((pins[key] for pins in holders if key in pins), None)

    def _size(self, namespace: str) -> int:
        """Copies count: an Intent that was compiled in a worker comes back with its own."""
        holders = self._held.get(namespace, {}).values()
        return sum({id(pin): pin["size"] for pins in holders for pin in pins.values()}.values())

    def _require_room(self, namespace: str, size: int) -> None:
        own = self._size(namespace) + size
        if own > MAX_PINNED:
            who, most, other = f"namespace {namespace}", MAX_PINNED, "use another namespace"
        elif own > ALWAYS_ROOM_FOR and sum(map(self._size, self._held)) + size > MAX_PINNED_IN_ALL:
            who, most, other = "this controller", MAX_PINNED_IN_ALL, "add a shard"
        else:
            return
        limit = f"may keep {most >> 20} MiB of bundles in all, which is the limit"
        fault = f"the live Intents of {who} {limit}; delete one that has a bundle, or {other}"
        raise ProblemError(Reason.LIMIT_EXCEEDED, fault)

    def _remember(
        self, namespace: str, key: str, size: int = 0, problem: Problem | None = None
    ) -> None:
        self._outcomes.pop((namespace, key), None)
        self._outcomes[namespace, key] = _Outcome(time.monotonic() + _MEMORY_SECONDS, size, problem)
        if len(self._outcomes) > _REMEMBERED:
            del self._outcomes[next(iter(self._outcomes))]
