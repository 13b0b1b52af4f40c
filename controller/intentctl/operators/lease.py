"""Reads the Leases of all shards, and writes this shard's.

No clocks are compared. A Lease has expired once this process has seen it unchanged for DURATION,
and its holder stops acting sooner, counted from before it sent its last renewal.
"""

import asyncio
import os
import secrets
import socket
import zlib
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import orjson
import psutil

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.cluster.connection import ApiError, Connection
from intentctl.operators.territory import Claim
from intentctl.runtime.ballots import Key
from intentctl.runtime.tenure import clock

DURATION = 12

_PATIENCE = 3
_BLIND_AFTER = 5
_CLAIM, _FINISHING = f"{names.GROUP}/claim", f"{names.GROUP}/finishing"


@cache
def _process_table() -> str:
    """The same for two processes only if each could look the other up by its id."""
    with suppress(OSError):
        boot = Path("/proc/sys/kernel/random/boot_id").read_text()
        return f"{zlib.crc32(boot.encode()):x}-{os.stat('/proc/self/ns/pid').st_ino:x}"
    return secrets.token_hex(8)


def _has_ended(holder: str) -> bool:
    match holder.rsplit("_", 3):
        case [host, table, pid, _] if (host, table) == (socket.gethostname(), _process_table()):
            return pid.isdigit() and not psutil.pid_exists(int(pid))
    return False


@dataclass(frozen=True, slots=True)
class _Seen:
    lease: Json
    since: float

    @property
    def holder(self) -> str:
        return self.lease["spec"].get("holderIdentity") or ""

    def _note(self, name: str) -> Json:
        with suppress(orjson.JSONDecodeError):
            note = orjson.loads(self.lease["metadata"].get("annotations", {}).get(name, ""))
            return note if isinstance(note, dict) else {}
        return {}

    @property
    def claim(self) -> Claim:
        note = self._note(_CLAIM)
        return Claim(frozenset(note.get("namespaces", ())), note.get("allBut", False))

    @property
    def moves(self) -> int:
        """How often its claim has changed."""
        return int(self._note(_CLAIM).get("moves", 0))

    @property
    def finishing(self) -> set[Key]:
        return {(home, name) for home, held in self._note(_FINISHING).items() for name in held}


class Leases:
    def __init__(self, connection: Connection, namespace: str, shard: str) -> None:
        self._connection, self._shard, self._name = connection, shard, names.lease(shard)
        self._path = f"/apis/coordination.k8s.io/v1/namespaces/{namespace}/leases"
        self._me = f"{socket.gethostname()}_{_process_table()}_{os.getpid()}_{secrets.token_hex(3)}"
        self._seen: dict[str, _Seen] = {}
        self._version: str | None = None
        self._released: str | None = ""
        self._finishing: dict[Key, float] = {}
        self._asked_at = self._answered_at = 0.0

    def _lives(self, seen: _Seen) -> bool:
        expired = self._asked_at > seen.since + DURATION
        return bool(seen.holder) and not expired and not _has_ended(seen.holder)

    @property
    def mine(self) -> bool:
        return self._name in self._seen and self._seen[self._name].holder == self._me

    @property
    def released(self) -> bool:
        """Whether the last version that this process knows is its own release."""
        return self._version == self._released

    @property
    def free(self) -> bool:
        return self._name not in self._seen or not self._lives(self._seen[self._name])

    @property
    def others(self) -> tuple[Claim, ...]:
        return tuple(s.claim for n, s in self._seen.items() if n != self._name and self._lives(s))

    @property
    def moves(self) -> dict[str, int]:
        return {name: seen.moves for name, seen in self._seen.items() if name != self._name}

    @property
    def finishing(self) -> Set[Key]:
        return {key for key, since in self._finishing.items() if clock() < since + DURATION}

    async def _call(self, method: str, path: str, body: Json | None = None) -> Json:
        try:
            async with asyncio.timeout(_PATIENCE):
                return await self._connection.call(method, path, body)
        except TimeoutError:
            raise ApiError(0, {"message": f"no answer about the Lease in {_PATIENCE} s"}) from None

    async def read(self) -> None:
        asked_at = clock()
        listed = (await self._call("GET", self._path))["items"] or ()
        found = {lease["metadata"]["name"]: lease for lease in listed}
        now = clock()
        # After an outage the holder is given time to renew, as it has the calls in flight.
        blind = now > self._answered_at + _BLIND_AFTER
        self._asked_at, self._answered_at = asked_at, now
        # The holder of a Lease that was deleted still acts until it would have expired.
        known = {name: seen.lease for name, seen in self._seen.items() if self._lives(seen)} | found
        self._seen = {
            name: self._seen[name]
            if not blind and name in self._seen and self._seen[name].lease == lease
            else _Seen(lease, now)
            for name, lease in known.items()
            if name == self._name or names.SHARD_LABEL in lease["metadata"].get("labels", {})
        }
        self._version = found.get(self._name, {}).get("metadata", {}).get("resourceVersion")
        held = (key for seen in self._seen.values() for key in seen.finishing)
        self._finishing = {key: self._finishing.get(key, now) for key in held}

    async def hold(self, claim: Claim) -> None:
        await self._write(self._me, claim, set())

    async def release(self, finishing: Set[Key]) -> None:
        await self._write("", Claim(), finishing)
        self._released = self._version

    async def _write(self, holder: str, claim: Claim, finishing: Set[Key]) -> None:
        """Fails if anyone has written the Lease since it was last read or written here."""
        old = self._seen.get(self._name) or _Seen({"metadata": {}, "spec": {}}, 0)
        now, spec = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"), dict(old.lease["spec"])
        if holder and holder != old.holder:
            spec |= {"acquireTime": now, "leaseTransitions": spec.get("leaseTransitions", -1) + 1}
        spec |= {"holderIdentity": holder, "renewTime": now, "leaseDurationSeconds": DURATION}
        claimed = {"namespaces": sorted(claim.listed), "allBut": claim.all_but}
        notes: Json = {_CLAIM: claimed | {"moves": old.moves + (claim != old.claim)}}
        for home, name in sorted(finishing | (old.finishing & self.finishing)):
            notes.setdefault(_FINISHING, {}).setdefault(home, []).append(name)
        meta = {
            "name": self._name,
            "resourceVersion": self._version,
            "labels": {names.SHARD_LABEL: self._shard or names.DEFAULT_SHARD},
            "annotations": {name: orjson.dumps(note).decode() for name, note in notes.items()},
        }
        method, path = (
            ("PUT", f"{self._path}/{self._name}") if self._version else ("POST", self._path)
        )
        written = await self._call(method, path, {"metadata": meta, "spec": spec})
        self._seen[self._name] = _Seen(written, clock())
        self._version = written["metadata"]["resourceVersion"]
