"""What bundles may cost a controller, and the workers that unpack them."""

import asyncio
import os
import signal

import psutil
import pytest

from intentctl.api.bundle import Bundle
from intentctl.api.status import ProblemError
from intentctl.compiler import archives
from intentctl.compiler.bundles import key_of
from intentctl.compiler.hashing import digest_bytes
from intentctl.runtime import pins as module
from intentctl.runtime.pins import READERS, BadBundleError, Pins
from intentctl.runtime.sandbox import Sandbox, Workers
from intentctl.runtime.unpacking import unpack
from tests.support import config_map, eventually

A, B = (archives.pack([config_map(name, v="x" * 1000)]) for name in "ab")


def named(data):
    return Bundle.parse({"digest": digest_bytes(data), "configMaps": ["part"]})


class Shelf:
    """Pins that are unpacked in this process, with counts."""

    def __init__(self, monkeypatch):
        self.pins = Pins(Workers())
        self.reads = self.unpacks = self.in_memory = self.most = 0
        monkeypatch.setattr(module, "unpack", self._unpack)

    async def _unpack(self, _workers, _namespace, bundle, data):
        self.unpacks += 1
        await asyncio.sleep(0)
        self.in_memory -= 1
        return archives.unpack(bundle, data)

    async def take(self, holder, data, namespace="shop"):
        async def read():
            self.reads, self.in_memory = self.reads + 1, self.in_memory + 1
            self.most = max(self.most, self.in_memory)
            return data

        async with self.pins.lock(namespace):
            pin = await self.pins.obtain(namespace, named(data), read)
            self.pins.hold(namespace, holder, {key_of(named(data)): pin})
        return pin

    def all(self, *takes):
        async def gathered():
            return await asyncio.gather(*(self.take(*t) for t in takes), return_exceptions=True)

        return asyncio.run(gathered())


@pytest.fixture
def shelf(monkeypatch):
    return Shelf(monkeypatch)


def test_intents_that_name_one_bundle_each_read_it_and_share_one_pin(shelf):
    first, *others = shelf.all(*((n, A) for n in range(90)))
    assert all(pin is first for pin in others)
    assert (shelf.reads, shelf.unpacks) == (90, 1)
    key = key_of(named(A))
    assert shelf.pins.shared("shop", {key: dict(first)})[key] is first
    assert shelf.pins.shared("other", {key: dict(first)}) == {}


def test_only_a_few_bundles_are_in_memory_as_bytes(shelf):
    shelf.all(*((n, A, f"namespace-{n}") for n in range(20)))
    assert (shelf.unpacks, shelf.most) == (20, READERS)


def test_a_failure_is_remembered(shelf):
    errors = shelf.all((1, b"plain"), (2, b"plain"))
    assert all(isinstance(e, BadBundleError) and "not gzip" in str(e) for e in errors)
    assert (shelf.reads, shelf.unpacks) == (2, 1)


def test_a_full_namespace_is_refused_until_a_pin_is_let_go(shelf, monkeypatch):
    monkeypatch.setattr(module, "MAX_PINNED", 1500)
    _, _, *refusals, elsewhere = shelf.all((1, A), (2, A), (3, B), (3, B), (4, B, "other"))
    assert [(type(e), e.problem.reason) for e in refusals] == [(ProblemError, "LimitExceeded")] * 2
    assert (shelf.unpacks, elsewhere["name"]) == (3, digest_bytes(B))
    for holder in (1, 2):
        shelf.pins.hold("shop", holder, {})
    assert shelf.all((3, B)) == [elsewhere]


def test_a_full_controller_takes_no_new_bundle_but_shares_those_it_has(shelf, monkeypatch):
    monkeypatch.setattr(module, "MAX_PINNED_IN_ALL", 1500)
    monkeypatch.setattr(module, "ALWAYS_ROOM_FOR", 0)
    (pin,) = shelf.all((1, A))
    shared, refusal = shelf.all((2, A), (3, B, "other"))
    assert shared is pin and "live Intents of this controller" in str(refusal)
    for holder in (1, 2):
        shelf.pins.hold("shop", holder, {})
    assert shelf.all((3, B, "other"))[0]["name"] == digest_bytes(B)


def test_a_full_controller_keeps_a_little_room_for_each_namespace(shelf, monkeypatch):
    monkeypatch.setattr(module, "MAX_PINNED_IN_ALL", 0)
    assert shelf.all((1, B, "other"))[0]["name"] == digest_bytes(B)


def test_a_worker_that_died_while_idle_is_replaced():
    async def after_a_death(workers):
        os.kill(pid := await workers.run(os.getpid), signal.SIGKILL)
        eventually(lambda: not psutil.pid_exists(pid))
        return workers

    async def use():
        workers = Workers()
        pin = await unpack(await after_a_death(workers), "shop", named(A), A)
        return pin["name"], await Sandbox(await after_a_death(workers), "shop").confined(abs, -1)

    assert asyncio.run(use()) == (digest_bytes(A), 1)
