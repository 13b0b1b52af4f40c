"""Records: sealed runs of ledger entries, their bulky evidence, and shelves of bulky state."""

from dataclasses import dataclass

import orjson

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.plan import Shelf
from intentctl.api.record import RecordSpec
from intentctl.cluster.connection import METADATA, ApiError, Connection
from intentctl.cluster.sharing import together
from intentctl.compiler.hashing import digest_bytes
from intentctl.governance import ledger, packing, seals
from intentctl.governance.history import Stored

PIECE = 512 << 10


class DamagedError(Exception):
    """What is stored does not fit together."""


@dataclass(frozen=True, slots=True)
class Owner:
    """The Intent that our objects belong to. They carry no owner reference: its history outlives
    it, and a GitOps tool must not take them for its own."""

    namespace: str
    name: str
    uid: str

    @property
    def subject(self) -> seals.Subject:
        return seals.Subject(self.namespace, self.name, self.uid)

    def record_name(self, suffix: str) -> str:
        return f"{self.name}-{self.uid[:8]}-{suffix}"

    def object(self, kind: str, spec: Json, name: str = "", **labels: str) -> Json:
        labels |= {names.INTENT_LABEL: self.name, names.UID_LABEL: self.uid}
        meta = {"name": name or self.name, "namespace": self.namespace, "labels": labels}
        return {"apiVersion": names.API_VERSION, "kind": kind, "metadata": meta, "spec": spec}

    def path(self, plural: str, name: str | None = None) -> str:
        return names.path(plural, self.namespace, self.name if name is None else name)

    def selector(self, holds: str) -> str:
        mine = f"{names.INTENT_LABEL}={self.name},{names.UID_LABEL}={self.uid}"
        return f"{mine},{names.HOLDS_LABEL}={holds}"


async def _create(
    connection: Connection, owner: Owner, holds: str, suffix: str, content: Json
) -> Json:
    """The Record of this name: the new one, or the one that an earlier try left."""
    name = owner.record_name(suffix)
    spec = {"intent": owner.name, "intentUid": owner.uid} | content
    record = owner.object("Record", spec, name, **{names.HOLDS_LABEL: holds})
    try:
        await connection.raw("POST", owner.path("records", ""), record, accept=METADATA)
    except ApiError as error:
        if error.reason != "AlreadyExists":
            raise
        return await connection.call("GET", owner.path("records", name))
    return record


def stored(record: Json) -> Stored:
    return Stored(name=record["metadata"]["name"], spec=RecordSpec.parse(record["spec"]))


async def seal(connection: Connection, owner: Owner, spec: RecordSpec) -> int:
    """Write committed entries into a Record. Returns how many of them it holds."""
    record = await _create(connection, owner, "ledger", f"{spec.first:08}", spec.dump())
    held = record["spec"].get("entries", "").split("\n")
    if held != (spec.entries or "").split("\n")[: len(held)]:
        raise DamagedError(f"Record {record['metadata']['name']} holds another history")
    return len(held)


async def sealed(connection: Connection, owner: Owner) -> list[Stored]:
    found = await connection.items(
        owner.path("records", ""), labelSelector=owner.selector("ledger")
    )
    return sorted((r for r in map(stored, found) if r.lines), key=lambda record: record.first)


async def sealed_lines(connection: Connection, owner: Owner) -> list[str]:
    return [line for record in await sealed(connection, owner) for line in record.lines]


def _evidence_suffix(number: int, hashed: str, piece: int) -> str:
    """No two entries share a Record, so pruning one never takes the evidence of another."""
    return f"e{number:08}-{ledger.short(hashed)}-{piece}"


async def attach(connection: Connection, owner: Owner, number: int, content: bytes) -> None:
    """Named by content, so that a second try, or one whose commit never came, is harmless."""
    data, hashed = packing.pack(content), digest_bytes(content)
    await together(
        _create(
            connection,
            owner,
            "evidence",
            _evidence_suffix(number, hashed, piece),
            {"first": number, "digest": hashed, "piece": piece, "data": data[at : at + PIECE]},
        )
        for piece, at in enumerate(range(0, len(data), PIECE))
    )


async def attachment(
    connection: Connection, owner: Owner, number: int, hashed: str
) -> bytes | None:
    pieces: list[str] = []
    while not pieces or len(pieces[-1]) == PIECE:
        name = owner.record_name(_evidence_suffix(number, hashed, len(pieces)))
        found = await connection.find(owner.path("records", name))
        pieces.append(found["spec"].get("data", "") if found else "")
    return packing.unpack(pieces, hashed)


async def shelve(connection: Connection, owner: Owner, parts: bytes) -> Shelf:
    """Named by content, so that one which no commit came to use is harmless."""
    data = packing.pack(parts)
    hashed = digest_bytes(data.encode())
    records = await together(
        _create(
            connection,
            owner,
            "state",
            f"s{hashed[-12:]}-{at // PIECE}",
            {"data": data[at : at + PIECE]},
        )
        for at in range(0, len(data), PIECE)
    )
    return Shelf(records=[record["metadata"]["name"] for record in records], digest=hashed)


async def unshelve(connection: Connection, owner: Owner, shelf: Shelf) -> Json:
    found = await together(connection.find(owner.path("records", name)) for name in shelf.records)
    data = "".join(record["spec"].get("data", "") for record in found if record)
    if digest_bytes(data.encode()) != shelf.digest:
        raise DamagedError(f"Record {shelf.records[0]} is missing or altered")
    parts: Json = orjson.loads(packing.inflate(data))
    return parts


async def remove(connection: Connection, path: str, **query: str) -> None:
    try:
        await connection.raw("DELETE", path, **query)
    except ApiError as error:
        if error.status != 404:
            raise
