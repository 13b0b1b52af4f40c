"""The ledger: each entry is one line of JSON that holds the hash of the line before it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import orjson

from intentctl.api.base import Json
from intentctl.compiler.hashing import canonical, digest, digest_bytes

CONTROLLER = "controller"


@dataclass(frozen=True, slots=True)
class Entry:
    at: float
    run: int
    event: str
    cause: str = ""
    task: str = ""
    actor: str = CONTROLLER
    evidence: Json = field(default_factory=dict)


def genesis(intent_uid: str) -> str:
    """What the first entry points to, so that a chain cannot be moved to another Intent."""
    return digest(["ledger", intent_uid])


def link(entry: Entry, number: int, head: str) -> tuple[str, str]:
    """The entry's line, and the new head."""
    line = canonical(
        {"n": number, "prev": head, "at": round(entry.at, 3), "run": entry.run}
        | {"event": entry.event, "actor": entry.actor}
        | ({"task": entry.task} if entry.task else {})
        | ({"cause": entry.cause} if entry.cause else {})
        | ({"evidence": entry.evidence} if entry.evidence else {})
    )
    return line.decode(), digest_bytes(line)


def follow(lines: Iterable[str], head: str) -> str:
    """Walk a chain from `head`, and return where it ends."""
    for line in lines:
        entry = orjson.loads(line)
        if entry["prev"] != head:
            raise ValueError(f"entry {entry['n']} does not follow the entry before it")
        head = digest_bytes(line.encode())
    return head
