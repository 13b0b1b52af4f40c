"""Unpacks a bundle in one of the sandbox's workers, which keeps it off the event loop."""

import signal
from concurrent.futures.process import BrokenProcessPool

from intentctl.api.base import Json
from intentctl.api.bundle import Bundle
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import archives
from intentctl.runtime.sandbox import MEMORY, Workers

CPU_SECONDS = 20


def _unpack(bundle: Bundle, data: bytes) -> Json:
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # in place of an expression's shorter time
    return archives.unpack(bundle, data)


async def unpack(workers: Workers, namespace: str, bundle: Bundle, data: bytes) -> Json:
    async with workers.lock(namespace):
        try:
            return await workers.run(_unpack, bundle, data)
        except (BrokenProcessPool, MemoryError):
            limits = f"{CPU_SECONDS}s of CPU or {MEMORY >> 20} MiB of memory"
            fault = f"reading it took over {limits}; split it"
            raise ProblemError(Reason.LIMIT_EXCEEDED, fault) from None
