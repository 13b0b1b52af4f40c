"""Gives each Intent that has something to do one runner, and retires the plans of those gone."""

import asyncio
import time
from dataclasses import dataclass

import structlog

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.status import Phase
from intentctl.cluster.connection import METADATA_LIST, ApiError, Connection
from intentctl.cluster.sharing import together
from intentctl.engine.turn import backoff
from intentctl.engine.wish import annotation
from intentctl.operators.order import Order, version
from intentctl.runtime.ballots import Key
from intentctl.runtime.hub import Hub
from intentctl.runtime.outputs import Depot
from intentctl.runtime.runner import Runner, essence
from intentctl.runtime.store import retire

_SWEEP_EVERY = 60
_LAST_WRITES = 5

_log = structlog.get_logger()


@dataclass(slots=True)
class _Slot:
    intent: Json | None
    live: bool
    task: asyncio.Task[None] | None = None
    runner: Runner | None = None


def _key(item: Json) -> Key:
    return item["metadata"]["namespace"], item["metadata"]["name"]


def _finished(intent: Json) -> bool:
    """Whether the status already says that nothing is left to do or to watch."""
    status, spec = intent.get("status", {}), intent.get("spec", {})
    once = status.get("phase") == Phase.SUCCEEDED and spec.get("lifecycle") == "Once"
    return (
        status.get("observedGeneration") == intent["metadata"]["generation"]
        and annotation(intent, names.RETRY) in ("", status.get("retry"))
        and (once or status.get("phase") in (Phase.FAILED, Phase.REVOKED))
    )


