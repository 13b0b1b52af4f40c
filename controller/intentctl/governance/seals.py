"""What the controller signs: Records, and the checkpoint of each commit."""

from typing import NamedTuple

from intentctl.api.base import Json
from intentctl.api.plan import Checkpoint
from intentctl.api.record import RecordSpec
from intentctl.compiler.hashing import canonical, digest, digest_bytes
from intentctl.governance.dsse import Keys, Signer

RECORD = "application/vnd.intentctl.record+json"
CHECKPOINT = "application/vnd.intentctl.checkpoint+json"


class Subject(NamedTuple):
    """The Intent that a signature is bound to."""

    namespace: str
    name: str
    uid: str


def _record(subject: Subject, record: RecordSpec) -> bytes:
    content = {"first": record.first, "entries": digest_bytes((record.entries or "").encode())}
    attested = {"attestation": record.attestation and record.attestation.digest}
    return canonical(subject._asdict() | content | attested)


def sign_record(signer: Signer, subject: Subject, record: RecordSpec) -> RecordSpec:
    return record.model_copy(update={"signature": signer.sign(RECORD, _record(subject, record))})


def record_fault(keys: Keys, subject: Subject, record: RecordSpec) -> str | None:
    return keys.fault(RECORD, _record(subject, record), record.signature)


def plan_digest(spec: Json, status: Json) -> str:
    """Covers all of a plan but its ledger, which the head covers."""
    apart = "state", "entries", "head", "checkpoint"
    rest = {key: value for key, value in status.items() if key not in apart}
    return digest([spec, rest, digest_bytes(status["state"].encode())])


def _checkpoint(subject: Subject, count: int, head: str, at: str, plan: str) -> bytes:
    return canonical(subject._asdict() | {"count": count, "head": head, "at": at, "plan": plan})


def checkpoint(signer: Signer, subject: Subject, plan: Json, count: int, at: str) -> Checkpoint:
    head, hashed = plan["status"]["head"], plan_digest(plan["spec"], plan["status"])
    signature = signer.sign(CHECKPOINT, _checkpoint(subject, count, head, at, hashed))
    return Checkpoint(count=count, head=head, at=at, plan=hashed, signature=signature)


def checkpoint_fault(keys: Keys, subject: Subject, point: Checkpoint) -> str | None:
    payload = _checkpoint(subject, point.count, point.head, point.at, point.plan)
    return keys.fault(CHECKPOINT, payload, point.signature)
