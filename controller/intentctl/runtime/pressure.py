"""Counts each namespace's open decisions and its spending, so that engines can keep to the caps."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import islice
from math import inf

import structlog

from intentctl.api.base import Json
from intentctl.cluster.connection import Connection
from intentctl.engine.messages import Room
from intentctl.engine.pressure import recent
from intentctl.runtime.ballots import Key
from intentctl.runtime.policies import Policies
from intentctl.runtime.spending import recorded_spending
from intentctl.runtime.tenure import Tenure

_AFTER_FAILURE = 2


class Pressure:
    def __init__(
        self,
        reader: Callable[[str], Connection],
        tenure: Tenure,
        policies: Policies,
        wake: Callable[[Key], None],
    ) -> None:
        self._reader, self._tenure = reader, tenure
        self._policies, self._wake = policies, wake
        self._open: dict[str, Counter[str]] = defaultdict(Counter)
        self._queue: dict[str, dict[str, None]] = defaultdict(dict)
        """Those that wait to ask, the earliest first."""
        self._spent: dict[str, dict[str, dict[str, float]]] = defaultdict(dict)
        """By namespace, uid and hour. It outlasts its Intent, or deleting one would refund it."""
        self._recalls: dict[str, asyncio.Task[None]] = {}
        """By namespace, the reading of what was spent before this process led."""
        self._running: set[Key] = set()

    def _caps(self, namespace: str) -> tuple[float, float]:
        """The lowest of each: on open decisions, and on a day's cost."""
        caps = [policy.caps for policy in self._policies.over(namespace) if policy.caps]
        return (
            min((cap.open_decisions for cap in caps if cap.open_decisions), default=inf),
            min((cap.cost_per_day for cap in caps if cap.cost_per_day is not None), default=inf),
        )

    def room(self, key: Key, uid: str) -> Room:
        namespace, name = key
        to_ask, to_spend = self._caps(namespace)
        if to_ask < inf:  # those that have waited longer come first
            free = int(to_ask) - self._open[namespace].total()
            ahead = list(islice(self._queue[namespace], max(free, 0)))
            own = self._open[namespace][name]
            to_ask = own + free - (ahead.index(name) if name in ahead else len(ahead))
        if to_spend < inf:
            if not self._recalled(namespace):
                return Room(to_ask, None)
            spent, now = self._spent[namespace], time.time()
            to_spend -= sum(sum(recent(s, now).values()) for who, s in spent.items() if who != uid)
        return Room(to_ask, to_spend)

    def _recalled(self, namespace: str) -> bool:
        """Whether its ledgers have been read. If not, its Intents are woken once they are."""
        if namespace not in self._recalls:
            self._recalls[namespace] = asyncio.create_task(self._recall(namespace))
        return self._recalls[namespace].done()

    async def _recall(self, namespace: str) -> None:
        try:
            self._note(namespace, await recorded_spending(self._reader(namespace), namespace))
        except Exception as error:
            structlog.get_logger().warning("cannot count what was spent", error=repr(error))
            await asyncio.sleep(_AFTER_FAILURE)
            del self._recalls[namespace]
        finally:
            for key in self._running:
                if key[0] == namespace:
                    self._wake(key)

    def saw(self, key: Key, intent: Json | None) -> None:
        """A status stands for an Intent until its runner has spoken, as after a restart."""
        if key[0] in self._recalls and not self._tenure.holds:  # another process may be spending
            self._recalls.pop(key[0]).cancel()
        if key not in self._running:
            status = (intent or {}).get("status", {})
            self._count(key, len(status.get("pendingDecisions", ())), waits=False)
            if intent and "spending" in status:
                self._note(key[0], {intent["metadata"]["uid"]: status["spending"]})

    def hold(self, key: Key, uid: str, asks: int, waits: bool, spending: dict[str, float]) -> None:
        self._running.add(key)
        self._count(key, asks, waits=waits)
        if spending:
            self._note(key[0], {uid: spending})

    def leave(self, key: Key) -> None:
        self._running.discard(key)
        self._count(key, 0, waits=False)

    def _note(self, namespace: str, reported: dict[str, dict[str, float]]) -> None:
        """A status may be behind its ledger, and a ledger may be pruned, so the most counts."""
        now, known, raised = time.time(), self._spent[namespace], {}
        for uid, spending in reported.items():
            old = recent(known.get(uid, {}), now)
            if more := {h: c for h, c in recent(spending, now).items() if c > old.get(h, 0)}:
                raised[uid] = old | more
        if raised:
            self._spent[namespace] = {who: s for who, s in known.items() if recent(s, now)} | raised

    def _count(self, key: Key, asks: int, *, waits: bool) -> None:
        namespace, name = key
        if not (asks or waits or namespace in self._open):
            return
        counts, queue = self._open[namespace], self._queue[namespace]
        eased = asks < counts.pop(name, 0) or (name in queue and not waits)
        if asks:
            counts[name] = asks
        if waits:
            queue.setdefault(name)
        else:
            queue.pop(name, None)
        if eased and queue:
            free = min(self._caps(namespace)[0] - counts.total(), len(queue))
            for waiting in list(islice(queue, max(int(free), 0))):
                self._wake((namespace, waiting))
        if not (counts or queue):
            del self._open[namespace], self._queue[namespace]
