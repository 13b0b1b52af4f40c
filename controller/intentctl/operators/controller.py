"""Gives each Intent that has something to do one runner, and retires the plans of those gone."""

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from weakref import WeakValueDictionary

import structlog

from intentctl.api import names
from intentctl.api.base import Json, version
from intentctl.api.status import Phase
from intentctl.cluster.connection import ApiError, Connection
from intentctl.engine.turn import backoff
from intentctl.engine.wish import annotation
from intentctl.operators.order import Order
from intentctl.operators.settings import Settings
from intentctl.operators.territory import Territory, shard_of
from intentctl.runtime.ballots import Key
from intentctl.runtime.hub import Hub
from intentctl.runtime.outputs import Depot
from intentctl.runtime.rights import started
from intentctl.runtime.runner import Runner, essence
from intentctl.runtime.store import retire

_LEAVES_WITHIN = 60
_LONGEST_STAY = 30
_STARTING = 256
"""How many Intents of one namespace may have begun and not yet written all that they owe."""

_log = structlog.get_logger()


@dataclass(slots=True)
class _Slot:
    intent: Json | None
    live: bool
    task: asyncio.Task[None] | None = None
    runner: Runner | None = None

    def vacate(self, _: asyncio.Task[None]) -> None:
        self.task, self.live = None, False


def key_of(item: Json) -> Key:
    return item["metadata"]["namespace"], item["metadata"]["name"]


def _finished(intent: Json) -> bool:
    """Whether the status already says that nothing is left to do or to watch."""
    status, spec = intent.get("status", {}), intent.get("spec", {})
    once = status.get("phase") == Phase.SUCCEEDED and spec.get("lifecycle") == "Once"
    return (
        status.get("observedGeneration") == intent["metadata"]["generation"]
        and annotation(intent, names.RETRY) in ("", status.get("retry"))
        and not ("schedule" in spec and status.get("phase") != Phase.REVOKED)
        and (once or status.get("phase") in (Phase.FAILED, Phase.REVOKED))
    )


