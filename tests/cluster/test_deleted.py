"""objects.deleted and pods.evicted: exactly the uids that were judged."""

import pytest

from tests.support import config_map, eventually, manifest
from tests.support.runs import data, submit
from tests.support.world import deleted, deployment, goal, make_ready, meta, pods, says, writes


def old(name):
    return meta(config_map(name), labels={"age": "old"})


def delete_old(most):
    selector = {"apiVersion": "v1", "kind": "ConfigMap", "matchLabels": {"age": "old"}}
    return goal("g", "objects.deleted", {"selector": selector, "max": most})


def evict_web(**fields):
    inputs = {"selector": {"matchLabels": {"app": "web"}}, "max": 2}
    return goal("g", "pods.evicted", inputs, **fields)


def uids(objects):
    return {item["metadata"]["uid"] for item in objects}


def guarded_pods(team, least):
    """Two ready pods of a Deployment, under a disruption budget."""
    team.admin.create(deployment("web", replicas=2))
    for pod in (found := pods(team, 2)):
        make_ready(team, pod)
    spec = {"minAvailable": least, "selector": {"matchLabels": {"app": "web"}}}
    team.admin.create(manifest("policy/v1", "PodDisruptionBudget", "web", spec=spec))
    budget = lambda: team.admin.get("PodDisruptionBudget", "web")["status"]  # noqa: E731
    eventually(lambda: budget()["currentHealthy"] == 2)
    return found


def test_named_objects_are_deleted_and_absent_ones_are_no_action(team):
    team.admin.create(config_map("a"))
    check = "objects.map(o, o.metadata.name) == ['a']"
    run = submit(team, deleted("g", config_map("a"), config_map("absent"), success=[check]))
    assert run.asks()["summary"] == [f"delete ConfigMap {team.namespace}/a"]
    run.approve_until("Succeeded")
    assert writes(team) == [("delete", "configmaps", "a")]


def test_a_selector_deletes_what_matches_and_nothing_else(team):
    for body in (old("a"), old("b"), config_map("c")):
        team.admin.create(body)
    submit(team, delete_old(2)).approve_until("Succeeded")
    assert [data(team, name) for name in "abc"] == [None, None, {}]


def test_more_matches_than_max_delete_nothing(team):
    for name in "abc":
        team.admin.create(old(name))
    assert "more than max (2)" in submit(team, delete_old(2)).stalls("Blocked", "LimitExceeded")
    assert writes(team) == []


def test_a_vote_does_not_cover_a_successor_of_the_same_name(team):
    team.admin.create(config_map("a"))
    run = submit(team, deleted("g", config_map("a")))
    ask = run.asks()
    run.desire("Paused")
    run.reaches("Paused")
    team.admin.delete("ConfigMap", "a")
    team.admin.create(config_map("a"))
    run.vote(ask)
    run.desire("Active")
    run.asks(other_than=ask)
    assert data(team, "a") == {}


def test_a_vote_does_not_cover_an_object_that_comes_to_match(team):
    team.admin.create(old("a"))
    run = submit(team, delete_old(5))
    ask = run.asks()
    team.admin.create(old("b"))
    run.vote(ask)
    assert run.asks(other_than=ask)["summary"][-1] == f"delete ConfigMap {team.namespace}/b"
    assert data(team, "b") == {}
    run.approve_until("Succeeded")


def test_a_finalizer_holds_the_goal_until_the_object_is_gone(team):
    team.admin.create(meta(config_map("a"), finalizers=["example.com/hold"]))
    run = submit(team, deleted("g", config_map("a")))
    run.vote()
    says(run, "still terminating (finalizers: example.com/hold)")
    team.admin.patch("ConfigMap", "a", {"metadata": {"finalizers": None}})
    run.reaches("Succeeded")


def test_a_budget_holds_an_eviction_back_and_replacements_are_spared(team):
    first = uids(guarded_pods(team, least=1))
    run = submit(team, evict_web())
    run.vote(run.asks("intentctl-default/deletion"))
    run.vote(run.asks("intentctl-default/irreversible"))
    says(run, "disruption budget")
    [replacement] = eventually(lambda: [p for p in pods(team, 2) if not uids([p]) & first])
    make_ready(team, replacement)
    run.reaches("Succeeded")
    now = uids(pods(team, 2))
    assert not now & first and uids([replacement]) < now
    assert [verb for verb, _, _ in writes(team)] == ["create", "create"]


def test_a_budget_that_never_allows_fails_the_goal_at_its_timeout(team):
    first = uids(guarded_pods(team, least=2))
    run = submit(team, evict_web(timeout="500ms"))
    run.approve_until("Failed", reason="DeadlineExceeded")
    assert "disruption budget" in run.condition("Stalled")["message"]
    assert run.condition("WorldReverted")["status"] == "True"
    assert uids(pods(team, 2)) == first


def test_an_eviction_is_judged_as_a_delete(team):
    spec = {"containers": [{"name": "app", "image": "app:1"}]}
    eventually(lambda: team.admin.create(manifest("v1", "Pod", "p", spec=spec)))
    evict = goal("g", "pods.evicted", {"objects": [manifest("v1", "Pod", "p")]})
    rule = {"id": "keep", "match": "action.verb == 'delete' && action.subresource == 'eviction'"}
    submit(team, evict, nonGoals=[rule]).stalls("Blocked", "NonGoalViolated")
    submit(team, evict).approve_until("Succeeded")
    assert team.admin.list("Pod") == []


@pytest.mark.parametrize("outcome", ["objects.deleted", "pods.evicted"])
def test_a_successor_that_no_watch_has_reported_is_spared_by_the_request_itself(team, outcome):
    team.forbid_watching("pods", "pods/eviction")
    named = manifest("v1", "Pod", "p")
    pod = named | {"spec": {"containers": [{"name": "app", "image": "app:1"}]}}
    eventually(lambda: team.admin.create(pod))  # once the namespace has its default account
    run = submit(team, goal("g", outcome, {"objects": [named]}))
    asks = [run.asks(f"intentctl-default/{name}") for name in ("irreversible", "deletion")]
    run.vote(asks[0])
    eventually(lambda: len(run.status["pendingDecisions"]) == 1)
    team.admin.delete("Pod", "p")
    successor = team.admin.create(pod)
    run.vote(asks[1])
    run.asks(asks[1]["id"], other_than=asks[1])
    assert uids(team.admin.list("Pod")) == uids([successor])
