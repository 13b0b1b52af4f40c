"""Plans, graphs, Records and statuses are the controller's alone."""

import pytest

from intentctl.api.names import API_VERSION, SYSTEM_NAMESPACE, account_user
from tests.support import applied, approval, authored, eventually, intent, manifest, refused

POLICY = "'intentctl-controller-only'"
_PARTS = ("goals", "nonGoals", "constraints", "decisions", "success", "uncovered")
_GRAPH = {"intent": "web", "intentHash": "", "tasks": [], "coverage": {p: [] for p in _PARTS}}
_PLAN = {"intent": "web", "intentUid": "1", "run": 1, "bindings": []}
_EXECUTION = {"stage": "Running", "state": "{}", "sealed": 0, "head": "", "entries": ""}
RECORD = manifest(API_VERSION, "Record", "web", spec={"intent": "web", "intentUid": "1"})
OBJECTS = (
    RECORD,
    manifest(API_VERSION, "TaskGraph", "web", spec=_GRAPH),
    manifest(API_VERSION, "CapabilityPlan", "web", spec=_PLAN, status=_EXECUTION),
)


@pytest.fixture
def owner(each_team):
    """May do anything in the namespace, and is named like the controller."""
    owner = each_team.service_account("intentctl")
    each_team.grant(owner, ["*"], ["*"], groups=["*"])
    return owner


@pytest.mark.parametrize("body", OBJECTS, ids=lambda body: body["kind"])
def test_only_the_controller_writes(owner, body):
    kind, controller = body["kind"], owner.as_controller()
    label = {"metadata": {"labels": {"a": "b"}}}
    with refused(POLICY):
        owner.create(body)
    controller.create(body)
    with refused(POLICY):
        owner.patch(kind, "web", label)
    with refused(POLICY):
        owner.delete(kind, "web")
    with refused(POLICY):
        owner.delete(kind, "")
    stored = controller.get(kind, "web")
    controller.replace(stored | {"metadata": stored["metadata"] | label["metadata"]})
    controller.delete(kind, "")
    assert owner.list(kind) == []


def test_only_the_controller_writes_a_status(owner):
    success = {"status": {"phase": "Succeeded"}}
    owner.create(authored(intent("web", applied("g")), owner.user) | success)
    owner.patch("Intent", "web", success)
    with refused(POLICY):
        owner.patch("Intent", "web", success, subresource="status")
    with refused(POLICY):
        owner.replace(owner.get("Intent", "web") | success, "status")
    assert owner.get("Intent", "web")["status"] == {"observedGeneration": -1}
    written = owner.as_controller().replace(owner.get("Intent", "web") | success, "status")
    assert written["status"]["phase"] == "Succeeded"


def test_a_namespace_can_still_be_deleted(each_team):
    for body in OBJECTS:
        each_team.admin.as_controller().create(body)
    each_team.author.create(authored(intent("web", applied("g")), "author"))
    each_team.admin.delete("Namespace", each_team.namespace)
    eventually(lambda: not each_team.admin.find("Namespace", each_team.namespace), timeout=40)


def test_the_probe_is_refused_by_each_policy_by_name(each_team):
    user = account_user(SYSTEM_NAMESPACE, "intentctl-probe")
    probe = each_team.admin.as_user(user).within(SYSTEM_NAMESPACE)
    forged = approval("web", "go", f"sha256:{'0' * 64}", approver={"username": "on-call"})
    for policy, body in (
        ("'intentctl-approvals'", forged),
        ("'intentctl-intents'", intent("web", applied("g"))),
        (POLICY, RECORD),
    ):
        with refused(policy):
            probe.create(body, dryRun="All")
    assert not probe.within(each_team.namespace).can("create", "intents", "intentctl.dev")
