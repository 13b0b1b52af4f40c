"""Gathers each Intent's dossier: from the audit log, the operators, and the cluster at the end."""

import json
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from evaluation.audit import Audit
from intentctl.api import names
from intentctl.api.base import Json
from intentctl.governance.dsse import Keys
from intentctl.governance.history import History, tail_of
from intentctl.governance.proofs import faults
from intentctl.runtime.records import stored
from soak.case import Case
from soak.checker import UNDO, Dossier, Effect, Vote
from soak.desk import Desk
from tests.support import Api

_WRITES = ["create", "update", "patch", "delete", "deletecollection"]
_RULES = [
    {"level": "Request", "verbs": _WRITES, "resources": [{"resources": ["configmaps"]}]},
    {"level": "Metadata", "verbs": _WRITES},
]


def audit_flag(policy: Path) -> str:
    """Has every write logged, and of a ConfigMap also what was sent."""
    head = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"]}
    policy.write_text(json.dumps(head | {"rules": _RULES}))
    return f"--audit-policy-file={policy}"


class _Versions(Audit):
    """Also keeps the version that each write of a ConfigMap carried."""

    def __init__(self, log: Path) -> None:
        super().__init__(log)
        self.sent: dict[tuple[str, str], str] = {}

    def _take(self, event: Json) -> None:
        super()._take(event)
        body = event.get("requestObject")  # a JSON patch is a list
        if isinstance(body, dict) and (version := body.get("data", {}).get("v")):
            self.sent[event["objectRef"]["name"], event["requestReceivedTimestamp"]] = version


def _seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()


def dossiers(api: Api, cases: list[Case], desk: Desk) -> list[Dossier]:
    """No controller may be running."""
    found = {
        case.name: Dossier(case.name, case.terms, [*desk.effects[case.name]]) for case in cases
    }
    audit, keys = _Versions(api.stack.audit_log), Keys.from_pem(api.intentctl("keys").stdout)
    for namespace in {case.team.namespace for case in cases}:
        admin = api.within(namespace)
        _add_writes(found, admin, audit)
        for intent in admin.list("Intent"):
            dossier, status = found[intent["metadata"]["name"]], intent.get("status", {})
            current = status.get("observedGeneration") == intent["metadata"]["generation"]
            dossier.phase = status["phase"] if current else "unobserved"
            dossier.summary, dossier.run = status.get("summary", ""), status.get("run", 0)
        for made in admin.list("ConfigMap"):
            name, _, step = made["metadata"]["name"].partition(".")
            if name in found:
                found[name].objects[step] = made["data"]["v"]
        for history in _histories(admin):
            dossier = found[history.intent]
            dossier.planned, dossier.lines = bool(history.tail), [*history.lines.values()]
            dossier.faults = {fault.kind: str(fault) for fault in faults(history, keys)}
    return list(found.values())


def _add_writes(found: dict[str, Dossier], admin: Api, audit: _Versions) -> None:
    cast = {}
    for write in audit.writes(admin.namespace):
        name, _, step = write.name.partition(".")
        if write.effect:
            version = audit.sent.get((write.name, write.at), UNDO)
            found[name].effects.append(Effect(step, version, _seconds(write.at)))
        elif write.resource == "approvals":
            cast[write.name] = write.at
    for approval in admin.list("Approval"):
        meta, spec = approval["metadata"], approval["spec"]
        at = _seconds(cast.get(meta["name"], meta["creationTimestamp"]))
        user, approves = spec["approver"]["username"], spec["verdict"] == "Approve"
        vote = Vote(user, spec["decision"], spec["digest"], approves, spec["comment"], at)
        found[spec["intent"]].votes.append(vote)


def _histories(admin: Api) -> Iterator[History]:
    """From two listings, where `intentctl verify` would make three requests for each Intent."""
    parts: dict[tuple[str, str], Json] = defaultdict(lambda: {"records": []})
    for record in admin.list("Record", labelSelector=f"{names.HOLDS_LABEL}!=state"):
        spec = record["spec"]
        parts[spec["intent"], spec["intentUid"]]["records"].append(stored(record))
    for plan in admin.list("CapabilityPlan"):
        parts[plan["spec"]["intent"], plan["spec"]["intentUid"]]["tail"] = tail_of(plan)
    for (intent, uid), part in parts.items():
        yield History.parse(
            part | {"namespace": admin.namespace, "intent": intent, "intentUid": uid}
        )
