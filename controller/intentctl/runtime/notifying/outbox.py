"""One receiver's bounded queue, and the task that empties it. Nothing else waits for either."""

import asyncio
import contextvars
import time
from collections import OrderedDict

import structlog
from prometheus_client import Counter

from intentctl.runtime.notifying.notices import Notice
from intentctl.runtime.notifying.senders import Sender, UndeliveredError
from intentctl.runtime.notifying.settings import Receiver

MOST_WAITING = 5000
BURST = 10
PACE = 60.0
"""People get BURST messages at once, and then one in PACE seconds with all that has gathered."""

_notifications = Counter(
    "intentctl_notifications", "Notifications, by what became of them.", ["receiver", "outcome"]
)
_log = structlog.get_logger()


class Outbox:
    def __init__(self, receiver: Receiver, sender: Sender) -> None:
        self.receiver, self._sender = receiver, sender
        self._waiting: OrderedDict[object, Notice] = OrderedDict()
        self._sending: list[Notice] = []
        self._filled, self._hurried, self.empty = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._allowance, self._counted_at = float(BURST), time.monotonic()
        self._sent, self._failed, self._dropped = (
            _notifications.labels(receiver.name, outcome)
            for outcome in ("Sent", "Failed", "Dropped")
        )
        self._overflowed = False
        self.empty.set()
        self._task = asyncio.create_task(self._serve(), context=contextvars.Context())

    def __len__(self) -> int:
        return len(self._waiting) + len(self._sending)

    def put(self, notice: Notice) -> None:
        if not self.receiver.wants(notice):
            return
        self._waiting[notice.topic if self.receiver.apprise else notice.id] = notice
        if len(self._waiting) > MOST_WAITING:
            self._waiting.popitem(last=False)
            self._dropped.inc()
            if not self._overflowed:
                _log.warning("dropping the oldest notifications", receiver=self.receiver.name)
            self._overflowed = True
        self.empty.clear()
        self._filled.set()

    def withdraw(self, topic: tuple[str, str]) -> None:
        """People are not called to a decision that is over. Machines hear of everything."""
        self._waiting.pop(topic, None)

    def hurry(self) -> None:
        self._hurried.set()

    def close(self) -> list[Notice]:
        """Returns what it has not sent."""
        self._task.cancel()
        return [*self._sending, *self._waiting.values()]

    async def _serve(self) -> None:
        try:
            while True:
                if not self._waiting:
                    self._overflowed = False
                    self._filled.clear()
                    self.empty.set()
                    await self._filled.wait()
                count = await self._turn() if self.receiver.apprise else 1
                if count := min(count, len(self._waiting)):
                    self._sending = [self._waiting.popitem(last=False)[1] for _ in range(count)]
                    self._allowance -= 1
                    outcome = self._sent if await self._deliver(self._sending) else self._failed
                    outcome.inc(count)
                    self._sending = []
        finally:
            await self._sender.close()

    async def _turn(self) -> int:
        """Wait until people may get a message. Returns how many notices go in it."""
        if (wait := (1 - self._allowed()) * PACE) > 0:
            try:
                await asyncio.wait_for(self._hurried.wait(), wait)
            except TimeoutError:
                self._allowed()
        singly = len(self._waiting) <= self._allowance and not self._hurried.is_set()
        return 1 if singly else len(self._waiting)

    def _allowed(self) -> float:
        now = time.monotonic()
        self._allowance = min(self._allowance + (now - self._counted_at) / PACE, BURST)
        self._counted_at = now
        return self._allowance

    async def _deliver(self, notices: list[Notice]) -> bool:
        first, pauses = notices[0], list(self._sender.pauses)
        about = {"namespace": first.owner.namespace, "intent": first.owner.name, "run": first.run}
        log = _log.bind(receiver=self.receiver.name, notifications=len(notices), **about)
        while True:
            try:
                await self._sender.send(notices)
                return True
            except UndeliveredError as error:
                why, again = str(error), error.passing
            except Exception as error:  # its text could quote a URL
                why, again = f"sending failed with {type(error).__name__}", False
            if not (again and pauses):
                log.warning("notification failed", error=why)
                return False
            if len(pauses) == len(self._sender.pauses):
                log.info("notification delayed", error=why)
            await asyncio.sleep(pauses.pop(0))
