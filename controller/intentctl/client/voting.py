"""Casts a vote, and finds out what became of it."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import dataclass

import orjson
from pydantic import ValidationError

from intentctl.api import names
from intentctl.api.approval import ApprovalSpec
from intentctl.api.base import Json, explain
from intentctl.api.status import Reason
from intentctl.client.decisions import Question, objection
from intentctl.client.errors import ClientError
from intentctl.client.session import Session
from intentctl.client.statuses import current_status
from intentctl.cluster.connection import ApiError
from intentctl.governance import packing
from intentctl.governance.history import attach
from intentctl.runtime import records

PATIENCE = 30

_WITHDRAWN = "the change is no longer the one that was voted on"
_OVERTAKEN = "others decided first"


@dataclass(frozen=True, slots=True)
class Cast:
    approval: str
    decision: str
    digest: str
    verdict: str
    counted: bool
    why: str = ""
    """Why it does not count."""
    missing: int = 0
    """How many more approvals the decision needs."""


def statement(question: Question, *, approves: bool, comment: str | None = None) -> Json:
    """The fields of an Approval's spec that the voter states, whether they cast it or sign it."""
    pending, verdict = question.decision, "Approve" if approves else "Reject"
    about = {"intent": question.intent, "decision": pending.id, "digest": pending.digest}
    return about | {"verdict": verdict, "comment": comment}


def spec_of(fields: Json) -> ApprovalSpec:
    try:
        return ApprovalSpec.parse(fields)
    except ValidationError as error:
        raise ClientError(explain(error, "")) from None


def manifest(metadata: Json, spec: Json) -> Json:
    return {"apiVersion": names.API_VERSION, "kind": "Approval", "metadata": metadata, "spec": spec}


async def vote(session: Session, question: Question, stated: Json) -> Cast:
    pending, caller = question.decision, await session.caller()
    spec = spec_of(stated | {"approver": {"username": caller.username, "groups": caller.groups}})
    before, verdict = await session.intent(question.intent), spec.verdict
    body = manifest({"generateName": f"{question.intent}-"}, spec.dump())
    created = await session.connection.call("POST", session.path("approvals"), body)
    name = created["metadata"]["name"]

    def cast(why: str, missing: int = 0) -> Cast:
        return Cast(name, pending.id, pending.digest, verdict, not why, why, missing)

    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE), aclosing(session.follow(spec.intent)) as versions:
            async for intent in versions:
                if asked := _asked(intent, pending.digest):
                    votes = asked.get("votes", []) + asked.get("ignoredVotes", [])
                    if own := next((v for v in votes if v["approval"] == name), None):
                        missing = asked["quorum"] - len(asked.get("votes", ()))
                        return cast(own.get("why", ""), missing)
                elif why := objection(caller, before, pending, approves=verdict == "Approve"):
                    return cast(why)
                elif (fate := await _fate(session, before, intent, spec, name)) is not None:
                    return cast(fate)
    raise ClientError(
        f"the vote is stored as Approval {name}, but the controller has not counted it in"
        f" {PATIENCE} s; is the controller running?"
    )


def _asked(intent: Json, digest: str) -> Json | None:
    pending = intent.get("status", {}).get("pendingDecisions", ())
    return next((asked for asked in pending if asked["digest"] == digest), None)


async def _fate(
    session: Session, before: Json, intent: Json, spec: ApprovalSpec, name: str
) -> str | None:
    """For a digest that is no longer pending: why the vote did not count, or "" if it did.
    None if that is not known yet."""
    if found := await session.plan(intent):
        plan, state = found
        if any(ask.digest == spec.digest for ask in (state.asks | state.attestations).values()):
            return "" if spec.verdict == "Approve" else None  # granted, and not yet used up
        with suppress(ApiError):  # the caller may not list Records
            return await _from_ledger(session, plan, spec.digest, name)
    return _from_status(before, intent, spec)


async def _from_ledger(session: Session, plan: Json, digest: str, name: str) -> str:
    def verdicts(lines: list[str]) -> list[Json]:
        entries = (orjson.loads(line) for line in lines if digest in line)
        return [entry for entry in entries if entry["event"] in ("Approved", "Rejected")]

    owner = records.Owner(session.namespace, plan["spec"]["intent"], plan["spec"]["intentUid"])
    found = verdicts(packing.lines_in(plan["status"]["entries"])) or verdicts(
        await records.sealed_lines(session.connection, owner)
    )
    for entry in (entry for entry in found if "attached" in entry):
        named = entry["n"], entry["attached"]
        attach(entry, await records.attachment(session.connection, owner, *named))
    if any(v["approval"] == name for entry in found for v in entry["evidence"].get("votes", ())):
        return ""
    return _OVERTAKEN if found else _WITHDRAWN


def _from_status(before: Json, intent: Json, spec: ApprovalSpec) -> str | None:
    """All that a caller who can only read the Intent has to go by."""
    old, new = before.get("status", {}), current_status(intent)
    if not new:
        return None
    same_run = intent["metadata"]["uid"] == before["metadata"]["uid"] and (
        new.get("run") == old.get("run") and "progress" in new
    )
    if not (same_run and _asked(before, spec.digest)):
        return _WITHDRAWN
    rejected = any(condition["reason"] == Reason.REJECTED for condition in new["conditions"])
    if rejected:
        return "" if spec.verdict == "Reject" else _OVERTAKEN
    asked_anew = any(asked["id"] == spec.decision for asked in new.get("pendingDecisions", ()))
    if asked_anew and new["progress"] == old["progress"]:
        return _WITHDRAWN
    return "" if spec.verdict == "Approve" else _OVERTAKEN
