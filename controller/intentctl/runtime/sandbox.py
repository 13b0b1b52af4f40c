"""Runs pure functions that evaluate an author's CEL, with time and memory bounded.

Almost all expressions are cheap at their worst, and run in this process. The rest run in a worker
that the kernel stops at its limits.
"""

import asyncio
import multiprocessing
import os
import resource
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import psutil

from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import cel

T = TypeVar("T")

CPU_SECONDS = 2
MEMORY = 256 << 20
_INLINE_STEPS = 5e7
_WORKERS = 2
_PENALTY_SECONDS = 60


def _confine() -> None:
    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    threading.Thread(target=leave_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@contextmanager
def memory_limit(more: int) -> Iterator[None]:
    """Past so many more bytes, this process gets a MemoryError."""
    before = soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    most = psutil.Process().memory_info().vms + more
    if soft == resource.RLIM_INFINITY or most < soft:
        resource.setrlimit(resource.RLIMIT_AS, (most, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


def _limited(function: Callable[..., T], *arguments: Any) -> T:
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)  # its default action ends the process
    try:
        with memory_limit(MEMORY):
            return function(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _worker() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _confine)


def _too_costly() -> ProblemError:
    limits = f"{CPU_SECONDS}s of CPU or {MEMORY >> 20} MiB of memory"
    return ProblemError(Reason.LIMIT_EXCEEDED, f"an expression took over {limits}; simplify it")


_own_worker = cache(_worker)


def bounded(function: Callable[..., T], *arguments: Any) -> T:
    """For a client, which may wait for its one worker."""
    with suppress(cel.TooCostlyError), cel.allowance(_INLINE_STEPS):
        return function(*arguments)
    return confined(function, *arguments)


def confined(function: Callable[..., T], *arguments: Any) -> T:
    """For a client's work whose cost no allowance counts."""
    try:
        return _own_worker().submit(_limited, function, *arguments).result()
    except (BrokenProcessPool, MemoryError):
        _own_worker.cache_clear()
        raise _too_costly() from None


class Workers:
    """Started when first needed. A namespace uses one at a time, so it cannot hold them all."""

    def __init__(self) -> None:
        self._idle: asyncio.LifoQueue[ProcessPoolExecutor | None] = asyncio.LifoQueue()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        for _ in range(_WORKERS):
            self._idle.put_nowait(None)

    def lock(self, namespace: str) -> asyncio.Lock:
        return self._locks.setdefault(namespace, asyncio.Lock())

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        pool: ProcessPoolExecutor | None
        pool = await self._idle.get() or _worker()
        try:
            try:
                work = pool.submit(_limited, function, *arguments)
            except BrokenProcessPool:  # it died while idle, through no fault of this work
                pool = _worker()
                work = pool.submit(_limited, function, *arguments)
            return await asyncio.wrap_future(work)
        except BrokenProcessPool:
            pool = None
            raise
        finally:
            self._idle.put_nowait(pool)


class Sandbox:
    """One Intent's use of the workers. After it breaks a limit, it is refused for a while."""

    def __init__(self, workers: Workers, namespace: str) -> None:
        self._workers, self._namespace = workers, namespace
        self._barred_until = 0.0

    def forgive(self) -> None:
        self._barred_until = 0.0

    async def __call__(self, function: Callable[..., T], *arguments: Any) -> T:
        with suppress(cel.TooCostlyError), cel.allowance(_INLINE_STEPS):
            return function(*arguments)
        return await self.confined(function, *arguments)

    async def confined(self, function: Callable[..., T], *arguments: Any) -> T:
        """For work whose cost no allowance counts."""
        async with self._workers.lock(self._namespace):
            if time.monotonic() >= self._barred_until:
                try:
                    return await self._workers.run(function, *arguments)
                except (BrokenProcessPool, MemoryError):
                    self._barred_until = time.monotonic() + _PENALTY_SECONDS
        raise _too_costly()
