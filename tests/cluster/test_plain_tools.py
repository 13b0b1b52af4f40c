"""kubectl and Helm alone, on a Kubernetes with no mutating admission policies."""

import json

import pytest
import yaml

from tests.support import applied, approval, config_map, eventually, intent
from tests.support.faults import killed
from tests.support.keys import Key
from tests.support.runs import Run, data, decision
from tests.support.world import owners


@pytest.fixture(scope="module")
def api(borrowed_old_api):
    borrowed_old_api.stack.start_controller()
    return borrowed_old_api


def release(version, author, **spec):
    goal = applied("live", config_map("web", version=version))
    body = intent("it", goal, reservedDecisions=[decision("go", "live")], **spec)
    body["metadata"]["annotations"] = {"intentctl.dev/authors": author}
    return body


def waits(who, condition, timeout="20s"):
    wanted = f"--for=condition={condition}", f"--timeout={timeout}"
    return not who.kubectl("wait", "intent/it", *wanted, check=False).returncode


def vote_on_all(team):
    """As a person would: the first try is refused, with the line to add."""
    assert waits(team.approver, "AwaitingApproval")
    listed = team.approver.kubectl("get", "intent/it", "-o=jsonpath={.status.pendingDecisions}")
    for ask in json.loads(listed.stdout):
        body = approval("it", ask["id"], ask["digest"])
        refusal = team.approver.kubectl("create", "-f", "-", stdin=body, check=False).stderr
        body["spec"] |= yaml.safe_load(refusal.partition("under spec: ")[2])
        team.approver.kubectl("create", "-f", "-", stdin=body)


def test_submit_vote_repair_edit_and_revoke(team, enact, tmp_path):
    key, run = Key(tmp_path), Run(team, "it")
    enact(approvers=[key.listed()])
    team.author.kubectl("apply", "-f", "-", stdin=release("1", "author"))
    vote_on_all(team)
    assert waits(team.author, "Ready")
    (authored,) = owners(team.admin.get("Intent", "it")).values()
    assert {"f:metadata", "f:spec"} <= authored.keys()  # writing the status took neither
    team.admin.kubectl("delete", "configmap/web")
    vote_on_all(team)
    eventually(lambda: data(team, "web") == {"version": "1"})
    assert waits(team.author, "Ready")

    team.author.kubectl("apply", "-f", "-", stdin=release("2", "author"))
    signed = key.approval(team.namespace, run.asks())
    assert data(team, "web") == {"version": "1"}
    team.deliverer().kubectl("apply", "--server-side", "-f", "-", stdin=signed)
    assert waits(team.author, "Ready")
    assert data(team, "web") == {"version": "2"}

    team.author.kubectl("apply", "-f", "-", stdin=release("2", "author", desiredState="Revoked"))
    vote_on_all(team)
    assert waits(team.author, "WorldReverted")
    assert data(team, "web") == {"version": "1"}


@pytest.mark.slow
def test_helm_and_kubectl_never_take_an_empty_waiting_or_old_status_for_ready(api, team, tmp_path):
    if api.helm("version", "--short").stdout.startswith("v3"):
        pytest.skip("Helm 3 waits for no custom resource")
    (tmp_path / "templates").mkdir()
    (tmp_path / "Chart.yaml").write_text("{apiVersion: v2, name: web, version: 1.0.0}")

    def ready(version, timeout="700ms"):
        (tmp_path / "templates/it.yaml").write_text(yaml.safe_dump(release(version, "admin")))
        options = "--install", "--wait", f"--timeout={timeout}", "-n", team.namespace
        done = api.helm("upgrade", "web", tmp_path, *options, check=False)
        assert not done.returncode or "not ready" in done.stderr, done.stderr
        return not done.returncode, waits(team.admin, "Ready", "0s")

    with killed(api):
        assert ready("1") == (False, False)
    assert waits(team.admin, "AwaitingApproval")
    assert ready("1") == (False, False)
    vote_on_all(team)
    assert ready("1", timeout="20s") == (True, True)
    with killed(api):
        assert ready("2") == (False, False)
        assert team.admin.get("Intent", "it")["status"]["phase"] == "Succeeded"
