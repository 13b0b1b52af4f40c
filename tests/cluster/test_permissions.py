"""A missing right is found before anything runs, and the message gives the rule to add."""

import json
import re

import pytest

from tests.support import applied, config_map, eventually, manifest
from tests.support.runs import data, submit
from tests.support.world import (
    deleted,
    deployment,
    failing,
    given,
    goal,
    meta,
    observed,
    patched,
    remains,
    writes,
)

OLD = {"apiVersion": "v1", "kind": "ConfigMap", "matchLabels": {"age": "old"}}
GOALS = {
    "apply": applied("g", config_map("new"), deployment("web", replicas=0)),
    "patch": patched("g", config_map("a", v="2")),
    "observe": observed("g", config_map("a")),
    "delete": deleted("g", config_map("a")),
    "select": goal("g", "objects.deleted", {"selector": OLD, "max": 1}),
    "evict": goal("g", "pods.evicted", {"selector": {}, "max": 1}),
}


def rule(resource, *verbs, names=()):
    return {"apiGroups": [""], "resources": [resource], "verbs": verbs, "resourceNames": names}


def limit(team, *rules):
    """Leaves the service account with these rules, and all rights over ServiceAccounts."""
    team.admin.patch("Role", "deployer", {"rules": [rule("serviceaccounts", "*"), *rules]})
    eventually(lambda: not team.deployer.can("get", "services"), interval=0.01)


def advised(run):
    message = run.stalls("Blocked", "PermissionDenied")
    return [json.loads(found) for found in re.findall(r"\{.*?\}", message)]


@pytest.mark.parametrize("needy", GOALS)
def test_nothing_runs_until_exactly_the_advised_rule_is_added(team, needy):
    team.admin.create(meta(config_map("a", v="1"), labels={"age": "old"}))
    spec = {"containers": [{"name": "app", "image": "app:1"}], "serviceAccountName": "agent"}
    team.admin.create(manifest("v1", "Pod", "p", spec=spec))
    limit(team)
    first = applied("first", manifest("v1", "ServiceAccount", "first"))
    run = submit(team, first, GOALS[needy] | {"dependsOn": ["first"]})
    rules = advised(run)
    assert f"to a Role in {team.namespace}" in run.condition("Stalled")["message"]
    assert writes(team) == []
    limit(team, *rules)
    run.approve_until("Succeeded", run=1)


def test_the_right_to_undo_is_needed_only_if_the_run_would_undo(team):
    limit(team, rule("configmaps", "get", "create", "patch"))
    goal = applied("g", config_map("a"))
    assert [found["verbs"] for found in advised(submit(team, goal))] == [["delete"]]
    submit(team, goal, termination={"onFailure": "Hold"}).reaches("Succeeded")


def test_a_cluster_scoped_object_asks_for_a_cluster_role(team):
    run = submit(team, observed("g", manifest("v1", "Namespace", "default")))
    assert advised(run) == [{"apiGroups": [""], "resources": ["namespaces"], "verbs": ["get"]}]
    assert "to a ClusterRole" in run.condition("Stalled")["message"]


def test_a_role_with_resource_names_covers_those_objects_only(team):
    limit(team, rule("configmaps", "get", "create", "patch", "delete", names=["a"]))
    run = submit(team, applied("g", config_map("a"), config_map("b")))
    assert advised(run)[0]["resources"] == ["configmaps"] and writes(team) == []
    assert remains(submit(team, applied("g", config_map("a")), failing("g"))) == []
    assert writes(team) == [("patch", "configmaps", "a"), ("delete", "configmaps", "a")]


def test_the_undo_of_a_deletion_needs_create_without_resource_names(team):
    """RBAC does not see the name in a POST."""
    team.admin.create(config_map("a"))
    named = rule("configmaps", "*", names=["a"])
    limit(team, named)
    run = submit(team, deleted("g", config_map("a")), failing("g"))
    assert [found["verbs"] for found in advised(run)] == [["create"]]
    limit(team, named, rule("configmaps", "create"))
    assert (remains(run), data(team, "a")) == ([], {})


def test_pruning_without_the_right_gives_the_rule(team):
    account = manifest("v1", "ServiceAccount", "stays")
    submit(team, given(applied("g", account, config_map("a")), prune=True)).reaches("Succeeded")
    limit(team)
    run = submit(team, given(applied("g", account), prune=True))
    eventually(lambda: advised(run))
    limit(team, *advised(run))
    run.approve_until("Succeeded")
    assert data(team, "a") is None


def test_a_deleted_account_runs_nothing_though_its_bindings_remain(team):
    team.admin.delete("ServiceAccount", "deployer")
    run = submit(team, applied("g", config_map("a")))
    assert "kubectl create serviceaccount deployer" in run.stalls("Blocked", "PermissionDenied")
    assert writes(team) == []
    team.service_account("deployer")
    run.reaches("Succeeded", run=1)
