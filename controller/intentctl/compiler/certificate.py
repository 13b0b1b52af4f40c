"""The pre-execution certificate: what is known of a run before its first effect."""

from collections.abc import Mapping, Sequence

from intentctl.api import outcomes
from intentctl.api.plan import (
    Binding,
    Certificate,
    CertificateStatus,
    Permission,
    Provenance,
    Risk,
    Verification,
)
from intentctl.api.status import Problem, Reason
from intentctl.compiler.actions import CAPABILITY_PREFIX, RISKS, Need, Preview
from intentctl.compiler.graph import Graph
from intentctl.compiler.hashing import digest

_LISTED = 20
_OURS = {*outcomes.INPUTS, *outcomes.INTERNAL}
_STATUSES = {
    Reason.INVALID_SPEC: CertificateStatus.UNSUPPORTED,
    Reason.NO_CAPABILITY: CertificateStatus.UNSUPPORTED,
    Reason.AWAITING_ADOPTION: CertificateStatus.INSUFFICIENT_EVIDENCE,
    Reason.AWAITING_PROPOSAL: CertificateStatus.INSUFFICIENT_EVIDENCE,
    Reason.AWAITING_BUNDLE: CertificateStatus.INSUFFICIENT_EVIDENCE,
    Reason.LIMIT_EXCEEDED: CertificateStatus.UNSUPPORTED,
    Reason.INSUFFICIENT_EVIDENCE: CertificateStatus.INSUFFICIENT_EVIDENCE,
}


def bindings(graph: Graph, previews: Mapping[str, Preview]) -> list[Binding]:
    bound: dict[str, list[str]] = {}
    for task in graph.tasks.values():
        preview = previews.get(task.id, Preview())
        outcome = task.way(preview.way).outcome
        offer = next((action.offer for action in preview.actions if action.offer), None)
        if offer and not offer.built_in:
            capability = f"{offer.name}@{offer.spec.version}"
        else:
            capability = CAPABILITY_PREFIX + outcome if outcome in _OURS else "(none)"
        bound.setdefault(capability, []).append(task.id)
    return [Binding(capability=capability, tasks=tasks) for capability, tasks in bound.items()]


def needs(preview: Preview, *, undone: bool) -> list[Need]:
    """The rights that a task takes. Finding that an apply changes nothing takes a read."""
    found = [need for action in preview.actions for need in action.needs(undone=undone)]
    found += [Need("get", t.group, t.resource, t.namespace, t.name) for t in preview.targets]
    if among := preview.selected:
        found.append(Need("list", among.group, among.resource, among.namespace, ""))
    return found


def permissions(needed: list[Need]) -> list[Permission]:
    verbs: dict[tuple[str, str, str], set[str]] = {}
    for need in needed:
        verbs.setdefault((need.namespace, need.group, need.resource), set()).add(need.verb)
    used = sorted({need.name for need in needed if need.verb == "use"})
    return [
        Permission(
            namespace=namespace,
            api_group=group,
            resource=resource,
            verbs=sorted(found),
            names=used if "use" in found else None,
        )
        for (namespace, group, resource), found in sorted(verbs.items())
    ]


def certify(
    revision: str,
    graph: Graph,
    previews: Mapping[str, Preview],
    problem: Problem | None,
    *,
    compensates: bool,
    constraints: Sequence[Provenance] = (),
    assumptions: Sequence[str] = (),
) -> Certificate:
    actions = [action for preview in previews.values() for action in preview.actions]
    writes = [action for action in actions if action.effects]
    final = [str(action) for action in writes if not action.reversible]
    decisions = sorted({decision for action in actions for decision in action.decisions})
    unresolved = [task for task, preview in previews.items() if preview.provisional]
    rights = permissions(
        [
            need
            for task, preview in previews.items()
            for need in needs(preview, undone=compensates and not graph.tasks[task].keep)
        ]
    )
    if problem:
        status = _STATUSES.get(problem.reason, CertificateStatus.BLOCKED)
    elif decisions:
        status = CertificateStatus.WAITING_FOR_APPROVAL
    else:
        status = CertificateStatus.INSUFFICIENT_EVIDENCE if unresolved else CertificateStatus.READY
    return Certificate(
        status=status,
        intent_hash=revision,
        task_graph_hash=graph.hash,
        plan_hash=digest([part.dump() for part in (*bindings(graph, previews), *rights)]),
        world_state=digest([(a.target.key, a.uid, a.present) for a in writes]),
        permissions=rights,
        risk=Risk(
            level=max((action.risk for action in actions), key=RISKS.index, default=RISKS[0]),
            writes=len(writes),
            irreversible=final[:_LISTED],
        ),
        verification=Verification(
            conditions=sum(len(task.success) for task in graph.tasks.values()),
            readiness=sum(task.wait for task in graph.tasks.values()),
        ),
        decisions=decisions,
        constraints=list(constraints) or None,
        assumptions=list(assumptions) or None,
        unresolved=unresolved[:_LISTED],
    )
