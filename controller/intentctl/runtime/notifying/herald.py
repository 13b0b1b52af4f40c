"""Decides when one Intent has something to tell: only once its status shows it.

A decision is new if the stored status did not list it, and a run's end is committed once. So a
restart tells nothing twice, and needs no state of its own.
"""

import asyncio
import time
from collections.abc import Iterator
from dataclasses import replace

from intentctl.api.base import Json
from intentctl.engine.transitions import ENDED
from intentctl.governance.ledger import Entry
from intentctl.runtime.metrics import RUN_ENDS
from intentctl.runtime.notifying import notices
from intentctl.runtime.notifying.notices import Kind, Notice
from intentctl.runtime.notifying.notifier import Notifier
from intentctl.runtime.records import Owner
from intentctl.runtime.snapshot import Snapshot
from intentctl.runtime.tenure import Tenure

_SHARE_LEFT = 0.2
"""The reminder comes when this much of the time is left."""


def _pending(status: Json) -> dict[str, Json]:
    return {decision["id"]: decision for decision in status.get("pendingDecisions", ())}


def _limits(snapshot: Snapshot, decision: str) -> Iterator[tuple[float, float]]:
    """When each limit on the wait ends, and how long it is."""
    state, deadline = snapshot.machine.state, snapshot.wish.contract.deadline
    if (ask := state.asks.get(decision)) and ask.closes_at and ask.decision.timeout:
        yield ask.closes_at, ask.decision.timeout
    if state.run and deadline and not state.run.failure:
        yield state.run.opens_at + deadline, deadline


class Herald:
    def __init__(self, notifier: Notifier, tenure: Tenure, owner: Owner, status: Json) -> None:
        self._notifier, self._tenure, self._owner = notifier, tenure, owner
        self._pending, self._run = _pending(status), status.get("run")
        self._ended: list[Entry] = []
        self._reminders: dict[str, asyncio.TimerHandle] = {}

    def committed(self, entries: list[Entry]) -> None:
        self._ended += (entry for entry in entries if entry.event in RUN_ENDS)

    def shown(self, snapshot: Snapshot, status: Json) -> None:
        """`status`, which describes `snapshot`, is now stored."""
        state = snapshot.machine.state
        if not (run := state.run):
            return
        # A later commit may have come while the status was written.
        latest = run.number if run.stage in ENDED else run.number - 1
        while self._ended and self._ended[0].run <= latest:
            self._notifier.tell(notices.of_run(self._owner, self._ended.pop(0)))
        before, self._pending = self._pending, _pending(status)
        for name in before.keys() - self._pending.keys():
            self._notifier.withdraw((self._owner.uid, name))
            self._forget(name)
        for name, pending in self._pending.items():
            closes_at, span = min(_limits(snapshot, name), default=(None, 0.0))
            about = self._owner, run.number, pending, closes_at
            old = before.get(name)
            if not old or old["digest"] != pending["digest"]:
                since = (state.asks.get(name) or state.attestations[name]).since
                moved = old and not old.get("votes") and self._run == run.number
                opened = notices.of_decision(Kind.OPENED, since, *about)
                self._notifier.tell(replace(opened, news=not moved))
            if closes_at:
                due = closes_at - span * _SHARE_LEFT
                self._remind(name, notices.of_decision(Kind.EXPIRING, due, *about))
            else:
                self._forget(name)
        self._run = run.number

    def _remind(self, name: str, notice: Notice) -> None:
        """One whose time has passed is sent only if it was waiting here: it may have been sent
        before a restart."""
        waited, delay = self._forget(name), notice.at - time.time()
        loop = asyncio.get_running_loop()

        def send() -> None:
            if self._tenure.holds:
                del self._reminders[name]
                self._notifier.tell(notice)
            else:  # another leader may have sent it
                self._reminders[name] = loop.call_later(1, send)

        if waited or delay > 0:
            self._reminders[name] = loop.call_later(max(delay, 0), send)

    def _forget(self, name: str) -> bool:
        if timer := self._reminders.pop(name, None):
            timer.cancel()
        return bool(timer)

    def close(self) -> None:
        for name in list(self._reminders):
            self._forget(name)
