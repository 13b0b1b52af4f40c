"""Writes what the engine has decided: the plan first, then the status, then all else.

A write that a run or a person waits for goes at once. Progress, the TaskGraph, Events and the
sealing of the ledger wait for a lull. Writes of one kind merge while one is in flight.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable

import structlog

from intentctl.api import names
from intentctl.api.base import Json, version
from intentctl.cluster.connection import METADATA, ApiError
from intentctl.engine import report
from intentctl.engine.transitions import ENDED
from intentctl.engine.turn import backoff
from intentctl.governance.ledger import Entry
from intentctl.runtime import announce, census, metrics, records
from intentctl.runtime.hub import Hub
from intentctl.runtime.notifying import notifier
from intentctl.runtime.notifying.herald import Herald
from intentctl.runtime.retention import trim
from intentctl.runtime.snapshot import Snapshot
from intentctl.runtime.store import Store, namespace_is_going

_PROGRESS_AFTER = 0.1
_PROGRESS_PATIENCE = 1.0
_CHORE_PATIENCE = 3.0
_MOST_EVENTS = 20


class Merged:
    """Runs a job whenever asked, one at a time, until it succeeds. Asks meanwhile become one."""

    def __init__(
        self, tasks: asyncio.TaskGroup, job: Callable[[], Awaitable[None]], idle: Callable[[], None]
    ) -> None:
        self._tasks, self._job, self._idle = tasks, job, idle
        self._asked = self.busy = False

    def __call__(self) -> None:
        self._asked = True
        if not self.busy:
            self.busy = True
            self._tasks.create_task(self._run())

    async def _run(self) -> None:
        failures = 0
        while self._asked:
            self._asked = False
            try:
                await self._job()
            except ApiError as error:
                self._asked, failures = True, failures + 1
                # If its Namespace is going, the Intent is about to go too.
                if failures.bit_count() == 1 and not namespace_is_going(error):
                    structlog.get_logger().warning("write failed", error=str(error))
                await asyncio.sleep(backoff(failures, longest=5))
        self.busy = False
        self._idle()


class Publisher:
    def __init__(
        self,
        hub: Hub,
        store: Store,
        intent: Json,
        tasks: asyncio.TaskGroup,
        wake: Callable[[], None],
        rested: Callable[[], None],
    ) -> None:
        self._hub, self._store, self._owner, self._wake = hub, store, store.owner, wake
        self._foreground = hub.foreground(self._owner.namespace)
        self._background = hub.background(self._owner.namespace)
        self._intent, self.status = intent, intent.get("status", {})
        self._latest: Snapshot | None = None
        self.committed: Snapshot | None = None
        self._shown: Snapshot | None = None
        self._barrier = self._trimmed_at = 0
        self._progress = asyncio.Condition()
        self._overdue = False
        self._graph: tuple[str, str] | None = None
        self._uncommitted: list[Entry] = []
        self._events: dict[str, Json] = {}
        jobs = self._write_plan, self._write_status, self._show_progress, self._do_chores
        self._writers = [Merged(tasks, job, rested) for job in jobs]
        self._commit, self._show, self._show_later, self._chores = self._writers
        self._meter = metrics.Meter(store.state)
        listeners = notifier.shared()
        self._herald = (
            Herald(listeners, hub.tenure, self._owner, self.status) if listeners else None
        )
        census.COUNTED.add(self)

    def close(self) -> None:
        census.COUNTED.discard(self)
        if self._herald:
            self._herald.close()
        del self._writers, self._commit, self._show, self._show_later, self._chores  # cycles

    @property
    def uncommitted_since(self) -> float | None:
        return self._uncommitted[0].at if self._uncommitted else None

    @property
    def unsealed(self) -> int:
        return self._store.ledger.count - self._store.ledger.sealed

    @property
    def idle(self) -> bool:
        return not any(writer.busy for writer in self._writers)

    @property
    def flushed(self) -> bool:
        return not self._commit.busy

    def saw(self, intent: Json) -> None:
        self._intent = max(self._intent, intent, key=version)

    def offer(self, snapshot: Snapshot, entries: list[Entry]) -> None:
        for entry in entries:
            self._store.ledger.append(entry)
        self._uncommitted += entries
        self._latest = snapshot
        needed = snapshot.machine.memory.barrier > self._barrier or self._store.ledger.congested
        if needed or report.at_rest(snapshot.wish, snapshot.machine, snapshot.facts):
            self._commit()
        else:
            self._show_later()

    async def durable(self, barrier: int) -> None:
        if self._barrier < barrier:
            async with self._progress:
                await self._progress.wait_for(lambda: self._barrier >= barrier)

    async def _show_progress(self) -> None:
        await asyncio.sleep(_PROGRESS_AFTER)
        if self._shown is not self._latest:
            await self._hub.lull(_PROGRESS_PATIENCE)
        if self._shown is not self._latest:
            self._overdue = True
            self._commit()

    async def _write_plan(self) -> None:
        snapshot, entries = self._latest, len(self._uncommitted)
        assert snapshot
        began = time.monotonic()
        await self._store.commit(snapshot.machine.state)
        metrics.OPERATION_SECONDS["Commit"].observe(time.monotonic() - began)
        self.committed, self._barrier = snapshot, snapshot.machine.memory.barrier
        async with self._progress:
            self._progress.notify_all()
        if self._overdue or report.at_rest(snapshot.wish, snapshot.machine, snapshot.facts):
            self._overdue, self._shown = False, snapshot
            self._show()
        else:
            self._show_later()
        await self._report(snapshot, entries)
        run = snapshot.machine.state.run
        # An ended run is sealed in a lull, unless a next one would have to wait for that.
        hurried = self._store.ledger.congested or (run and run.stage not in ENDED)
        if hurried and self._store.ledger.bulky:
            await self._store.ledger.seal(self._foreground)
        if snapshot.facts.congested:
            self._wake()

    async def _report(self, snapshot: Snapshot, count: int) -> None:
        """Tell of the entries that have just been committed."""
        stored, self._uncommitted = self._uncommitted[:count], self._uncommitted[count:]
        if self._herald:
            self._herald.committed(stored)
        for event in (announce.event_for(self._owner, entry) for entry in stored):
            if event and len(self._events) < _MOST_EVENTS:
                self._events[event["message"]] = event
        await asyncio.sleep(0)  # what waited for the commit is sent first
        self._meter.committed(snapshot.machine.state, stored)
        for entry in stored:
            announce.log(self._owner, entry)

    async def _write_status(self) -> None:
        snapshot = self.committed
        assert snapshot
        status = report.status_of(
            snapshot.wish, snapshot.machine, snapshot.facts, self.status
        ).dump()
        if status != self.status:
            await self._put(status)
            self.status = status
        if self._herald:
            self._herald.shown(snapshot, status)
        run = snapshot.machine.state.run
        unsealed = run and run.stage in ENDED and self._store.ledger.unsealed
        if self._events or unsealed or (run and self._graph != (run.revision, run.basis)):
            self._chores()

    async def _put(self, status: Json) -> None:
        """With no spec, which the server would ignore: a patch has it encode and decode it all."""
        connection, path, uid = self._foreground, self._owner.path("intents"), self._owner.uid
        body = {"apiVersion": names.API_VERSION, "kind": "Intent", "status": status}
        while True:
            body["metadata"] = self._intent["metadata"] | {"uid": uid, "managedFields": None}
            try:
                stored = await connection.call("PUT", f"{path}/status", body, accept=METADATA)
            except ApiError as error:
                if error.status != 409:
                    raise
                self._intent = await connection.call("GET", path, accept=METADATA)
                if self._intent["metadata"]["uid"] != uid:
                    raise
            else:
                return self.saw(stored)

    async def _do_chores(self) -> None:
        await self._hub.lull(_CHORE_PATIENCE)
        assert self.committed
        contract, run = self.committed.wish.contract, self.committed.machine.state.run
        if run and self._graph != (drawn := (run.revision, run.basis)) and contract.made(*drawn):
            await self._write_graph(contract.published.dump() if contract.published else None)
            self._graph = drawn
        # On a busy controller a schedule's next run may always have begun by now.
        last = run.last_ended if run and run.round else 0
        if (run and run.stage in ENDED) or last > self._trimmed_at:
            await self._store.ledger.seal(self._background)
        if last > self._trimmed_at:
            await trim(
                self._background, self._hub.policies, self._store.ledger, last, self._trimmed_at
            )
            self._trimmed_at = last
        while self._events:
            event = self._events.pop(next(iter(self._events)))
            await self._background.raw(
                "POST", f"/api/v1/namespaces/{self._owner.namespace}/events", event
            )

    async def _write_graph(self, spec: Json | None) -> None:
        path = self._owner.path("taskgraphs")
        if spec is None:
            await records.remove(self._background, path)
            return
        graph, found = self._owner.object("TaskGraph", spec), await self._background.find(path)
        if not found:
            collection = self._owner.path("taskgraphs", "")
            await self._background.raw("POST", collection, graph, accept=METADATA)
        elif found["spec"] != spec:
            graph["metadata"]["resourceVersion"] = found["metadata"]["resourceVersion"]
            await self._background.raw("PUT", path, graph, accept=METADATA)
