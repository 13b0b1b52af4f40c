"""How long this process may still act, by its own clock."""

import asyncio
import time

from intentctl.cluster.connection import ApiError

_CLOCK = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


def clock() -> float:
    """Goes on while the process is frozen, and on Linux while the machine sleeps."""
    return time.clock_gettime(_CLOCK)


class Tenure:
    def __init__(self) -> None:
        self._until = 0.0
        self._extended = asyncio.Event()

    @property
    def holds(self) -> bool:
        return clock() < self._until

    def extend(self, until: float) -> None:
        self._until = until
        self._extended.set()

    def end(self) -> None:
        self._until = 0.0

    def require(self) -> None:
        """Refuses as a busy server would: nothing was sent, and it is worth trying again."""
        if not self.holds:
            raise ApiError(429, {"message": "not sent: the controller could not renew its Lease"})

    async def regained(self) -> None:
        while not self.holds:
            self._extended.clear()
            await self._extended.wait()
