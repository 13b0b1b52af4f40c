"""Drives one Intent: feeds the engine its events and facts, and has its commands carried out."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from itertools import chain
from math import inf
from traceback import clear_frames

import structlog

from intentctl.api import names
from intentctl.api.base import Json, moment
from intentctl.cluster.connection import METADATA, ApiError
from intentctl.compiler.graph import revision
from intentctl.engine import machine as engine
from intentctl.engine import runs
from intentctl.engine.messages import Changed, Event, Facts, Job, Watch
from intentctl.engine.state import State
from intentctl.engine.transitions import ENDED
from intentctl.engine.turn import Machine
from intentctl.engine.wish import Contract, Wish, annotation, wish_of
from intentctl.governance import authorship, ledger
from intentctl.governance.ledger import Entry
from intentctl.runtime.ballots import Key
from intentctl.runtime.contracts import Contracts
from intentctl.runtime.grounds import Grounds
from intentctl.runtime.hub import Hub
from intentctl.runtime.jobs import Jobs
from intentctl.runtime.publisher import Publisher
from intentctl.runtime.records import DamagedError, Owner
from intentctl.runtime.snapshot import Snapshot
from intentctl.runtime.store import LostError, Store
from intentctl.runtime.suggesting import Suggester


def essence(intent: Json) -> tuple[object, ...]:
    """All of an Intent that the engine reacts to. Its status and labels are not part of it."""
    meta = intent["metadata"]
    notes = annotation(intent, names.RETRY), annotation(intent, names.AUTHORS)
    return meta["uid"], meta["generation"], "deletionTimestamp" in meta, *notes


class _Finished(Exception):
    pass


class Runner:
    def __init__(self, hub: Hub, intent: Json, reread: Callable[[Key], Awaitable[None]]) -> None:
        """`reread` reads the Intent, which may be ahead of its watch, and passes it on."""
        meta = intent["metadata"]
        self._hub, self._read_intent = hub, reread
        self.owner = Owner(meta["namespace"], meta["name"], meta["uid"])
        self._key = self.owner.namespace, self.owner.name
        self._store = Store(hub.foreground(self.owner.namespace), self.owner, hub.keyring)
        self._grounds = Grounds(hub, self.owner.namespace, self._reread)
        self._jobs = Jobs(hub, self._key, self._grounds, self._durable, self._halted, self._tell)
        self._contracts = Contracts(hub, self.owner.namespace, self._jobs.sandbox)
        self._suggester = Suggester(hub, self._jobs.sandbox, intent.get("status", {}), self.wake)
        self._intent, self._pending = intent, True
        self._compiled = intent
        """The version of the Intent that the wish was made from."""
        self._written_at: float | None = None
        self._arrived_at: float | None = None
        self._wish: Wish | None = None
        self._machine = Machine()
        self._events: list[Event] = []
        self._changed: set[str] = set()
        self._signal = asyncio.Event()
        self._stirred = True
        self._publisher: Publisher | None = None
        self._logged_run = 0
        self.stopped = self._handing_over = False

    @property
    def behind(self) -> bool:
        """Whether it has been given a version of the Intent that it has not acted on."""
        return self._pending

    def wake(self) -> None:
        self._stirred = True
        self._signal.set()

    def update(self, intent: Json, *, live: bool) -> None:
        """`live` means that a watch has just reported this very write."""
        if live:
            self._grounds.saw_intent()
        if self._publisher:
            self._publisher.saw(intent)
        if essence(intent) != essence(self._intent) or not self._wish:
            self._intent, self._pending = intent, True
            self._arrived_at = time.time() if live else None
            self.wake()

    def sources_changed(self) -> None:
        """A Recipe or a proposal that it may be compiled from has been written or deleted."""
        if self._contracts.outdate():
            self.wake()

    def stop(self, *, handing_over: bool = False) -> None:
        """Start nothing more; what is in flight ends and is recorded. Unless the Intent is gone,
        its status and Events are written too."""
        self.stopped, self._handing_over = True, handing_over
        self.wake()

    async def run(self, plan: Json | None, rested: Callable[[], None]) -> None:
        """Returns when the Intent is at rest with nothing to watch, or has been stopped. `rested`
        is called whenever it has nothing to write."""
        entries = await self._load(plan)
        try:
            async with asyncio.TaskGroup() as tasks:
                self._publisher = Publisher(
                    self._hub, self._store, self._intent, tasks, self.wake, self._signal.set
                )
                await self._drive(tasks, self._publisher, entries, rested)
                raise _Finished
        except* _Finished as ended:
            clear_frames(ended.__traceback__)
        finally:
            self._close()

    def _close(self) -> None:
        if self._publisher:
            self._publisher.close()
        self._contracts.close()
        self._hub.slots.hold(self._key, [])
        self._hub.pressure.leave(self._key)
        self._hub.watches.follow(self._object_changed, "", frozenset())
        # These point back here. Freeing thousands of such cycles at once would stall all work.
        del self._grounds, self._jobs, self._suggester, self._publisher

    async def _load(self, plan: Json | None) -> list[Entry]:
        try:
            await self._store.load(plan, self._intent.get("status", {}).get("run", 0))
        except DamagedError as error:
            return self._stand_in(plan, error)
        self._machine = Machine(self._store.state)
        return []

    def _stand_in(self, plan: Json | None, lost: DamagedError) -> list[Entry]:
        """Put a failed run in place of a plan that is gone, forged or unreadable."""
        intent, status, now = self._intent, self._intent.get("status", {}), time.time()
        gap = isinstance(lost, LostError)
        number = max(status.get("run", 0), plan["spec"]["run"] if plan and not gap else 0)
        wish = wish_of(intent, Contract(revision(intent["spec"])))
        run, failed = runs.lost(wish, number, status.get("retry", ""), str(lost), now)
        self._machine, self._store.spent_reason = Machine(State(run)), authorship.mark(intent)
        evidence = authorship.revision_evidence(intent, wish.authors, "")
        evidence |= {"revision": run.revision, "generation": wish.generation, "gap": gap}
        noticed = Entry(now, number, ledger.LOST, str(lost), evidence=evidence)
        return [replace(entry, revision=run.revision) for entry in (noticed, failed)]

    async def _drive(
        self,
        tasks: asyncio.TaskGroup,
        publisher: Publisher,
        entries: list[Entry],
        rested: Callable[[], None],
    ) -> None:
        loop, timer = asyncio.get_running_loop(), None
        while True:
            self._signal.clear()
            while self._pending or self._replanning:
                await self._compile()
            if self._stirred:
                self._stirred = False
                self._turn(tasks, publisher, entries)
                entries = []
                if timer:
                    timer.cancel()
                if (wake_at := self._machine.memory.wake_at) < inf:
                    timer = loop.call_later(max(wake_at - time.time(), 0.001), self.wake)
            if publisher.idle:
                rested()
            if self._done(publisher):
                if timer:
                    timer.cancel()
                return
            if not self._replanning:
                await self._signal.wait()

    @property
    def _replanning(self) -> bool:
        if not (self._wish and self._contracts.outdated) or self.stopped:
            return False
        return not runs.keeps_pins(self._wish, self._machine.state.run)

    def _done(self, publisher: Publisher) -> bool:
        memory, run = self._machine.memory, self._machine.state.run
        if self.stopped:
            written = publisher.idle if self._handing_over else publisher.flushed
            return not memory.jobs and written
        assert self._wish
        ended = run and run.stage in ENDED and not runs.wanted(self._wish, run)
        quiet = not (memory.jobs or memory.watched or memory.wake_at < inf or self._hub.obstacle)
        return bool(ended and quiet and publisher.idle)

    async def _compile(self) -> None:
        intent, arrived_at, old, self._pending = self._intent, self._arrived_at, self._wish, False
        try:
            contract = await self._contracts.of(intent, self._machine.state)
        except ApiError as error:
            if self.stopped or not error.passing:
                raise
            self._pending = True
            await asyncio.sleep(1)
            return
        if old and not contract.made(old.contract.revision, old.contract.basis):
            self._jobs.overlaps.clear()
        self._wish = new = wish_of(intent, contract)
        self._stirred = True
        self._compiled = intent
        if not old or _authored(old) != _authored(new):
            first = new.generation == 1 and not new.retry
            self._written_at = None if first else arrived_at

    def _facts(self) -> Facts:
        hub = self._hub
        return Facts(
            now=time.time(),
            epoch=hub.policies.epoch,
            fresh=self._grounds.fresh,
            obstacle=hub.obstacle,
            trusted_since=hub.admission.trusted_since,
            votes=hub.ballots.of(self._key),
            successor=hub.successors.of(self._key),
            overlaps=tuple(chain.from_iterable(self._jobs.overlaps.values())),
            congested=self._store.ledger.congested,
            calls_elsewhere=hub.slots.elsewhere(self._key)
            if self._wish and self._wish.contract.calls
            else {},
            room=hub.pressure.room(self._key, self.owner.uid),
            drafts=self._suggester.of(self._wish),
            stopping=self.stopped,
        )

    def _turn(self, tasks: asyncio.TaskGroup, publisher: Publisher, entries: list[Entry]) -> None:
        assert self._wish
        facts, run = self._facts(), self._machine.state.run
        # Where the time of the write is not known, assume the earliest that it can have been.
        earliest = run.started_at if run else moment(self._intent["metadata"]["creationTimestamp"])
        doubted = (self._written_at or earliest) < facts.trusted_since
        wish = replace(self._wish, doubted=True) if doubted else self._wish
        events, self._events = self._events, []
        if self._changed:
            events.append(Changed(frozenset(self._changed)))
            self._changed.clear()
        self._machine, commands = engine.advance(wish, self._machine, events, facts)
        if (latest := self._machine.state.run) and latest.number != self._logged_run:
            self._logged_run = latest.number
            structlog.contextvars.bind_contextvars(uid=self.owner.uid, run=latest.number)
        calls = self._machine.state.calls.values()
        self._hub.slots.hold(self._key, [call.offer.name for call in calls if call.takes_a_slot])
        asks, held = self._machine.memory.asking, self._machine.memory.held
        spending = latest.spending if latest else {}
        waits = held and not (engine.halted(wish, self._machine, facts))
        self._hub.pressure.hold(self._key, self.owner.uid, asks, waits, spending)
        anchored = run and run.revision
        for command in commands:
            if isinstance(command, Entry):
                revised = command.event == ledger.STARTED and command.revision != anchored
                entries.append(self._with_revision(command, wish) if revised else command)
                anchored = command.revision
            elif isinstance(command, Watch):
                user = names.account_user(wish.namespace, wish.contract.account)
                self._hub.watches.follow(self._object_changed, user, command.targets)
            else:
                tasks.create_task(self._carry_out(command, wish, self._machine))
        halted = facts.obstacle or doubted or self.stopped or wish.desired != "Active"
        self._suggester.follow(wish, tasks, halted=bool(halted))
        while latest and self._suggester.calls:
            model, evidence = self._suggester.calls.pop(0)
            asked = Entry(facts.now, latest.number, "ModelAsked", model, evidence=evidence)
            entries.append(replace(asked, revision=latest.revision))
        publisher.offer(Snapshot(wish, self._machine, facts), entries)

    def _with_revision(self, started: Entry, wish: Wish) -> Entry:
        """The first run of a revision records its spec, who made it, and why."""
        intent, store = self._compiled, self._store
        reason = authorship.reason_for(intent, started.revision, store.spent_reason)
        store.spent_reason = authorship.mark(intent)
        evidence = authorship.revision_evidence(intent, wish.writers(wish.authors), reason)
        return replace(started, evidence=started.evidence | evidence)

    async def _carry_out(self, job: Job, wish: Wish, machine: Machine) -> None:
        self._tell(await self._jobs.run(job, wish, machine))

    def _tell(self, event: Event) -> None:
        self._events.append(event)
        self.wake()

    def _object_changed(self, key: str) -> None:
        self._changed.add(key)
        self.wake()

    def _halted(self) -> bool:
        assert self._wish
        changed = self._pending or self._wish.generation != self._intent["metadata"]["generation"]
        return changed or engine.halted(self._wish, self._machine, self._facts())

    async def _durable(self, barrier: int) -> None:
        assert self._publisher
        await self._publisher.durable(barrier)

    async def _reread(self) -> None:
        path = self.owner.path("intents")
        found = await self._hub.connection.find(path, accept=METADATA)
        if not found or essence(found) != essence(self._intent):
            await self._read_intent(self._key)


def _authored(wish: Wish) -> tuple[object, ...]:
    """What only a checked author may change."""
    return wish.contract.revision, wish.retry, wish.desired == "Revoked"
