"""One soak: admits the Intents in even batches, and strikes each batch while it is at work."""

import os
import random
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from evaluation.guards import Guard
from intentctl.api import names
from intentctl.dev.processes import uninterrupted
from intentctl.dev.stack import Stack
from soak import witnesses
from soak.checker import Dossier
from soak.crowd import Crowd
from soak.dealing import deal
from soak.desk import Desk
from soak.faults import FREEZES, OF_REPLICAS, OUTAGES, Fault, Pair
from soak.guards import copy_lacking
from soak.mix import RUNS_KEPT
from tests.support import Api, Team, policy

_NAMESPACES = 4
_CONTROLLERS = "serviceaccount-controller", "clusterrole-aggregation-controller"
"""Of kube-controller-manager. The others would only watch, and take time from the replicas."""
_FAULTS_TO_AN_OUTAGE = 16
_AWAITED_OF_EACH_FREEZE = 2
_AIM_FOR = 5
_STUCK_AFTER = 90
"""Seconds with no fault and no script ending. Longer than any back-off or sweep."""


class Strike(NamedTuple):
    fault: Fault
    at: float
    open_calls: int
    awaited: bool = False


class Outcome(NamedTuple):
    dossiers: list[Dossier]
    strikes: list[Strike]
    takeovers: int
    logs: list[Path]


class Ground(Stack):
    """A stack whose replicas can run from a copy of the product that lacks some guards."""

    def __init__(self, root: Path, without: list[Guard]) -> None:
        flags = {"kube-apiserver": [witnesses.audit_flag(root / "audit-policy.json")]}
        flags["kube-controller-manager"] = [f"--controllers={','.join(_CONTROLLERS)}"]
        super().__init__(root, audit=True, flags=flags)
        self._copy = copy_lacking(without, root / "unguarded") if without else None

    def environment(self) -> dict[str, str]:
        path = filter(None, (self._copy, os.environ.get("PYTHONPATH")))
        return super().environment() | {"PYTHONPATH": os.pathsep.join(map(str, path))}


def soak(stack: Stack, intents: int, faults: int, seed: int) -> Outcome:
    api = Api(stack)
    teams = [Team(api) for _ in range(_NAMESPACES)]
    api.create(policy("trimming", scheduledRunsKept=RUNS_KEPT))
    outages = deal(OUTAGES, 2 * round(faults / _FAULTS_TO_AN_OUTAGE / 2 + 0.4), seed)
    planned = [*deal(OF_REPLICAS, faults, seed), *outages]
    random.Random(seed).shuffle(planned)
    with (
        closing(Desk(teams, seed)) as desk,
        closing(Pair(stack, seed)) as pair,
        ThreadPoolExecutor(1) as pool,
    ):
        crowd = Crowd(teams, desk, intents, seed)
        playing = pool.submit(crowd.play)
        try:
            strikes = _harm(planned, pair, desk, crowd, playing)
            pair.roles()
            _drain(crowd, playing, "the last fault")
        finally:
            crowd.over.set()
        playing.result()
        _await_sweep(api)
        takeovers = int(pair.lease()["leaseTransitions"])
        for replica in reversed(pair.roles()):
            pair.end(replica, grace=30)
        logs = [daemon.log for daemon in pair.daemons]
        return Outcome(witnesses.dossiers(api, crowd.cases, desk), strikes, takeovers, logs)


def _harm(
    planned: list[Fault], pair: Pair, desk: Desk, crowd: Crowd, playing: Future[None]
) -> list[Strike]:
    """An interrupt ends the faults early. The Intents so far are still finished and checked."""
    strikes, intents = [], len(crowd.cases)
    awaited = _awaited(planned, pair.random)
    try:
        for number, fault in enumerate(planned, 1):
            if playing.done():
                playing.result()
            with uninterrupted():
                strikes.append(_strike(fault, pair, desk, crowd, intents * number // len(planned)))
            _tell(f"{number}/{len(planned)}  {fault.__doc__}; {crowd.left} Intents to go")
            if number in awaited:
                _drain(crowd, playing, f"fault {number}, {fault.__doc__}")
                strikes[-1] = strikes[-1]._replace(awaited=True)
        crowd.admitted = intents
    except KeyboardInterrupt:
        _tell("Finishing the Intents that have begun. Interrupt again to stop at once.")
        crowd.dismiss()
    return strikes


def _awaited(planned: list[Fault], chance: random.Random) -> set[int]:
    """The faults after which every script must end, before a takeover can rescue its Intent."""

    def numbers(*kinds: Fault) -> list[int]:
        return [number for number, fault in enumerate(planned, 1) if fault in kinds]

    chosen = set(numbers(*OUTAGES))
    for some in map(numbers, FREEZES):
        chosen.update(chance.sample(some, min(len(some), _AWAITED_OF_EACH_FREEZE)))
    return chosen


def _tell(news: str) -> None:
    print(news, file=sys.stderr, flush=True)


def _strike(fault: Fault, pair: Pair, desk: Desk, crowd: Crowd, admitted: int) -> Strike:
    """A moment after a call has arrived, so that the leader is known to be working."""
    pair.fill()
    _await(lambda: not crowd.behind, 0.1)  # or a slow machine would run most Intents unharmed
    leader, standby = pair.roles()
    crowd.admitted = admitted
    time.sleep(pair.random.uniform(0.1, 0.8))
    desk.called.clear()
    desk.called.wait(_AIM_FOR)
    time.sleep(pair.random.choice((0, pair.random.uniform(0, 0.2))))
    strike = Strike(fault, time.time(), len(desk.open))
    fault(pair, leader, standby)
    return strike


def _drain(crowd: Crowd, playing: Future[None], after: str) -> None:
    """Waits for the admitted scripts while any of them ends. The rest are overdue."""
    left, deadline = 0, 0.0
    while (awaited := crowd.awaited) and not playing.done():
        if left != (left := len(awaited)):
            deadline = time.monotonic() + _STUCK_AFTER
        if time.monotonic() > deadline:
            for case in awaited:
                case.terms.overdue = after
                _tell(f"{case.name} stands still: {case.status.get('summary', 'not observed')}")
        time.sleep(0.2)


def _await_sweep(api: Api) -> None:
    """Until the plans of deleted Intents are gone."""

    def count(plural: str) -> int:
        return len(api.request("GET", names.path(plural, ""))["items"])

    _await(lambda: count("capabilityplans") <= count("intents"), 5)


def _await(reached: Callable[[], bool], interval: float) -> None:
    """If it never comes, the checks say why."""
    deadline = time.monotonic() + _STUCK_AFTER
    while not reached() and time.monotonic() < deadline:
        time.sleep(interval)
