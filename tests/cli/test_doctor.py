"""intentctl doctor."""

import json

import pytest
from typer.testing import CliRunner

from intentctl.api import names
from intentctl.cli.main import app
from intentctl.client.doctor.chart import SHIPPED_DECISIONS
from intentctl.client.doctor.controller import needs
from intentctl.compiler.manifests import content
from intentctl.dev.chart import CHART
from tests.support import Api, Team, applied, eventually, manifest, policy
from tests.support.commands import flags
from tests.support.runs import submit

SYSTEM = names.SYSTEM_NAMESPACE


def doctor(who, status, *more):
    """What it says with this status, by check."""
    result = CliRunner().invoke(app, ["doctor", "-o", "json", *flags(who), *more])
    results = json.loads(result.stdout)
    statuses = {found["status"] for found in results}
    assert result.exit_code == (3 if "fault" in statuses else 5 if "unchecked" in statuses else 0)
    said = {}
    for found in results:
        assert found["fix"] or found["status"] != "fault"
        if found["status"] == status:
            said[found["check"]] = said.get(found["check"], "") + f"{found['message']}\n"
    return said


def recipe(name, **goal):
    goals = [{"id": "a", "outcome": "value.computed", **goal}]
    spec = {"provides": name, "version": "1.0.0", "goals": goals}
    return manifest(names.API_VERSION, "Recipe", name, spec=spec)


def test_it_passes_a_sound_installation_and_writes_nothing(team):
    caller = team.admin.as_user(f"{team.namespace}-doctor", ["system:masters"])
    installed = {"server", "crds", "admission", "forgeries", "identities", "default-policy"}
    assert doctor(caller, "ok").keys() >= installed | {"rbac", "leases", "signing-key"}
    lines = (team.admin.stack.root / "logs/audit.log").read_text().splitlines()[:-1]
    events = [json.loads(line) for line in lines if caller.user in line]
    written = {e["objectRef"]["resource"] for e in events if e["verb"] not in ("get", "list")}
    assert written and all(resource.endswith("reviews") for resource in written)


def test_a_caller_with_few_rights_is_told_what_was_not_checked(cli, team):
    said = cli(team.viewer, "doctor", exits=5)
    assert "unchecked leases: you may not list leases" in said
    assert f"unchecked intents: those outside {team.namespace}" in said
    assert "unchecked forgeries: you may not impersonate" in said
    team.admin.create(recipe("bad", dependsOn=["b"]))
    said = cli(team.viewer, "doctor", exits=3)
    assert f"Fix: kubectl edit recipe bad -n {team.namespace}" in said
    assert "no kubeconfig" in cli(None, "doctor", exits=1)


def test_it_asks_for_exactly_the_rights_that_the_chart_gives(api):
    roles = [("", api.get("ClusterRole", "intentctl-controller"))]
    roles.append((SYSTEM, api.within(SYSTEM).get("Role", "intentctl-keys")))
    given = {
        (verb, group, resource, namespace, name)
        for namespace, role in roles
        for rule in role["rules"]
        for verb in rule["verbs"]
        for group in rule["apiGroups"]
        for resource in rule["resources"]
        for name in rule.get("resourceNames", [""])
    }
    assert set(needs(SYSTEM, [])) == given


def test_the_default_policy_must_exist_with_each_shipped_decision(bare_api):
    shipped = content(bare_api.get("IntentPolicy", names.DEFAULT_POLICY))
    *others, last = decisions = shipped["spec"]["reservedDecisions"]
    assert tuple(decision["id"] for decision in decisions) == SHIPPED_DECISIONS
    try:
        bare_api.patch(
            "IntentPolicy", names.DEFAULT_POLICY, {"spec": {"reservedDecisions": others}}
        )
        assert f"does not reserve {last['id']}:" in doctor(bare_api, "fault")["default-policy"]
    finally:
        bare_api.delete("IntentPolicy", names.DEFAULT_POLICY)
        try:
            missing = doctor(bare_api, "fault")
        finally:
            bare_api.create(shipped)
    assert "is missing, so the controller starts nothing" in missing["default-policy"]


