"""The life of an installation, with real Helm and kubectl. Each controller is started from a
Deployment's own command and environment, as no pod runs here."""

import json
import shutil
from pathlib import Path

import pytest

from intentctl.api import names
from intentctl.api.names import DEFAULT_POLICY, GROUP, SYSTEM_NAMESPACE
from intentctl.dev.chart import CHART
from tests.support import Api, Team, applied, config_map, eventually
from tests.support.checkout import ROOT
from tests.support.release import RELEASE, guards, render, replica, setting
from tests.support.runs import data, decision, submit

DEPLOY = ROOT / "deploy"


def installed(api):
    return replica(api, api.within(SYSTEM_NAMESPACE).get("Deployment", "intentctl"))


def trusts_again(api):
    """Waits until what is written is no longer close to a change of the admission policies."""
    team = Team(api)
    run = submit(team, applied("g", config_map("probe")))

    def succeeded():
        if (status := run.status).get("phase") == "Blocked":
            run.retry()
        assert status.get("phase") == "Succeeded", json.dumps(status)
        return True

    eventually(succeeded, interval=0.5)


def gated(team, name="it"):
    goals = applied("first", config_map(f"{name}-1")), applied("second", config_map(f"{name}-2"))
    return submit(team, *goals, name=name, reservedDecisions=[decision("go", "second")])


def history(team):
    selector = f"{names.HOLDS_LABEL}=ledger"
    return {r["metadata"]["uid"] for r in team.admin.list("Record", labelSelector=selector)}


def test_a_rendered_deployment_serves_its_shard(api, team):
    labels = {names.SHARD_LABEL: "rendered"}
    team.admin.patch("Namespace", team.namespace, {"metadata": {"labels": labels}})
    with replica(api, render(api, shards=["rendered"])["Deployment", "intentctl-rendered"]):
        run = submit(team, applied("g", config_map("web", version="2")), by=team.agent)
        run.vote(run.asks(f"{DEFAULT_POLICY}/agent-write"))
        run.reaches("Succeeded")
        assert data(team, "web") == {"version": "2"}
        lease = api.within(SYSTEM_NAMESPACE).get("Lease", "intentctl-rendered")
        assert lease["spec"]["holderIdentity"]


@pytest.mark.slow
def test_an_intent_waits_through_upgrade_rollback_uninstall_and_reinstall(new_stack, tmp_path):
    api = Api(new_stack(controller=False))
    team, system = Team(api), api.within(SYSTEM_NAMESPACE)

    def trusted():
        return api.get("IntentPolicy", DEFAULT_POLICY)["spec"]["reservedDecisions"][-1]["match"]

    def definition():
        return api.get("CustomResourceDefinition", f"intents.{GROUP}")

    newer = Path(shutil.copytree(CHART, tmp_path / "chart"))
    for name, old, new in (
        ("Chart.yaml", "\nversion: ", "\nversion: 1"),
        ("Chart.yaml", "\nappVersion: ", "\nappVersion: 1"),
        ("definitions/intents.yaml", "- int\n", "- newer\n"),
    ):
        (newer / name).write_text((newer / name).read_text().replace(old, new))

    with installed(api):
        done = submit(team, applied("g", config_map("done")), name="done")
        done.reaches("Succeeded")
        early, late = (
            submit(team, applied("g", config_map(n)), name=n, by=team.agent) for n in "ab"
        )
        asked = early.asks()
        before, image = guards(api), system.get("Deployment", "intentctl")["spec"]["template"]
        accounts = {"trustedServiceAccounts": [{"namespace": "ci", "name": "release"}]}
        api.helm("upgrade", *RELEASE, newer, *setting(defaultPolicy=accounts))
        assert definition()["spec"]["names"]["shortNames"] == ["newer"]
        assert '["system:serviceaccount:ci:release"]' in trusted()
        assert system.get("Deployment", "intentctl")["spec"]["template"] != image
        assert guards(api) == before
        # The decision's own definition has changed, so it is asked afresh.
        early.asks(other_than=asked)
        waiting = gated(team, "waiting")
        kept = waiting.asks()

    with installed(api):
        api.helm("rollback", *RELEASE)
        assert definition()["spec"]["names"]["shortNames"] == ["int"]
        assert "argocd-application-controller" in trusted()
        assert system.get("Deployment", "intentctl")["spec"]["template"] == image
        api.helm("upgrade", *RELEASE, newer)
        waiting.vote(kept)
        waiting.reaches("Succeeded", run=1)
        early.approve_until("Succeeded", run=1)
        late.asks()
        assert data(team, "b") is None
        records = eventually(lambda: history(team))

    intents = {found["metadata"]["uid"] for found in team.admin.list("Intent")}
    api.helm("uninstall", *RELEASE)
    assert system.find("Deployment", "intentctl") is None
    assert "deletionTimestamp" not in definition()["metadata"]
    assert {found["metadata"]["uid"] for found in team.admin.list("Intent")} == intents
    assert history(team) >= records

    # As docs/operations.md says to back up and restore the key.
    backup = system.kubectl("get", "secret", names.SIGNING_KEY, "-o", "yaml").stdout
    system.delete("Secret", names.SIGNING_KEY)
    system.delete("ConfigMap", names.PUBLIC_KEYS)
    system.kubectl("replace", "--force", "-f", "-", stdin=backup)

    api.helm("install", *RELEASE, CHART)
    with installed(api):
        trusts_again(api)
        late.approve_until("Succeeded", run=1)
        assert data(team, "b") == {}
        team.admin.delete("ConfigMap", "done")
        done.reaches("Succeeded", run=2)
        assert data(team, "done") == {}
        for name in ("done", "b"):
            team.admin.intentctl("verify", name)


