"""Reads from the API server all that one Intent's verdicts rest on, besides their actions."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial

from intentctl.cluster.sharing import Shared, together
from intentctl.engine.wish import Wish
from intentctl.runtime.accounts import acting_as, require_account
from intentctl.runtime.hub import Hub
from intentctl.runtime.rights import Rights, started

FRESH_FOR = 1.0


class Grounds:
    def __init__(
        self, hub: Hub, namespace: str, read_intent: Callable[[], Awaitable[None]]
    ) -> None:
        self._hub, self._namespace = hub, namespace
        self._read_intent: Shared[None, None] = Shared(lambda _: read_intent())
        self._read_at = self._intent_seen_at = 0.0
        self._reading: asyncio.Task[None] | None = None
        self._namespaces: dict[str, asyncio.Task[None]] = {}
        self.rights: Rights | None = None

    @property
    def fresh(self) -> bool:
        return time.monotonic() < self._read_at + FRESH_FOR

    def expire(self) -> None:
        self._read_at = 0

    def saw_intent(self) -> None:
        self._intent_seen_at = time.monotonic()

    def renew(self, wish: Wish) -> None:
        """Start reading all of them, the account's rights included."""
        self.rights = Rights(acting_as(self._hub, self._namespace, wish.contract.account))
        self.rights.prefetch(self._namespace)
        self._refresh(wish, intent=time.monotonic() > self._intent_seen_at + FRESH_FOR)

    def confirm(self, wish: Wish, *more: Awaitable[None]) -> None:
        """Start reading what may have changed during a vote. The write itself tests the rights."""
        self._refresh(wish, *more, intent=True)

    @property
    def current(self) -> Callable[[set[str]], Awaitable[None]]:
        """Waits for the reading that was started last, whatever starts later, and for the labels
        of some namespaces."""
        assert self._reading
        return partial(self._await, self._reading)

    async def _await(self, reading: asyncio.Task[None], namespaces: set[str]) -> None:
        # One that did not exist may have been created since, by this very run.
        known = self._hub.policies.labels
        reads = [self._read_namespace(name, again=name not in known) for name in namespaces]
        for read in (reading, *reads):
            await asyncio.shield(read)

    def _refresh(self, wish: Wish, *more: Awaitable[None], intent: bool) -> None:
        self._read_at, self._namespaces = time.monotonic(), {}
        reads: list[Awaitable[None]] = [
            require_account(self._hub, self._namespace, wish.contract.account),
            self._hub.policies.read(),
            self._read_namespace(self._namespace),
            *more,
        ]
        if wish.contract.calls:
            reads.append(self._hub.policies.catalogue.read())
        if intent:
            reads.append(self._reread_intent())

        async def read_all() -> None:
            try:
                await together(reads)
            except BaseException:
                self.expire()
                raise

        self._reading = started(read_all())

    async def _reread_intent(self) -> None:
        await self._read_intent(None)
        self.saw_intent()

    def _read_namespace(self, name: str, *, again: bool = False) -> asyncio.Task[None]:
        read = self._namespaces.get(name)
        if not read or (read.done() and (again or read.exception())):
            read = self._namespaces[name] = started(self._hub.policies.read_namespace(name))
        return read
