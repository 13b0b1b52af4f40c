"""What all Intents in one controller share."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.status import Problem, Reason
from intentctl.cluster.connection import METADATA, Connection
from intentctl.cluster.discovery import Discovery
from intentctl.cluster.sharing import Shared, Turns
from intentctl.runtime.admission import Admission
from intentctl.runtime.ballots import Ballots, Key
from intentctl.runtime.calling import Caller
from intentctl.runtime.keyring import Keyring
from intentctl.runtime.outputs import Depot
from intentctl.runtime.pins import Pins
from intentctl.runtime.policies import Policies
from intentctl.runtime.pressure import Pressure
from intentctl.runtime.rivals import Successors
from intentctl.runtime.sandbox import Workers
from intentctl.runtime.slots import Slots
from intentctl.runtime.tenure import Tenure
from intentctl.runtime.watches import Watches

_REQUESTS = 32
_CHORES = 4
_DRAFTS = 4
_QUIET = 0.02

_NO_DEFAULT = Problem(
    Reason.INVALID_POLICY,
    f"nothing starts without IntentPolicy {names.DEFAULT_POLICY}; helm upgrade restores it",
)


class Hub:
    def __init__(
        self,
        connection: Connection,
        namespace: str,
        wake: Callable[[Key | None], None],
        depot: Depot,
    ) -> None:
        """`wake` is called with the Intent whose facts have changed, or None for all."""
        self.connection, self.namespace = connection, namespace
        self._turns, self._chores = Turns(_REQUESTS), Turns(_CHORES)
        self.discovery = Discovery(connection)
        self.policies = Policies(connection, lambda: wake(None))
        self.admission = Admission(connection, namespace, lambda: wake(None))
        self.ballots = Ballots(connection, self.policies, wake)
        self.successors = Successors(wake)
        self.keyring = Keyring(connection, namespace)
        self.tenure = Tenure()
        self.caller = Caller(connection, namespace, depot, self.tenure.require)
        self.slots = Slots(wake)
        self.watches = Watches(connection)
        self.workers = Workers()
        self.pins = Pins(self.workers)
        self.account: Shared[Key, Json | None] = Shared(self._read_account)
        self.drafting = Turns(_DRAFTS)
        self.pressure = Pressure(self.background, self.tenure, self.policies, wake)
        self.stopping = False
        self.proposal_seen = "0"
        self._lulled = 0

    @property
    def obstacle(self) -> Problem | None:
        missing = names.DEFAULT_POLICY not in self.policies.rules
        return self.admission.obstacle or (_NO_DEFAULT if missing else None)

    @property
    def queued(self) -> int:
        return self._turns.waiting + self._chores.waiting

    def foreground(self, namespace: str) -> Connection:
        """For requests that a run waits for. Namespaces take turns."""
        return replace(self.connection, turn=self._turns.of(namespace), fence=self.tenure.require)

    def background(self, namespace: str) -> Connection:
        return replace(self.connection, turn=self._chores.of(namespace), fence=self.tenure.require)

    async def lull(self, patience: float) -> None:
        """Wait until no run is making requests, or until patience ends. It grows with the number
        of waiters, so that what is put off takes a bounded share of a busy controller."""
        began = time.monotonic()
        self._lulled += 1
        try:
            while not self.stopping:
                await asyncio.sleep(_QUIET * (1 + self._lulled / 50))
                overdue = time.monotonic() > began + patience + self._lulled * _QUIET
                if overdue or self._turns.idle_for > _QUIET:
                    return
        finally:
            self._lulled -= 1

    async def _read_account(self, key: Key) -> Json | None:
        path = f"/api/v1/namespaces/{key[0]}/serviceaccounts/{key[1]}"
        return await self.connection.find(path, accept=METADATA)