@pytest.mark.slow
def test_a_confined_controller_serves_its_namespaces_and_has_no_rights_elsewhere(new_stack):
    api = Api(new_stack(controller=False))
    inside, outside = Team(api), Team(api)
    api.helm("upgrade", *RELEASE, CHART, *setting(namespaces=[inside.namespace]))
    controller = api.as_controller()
    for namespace in (outside.namespace, "kube-system", SYSTEM_NAMESPACE, ""):
        there = controller.within(namespace)
        eventually(lambda there=there: not there.can("impersonate", "serviceaccounts"))
        assert not there.can("list", "intents", GROUP)
        assert not there.can("create", "records", GROUP)

    # `helm install --wait` makes the default policy only once the pods are ready.
    api.delete("IntentPolicy", DEFAULT_POLICY)
    with installed(api) as process:
        api.helm("upgrade", *RELEASE, CHART, "--reuse-values")
        ignored, run = gated(outside), gated(inside)
        run.approve_until("Succeeded")
        inside.admin.delete("ConfigMap", "it-1")
        eventually(lambda: data(inside, "it-1") == {})
        eventually(lambda: history(inside))
        inside.author.delete("Intent", "it")
        eventually(lambda: not inside.admin.list("CapabilityPlan"))
        assert not ignored.status
        assert "forbidden" not in process.log.read_text().lower()


@pytest.mark.slow
def test_kubectl_installs_the_kustomize_folders_and_removes_no_intent(new_stack):
    api = Api(new_stack(controller=False))
    anywhere = api.within("")
    api.helm("uninstall", *RELEASE)
    anywhere.kubectl("delete", "-k", DEPLOY / "setup")

    anywhere.kubectl("apply", "-k", DEPLOY / "setup")
    anywhere.kubectl("wait", "--for=condition=Established", "crd", "--all")
    for folder in ("base", "mutating-v1beta1"):
        anywhere.kubectl("apply", "-k", DEPLOY / folder)
    team = Team(api)
    with installed(api):
        trusts_again(api)
        run = submit(team, applied("g", config_map("web")), by=team.agent)
        asked = run.asks(f"{DEFAULT_POLICY}/agent-write")
        before = [[guard["metadata"]["generation"] for guard in kind] for kind in guards(api)]
        anywhere.kubectl("apply", "-k", DEPLOY / "base")
        assert [[guard["metadata"]["generation"] for guard in k] for k in guards(api)] == before
        run.vote(asked)
        run.reaches("Succeeded")
    assert api.within(SYSTEM_NAMESPACE).find("Recipe", "scale")

    anywhere.kubectl("delete", "-k", DEPLOY / "base")
    assert team.admin.find("Intent", "it")
    assert api.within(SYSTEM_NAMESPACE).find("Secret", names.SIGNING_KEY)
