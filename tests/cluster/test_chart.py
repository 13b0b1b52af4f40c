"""The chart's rights, its upgrades, and its way into a wheel."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from intentctl.api.names import DEFAULT_POLICY, GROUP, SYSTEM_NAMESPACE
from intentctl.compiler.cel import Scope
from intentctl.dev.chart import CHART
from intentctl.governance.rules import policy_rules
from tests.support import Api, Team, applied, eventually, intent

CHECKOUT = Path(__file__).parents[2]
GUARDS = {
    "intentctl-intents",
    "intentctl-approvals",
    "intentctl-controller-only",
    "intentctl-proposals",
}
RELEASE = ("intentctl", "--namespace", SYSTEM_NAMESPACE)


def guards(api):
    kinds = ("ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding")
    return [api.list(kind, labelSelector="intentctl.dev/guard=true") for kind in kinds]


def test_the_guards_are_labelled_and_bound(bare_api):
    policies, bindings = guards(bare_api)
    assert {policy["metadata"]["name"] for policy in policies} == GUARDS
    assert {policy["spec"]["failurePolicy"] for policy in policies} == {"Fail"}
    bound = {(binding["metadata"]["name"], binding["spec"]["policyName"]) for binding in bindings}
    assert bound == {(name, name) for name in GUARDS}


def test_the_default_policy_compiles(bare_api):
    rules = policy_rules(DEFAULT_POLICY, bare_api.get("IntentPolicy", DEFAULT_POLICY)["spec"])
    assert rules.broken is None
    assert len(rules.reservations) == 7


def test_the_default_policy_reads_a_manifest_with_nulls(bare_api):
    rules = policy_rules(DEFAULT_POLICY, bare_api.get("IntentPolicy", DEFAULT_POLICY)["spec"])
    containers = [
        {"securityContext": None, "ports": None},
        {"securityContext": {"capabilities": None}},
    ]
    pod = dict.fromkeys(("serviceAccountName", "securityContext", "volumes", "initContainers"))
    body = {"metadata": {"labels": None}, "spec": pod | {"containers": containers}}
    for kind in ("Pod", "Namespace"):
        action = {"verb": "create", "group": "", "kind": kind, "namespace": "shop", "object": body}
        action |= {"oldObject": {}, "reversible": True, "namespaceLabels": {}}
        about = {"namespace": "shop", "serviceAccountName": "deployer", "authors": ["author"]}
        scope = Scope(
            {f"action.{name}": value for name, value in action.items()}
            | {f"intent.{name}": value for name, value in about.items()}
        )
        assert not any(scope.holds(reservation.match) for reservation in rules.reservations)


def test_the_controller_has_no_rights_on_workloads_or_on_what_people_write(bare_team):
    controller = bare_team.admin.as_controller()
    assert controller.can("impersonate", "serviceaccounts")
    for verb in ("get", "list", "create", "patch", "delete"):
        for group, resource in (("", "secrets"), ("", "pods"), ("apps", "deployments")):
            assert not controller.can(verb, resource, group)
    for verb in ("create", "update", "patch", "delete", "approve"):
        for resource in ("intents", "approvals", "intentpolicies"):
            assert not controller.can(verb, resource, GROUP)
    assert not controller.can("impersonate", "users")
    assert not controller.can("impersonate", "groups")


@pytest.mark.parametrize(
    ("role", "writes"),
    [
        ("viewer", set()),
        (
            "author",
            {
                "create intents",
                "update intents",
                "patch intents",
                "delete intents",
                "create taskgraphs",
                "delete taskgraphs",
            },
        ),
        ("approver", {"approve intents", "create approvals", "delete approvals"}),
    ],
)
def test_a_role_reads_everything_and_writes_only_its_part(bare_team, role, writes):
    person = bare_team.admin.as_user("newcomer")
    bare_team.bind(f"intentctl-{role}", person)
    eventually(lambda: person.can("list", "events"))
    kinds = ("intents", "approvals", "taskgraphs", "capabilityplans", "records", "recipes")
    assert all(person.can("watch", kind, GROUP) for kind in kinds)
    verbs = ("create", "update", "patch", "delete", "approve")
    assert {f"{v} {k}" for v in verbs for k in kinds if person.can(v, k, GROUP)} == writes
    assert not person.can("use", "serviceaccounts", name="deployer")


@pytest.mark.parametrize("served", [[], ["v1beta1"], ["v1beta1", "v1"]], ids=str)
def test_mutating_policies_use_the_newest_version_served(bare_api, served):
    group = "admissionregistration.k8s.io"
    flags = [f"--api-versions={group}/{version}/MutatingAdmissionPolicy" for version in served]
    rendered = yaml.safe_load_all(bare_api.helm("template", CHART, *flags).stdout)
    used = {body["apiVersion"] for body in rendered if body and body["kind"].startswith("Mutating")}
    assert used == {f"{group}/{version}" for version in served[-1:]}


def test_a_misspelt_value_is_refused(bare_api):
    done = bare_api.helm("template", CHART, "--set", "defaultPolicy.trusted=x", check=False)
    assert done.returncode
    assert "trusted" in done.stderr


def test_upgrade_rollback_and_uninstall(new_stack, tmp_path):
    api = Api(new_stack(controller=False))
    author = Team(api).author
    author.create(intent("web", applied("g")))
    eventually(lambda: all(policy["status"] for policy in guards(api)[0]))
    before = guards(api)

    def trusted():
        return api.get("IntentPolicy", DEFAULT_POLICY)["spec"]["reservedDecisions"][-1]["match"]

    newer = Path(shutil.copytree(CHART, tmp_path / "chart"))
    for name, old, new in (
        ("Chart.yaml", "\nversion: ", "\nversion: 1"),
        ("definitions/intents.yaml", "- int\n", "- newer\n"),
    ):
        (newer / name).write_text((newer / name).read_text().replace(old, new))
    value = 'defaultPolicy.trustedServiceAccounts=[{"namespace": "ci", "name": "release"}]'
    api.helm("upgrade", *RELEASE, newer, "--set-json", value)
    definition = api.get("CustomResourceDefinition", f"intents.{GROUP}")
    assert definition["spec"]["names"]["shortNames"] == ["newer"]
    assert '["system:serviceaccount:ci:release"]' in trusted()
    assert guards(api) == before

    api.helm("rollback", *RELEASE)
    assert "argocd-application-controller" in trusted()
    api.helm("uninstall", *RELEASE)
    definition = api.get("CustomResourceDefinition", f"intents.{GROUP}")
    assert "deletionTimestamp" not in definition["metadata"]
    assert api.within(author.namespace).find("Intent", "web")


@pytest.mark.parametrize("flags", [["--wheel"], []], ids=["from-checkout", "from-sdist"])
def test_a_wheel_carries_the_whole_chart(bare_api, tmp_path, flags):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, *flags]
    subprocess.run([*build, CHECKOUT], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    find = [sys.executable, "-c", "from intentctl.dev.chart import CHART; print(CHART, end='')"]
    packaged = Path(subprocess.check_output(find, cwd=tmp_path / "site", text=True))
    assert packaged.is_relative_to(tmp_path)
    assert bare_api.helm("template", packaged).stdout == bare_api.helm("template", CHART).stdout
