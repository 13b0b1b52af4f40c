"""Proposes tasks for an Intent's open goals, and finds out what the controller makes of them."""

import asyncio
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import Any, Literal

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client.errors import ClientError
from intentctl.client.session import Session
from intentctl.client.statuses import current_status
from intentctl.compiler.graph import revision
from intentctl.engine.sources import foreign_outcomes

_PATIENCE = 10


@dataclass(frozen=True, slots=True)
class Proposed:
    name: str
    """The TaskGraph's."""
    result: Literal["accepted", "refused", "stored"]
    why: str = ""


async def propose(session: Session, name: str, tasks: Any) -> Proposed:
    """Binds the tasks to the Intent as it is now, with the caller as their proposer."""
    intent = await session.intent(name)
    if not intent["spec"].get("goals"):
        raise ClientError(f"Intent {name} has no goals yet; run: intentctl adopt {name}")
    if "" not in foreign_outcomes(intent["spec"]):
        raise ClientError(f"every goal of Intent {name} names its outcome, so it takes no proposal")
    proposal = {
        "intentUid": intent["metadata"]["uid"],
        "serviceAccountName": intent["spec"]["authorization"]["serviceAccountName"],
        "proposer": (await session.caller()).username,
        "tasks": tasks,
    }
    body = {
        "apiVersion": names.API_VERSION,
        "kind": "TaskGraph",
        "metadata": {"generateName": f"{names.PROPOSAL_PREFIX}{name}-"},
        "spec": {"intent": name, "intentHash": revision(intent["spec"]), "proposal": proposal},
    }
    graph = (await session.connection.call("POST", session.path("taskgraphs"), body))["metadata"]
    with suppress(TimeoutError):
        async with asyncio.timeout(_PATIENCE), aclosing(session.follow(name)) as versions:
            async for version in versions:
                if verdict := _verdict(graph["name"], current_status(version)):
                    return verdict
    return Proposed(graph["name"], "stored", f"no verdict yet; see: intentctl status {name}")


def _verdict(graph: str, status: Json) -> Proposed | None:
    standing = status.get("proposal", {})
    for refusal in standing.get("refused", ()):
        if refusal["name"] == graph:
            return Proposed(graph, "refused", refusal["why"])
    accepted, phase = standing.get("accepted"), status.get("phase")
    if accepted == graph and phase != "Pending":
        stalled = (c for c in status["conditions"] if c["type"] == "Stalled" and c["message"])
        return Proposed(graph, "accepted", next((f"but {c['message']}" for c in stalled), ""))
    if accepted and phase not in ("Pending", "Blocked"):
        return Proposed(graph, "stored", f"the run keeps to {accepted}; a retry takes the newest")
    return None
