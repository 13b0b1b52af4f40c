"""The ledger: each entry is one line of JSON that holds the hash of the line before it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import orjson

from intentctl.api.base import Json
from intentctl.compiler.hashing import canonical, digest, digest_bytes

CONTROLLER = "controller"
INLINE = 16 << 10
"""An entry that would weigh more names its evidence by digest."""

STARTED, PERFORMED, IN_DOUBT = "RunStarted", "Performed", "InDoubt"
LOST, DELETED = "PlanLost", "Deleted"
ANCHORS = STARTED, LOST
"""The entries that say which revision the following ones serve."""
_ENDS = "RunSucceeded", "RunFailed", "RunRevoked", "RunSuperseded"

_YEAR_3000 = 32_503_680_000
_SHAPE: dict[str, type | tuple[type, ...]] = {"n": int, "run": int, "at": (int, float)}
_SHAPE |= dict.fromkeys(("prev", "event", "actor", "task", "cause", "rev", "attached"), str)
_SHAPE |= {"evidence": dict}


@dataclass(frozen=True, slots=True)
class Entry:
    at: float
    run: int
    event: str
    cause: str = ""
    task: str = ""
    actor: str = CONTROLLER
    evidence: Json = field(default_factory=dict)
    revision: str = ""
    """The revision of the spec that its run is anchored to."""


def genesis(intent_uid: str) -> str:
    """What the first entry points to, so that a chain cannot be moved to another Intent."""
    return digest(["ledger", intent_uid])


def short(hashed: str) -> str:
    return hashed.removeprefix("sha256:")[:12]


def weight(line: str) -> int:
    """Its size inside an object in etcd, where the API server has escaped it."""
    size = len(line) if line.isascii() else 2 * len(line.encode())
    return size + sum(map(line.count, '"\\')) + 5 * sum(map(line.count, "<>&"))


def link(entry: Entry, number: int, head: str, room: int = INLINE) -> tuple[str, bytes | None]:
    """The entry's line and, if that would be over `room`, the evidence that it names instead."""
    said: Json = {"n": number, "prev": head, "at": round(entry.at, 3), "run": entry.run}
    said |= {"event": entry.event, "actor": entry.actor}

    def line(evidence: Json, attached: str = "") -> str:
        parts = {"task": entry.task, "cause": entry.cause, "rev": short(entry.revision)}
        present = parts | {"evidence": evidence, "attached": attached}
        return canonical(said | {key: part for key, part in present.items() if part}).decode()

    whole = line(entry.evidence)
    if len(whole) < room // 8 or weight(whole) <= room:
        return whole, None
    bulky = {k: v for k, v in entry.evidence.items() if isinstance(v, dict | list | tuple)}
    if not bulky:
        return whole, None
    rest, attachment = {k: v for k, v in entry.evidence.items() if k not in bulky}, canonical(bulky)
    return line(rest, digest_bytes(attachment)), attachment


def read(line: str) -> Json:
    """The entry in a line, with every field present. Raises ValueError if it is none."""
    found = orjson.loads(line)
    if isinstance(found, dict):
        entry: Json = {"task": "", "cause": "", "rev": "", "attached": "", "evidence": {}} | found
        shaped = all(isinstance(entry.get(key), kind) for key, kind in _SHAPE.items())
        if shaped and 0 <= entry["at"] < _YEAR_3000:
            return entry
    raise ValueError("it is not a ledger entry")


def ends_run(entry: Json) -> bool:
    cut_short = entry["event"] == DELETED and entry["evidence"].get("unfinished")
    return bool(entry["event"] in _ENDS or cut_short)


def follow(lines: Iterable[str], head: str) -> str:
    """Walk a chain from `head`, and return where it ends."""
    for line in lines:
        entry = read(line)
        if entry["prev"] != head:
            raise ValueError(f"entry {entry['n']} does not follow the entry before it")
        head = digest_bytes(line.encode())
    return head
