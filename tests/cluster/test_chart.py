"""The chart's rights and policies, and its way into a wheel."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from intentctl.api.names import GROUP
from intentctl.dev.chart import CHART
from tests.support import eventually
from tests.support.checkout import ROOT
from tests.support.release import guards

GUARDS = {
    "intentctl-intents",
    "intentctl-approvals",
    "intentctl-controller-only",
    "intentctl-proposals",
}


def test_the_guards_are_labelled_and_bound(bare_api):
    policies, bindings = guards(bare_api)
    assert {policy["metadata"]["name"] for policy in policies} == GUARDS
    assert {policy["spec"]["failurePolicy"] for policy in policies} == {"Fail"}
    bound = {(binding["metadata"]["name"], binding["spec"]["policyName"]) for binding in bindings}
    assert bound == {(name, name) for name in GUARDS}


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


@pytest.mark.slow
@pytest.mark.parametrize("flags", [["--wheel"], []], ids=["from-checkout", "from-sdist"])
def test_a_wheel_carries_the_whole_chart(bare_api, tmp_path, flags):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, *flags]
    subprocess.run([*build, ROOT], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    find = [sys.executable, "-c", "from intentctl.dev.chart import CHART; print(CHART, end='')"]
    packaged = Path(subprocess.check_output(find, cwd=tmp_path / "site", text=True))
    assert packaged.is_relative_to(tmp_path)
    assert bare_api.helm("template", packaged).stdout == bare_api.helm("template", CHART).stdout