class Controller:
    def __init__(self, connection: Connection, namespace: str, depot: Depot) -> None:
        self.hub = Hub(connection, namespace, self._wake, depot)
        self._slots: dict[Key, _Slot] = {}
        self._order = Order()
        self._planned: set[Key] = set()
        self._drawn: set[Key] = set()

    async def start(self) -> None:
        """Fill the caches. Nothing is decided before this returns."""
        hub = self.hub
        for approval in await hub.connection.items(names.path("approvals")):
            hub.ballots.saw(approval)
        await together([hub.policies.read(), hub.admission.prove(), hub.keyring.read()])
        plans, graphs = await together(map(self._uids, ("capabilityplans", "taskgraphs")))
        self._planned, self._drawn = set(plans), set(graphs)

    async def _uids(self, plural: str) -> dict[Key, str]:
        """For each object, the uid of the Intent that it is, or belongs to."""
        ours = "" if plural == "intents" else names.UID_LABEL  # a proposal has no such label
        return {
            _key(item): meta["uid"] if plural == "intents" else labels.get(names.UID_LABEL, "")
            async for page in self.hub.connection.pages(
                names.path(plural), accept=METADATA_LIST, labelSelector=ours
            )
            for item in page["items"] or ()
            for meta, labels in [(item["metadata"], item["metadata"].get("labels", {}))]
        }

    async def keep_sweeping(self) -> None:
        """A watch that is restarted does not report what was deleted meanwhile."""
        while True:
            try:
                await self.hub.policies.read()
                plans, intents = await self._uids("capabilityplans"), await self._uids("intents")
                self._order.sweep(set(intents.values()))
                for key in [key for key, uid in plans.items() if intents.get(key) != uid]:
                    found = await self.hub.connection.find(names.path("intents", *key))
                    self._planned.add(key)
                    self._seen(key, found)
            except ApiError as error:
                _log.warning("sweep failed", error=str(error))
            await asyncio.sleep(_SWEEP_EVERY)

    async def stop(self) -> None:
        self.hub.stopping = True
        for slot in self._slots.values():
            if slot.runner:
                slot.runner.stop()
        if tasks := [slot.task for slot in self._slots.values() if slot.task]:
            await asyncio.wait(tasks, timeout=_LAST_WRITES)
        await self.hub.caller.close()

    def _wake(self, key: Key | None) -> None:
        for slot in self._slots.values() if key is None else filter(None, [self._slots.get(key)]):
            if slot.runner:
                slot.runner.wake()

    def saw_source(self, item: Json) -> None:
        """A Recipe, which any Intent that can see it may use, or a proposal for one Intent."""
        home, only = item["metadata"]["namespace"], item.get("spec", {}).get("intent")
        for (namespace, name), slot in self._slots.items():
            if slot.runner and home in (namespace, self.hub.namespace) and only in (None, name):
                slot.runner.sources_changed()

    def saw(self, intent: Json, *, deleted: bool, live: bool) -> None:
        key, slot = _key(intent), self._slots.get(_key(intent))
        if not deleted:
            self._seen(key, intent, live=live)
            return
        self._order.gone(intent)
        if not (
            slot and slot.intent and slot.intent["metadata"]["uid"] != intent["metadata"]["uid"]
        ):
            self._seen(key, None)

    def _seen(self, key: Key, intent: Json | None, *, live: bool = False) -> None:
        if intent and not self._order.admits(intent, live=live):
            return
        if intent and "deletionTimestamp" in intent["metadata"]:
            intent = None
        slot = self._slots.get(key)
        self.hub.successors.saw(key, intent)
        if not slot:
            resting = intent and _finished(intent) and key in self._drawn
            if not (resting or self.hub.stopping):
                slot = self._slots[key] = _Slot(intent, live)
                slot.task = asyncio.create_task(self._serve(key, slot))
            return
        if intent and slot.intent and version(intent) < version(slot.intent):
            return
        if slot.intent and slot.intent["metadata"]["uid"] != (intent and intent["metadata"]["uid"]):
            self._order.gone(slot.intent)
        same = intent and slot.intent and essence(intent) == essence(slot.intent)
        slot.intent, slot.live = intent, live or bool(same and slot.live)
        if slot.runner and intent and intent["metadata"]["uid"] == slot.runner.owner.uid:
            slot.runner.update(intent, live=live)
        elif slot.runner:
            slot.runner.stop()

    async def _serve(self, key: Key, slot: _Slot) -> None:
        """One at a time for each name, so that a successor waits until its plan's name is free."""
        structlog.contextvars.bind_contextvars(namespace=key[0], intent=key[1])
        failures = 0
        while not self.hub.stopping:
            try:
                if await self._serve_once(key, slot):
                    break
            except Exception as error:
                _log.warning(
                    "restarting", exc_info=not isinstance(error, ApiError), error=str(error)
                )
                failures, slot.runner, slot.live = failures + 1, None, False
                self._planned.add(key)
                await asyncio.sleep(backoff(failures, longest=30))
        del self._slots[key]

    async def _serve_once(self, key: Key, slot: _Slot) -> bool:
        """True if the Intent has come to rest."""
        connection = self.hub.foreground(key[0])
        known = key in self._planned or (slot.intent and slot.intent.get("status", {}).get("run"))
        plan = await connection.find(names.path("capabilityplans", *key)) if known else None
        uid = slot.intent and slot.intent["metadata"]["uid"]
        if plan and plan["spec"]["intentUid"] != uid:
            found = await connection.find(names.path("intents", *key))
            if found and "deletionTimestamp" not in found["metadata"]:
                slot.intent = found  # a history is never ended on a cache's word
            if not slot.intent or plan["spec"]["intentUid"] != slot.intent["metadata"]["uid"]:
                await retire(connection, self.hub.keyring, plan, time.time())
                plan = None
        if not slot.intent:
            self._planned.discard(key)
            self._drawn.discard(key)
            return True
        self._planned.add(key)
        self._drawn.add(key)
        runner = slot.runner = Runner(self.hub, slot.intent, self._seen)
        runner.update(slot.intent, live=slot.live)
        await runner.run(plan)
        slot.runner = None
        return not (runner.stopped or runner.behind)
