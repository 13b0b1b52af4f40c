"""Non-goals, constraints and IntentPolicies, the chart's default included."""

import pytest

from tests.support import Team, applied, config_map, eventually, manifest
from tests.support.runs import data, decision, settle, submit
from tests.support.world import deployment

PRIVILEGED = {"name": "app", "image": "app:1", "securityContext": {"privileged": True}}
WRITES = "action.verb != 'get'"


def label(team, **labels):
    team.admin.patch("Namespace", team.namespace, {"metadata": {"labels": labels}})


def test_a_plan_that_breaks_a_non_goal_in_its_last_step_starts_nothing(team):
    doomed = manifest("v1", "ConfigMap", "a")
    run = submit(
        team,
        applied("make", config_map("a")),
        {"id": "drop", "outcome": "objects.deleted", "inputs": {"objects": [doomed]}}
        | {"dependsOn": ["make"]},
        nonGoals=[{"id": "keep", "description": "No deletes", "match": "action.verb == 'delete'"}],
    )
    message = run.stalls("Blocked", "NonGoalViolated")
    assert all(word in message for word in ("goal drop", "ConfigMap", "keep", "No deletes"))
    assert data(team, "a") is None
    assert team.admin.get("CapabilityPlan", "it")["spec"]["certificate"]["status"] == "Blocked"


def test_a_constraint_is_checked_again_on_the_resolved_action(team):
    rule = "action.name != 'b' || action.object.data.size != 'large'"
    run = submit(
        team,
        {"id": "pick", "outcome": "value.computed", "inputs": {"size": "large"}},
        applied("b", config_map("b", size="${{ goals.pick.outputs.size }}")),
        constraints=[{"id": "small", "rule": rule}],
    )
    assert "constraint small" in run.stalls("Blocked", "ConstraintViolated")
    assert data(team, "b") is None


def test_rules_see_the_object_as_the_server_would_store_it(team):
    service = manifest("v1", "Service", "web", spec={"ports": [{"port": 80}]})
    rule = {"id": "typed", "match": "action.object.spec.type == 'ClusterIP'"}
    message = submit(team, applied("a", service), nonGoals=[rule]).stalls(
        "Blocked", "NonGoalViolated"
    )
    assert "violates" in message


@pytest.mark.parametrize(
    "guard",
    [
        {"nonGoals": [{"id": "r", "match": "action.object.spec.replicas > 3"}]},
        {"constraints": [{"id": "r", "rule": "action.object.data"}]},
        {"reservedDecisions": [decision("r", match="action.object.spec.paused")]},
    ],
    ids=["non-goal", "not-a-bool", "decision"],
)
def test_a_rule_that_errs_denies(team, guard):
    run = submit(team, applied("a", config_map("a", k="v")), **guard)
    run.reaches("Blocked")
    assert "erred" in run.condition("Stalled")["message"]
    assert data(team, "a") is None


def test_an_intent_cannot_shadow_a_policys_decision(team, enact):
    name = enact(reservedDecisions=[decision("go", match=WRITES, owners={"groups": ["sre"]})])
    run = submit(team, applied("a", config_map("a")), reservedDecisions=[decision("go", "a")])
    run.vote(run.asks("go"))
    assert "owners" in run.ignores(run.vote(run.asks(f"{name}/go")))
    assert data(team, "a") is None
    run.vote(run.asks(f"{name}/go"), by=team.second_approver)
    run.reaches("Succeeded")


def test_a_policy_covers_an_intent_from_elsewhere_that_targets_its_namespace(team, api, enact):
    name = enact(reservedDecisions=[decision("go", match=WRITES)])
    other = Team(api)
    team.grant(other.deployer, ["*"], ["configmaps"])
    target = config_map("a")
    target["metadata"]["namespace"] = team.namespace
    run = submit(other, applied("there", target), applied("home", config_map("b")))
    assert run.asks(f"{name}/go")["summary"] == [f"create ConfigMap {team.namespace}/a"]
    eventually(lambda: data(other, "b") is not None)


def test_a_vote_does_not_get_past_a_non_goal_added_while_it_waited(team, enact):
    run = submit(team, applied("a", config_map("a")), reservedDecisions=[decision("go", "a")])
    ask = run.asks()
    name = enact(nonGoals=[{"id": "freeze", "match": WRITES}])
    run.vote(ask)
    assert f"{name}/freeze" in run.stalls("Blocked", "NonGoalViolated")
    assert data(team, "a") is None
    team.admin.delete("IntentPolicy", name)
    run.reaches("Succeeded")


