"""Keeps two replicas running, and does each kind of harm to them and to the control plane."""

import os
import random
import signal
import time
from collections.abc import Callable
from itertools import count

from intentctl.api import names
from intentctl.dev.processes import Daemon
from intentctl.dev.stack import Stack
from intentctl.operators.lease import DURATION
from soak.case import persist
from tests.support import Api, eventually
from tests.support.replicas import Replica

_PATIENCE = 300


class Pair:
    def __init__(self, stack: Stack, seed: int) -> None:
        self.stack, self.random = stack, random.Random(seed)
        self.replicas: list[Replica] = []
        self.daemons: list[Daemon] = []
        """Every replica that there has been."""
        self._system, self._numbers = Api(stack).within(names.SYSTEM_NAMESPACE), count()

    def fill(self) -> None:
        while len(self.replicas) < 2:
            self.replicas.append(Replica(self.stack, f"replica-{next(self._numbers)}"))
            self.daemons.append(self.replicas[-1].daemon)

    def roles(self) -> tuple[Replica, Replica]:
        """The leader and the standby, once both have started and one holds the Lease."""
        self.fill()

        def settled() -> tuple[Replica, Replica] | None:
            for replica in self.replicas:
                if not replica.daemon.pid:
                    raise RuntimeError(f"a replica ended by itself. {replica.daemon.tail()}")
            if not all('"ready"' in replica.daemon.log.read_text() for replica in self.replicas):
                return None
            holder = self.lease().get("holderIdentity", "")
            one, other = self.replicas
            pairs = (one, other), (other, one)
            return next((pair for pair in pairs if f"_{pair[0].daemon.pid}_" in holder), None)

        found: tuple[Replica, Replica] = eventually(settled, _PATIENCE, interval=0.1)
        return found

    def lease(self) -> dict[str, str]:
        found = persist(lambda: self._system.get("Lease", names.lease("")))
        assert found
        return dict(found["spec"])

    def end(self, replica: Replica, grace: float = 0) -> None:
        replica.daemon.stop(grace)
        self.replicas.remove(replica)

    def freeze(self, replica: Replica, shortest: float, longest: float) -> None:
        replica.freeze()
        time.sleep(self.random.uniform(shortest, longest))
        replica.wake()

    def close(self) -> None:
        for daemon in self.daemons:
            daemon.stop(grace=0)


def kill(pair: Pair, leader: Replica, _: Replica) -> None:
    """SIGKILL of the leader, whose end the standby sees"""
    pair.end(leader)


def lose(pair: Pair, leader: Replica, _: Replica) -> None:
    """SIGKILL of the leader, whose Lease must expire"""
    pid = leader.daemon.pid
    assert pid
    os.kill(pid, signal.SIGKILL)  # until it is reaped, it seems to be alive
    pair.replicas.remove(leader)
    pair.roles()
    leader.daemon.stop(grace=0)


def terminate(pair: Pair, leader: Replica, _: Replica) -> None:
    """SIGTERM of the leader"""
    pair.end(leader, grace=30)


def stall(pair: Pair, leader: Replica, _: Replica) -> None:
    """SIGSTOP of the leader, well within its Lease"""
    pair.freeze(leader, 0.3, 4)


def brink(pair: Pair, leader: Replica, _: Replica) -> None:
    """SIGSTOP of the leader, until about its Lease's end"""
    pair.freeze(leader, DURATION - 3, DURATION)


def depose(pair: Pair, leader: Replica, _: Replica) -> None:
    """SIGSTOP of the leader, until after the takeover"""
    pair.freeze(leader, DURATION + 1, DURATION + 5)


def kill_standby(pair: Pair, _: Replica, standby: Replica) -> None:
    """SIGKILL of the standby"""
    pair.end(standby)


def kill_both(pair: Pair, leader: Replica, standby: Replica) -> None:
    """SIGKILL of both replicas"""
    pair.end(leader)
    pair.end(standby)


def stall_standby(pair: Pair, leader: Replica, standby: Replica) -> None:
    """SIGKILL of the leader while the standby is frozen"""
    standby.freeze()
    pair.end(leader)
    pair.fill()
    pair.freeze(standby, 0.3, 2)


def _outage(pair: Pair, part: Daemon) -> None:
    with pair.stack.outage(part):
        time.sleep(pair.random.uniform(0, 5))


def api_server(pair: Pair, *_: Replica) -> None:
    """SIGKILL of the API server"""
    _outage(pair, pair.stack.api_server)


def etcd(pair: Pair, *_: Replica) -> None:
    """SIGKILL of etcd"""
    _outage(pair, pair.stack.etcd)


Fault = Callable[[Pair, Replica, Replica], None]
OF_REPLICAS: dict[Fault, int] = {
    kill: 45,
    stall: 28,
    terminate: 12,
    depose: 9,
    lose: 5,
    brink: 4,
    kill_both: 4,
    kill_standby: 4,
    stall_standby: 4,
}
"""Of every 115 faults. Those that wait for the Lease cost most time, and so are fewer."""
FREEZES: tuple[Fault, ...] = stall, brink, depose
"""Of the leader, which lives on."""
OUTAGES: dict[Fault, int] = {api_server: 1, etcd: 1}
