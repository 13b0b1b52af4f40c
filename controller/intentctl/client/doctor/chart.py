"""The server, and what the chart puts in it to guard identities."""

import re
from collections.abc import AsyncIterator

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.crds import RESOURCES, crd
from intentctl.client import account
from intentctl.client.doctor.visit import Said, Visit, name_of
from intentctl.client.session import Session
from intentctl.client.words import few
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.runtime.admission import Admission

_OLDEST = 1, 30
_ADMISSION = "/apis/admissionregistration.k8s.io"
_VALIDATING = "intents", "approvals", "proposals", "controller-only", "fields", "recipes"
_MUTATING = "authors", "approver", "deliverer", "proposer"
SHIPPED_DECISIONS = (
    "deletion",
    "irreversible",
    "access-control",
    "own-account",
    "host-privileges",
    "job-access",
    "agent-write",
)


async def server(visit: Visit) -> AsyncIterator[Said]:
    version = (await visit.connection.call("GET", "/version"))["gitVersion"]
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST:
        oldest = ".".join(map(str, _OLDEST))
        yield Said("fault", f"Kubernetes {version} is too old", f"upgrade it to {oldest} or later")
    else:
        yield Said("ok", f"Kubernetes {version}")


def _defined(definition: Json) -> list[Json]:
    """Kubernetes 1.30 drops selectableFields."""
    return [version | {"selectableFields": None} for version in definition["spec"]["versions"]]


async def definitions(visit: Visit) -> AsyncIterator[Said]:
    served = await visit.connection.find(f"/apis/{names.API_VERSION}") or {"resources": []}
    plurals = {resource["name"] for resource in served["resources"]}
    if absent := [kind.plural for kind in RESOURCES if kind.plural not in plurals]:
        yield Said("fault", f"the server does not serve {few(absent, 8)}", visit.reinstall)
    wanted = [crd(kind) for kind in RESOURCES if kind.plural in plurals]
    path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
    stored = await together(visit.connection.call("GET", f"{path}/{name_of(w)}") for w in wanted)
    pairs = zip(wanted, stored, strict=True)
    if other := [name_of(w) for w, s in pairs if _defined(w) != _defined(s)]:
        fix = f"use the intentctl of the chart's version, or {visit.reinstall}"
        yield Said("fault", f"not as this intentctl defines them: {few(other, 8)}", fix)
    elif not absent:
        yield Said("ok", f"all {len(wanted)} are served, and match this intentctl")


async def _unbound(visit: Visit, root: str, kind: str, wanted: tuple[str, ...]) -> dict[str, str]:
    """What is wrong with each policy that is not in force."""
    policies, bindings = await together(
        visit.connection.items(f"{root}/{kind}admissionpolic{end}") for end in ("ies", "ybindings")
    )

    def binds(spec: Json) -> bool:
        narrowed = any(v for k, v in spec.get("matchResources", {}).items() if k != "matchPolicy")
        return "Deny" in spec.get("validationActions", ["Deny"]) and not narrowed

    present = set(map(name_of, policies))
    bound = {binding["spec"]["policyName"] for binding in bindings if binds(binding["spec"])}
    return {
        name: "is missing" if name not in present else "has no binding that enforces it"
        for name in (f"intentctl-{short}" for short in wanted)
        if name not in present & bound
    }


async def admission(visit: Visit) -> AsyncIterator[Said]:
    faults = await _unbound(visit, f"{_ADMISSION}/v1", "validating", _VALIDATING)
    for name, fault in faults.items():
        # Helm would merge its own validationActions with those that are there.
        remove = f"kubectl delete validatingadmissionpolicybinding {name} --ignore-not-found"
        fix = f"{remove}, then {visit.reinstall}"
        yield Said("fault", f"ValidatingAdmissionPolicy {name} {fault}", fix)
    if not faults:
        yield Said("ok", f"all {len(_VALIDATING)} validating policies are bound, and deny")


class _Proof(Admission):
    async def fault(self) -> str | None:
        return await self.forgery_admitted()


async def forgeries(visit: Visit) -> AsyncIterator[Said]:
    """The controller's own proof that admission is in force."""
    if not await account.impersonate(Session(visit.connection, visit.system), "intentctl-probe"):
        probe = f"service account {visit.system}/intentctl-probe"
        yield Said("unchecked", f"you may not impersonate {probe}, to try forged objects")
        return
    try:
        fault = await _Proof(visit.connection, visit.system, lambda: None).fault()
    except ApiError as error:
        if error.passing or error.status == 404:
            raise
        fault = f"the probe is refused for another reason: {error}"
    if fault:
        fix = f"mend the faults under admission; if there are none, {visit.reinstall}"
        yield Said("fault", f"{fault}, so the controller starts nothing", fix)
    else:
        yield Said("ok", "dry runs of a forged Intent, Approval, proposal and Record are refused")


async def identities(visit: Visit) -> AsyncIterator[Said]:
    for root in (f"{_ADMISSION}/v1", f"{_ADMISSION}/v1beta1"):
        served = (await visit.connection.find(root) or {}).get("resources", ())
        if any(resource["name"] == "mutatingadmissionpolicies" for resource in served):
            break
    else:
        how = "intentctl fills them in; manifests for other tools must state them"
        yield Said("note", f"the server has no mutating policies for authors and approvers: {how}")
        return
    if faults := await _unbound(visit, root, "mutating", _MUTATING):
        listed = few([f"{name} {fault}" for name, fault in faults.items()])
        lack = f"the server could fill identities in, but MutatingAdmissionPolicy {listed}"
        api = f"{root.removeprefix('/apis/')}/MutatingAdmissionPolicy"
        yield Said("note", lack, f"{visit.reinstall}; give helm template --api-versions {api}")
    else:
        yield Said("ok", "mutating policies fill in authors and approvers")


async def default_policy(visit: Visit) -> AsyncIterator[Said]:
    title = f"IntentPolicy {names.DEFAULT_POLICY}"
    found = await visit.connection.find(names.path("intentpolicies", name=names.DEFAULT_POLICY))
    spec = found["spec"] if found else {}
    reserved = [decision["id"] for decision in spec.get("reservedDecisions", ())]
    if not found:
        yield Said(
            "fault", f"{title} is missing, so the controller starts nothing", visit.reinstall
        )
    elif absent := [name for name in SHIPPED_DECISIONS if name not in reserved]:
        danger = "only your own policies keep such changes from running unapproved"
        yield Said(
            "fault", f"{title} does not reserve {few(absent, 10)}: {danger}", visit.reinstall
        )
    elif spec.get("namespaces") or spec.get("namespaceSelector"):
        fix = f"remove its scope: kubectl edit intentpolicy {names.DEFAULT_POLICY}"
        yield Said("fault", f"{title} covers only some namespaces", fix)
    else:
        yield Said("ok", f"{title} reserves {few(reserved, 10)}")