class Controller:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        depot = Depot(settings.object_store)
        self.hub = Hub(connection, settings.system_namespace, self._wake, depot)
        self.territory = Territory(settings.shard, settings.namespaces)
        self.order = Order()
        self.planned: set[Key] = set()
        """Intents that may have a plan."""
        self.drawn: set[Key] = set()
        """Intents that have a TaskGraph, or are being given one."""
        self.claim_changed, self.sweep_due = asyncio.Event(), asyncio.Event()
        self._slots: dict[Key, _Slot] = {}
        self._doors = WeakValueDictionary[str, asyncio.Semaphore]()
        self._leaving: dict[Key, float] = {}

    @property
    def busy(self) -> set[Key]:
        return {key for key, slot in self._slots.items() if slot.task}

    @property
    def served(self) -> dict[Key, str]:
        """The uid of each Intent that has a runner, or waits for one."""
        return {key: s.intent["metadata"]["uid"] for key, s in self._slots.items() if s.intent}

    @property
    def in_handover(self) -> bool:
        return bool(self._leaving) or not all(slot.task for slot in self._slots.values())

    def reconsider(self) -> None:
        """Start the Intents that have become this process's, and stop those that no longer are."""
        leaving, self._leaving = self._leaving, {}
        for key, slot in list(self._slots.items()):
            if not slot.task:
                self._place(key, slot)
            elif not self.territory.wants(key[0]):
                since = self._leaving[key] = leaving.get(key, time.monotonic())
                if time.monotonic() > since + _LEAVES_WITHIN:
                    slot.task.cancel()
                elif slot.runner:
                    slot.runner.stop(handing_over=True)

    def _place(self, key: Key, slot: _Slot) -> None:
        resting = slot.intent and _finished(slot.intent) and key in self.drawn
        if not resting and not self.hub.stopping and self.territory.grants(key):
            slot.task = asyncio.create_task(self._serve(key, slot))
            slot.task.add_done_callback(slot.vacate)
        elif resting or not slot.intent or not self.territory.wants(key[0]):
            self._drop(key)
            if not slot.intent:  # its plan is the leader's to retire, or a later sweep's to find
                self.planned.discard(key)
                self.drawn.discard(key)
        else:  # it waits, and another process may work on it meanwhile
            slot.live = False
            self.planned.add(key)

    def stop(self) -> None:
        """Start nothing more; what is in flight ends and is recorded."""
        self.hub.stopping = True
        for slot in self._slots.values():
            if slot.runner:
                slot.runner.stop(handing_over=True)

    async def drain(self, patience: float | None) -> None:
        if tasks := [slot.task for slot in self._slots.values() if slot.task]:
            await asyncio.wait(tasks, timeout=patience)

    async def abandon(self) -> None:
        """Drop all work at once, as a crash would."""
        for slot in self._slots.values():
            if slot.task:
                slot.task.cancel()
        await self.drain(None)

    def _wake(self, key: Key | None) -> None:
        for slot in self._slots.values() if key is None else filter(None, [self._slots.get(key)]):
            if slot.runner:
                slot.runner.wake()

    def sources_changed(self, home: str, only: str | None = None) -> None:
        """A Recipe, which any Intent that can see it may use, or a proposal for one Intent."""
        for (namespace, name), slot in self._slots.items():
            if slot.runner and home in (namespace, self.hub.namespace) and only in (None, name):
                slot.runner.sources_changed()

    def saw_namespace(self, name: str, namespace: Json | None) -> None:
        territory, policies = self.territory, self.hub.policies
        labels = namespace["metadata"].get("labels", {}) if namespace else None
        if policies.labels.get(name, labels) != labels:
            started(policies.read_namespace(name))
        old, new = territory.shards.pop(name, None), shard_of(namespace) if namespace else None
        if new is not None:
            territory.shards[name] = new
        if old == new:
            return
        if old is not None and new == territory.shard:
            self.sweep_due.set()
        if old or new:
            self.claim_changed.set()
        elif territory.own:
            self.reconsider()

    def missed(self, listed: Json) -> bool:
        """Whether a listing has a version of an Intent that no watch has told of."""
        slot = self._slots.get(key := key_of(listed))
        known = slot and slot.intent and essence(slot.intent) == essence(listed)
        return self.territory.wants(key[0]) and not known and self.order.missed(listed)

    async def reread(self, key: Key) -> None:
        self.planned.add(key)
        before = self._uid(key)
        found = await self._find(self.hub.connection, "intents", key)
        if self._uid(key) == before:  # or the watch has told of a successor meanwhile
            self._seen(key, found)

    def _uid(self, key: Key) -> str | None:
        slot = self._slots.get(key)
        return slot.intent["metadata"]["uid"] if slot and slot.intent else None

    async def _find(self, connection: Connection, plural: str, key: Key) -> Json | None:
        try:
            return await connection.find(names.path(plural, *key))
        except ApiError as error:
            if error.status == 403 and key[0] not in self.territory.shards:
                return None  # a confined controller's Role has gone with the Namespace
            raise

    def saw(self, intent: Json, *, deleted: bool, live: bool) -> None:
        key, slot = key_of(intent), self._slots.get(key_of(intent))
        if not deleted:
            self._seen(key, intent, live=live)
            return
        self.order.gone(intent)
        if not (
            slot and slot.intent and slot.intent["metadata"]["uid"] != intent["metadata"]["uid"]
        ):
            self._seen(key, None)

    def _seen(self, key: Key, intent: Json | None, *, live: bool = False) -> None:
        if intent and not self.order.admits(intent, live=live):
            return
        if intent and "deletionTimestamp" in intent["metadata"]:
            intent = None
        slot = self._slots.get(key)
        self.hub.successors.saw(key, intent)
        self.hub.pressure.saw(key, intent)
        if not slot:
            self._slots[key] = _Slot(intent, live)
            self._place(key, self._slots[key])
            return
        if intent and slot.intent and version(intent) < version(slot.intent):
            return
        if slot.intent and slot.intent["metadata"]["uid"] != (intent and intent["metadata"]["uid"]):
            self.order.gone(slot.intent)
        same = intent and slot.intent and essence(intent) == essence(slot.intent)
        slot.intent, slot.live = intent, live or bool(same and slot.live)
        if slot.runner and intent and intent["metadata"]["uid"] == slot.runner.owner.uid:
            slot.runner.update(intent, live=live)
        elif slot.runner:
            slot.runner.stop()
        elif not slot.task:
            self._place(key, slot)

    async def _serve(self, key: Key, slot: _Slot) -> None:
        """One at a time for each name, so that a successor waits until its plan's name is free."""
        structlog.contextvars.bind_contextvars(namespace=key[0], intent=key[1])
        failures = 0
        while self._keeps(key):
            try:
                with await self._admitted(key[0], slot) as place:
                    if await self._serve_once(key, slot, place.close):
                        break
            except Exception as error:
                _log.warning(
                    "restarting", exc_info=not isinstance(error, ApiError), error=repr(error)
                )
                failures, slot.live = failures + 1, False
                self.planned.add(key)
                await asyncio.sleep(backoff(failures, longest=30))
        self._drop(key)

    async def _admitted(self, namespace: str, slot: _Slot) -> ExitStack:
        """A flood waits here, where an Intent takes little memory. Closing gives the place up."""
        door = self._doors.setdefault(namespace, asyncio.Semaphore(_STARTING))
        waits = door.locked()
        await door.acquire()
        slot.live &= not waits
        (place := ExitStack()).callback(door.release)
        # One whose writes keep being refused, as by a quota, must not shut the others out.
        place.callback(asyncio.get_running_loop().call_later(_LONGEST_STAY, place.close).cancel)
        return place

    def _drop(self, key: Key) -> None:
        intent = self._slots.pop(key).intent
        if intent and not self.territory.wants(key[0]):
            self.order.forget(intent)  # so that a sweep finds it, if its Namespace comes here

    def _keeps(self, key: Key) -> bool:
        return self.territory.wants(key[0]) and not self.hub.stopping

    async def _serve_once(self, key: Key, slot: _Slot, rested: Callable[[], None]) -> bool:
        """True if the Intent has come to rest."""
        connection = self.hub.foreground(key[0])
        known = key in self.planned or (slot.intent and slot.intent.get("status", {}).get("run"))
        plan = await self._find(connection, "capabilityplans", key) if known else None
        uid = slot.intent and slot.intent["metadata"]["uid"]
        if plan and plan["spec"]["intentUid"] != uid:
            found = await connection.find(names.path("intents", *key))
            if found and "deletionTimestamp" not in found["metadata"]:
                slot.intent = found  # a history is never ended on a cache's word
            if not slot.intent or plan["spec"]["intentUid"] != slot.intent["metadata"]["uid"]:
                await retire(connection, self.hub.keyring, plan, time.time())
                plan = None
        if not slot.intent:
            self.planned.discard(key)
            self.drawn.discard(key)
            return True
        if not self._keeps(key):
            return True
        self.planned.add(key)
        self.drawn.add(key)
        runner = slot.runner = Runner(self.hub, slot.intent, self.reread)
        runner.update(slot.intent, live=slot.live)
        try:
            await runner.run(plan, rested)
        finally:
            slot.runner = None
        return not (runner.stopped or runner.behind)