def test_a_label_that_brings_a_namespace_under_a_policy_applies_to_a_waiting_run(team, enact):
    selector = {"matchLabels": {"tier": team.namespace}}
    name = enact(namespaceSelector=selector, reservedDecisions=[decision("p", match=WRITES)])
    run = submit(team, applied("a", config_map("a")), reservedDecisions=[decision("go", "a")])
    ask = run.asks("go")
    assert len(run.status["pendingDecisions"]) == 1
    label(team, tier=team.namespace)
    run.vote(ask)
    run.asks(f"{name}/p")
    assert data(team, "a") is None


def test_a_goal_that_labels_its_namespace_is_judged_under_the_new_labels(team, enact):
    team.grant(team.deployer, ["*"], ["namespaces"], names=[team.namespace], cluster=True)
    labels = {"tier": team.namespace}
    rule = {"id": "no", "match": "action.kind == 'ConfigMap'"}
    enact(namespaceSelector={"matchLabels": labels}, nonGoals=[rule])
    namespace = manifest("v1", "Namespace", team.namespace)
    namespace["metadata"]["labels"] = labels
    submit(team, applied("a", namespace, config_map("c"))).stalls("Blocked", "NonGoalViolated")
    assert data(team, "c") is None


def test_changing_a_policys_decision_voids_its_votes(team, enact):
    name = enact(reservedDecisions=[decision("go", match=WRITES, quorum=3)])
    run = submit(team, applied("a", config_map("a")))
    first = run.asks()
    vote = run.vote(first)
    lowered = {"reservedDecisions": [decision("go", match=WRITES)]}
    team.admin.patch("IntentPolicy", name, {"spec": lowered})
    run.asks(other_than=first)
    assert "another digest" in run.ignores(vote)


def test_a_broken_policy_refuses_everything_in_its_scope_and_nothing_else(team, api, enact):
    name = enact(nonGoals=[{"id": "typo", "match": "action.vreb == 'delete'"}])
    message = submit(team, applied("a", config_map("a"))).stalls("Blocked", "InvalidPolicy")
    assert name in message and "action.vreb" in message
    submit(Team(api), applied("a", config_map("a"))).reaches("Succeeded")


def test_an_agents_writes_wait_except_in_an_unattended_namespace(team):
    run = submit(team, applied("a", config_map("a")), by=team.agent)
    run.asks("intentctl-default/agent-write")
    settle(team)
    assert data(team, "a") is None
    label(team, **{"intentctl.dev/unattended": "true"})
    run.reaches("Succeeded")


def test_a_persons_edit_does_not_free_an_agents_pending_change(team):
    submit(team, applied("a", config_map("a", v="1")), by=team.agent).asks()
    run = submit(team, applied("a", config_map("a", v="2")))
    run.asks("intentctl-default/agent-write")


def pod(**spec):
    containers = [{"name": "app", "image": "app:1"}]
    return manifest("v1", "Pod", "p", spec={"containers": containers} | spec)


@pytest.mark.parametrize(
    ("goal", "reserved_by"),
    [
        (applied("g", pod(serviceAccountName="deployer")), "own-account"),
        (applied("g", pod(serviceAccountName="agent", hostNetwork=True)), "host-privileges"),
        (applied("g", deployment("web", PRIVILEGED, replicas=0)), "host-privileges"),
        (applied("g", manifest("v1", "Secret", "s")), "irreversible"),
        (applied("g", config_map("a"), irreversible=True), "irreversible"),
        (applied("g", manifest("rbac.authorization.k8s.io/v1", "Role", "r")), "access-control"),
        (
            {"id": "g", "outcome": "objects.deleted"}
            | {"inputs": {"objects": [manifest("v1", "ServiceAccount", "agent")]}},
            "deletion",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_default_policy_reserves(team, goal, reserved_by):
    team.grant(team.deployer, ["*"], ["roles"], ["rbac.authorization.k8s.io"])
    run = submit(team, goal)
    run.asks(f"intentctl-default/{reserved_by}")
    assert len(run.status["pendingDecisions"]) == 1


def test_no_step_may_write_one_of_our_objects(team):
    team.grant(team.deployer, ["*"], ["*"], ["intentctl.dev"])
    inner = manifest("intentctl.dev/v1alpha1", "Intent", "inner", spec={})
    message = submit(team, applied("a", inner)).stalls("Blocked", "ConstraintViolated")
    assert "own objects" in message
