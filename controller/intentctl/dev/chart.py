"""Where the Helm chart is, and how to tell that its admission policies have taken effect."""

from pathlib import Path

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.proposal import FORGED_PROPOSAL
from intentctl.dev.http import ApiError, Http

_PACKAGED = Path(__file__).with_name("helm-chart")
CHART = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3] / "charts/intent-controller"

_INTENT = {
    "authorization": {"serviceAccountName": "probe"},
    "goals": [{"id": "probe", "outcome": "value.computed"}],
}
_VOTE = {"intent": "probe", "decision": "d", "digest": f"sha256:{'0' * 64}", "verdict": "Reject"}
_PROBE = names.account_user(names.SYSTEM_NAMESPACE, "intentctl-probe")


def admission_in_force(http: Http) -> bool:
    """Whether each validating policy refuses, and each mutating policy fills in, a dry run."""
    refusals = (
        ("intentctl-intents", "Intent", _INTENT, _PROBE),
        ("intentctl-approvals", "Approval", _VOTE, _PROBE),
        ("intentctl-controller-only", "Record", {"intent": "probe", "intentUid": "0"}, _PROBE),
        ("intentctl-proposals", "TaskGraph", FORGED_PROPOSAL, _PROBE),
        ("intentctl-fields", "IntentPolicy", {"misspelt": True}, None),
    )
    for policy, kind, spec, user in refusals:
        if f"'{policy}'" not in _refusal(http, kind, spec, user):
            return False
    if not _serves_mutating_policies(http):
        return True
    return not _refusal(http, "Intent", _INTENT) and not _refusal(http, "Approval", _VOTE)


def _refusal(http: Http, kind: str, spec: Json, user: str | None = None) -> str:
    """Why the server would not create this; empty if it would."""
    if kind == "IntentPolicy":
        path = names.path("intentpolicies")
    else:
        path = names.path(f"{kind.lower()}s", names.SYSTEM_NAMESPACE)
    meta = {"generateName": names.PROPOSAL_PREFIX * (kind == "TaskGraph") + "probe-"}
    body = {"apiVersion": names.API_VERSION, "kind": kind, "metadata": meta}
    try:
        http.request("POST", f"{path}?dryRun=All", body | {"spec": spec}, user=user)
    except ApiError as error:
        return error.message
    return ""


def _serves_mutating_policies(http: Http) -> bool:
    group = "/apis/admissionregistration.k8s.io"
    return any(
        resource["name"] == "mutatingadmissionpolicies"
        for served in http.request("GET", group)["versions"]
        if served["version"] in ("v1", "v1beta1")
        for resource in http.request("GET", f"{group}/{served['version']}")["resources"]
    )
