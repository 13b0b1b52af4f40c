"""Takes the shard's Lease when it is free, renews it, and hands it over.

A leader that cannot renew stops sending and keeps what it knows. If it then finds that nobody has
taken its place it goes on, so that an outage loses no result of a call. Otherwise it forgets all.
"""

import asyncio
from contextlib import suppress

import structlog

from intentctl.cluster.connection import ApiError
from intentctl.operators.controller import Controller
from intentctl.operators.lease import DURATION, Leases
from intentctl.runtime.ballots import Key
from intentctl.runtime.tenure import clock

_RENEW_EVERY = 2.0
_LOOK_EVERY = 0.5
_ACTS_FOR = DURATION - 3
_QUICK_DRAIN = 0.5
_MOST_FINISHING = 500

_log = structlog.get_logger()


class Leadership:
    def __init__(self, controller: Controller) -> None:
        hub, self._territory = controller.hub, controller.territory
        self._controller, self._tenure = controller, hub.tenure
        self._leases = Leases(hub.connection, hub.namespace, self._territory.shard)
        self._moves: dict[str, int] = {}
        self._fault = ""
        self._stepping = asyncio.Lock()
        self.settled = asyncio.Event()
        """Set once this process has led, or has seen that another does."""

    async def keep_trying(self) -> None:
        controller, territory = self._controller, self._territory
        while True:
            controller.claim_changed.clear()
            try:
                async with self._stepping:
                    await self._step()
                self._fault = ""
                self.settled.set()
            except ApiError as error:
                if self._fault != str(error) and error.status != 409:
                    _log.warning("cannot use the Lease", error=str(error))
                self._fault = str(error)
            waits = self._fault or not territory.own or controller.in_handover
            with suppress(TimeoutError):
                async with asyncio.timeout(_LOOK_EVERY if waits else _RENEW_EVERY):
                    await controller.claim_changed.wait()

    async def _step(self) -> None:
        leases, territory, controller = self._leases, self._territory, self._controller
        if self._fault or not territory.own:
            await leases.read()
            if not leases.mine:
                await self._step_down()
                if not leases.free or controller.hub.stopping:
                    return
        claim, sent_at = territory.claim({home for home, _ in controller.busy}), clock()
        await leases.hold(claim)
        await leases.read()
        if not leases.mine:
            await self._step_down()
            return
        territory.others, territory.finishing = leases.others, leases.finishing
        if territory.own and not self._tenure.holds:
            taken = any(territory.contested(home) for home, _ in controller.busy)
            if taken or leases.moves != self._moves:  # another shard may have served them since
                await self._step_down()
            controller.hub.policies.doubt()
        if not territory.own:
            _log.info("leading", shard=territory.shard)
            controller.sweep_due.set()
        territory.own, self._moves = claim, leases.moves
        self._tenure.extend(sent_at + _ACTS_FOR)
        controller.reconsider()

    async def _step_down(self) -> None:
        if self._territory.own:
            _log.warning("lost the Lease", shard=self._territory.shard)
            self._territory.own = None
            self._tenure.end()
            await self._controller.abandon()

    async def hand_over(self) -> None:
        """Ends the work in flight. The next leader starts at once on all other Intents."""
        controller = self._controller
        controller.stop()
        await controller.drain(_QUICK_DRAIN)
        while len(controller.busy) > _MOST_FINISHING and self._tenure.holds:
            await controller.drain(_QUICK_DRAIN)
        await self._stepping.acquire()  # for good: the Lease is never taken again
        if not self._territory.own:
            return
        finishing = controller.busy
        while self._tenure.holds and not await self._release(finishing):
            await asyncio.sleep(_LOOK_EVERY)
            if not (finishing := controller.busy):
                break  # the Lease expires by itself
        while controller.busy and self._tenure.holds:
            await controller.drain(_QUICK_DRAIN)
        await controller.abandon()
        # Spares the next leader its wait, if it has not come yet.
        if finishing and self._leases.released:
            with suppress(ApiError):
                await self._leases.release(set())

    async def _release(self, finishing: set[Key]) -> bool:
        """False if it is worth trying again."""
        try:
            if self._fault:
                await self._leases.read()
            if self._leases.mine:
                sent_at = clock()
                await self._leases.release(finishing)
                self._tenure.extend(sent_at + _ACTS_FOR - 1)
        except ApiError as error:
            self._fault = str(error)
            return False
        return True
