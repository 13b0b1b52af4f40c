"""Records: sealed runs of ledger entries, and shelves of bulky state."""

import base64
import zlib
from dataclasses import dataclass

import orjson

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.plan import Shelf
from intentctl.cluster.connection import METADATA, ApiError, Connection
from intentctl.cluster.sharing import together
from intentctl.compiler.hashing import digest_bytes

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

    def object(self, kind: str, spec: Json, name: str = "", **labels: str) -> Json:
        labels |= {names.INTENT_LABEL: self.name, names.UID_LABEL: self.uid}
        meta = {"name": name or self.name, "namespace": self.namespace, "labels": labels}
        return {"apiVersion": names.API_VERSION, "kind": kind, "metadata": meta, "spec": spec}

    def path(self, plural: str, name: str | None = None) -> str:
        return names.path(plural, self.namespace, self.name if name is None else name)

    def selector(self, holds: str) -> str:
        return f"{names.UID_LABEL}={self.uid},{names.HOLDS_LABEL}={holds}"


async def _create(
    connection: Connection, owner: Owner, holds: str, suffix: str, content: Json
) -> Json:
    """The Record of this name: the new one, or the one that an earlier try left."""
    name = f"{owner.name}-{owner.uid[:8]}-{suffix}"
    spec = {"intent": owner.name, "intentUid": owner.uid} | content
    record = owner.object("Record", spec, name, **{names.HOLDS_LABEL: holds})
    try:
        await connection.raw("POST", owner.path("records", ""), record, accept=METADATA)
    except ApiError as error:
        if error.reason != "AlreadyExists":
            raise
        return await connection.call("GET", owner.path("records", name))
    return record


async def seal(connection: Connection, owner: Owner, first: int, lines: list[str]) -> int:
    """Write committed entries into a Record. Returns how many of them it holds."""
    size, count = 0, 0
    while count < len(lines) and (not count or size + len(lines[count]) <= PIECE):
        size, count = size + len(lines[count]), count + 1
    content = {"first": first, "entries": "\n".join(lines[:count])}
    record = await _create(connection, owner, "ledger", f"{first:08}", content)
    held = record["spec"]["entries"].split("\n")
    if held != lines[: len(held)]:
        raise DamagedError(f"Record {record['metadata']['name']} holds another history")
    return len(held)


async def sealed_lines(connection: Connection, owner: Owner) -> list[str]:
    found = await connection.items(
        owner.path("records", ""), labelSelector=owner.selector("ledger")
    )
    specs = sorted((record["spec"] for record in found), key=lambda spec: spec["first"])
    return [line for spec in specs for line in spec["entries"].split("\n")]


async def shelve(connection: Connection, owner: Owner, parts: bytes) -> Shelf:
    """Named by content, so that one which no commit came to use is harmless."""
    data = base64.b64encode(zlib.compress(parts, 1)).decode()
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
    parts: Json = orjson.loads(zlib.decompress(base64.b64decode(data)))
    return parts


async def remove(connection: Connection, path: str, **query: str) -> None:
    try:
        await connection.raw("DELETE", path, **query)
    except ApiError as error:
        if error.status != 404:
            raise
