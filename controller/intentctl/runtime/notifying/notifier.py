"""Follows the file of receivers, and hands each notice to those that want it."""

import asyncio
import contextvars
import os
from collections import deque
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import structlog
from prometheus_client import Gauge

from intentctl.runtime.notifying import senders, settings
from intentctl.runtime.notifying.notices import Notice
from intentctl.runtime.notifying.outbox import MOST_WAITING, Outbox
from intentctl.runtime.notifying.settings import SettingsError

VARIABLE = "INTENTCTL_NOTIFY_FILE"
REREAD_EVERY = 2.0

_invalid = Gauge("intentctl_notify_file_invalid", "1 while the file of receivers is unusable.")
_waiting = Gauge("intentctl_notifications_waiting", "Notifications that are not sent yet.")
_log = structlog.get_logger()


class Notifier:
    """It needs a running event loop."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._outboxes: dict[str, Outbox] = {}
        self._early: deque[Notice] = deque(maxlen=MOST_WAITING)
        self._read = asyncio.Event()
        self._text: bytes | None = None
        self._fault = ""
        _waiting.set_function(lambda: sum(map(len, self._outboxes.values())))
        self._task = asyncio.create_task(self._follow(), context=contextvars.Context())

    def tell(self, notice: Notice) -> None:
        if not self._read.is_set():
            self._early.append(notice)
        for outbox in self._outboxes.values():
            outbox.put(notice)

    def withdraw(self, topic: tuple[str, str]) -> None:
        for outbox in self._outboxes.values():
            outbox.withdraw(topic)

    async def drain(self, patience: float) -> None:
        """Send what waits, for at most `patience` seconds, and stop."""
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                if self._early:
                    await self._read.wait()
                self._task.cancel()
                for outbox in self._outboxes.values():
                    outbox.hurry()
                for outbox in self._outboxes.values():
                    await outbox.empty.wait()
        self._task.cancel()
        while self._outboxes:
            name, outbox = self._outboxes.popitem()
            if unsent := outbox.close():
                _log.warning("notifications lost at exit", receiver=name, notifications=len(unsent))
        await asyncio.sleep(0)  # the senders close their connections

    async def _follow(self) -> None:
        while True:
            try:
                last, self._text = self._text, None
                self._text = settings.read(self._path)
                if self._text != last:
                    await self._adopt(self._text)
            except Exception as error:
                self._refuse(error)
            self._read.set()
            while self._early:
                self.tell(self._early.popleft())
            await asyncio.sleep(REREAD_EVERY)

    def _refuse(self, error: Exception) -> None:
        """The receivers that were in use stay in use."""
        fault = str(error) if isinstance(error, SettingsError) else type(error).__name__
        if fault != self._fault:
            kept = list(self._outboxes)
            _log.error("bad file of receivers", file=str(self._path), error=fault, receivers=kept)
        self._fault = fault
        _invalid.set(1)

    async def _adopt(self, text: bytes) -> None:
        receivers = await senders.aside(partial(settings.parse, text))
        kept = {name: box for name, box in self._outboxes.items() if box.receiver in receivers}
        fresh = [receiver for receiver in receivers if receiver.name not in kept]
        made = await senders.aside(lambda: [senders.sender(receiver) for receiver in fresh])
        unsent = {name: box.close() for name, box in self._outboxes.items() if name not in kept}
        self._outboxes, self._fault = kept, ""
        for receiver, sender in zip(fresh, made, strict=True):
            outbox = kept[receiver.name] = Outbox(receiver, sender)
            for notice in unsent.get(receiver.name, ()):
                outbox.put(notice)
        _invalid.set(0)
        _log.info("notifying", receivers=list(kept))


@cache
def shared() -> Notifier | None:
    """The process's own, which starts at the first call. None if no file is named."""
    path = os.environ.get(VARIABLE)
    return Notifier(Path(path)) if path else None


async def drain(patience: float = 1.0) -> None:
    if notifier := shared():
        await notifier.drain(patience)
