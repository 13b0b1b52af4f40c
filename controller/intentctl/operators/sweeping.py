"""Compares the caches with the API server: at the start, every so often, and after a watch has
listed again, since a watch does not report what was deleted in its gap."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import structlog

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.cluster.connection import METADATA_LIST, ApiError
from intentctl.cluster.sharing import together
from intentctl.operators.controller import Controller, key_of
from intentctl.runtime.ballots import Key

_EVERY, _AT_LEAST_EVERY = 60.0, 600
_SHARE = 0.005
"""Of a core. Among many Intents, sweeps are less frequent."""
_AFTER_FAILURE = 2

_log = structlog.get_logger()


class Sweeper:
    def __init__(self, controller: Controller) -> None:
        self._controller, self._hub = controller, controller.hub

    async def fill(self) -> None:
        """Nothing is decided before this returns."""
        hub = self._hub
        await together([hub.policies.read(), hub.admission.prove(), hub.keyring.read()])
        await together([self._namespaces(), self._approvals(), self._plans()])

    async def keep_sweeping(self) -> None:
        controller, pause = self._controller, _EVERY
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await controller.sweep_due.wait()
            controller.sweep_due.clear()
            try:
                began = time.process_time()
                await self._sweep()
                pause = min(max(_EVERY, (time.process_time() - began) / _SHARE), _AT_LEAST_EVERY)
            except ApiError as error:
                if pause != _AFTER_FAILURE:
                    _log.warning("sweep failed", error=str(error))
                pause = _AFTER_FAILURE

    async def _sweep(self) -> None:
        controller, hub = self._controller, self._hub
        await together([hub.policies.read(), hub.policies.catalogue.read(), self._namespaces()])
        await self._approvals()
        plans, served = await self._plans(), controller.served
        intents = {}
        async for item in self._list("intents", accept=METADATA_LIST):
            intents[key_of(item)] = item["metadata"]["uid"]
            if controller.missed(item):
                await controller.reread(key_of(item))
        controller.order.sweep(set(intents.values()))
        for key, uid in [*plans.items(), *served.items()]:
            if intents.get(key) != uid and controller.territory.wants(key[0]):
                await controller.reread(key)
        controller.reconsider()

    async def _list(self, plural: str, **options: Any) -> AsyncIterator[Json]:
        for namespace in self._controller.territory.confined or ("",):
            try:
                path = names.path(plural, namespace)
                async for page in self._hub.connection.pages(path, **options):
                    for item in page["items"] or ():
                        yield item
            except ApiError as error:
                if not (namespace and error.status == 403):  # a Role goes with its Namespace
                    raise

    async def _namespaces(self) -> None:
        controller = self._controller
        before = dict(controller.territory.shards)
        listed = await self._hub.connection.items("/api/v1/namespaces", accept=METADATA_LIST)
        found = {item["metadata"]["name"]: item for item in listed}
        for name in before.keys() | found.keys():
            if before.get(name) == controller.territory.shards.get(name):  # or the watch is ahead
                controller.saw_namespace(name, found.get(name))

    async def _approvals(self) -> None:
        ballots = self._hub.ballots
        absent = ballots.known()
        async for approval in self._list("approvals"):
            absent.pop(approval["metadata"]["uid"], None)
            ballots.saw(approval)
        for uid, key in absent.items():
            ballots.deleted(key, uid)

    async def _plans(self) -> dict[Key, str]:
        """The uid of each plan's Intent."""
        controller, plans = self._controller, {}
        ours = {"accept": METADATA_LIST, "labelSelector": names.UID_LABEL}  # a proposal has none
        async for item in self._list("capabilityplans", **ours):
            plans[key_of(item)] = item["metadata"]["labels"][names.UID_LABEL]
        controller.planned.update(plans)
        controller.drawn.update([key_of(item) async for item in self._list("taskgraphs", **ours)])
        return plans