@pytest.mark.slow
def test_it_names_each_fault_and_its_advice_mends_them(new_stack):
    stack = new_stack()
    team = Team(api := Api(stack))
    home = api.within(SYSTEM)
    assert doctor(api, "fault") == {}
    assert "runs elsewhere" in doctor(api, "note")["deployments"]
    assert "there is no service account" in doctor(api, "fault", "--system-namespace", "x")["rbac"]

    api.patch("Namespace", team.namespace, {"metadata": {"labels": {names.SHARD_LABEL: "east"}}})
    api.create(policy("bad", namespaces=["x"], constraints=[{"id": "c", "rule": "1"}]))
    spec = {"version": "1", "provides": "done", "effects": [], "verify": ["1 +"]}
    spec["executor"] = {"http": {"url": "http://tool.example/invoke"}}
    api.create(manifest(names.API_VERSION, "Capability", "bad", spec=spec))
    eventually(lambda: team.namespace in str(home.get("Lease", names.LEASE)))
    submit(team, applied("a"))
    faults = doctor(api, "fault")
    assert faults.keys() == {"shards", "policies", "capabilities", "intents"}
    assert "there is no Lease intentctl-east" in faults["shards"]
    assert f"{team.namespace}/it" in faults["intents"]
    api.patch("Namespace", team.namespace, {"metadata": {"labels": {names.SHARD_LABEL: None}}})
    api.delete("IntentPolicy", "bad")
    api.delete("Capability", "bad")

    stack.controller.stop()
    faults = doctor(api, "fault")
    assert "has no holder" in faults["leases"]
    assert "0 of 2" in faults["deployments"]
    held = {"holderIdentity": "frozen", "leaseDurationSeconds": 1}
    home.patch("Lease", names.LEASE, {"spec": held})
    warn = {"spec": {"validationActions": ["Warn"]}}
    api.patch("ValidatingAdmissionPolicyBinding", "intentctl-approvals", warn)
    api.delete("ValidatingAdmissionPolicy", "intentctl-fields")
    api.delete("MutatingAdmissionPolicy", "intentctl-authors")
    api.delete("IntentPolicy", names.DEFAULT_POLICY)
    api.delete("CustomResourceDefinition", f"capabilities.{names.GROUP}")
    column = [{"op": "remove", "path": "/spec/versions/0/additionalPrinterColumns/0"}]
    api.patch("CustomResourceDefinition", f"intents.{names.GROUP}", column, "json")
    api.patch("ClusterRole", "intentctl-controller", [{"op": "remove", "path": "/rules/2"}], "json")
    home.delete("Secret", names.SIGNING_KEY)

    def all_named():
        faults = doctor(api, "fault")
        for check, words in (
            ("crds", "does not serve capabilities"),
            ("crds", f"defines them: intents.{names.GROUP}"),
            ("admission", "intentctl-approvals has no binding"),
            ("admission", "intentctl-fields is missing"),
            ("forgeries", "let a forged Approval through"),
            ("default-policy", "is missing"),
            ("rbac", "may not get/list/watch namespaces cluster-wide"),
            ("leases", "no longer renewed by frozen"),
            ("signing-key", "is missing"),
        ):
            assert words in faults.get(check, ""), faults
        return True

    eventually(all_named)
    assert "intentctl-authors is missing" in doctor(api, "note")["identities"]
    again = "upgrade", "--install", "intentctl", CHART, "-n", SYSTEM, "--reuse-values"
    api.delete("ValidatingAdmissionPolicyBinding", "intentctl-approvals")
    api.helm(*again, "--force-conflicts")
    stack.up()
    eventually(lambda: doctor(api, "fault") == {}, timeout=40)

    api.helm(*again, "--set", f"namespaces={{{team.namespace}}}")
    assert team.namespace in doctor(api, "ok")["rbac"]
    team.admin.delete("RoleBinding", "intentctl-controller")
    eventually(lambda: f"in {team.namespace}" in doctor(api, "fault").get("rbac", ""))


@pytest.mark.slow
def test_a_server_without_mutating_policies_is_no_fault(old_api):
    assert "has no mutating policies" in doctor(old_api, "note")["identities"]
    assert doctor(old_api, "ok").keys() >= {"server", "crds", "admission", "forgeries"}
