"""What the installed default policy reserves. test_policies.py has it stop real runs."""

import pytest

from intentctl.api.names import DEFAULT_POLICY
from intentctl.compiler.cel import Scope
from intentctl.governance.rules import policy_rules

ADMISSION = "admissionregistration.k8s.io"
UNATTENDED = "intentctl.dev/unattended"
ENFORCE = "pod-security.kubernetes.io/enforce"
GROUPS = {
    **dict.fromkeys(["Pod", "ReplicationController"], ""),
    **dict.fromkeys(["Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"], "apps"),
    **dict.fromkeys(["Job", "CronJob"], "batch"),
}


def container(place="containers", **fields):
    return {place: [{"name": "plain"}, fields]}


ON_THE_HOST = {
    "privileged": container(securityContext={"privileged": True}),
    "privileged-init": container("initContainers", securityContext={"privileged": True}),
    "privileged-ephemeral": container("ephemeralContainers", securityContext={"privileged": True}),
    "capability": container(securityContext={"capabilities": {"add": ["CHOWN", "SYS_ADMIN"]}}),
    "hostPort": container(ports=[{"containerPort": 80}, {"hostPort": 80}]),
    "hostProcess": container(securityContext={"windowsOptions": {"hostProcess": True}}),
    "hostProcess-pod": {"securityContext": {"windowsOptions": {"hostProcess": True}}},
    "hostPath": {"volumes": [{"emptyDir": {}}, {"hostPath": {"path": "/data"}}]},
    **{key: {key: True} for key in ("hostNetwork", "hostPID", "hostIPC")},
}
HARMLESS = container(
    securityContext={"privileged": False, "capabilities": {"add": ["NET_BIND_SERVICE"]}},
    ports=[{"containerPort": 80, "hostPort": 0}],
) | {"hostNetwork": False, "volumes": [{"emptyDir": {}}], "serviceAccountName": "web"}


@pytest.fixture(scope="module")
def rules(bare_api):
    return policy_rules(DEFAULT_POLICY, bare_api.get("IntentPolicy", DEFAULT_POLICY)["spec"])


@pytest.fixture
def reserving(rules):
    """The decisions that match an action of a person's Intent."""

    def matching(group, kind, body, verb="create", old=None):
        action = {"verb": verb, "group": group, "kind": kind, "namespace": "shop", "object": body}
        action |= {"oldObject": old or {}, "reversible": True, "namespaceLabels": {}}
        about = {"namespace": "shop", "serviceAccountName": "deployer", "authors": ["author"]}
        scope = Scope(
            {f"action.{name}": value for name, value in action.items()}
            | {f"intent.{name}": value for name, value in about.items()}
        )
        found = (each.decision.id for each in rules.reservations if scope.holds(each.match))
        return [name.removeprefix(f"{DEFAULT_POLICY}/") for name in found]

    return matching


def workload(kind, pod):
    template = {"spec": {"template": {"spec": pod}}}
    special = {"Pod": {"spec": pod}, "CronJob": {"spec": {"jobTemplate": template}}}
    return GROUPS[kind], kind, special.get(kind, template)


def test_it_compiles(rules):
    assert rules.broken is None
    assert len(rules.reservations) == 7


def test_it_reads_a_manifest_with_nulls(reserving):
    containers = [
        {"securityContext": None, "ports": None},
        {"securityContext": {"capabilities": None}},
    ]
    pod = dict.fromkeys(("serviceAccountName", "securityContext", "volumes", "initContainers"))
    body = {"metadata": {"labels": None}, "spec": pod | {"containers": containers}}
    assert reserving("", "Pod", body) == reserving("", "Namespace", body) == []


@pytest.mark.parametrize("kind", GROUPS)
@pytest.mark.parametrize("verb", ["create", "update"])
def test_host_privileges_and_the_own_account_are_found_in_every_pod_template(reserving, kind, verb):
    for name, pod in ON_THE_HOST.items():
        assert reserving(*workload(kind, pod), verb) == ["host-privileges"], name
    for field in ("serviceAccountName", "serviceAccount"):
        assert reserving(*workload(kind, {field: "deployer"}), verb) == ["own-account"], field
    assert reserving(*workload(kind, HARMLESS), verb) == []


@pytest.mark.parametrize(
    ("group", "kind"),
    [
        (ADMISSION, "ValidatingAdmissionPolicy"),
        (ADMISSION, "ValidatingAdmissionPolicyBinding"),
        (ADMISSION, "MutatingWebhookConfiguration"),
        ("rbac.authorization.k8s.io", "ClusterRoleBinding"),
    ],
)
def test_any_write_to_admission_or_rbac_is_reserved_and_no_read(reserving, group, kind):
    found = {
        verb: reserving(group, kind, {}, verb) for verb in ("get", "create", "update", "delete")
    }
    assert found == {
        "get": [],
        "create": ["access-control"],
        "update": ["access-control"],
        "delete": ["deletion", "access-control"],
    }


@pytest.mark.parametrize(
    ("label", "one", "other"), [(UNATTENDED, "false", "true"), (ENFORCE, "restricted", "baseline")]
)
def test_a_namespaces_guarding_label_is_reserved_only_when_it_changes(reserving, label, one, other):
    def changing(before, after):
        old, new = ({"metadata": {"labels": labels}} for labels in (before, after))
        return reserving("", "Namespace", new, "update", old)

    assert reserving("", "Namespace", {"metadata": {"labels": {label: one}}}) == ["access-control"]
    for before, after in ({}, {label: one}), ({label: one}, {label: other}), ({label: one}, {}):
        assert changing(before, after) == ["access-control"], (before, after)
    assert changing({label: one}, {label: one, "team": "web"}) == []
