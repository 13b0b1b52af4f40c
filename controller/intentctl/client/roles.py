"""RBAC manifests for those who work with Intents."""

import re
from collections.abc import Iterable, Sequence

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client.errors import ClientError
from intentctl.compiler.actions import Need
from intentctl.compiler.hashing import digest

RBAC = "rbac.authorization.k8s.io"
GRANT_LABEL = f"{names.GROUP}/grant"
_LABEL_VALUE = re.compile(r"[-.\w]{1,62}[a-zA-Z0-9]", re.ASCII)


def account(namespace: str, name: str) -> Json:
    return {"kind": "ServiceAccount", "namespace": namespace, "name": name}


def person(kind: str, name: str) -> Json:
    if not (name and name.isprintable()):
        raise ClientError(f"{name!r} cannot name a {kind.lower()}")
    return {"apiGroup": RBAC, "kind": kind, "name": name}


def _manifest(kind: str, namespace: str, name: str, **fields: object) -> Json:
    meta = {"name": name} | ({"namespace": namespace} if namespace else {})
    kind = kind if namespace else f"Cluster{kind}"
    return {"apiVersion": f"{RBAC}/v1", "kind": kind, "metadata": meta, **fields}


def _binding(namespace: str, name: str, kind: str, role: str, subject: Json) -> Json:
    reference = {"apiGroup": RBAC, "kind": kind, "name": role}
    return _manifest("RoleBinding", namespace, name, roleRef=reference, subjects=[subject])


def _rules(needs: Iterable[Need]) -> list[Json]:
    """One rule for the verbs that reach the same objects of a resource."""
    reach: dict[tuple[str, str, str], set[str]] = {}
    for need in needs:
        reach.setdefault((need.group, need.resource, need.verb), set()).add(need.name)
    verbs: dict[tuple[str, str, tuple[str, ...]], list[str]] = {}
    for (group, resource, verb), named in sorted(reach.items()):
        verbs.setdefault((group, resource, () if "" in named else (*sorted(named),)), []).append(
            verb
        )
    return [
        {"apiGroups": [group], "resources": [resource]}
        | ({"resourceNames": [*named]} if named else {})
        | {"verbs": listed}
        for (group, resource, named), listed in verbs.items()
    ]


def _granting(name: str, subject: Json, needs: Iterable[Need]) -> list[Json]:
    """A role and its binding for each namespace, and for the cluster, in which there are needs."""
    places: dict[str, list[Need]] = {}
    for need in needs:
        places.setdefault(need.namespace, []).append(need)
    found = []
    for namespace, there in sorted(places.items()):
        role = _manifest("Role", namespace, name, rules=_rules(there))
        found += [role, _binding(namespace, name, role["kind"], name, subject)]
    return found


def _name(role: str, subject: Json) -> str:
    """Each subject has objects of its own, so that granting to one takes nothing from another."""
    who = ":".join(filter(None, (subject.get("namespace"), subject["name"])))
    if len(who) > 150 or {"/", "%"} & set(who):
        who = digest(who)[7:23]
    return f"intentctl:{role}:{subject['kind'].lower()}:{who}"


def _labelled(manifests: list[Json], role: str, namespace: str, *whose: str) -> list[Json]:
    """Every grant to one holder has the same label, by which an earlier one can be removed."""
    value = ".".join((role, namespace, *whose))
    if not _LABEL_VALUE.fullmatch(value):
        value = f"{role}.{digest(value)[7:39]}"
    return [m | {"metadata": m["metadata"] | {"labels": {GRANT_LABEL: value}}} for m in manifests]


def _shipped(role: str, namespace: str, subject: Json) -> Json:
    return _binding(namespace, _name(role, subject), "ClusterRole", f"intentctl-{role}", subject)


def agent(namespace: str, subject: Json, accounts: Sequence[str]) -> list[Json]:
    if subject in [account(namespace, name) for name in accounts]:
        why = "it could then make its changes directly, with no gate"
        raise ClientError(f"an agent must not be the service account of its own Intents: {why}")
    uses = [Need("use", "", "serviceaccounts", namespace, name) for name in accounts]
    using = _granting(_name("use", subject), subject, uses)
    made = [_shipped("author", namespace, subject), *using]
    return _labelled(made, "agent", namespace, subject["namespace"], subject["name"])


def approver(namespace: str, subject: Json, intents: Sequence[str]) -> list[Json]:
    if subject["name"].startswith(names.SERVICE_ACCOUNT_PREFIX.removesuffix(":")):
        raise ClientError("a service account cannot approve; name a person, or a group of people")
    if intents:
        needs = [Need("approve", names.GROUP, "intents", namespace, name) for name in intents]
        needs.append(Need("create", names.GROUP, "approvals", namespace, ""))
        voting = _granting(_name("approve", subject), subject, needs)
        made = [_shipped("viewer", namespace, subject), *voting]
    else:
        made = [_shipped("approver", namespace, subject)]
    return _labelled(made, "approver", namespace, subject["kind"].lower(), subject["name"])


def intent(namespace: str, name: str, subject: Json, needs: Iterable[Need]) -> list[Json]:
    made = _granting(f"intentctl:intent:{namespace}:{name}", subject, needs)
    return _labelled(made, "intent", namespace, name)
