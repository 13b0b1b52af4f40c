"""Ledger entries as log lines, and those that a person would want to see as Events."""

import structlog

from intentctl.api import names
from intentctl.api.base import Json, timestamp
from intentctl.engine.state import Cause
from intentctl.engine.transitions import Move
from intentctl.governance.ledger import Entry
from intentctl.runtime.records import Owner

_NORMAL, _WARNING = "Normal", "Warning"
_EVENTS: dict[str, tuple[str, str, str]] = {
    "DecisionOpened": (_NORMAL, "AwaitingApproval", "decision {cause} waits: {question}"),
    "DecisionVoided": (_WARNING, "ChangeDiffers", "earlier votes on {cause} no longer count"),
    "Approved": (_NORMAL, "Approved", "{actor} approved decision {cause}"),
    "Rejected": (_WARNING, "Rejected", "{actor} rejected decision {cause}"),
    "DecisionTimedOut": (_WARNING, "DecisionTimedOut", "nobody decided {cause} in time"),
    "Superseded": (_NORMAL, "Superseded", "Intent {cause} takes over"),
    "Escalated": (_WARNING, "Escalated", "{cause}; the next capability is tried"),
    "OutcomeUnknown": (_WARNING, "OutcomeUnknown", "a person must settle a call: {cause}"),
    "Blocked": (_WARNING, "Blocked", "{cause}"),
    "ParametersChanged": (_NORMAL, "ParametersChanged", "run {run} has another spec than the last"),
    "CapabilityChanged": (_WARNING, "CapabilityChanged", "Capability {cause}"),
    "Promoted": (_NORMAL, "Promoted", "the claims that {cause} verified are now canonical"),
    "Paused": (_NORMAL, "Paused", "no new step starts"),
    "Resumed": (_NORMAL, "Resumed", "steps start again"),
    "Dropped": (_WARNING, "Dropped", "no longer in the spec, and not pruned: {cause}"),
    Cause.DRIFTED: (_WARNING, "Drifted", "run {run} repairs {drifted}"),
    Move.UNDO: (_WARNING, "Compensating", "undoing run {run}"),
    Move.SUCCEED: (_NORMAL, "Succeeded", "run {run} succeeded"),
    Move.FAIL: (_WARNING, "Failed", "{cause}"),
    Move.REVOKE: (_NORMAL, "Revoked", "the Intent is revoked"),
}
_ROUTINE = {Move.START, Move.FINISH, Move.CARRY, Move.PLAN, "Performed"}

_log = structlog.get_logger()


def log(owner: Owner, entry: Entry) -> None:
    if entry.event in _ROUTINE:
        return
    said = {"task": entry.task, "cause": entry.cause}
    said |= {key: entry.evidence.get(key, "") for key in ("invocation", "digest")}
    place = {"namespace": owner.namespace, "intent": owner.name, "run": entry.run}
    _log.info(entry.event, **place, actor=entry.actor, **{k: v for k, v in said.items() if v})


def event_for(owner: Owner, entry: Entry) -> Json | None:
    if not (row := _EVENTS.get(entry.cause if entry.event == "RunStarted" else entry.event)):
        return None
    message = row[2].format(
        cause=entry.cause,
        actor=entry.actor,
        run=entry.run,
        question=entry.evidence.get("question"),
        drifted=", ".join(entry.evidence.get("drifted", ())),
    )
    about = {"name": owner.name, "namespace": owner.namespace, "uid": owner.uid}
    return {
        "metadata": {"generateName": f"{owner.name}-"},
        "involvedObject": {"apiVersion": names.API_VERSION, "kind": "Intent"} | about,
        "type": row[0],
        "reason": row[1],
        "message": "".join(c if c.isprintable() else " " for c in message[:1000]),
        "source": {"component": "intentctl"},
        "firstTimestamp": timestamp(entry.at),
        "lastTimestamp": timestamp(entry.at),
        "count": 1,
    }
