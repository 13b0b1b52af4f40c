"""Keeps proving that the admission policies are in force. Every identity rests on them."""

import asyncio
import math
import time
from collections.abc import Callable
from contextlib import suppress

import structlog

from intentctl.api import names
from intentctl.api.base import Json, moment
from intentctl.api.proposal import FORGED_PROPOSAL
from intentctl.api.status import Problem, Reason
from intentctl.cluster.connection import METADATA_LIST, ApiError, Connection
from intentctl.cluster.sharing import together

GUARD_LABEL = f"{names.GROUP}/guard"
GUARD_KINDS = "validatingadmissionpolicies", "validatingadmissionpolicybindings"

_EVERY = 5.0
_BITES_AFTER = 2
_PROBE = "intentctl-probe"
_FORGERIES: dict[str, tuple[str, str, Json]] = {
    "intentctl-approvals": (
        "Approval",
        "approvals",
        {"intent": _PROBE, "decision": _PROBE, "digest": f"sha256:{'0' * 64}"}
        | {"verdict": "Approve", "approver": {"username": "someone-else"}},
    ),
    "intentctl-intents": (
        "Intent",
        "intents",
        {
            "authorization": {"serviceAccountName": _PROBE},
            "goals": [{"id": "probe", "outcome": "value.computed"}],
        },
    ),
    "intentctl-proposals": ("TaskGraph", "taskgraphs", FORGED_PROPOSAL),
    "intentctl-controller-only": ("Record", "records", {"intent": _PROBE, "intentUid": _PROBE}),
}


class Admission:
    def __init__(self, connection: Connection, namespace: str, changed: Callable[[], None]) -> None:
        self._connection, self._namespace, self._changed = connection, namespace, changed
        self._due = asyncio.Event()
        self.obstacle: Problem | None = _obstacle("they have not been checked yet")
        self.trusted_since = 0.0
        """What was written before this moment may not have been checked."""

    def suspect(self) -> None:
        self._due.set()

    async def keep_proving(self) -> None:
        while True:
            self._due.clear()
            await self.prove()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._due.wait(), 0.25 if self.obstacle else _EVERY)

    async def prove(self) -> None:
        before = self.obstacle, self.trusted_since
        try:
            fault = await self._changed_lately() or await self.forgery_admitted()
        except ApiError as error:
            if error.passing:
                return  # nothing else can reach the server either, and a change would show later
            fault = f"the controller cannot check them: {error}"
        if not fault and time.time() < self.trusted_since:
            fault = "they have only just changed"
        self.obstacle = _obstacle(fault) if fault else None
        if before[0] != self.obstacle:
            structlog.get_logger().info("admission", enforced=not fault, fault=fault)
        if before != (self.obstacle, self.trusted_since):
            self._changed()

    def _distrust_until(self, moment: float) -> None:
        self.trusted_since = max(self.trusted_since, math.ceil(moment))

    async def _changed_lately(self) -> str | None:
        listings = await together(
            self._connection.items(
                f"/apis/admissionregistration.k8s.io/v1/{kind}",
                accept=METADATA_LIST,
                labelSelector=GUARD_LABEL,
            )
            for kind in GUARD_KINDS
        )
        for kind, listing in zip(GUARD_KINDS, listings, strict=True):
            found = {item["metadata"]["name"]: item["metadata"] for item in listing}
            for name in _FORGERIES:
                if name not in found:
                    self._distrust_until(time.time())
                    return f"{kind}/{name} is missing"
                self._distrust_until(_last_change(found[name]) + _BITES_AFTER)
        return None

    async def forgery_admitted(self) -> str | None:
        prober = self._connection.acting_as(names.account_user(self._namespace, _PROBE))
        for policy, (kind, plural, spec) in _FORGERIES.items():
            meta = {"name": names.PROPOSAL_PREFIX * (kind == "TaskGraph") + _PROBE}
            body = {"apiVersion": names.API_VERSION, "kind": kind, "metadata": meta}
            path = names.path(plural, self._namespace)
            try:
                await prober.call("POST", path, body | {"spec": spec}, dryRun="All")
            except ApiError as error:
                if f"'{policy}'" in str(error):
                    continue
                raise
            self._distrust_until(time.time())
            return f"{policy} let a forged {kind} through"
        return None


def _last_change(meta: Json) -> float:
    """Removing a field leaves no time of its own, but a probe that passes has seen its effect."""
    edits = (e for e in meta.get("managedFields", ()) if "f:spec" in e.get("fieldsV1", {}))
    return max(map(moment, [meta["creationTimestamp"], *(e["time"] for e in edits if "time" in e)]))


def _obstacle(fault: str) -> Problem:
    message = f"nothing starts until the admission policies are in force: {fault}"
    return Problem(
        Reason.ADMISSION_NOT_ENFORCED, f"{message}; intentctl doctor says how to restore them"
    )
