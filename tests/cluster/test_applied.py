"""objects.applied: server-side apply, with one field manager for each Intent."""

import pytest

from tests.support import applied, config_map, manifest
from tests.support.runs import data, decision, submit
from tests.support.team import RBAC
from tests.support.world import (
    custom_kind,
    empower,
    given,
    meta,
    observed,
    owners,
    patched,
    remains,
    says,
    writes,
)

NO_WRITES = [{"id": "no-writes", "match": "action.verb != 'get'"}]


def test_new_objects_are_created_under_the_intents_own_manager(team):
    listed = {"apiVersion": "v1", "kind": "List", "items": [config_map("b", v="2")]}
    submit(team, applied("g", config_map("a", v="1"), listed)).reaches("Succeeded")
    assert (data(team, "a"), data(team, "b")) == ({"v": "1"}, {"v": "2"})
    assert [*owners(team.admin.get("ConfigMap", "a"))] == [
        (f"intentctl/{team.namespace}/it", "Apply")
    ]
    assert sorted(writes(team)) == [("patch", "configmaps", "a"), ("patch", "configmaps", "b")]


def test_an_apply_that_changes_nothing_is_no_action_and_no_write(team):
    before = team.admin.create(config_map("a", v="1", other="x"))
    goal = applied("g", config_map("a", v="1"), success=["objects[0].data.other == 'x'"])
    run = submit(team, goal, nonGoals=NO_WRITES, reservedDecisions=[decision("go", "g")])
    run.reaches("Succeeded")
    assert (team.admin.get("ConfigMap", "a"), writes(team)) == (before, [])


def test_a_field_of_another_manager_blocks_until_ownership_is_taken(team):
    team.admin.apply(config_map("a", v="theirs", other="x"), manager="helm")
    goal = applied("g", config_map("a", v="ours"))
    message = submit(team, applied("free", config_map("b")), goal).stalls(
        "Blocked", "OwnedElsewhere"
    )
    assert all(word in message for word in ("goal g", ".data.v", "helm", "takeOwnership"))
    assert writes(team) == []
    submit(team, given(goal, takeOwnership=True)).reaches("Succeeded")
    assert data(team, "a") == {"v": "ours", "other": "x"}


def test_a_blocked_apply_goes_on_when_the_other_manager_lets_go(team):
    team.admin.apply(config_map("a", v="theirs", other="x"), manager="helm")
    run = submit(team, applied("g", config_map("a", v="ours")))
    run.stalls("Blocked", "OwnedElsewhere")
    team.admin.apply(config_map("a", other="x"), manager="helm")
    run.reaches("Succeeded", run=1)
    assert data(team, "a") == {"v": "ours", "other": "x"}


def test_a_field_that_the_intent_itself_patched_is_not_owned_elsewhere(team):
    patch = patched("p", config_map("a", v="patched"), dependsOn=["g"])
    for w in ("1", "2"):
        submit(team, applied("g", config_map("a", v="1", w=w)), patch).reaches("Succeeded")
        assert data(team, "a") == {"v": "patched", "w": w}
    team.admin.patch("ConfigMap", "a", {"data": {"x": "theirs"}})
    run = submit(team, applied("g", config_map("a", v="1", x="ours")), patch)
    run.stalls("Blocked", "OwnedElsewhere")


def test_a_field_dropped_from_the_spec_is_removed_and_those_of_others_stay(team):
    submit(team, applied("g", config_map("a", v="1", w="1"))).reaches("Succeeded")
    team.admin.patch("ConfigMap", "a", {"data": {"other": "x"}})
    submit(team, applied("g", config_map("a", v="1"))).reaches("Succeeded")
    assert data(team, "a") == {"v": "1", "other": "x"}


def test_a_dropped_object_is_reported_until_it_is_gone(team):
    submit(team, applied("g", config_map("a"), config_map("b"))).reaches("Succeeded")
    status = submit(team, applied("g", config_map("a"))).reaches("Succeeded")
    assert (status["dropped"], data(team, "b")) == ([f"ConfigMap {team.namespace}/b"], {})
    team.admin.delete("ConfigMap", "b")
    assert "dropped" not in submit(team, applied("g", config_map("a", v="2"))).reaches("Succeeded")


def pruning(*names):
    return given(applied("g", *(config_map(name, v="1") for name in names)), prune=True)


def test_pruning_is_a_deletion_that_waits_for_its_vote(team):
    submit(team, pruning("a", "b")).reaches("Succeeded")
    run = submit(team, pruning("a"))
    ask = run.asks("intentctl-default/deletion")
    assert (ask["summary"], data(team, "b")) == (
        [f"delete ConfigMap {team.namespace}/b"],
        {"v": "1"},
    )
    run.vote(ask)
    assert "dropped" not in run.reaches("Succeeded")
    assert data(team, "b") is None


def test_a_non_goal_forbids_pruning_before_anything_runs(team):
    submit(team, pruning("a", "b")).reaches("Succeeded")
    rule = {"id": "keep", "match": "action.verb == 'delete'"}
    submit(team, pruning("a", "c"), nonGoals=[rule]).stalls("Blocked", "NonGoalViolated")
    assert (data(team, "b"), data(team, "c")) == ({"v": "1"}, None)


def test_pruning_spares_what_has_moved_is_shared_or_was_never_the_intents(team):
    team.admin.create(config_map("found", v="1"))
    submit(team, pruning("a", "moved", "shared", "found")).reaches("Succeeded")
    submit(team, applied("g", config_map("shared", w="1")), name="other").reaches("Succeeded")
    run = submit(team, pruning("a"), applied("h", config_map("moved", v="1")))
    [line] = run.reaches("Succeeded")["dropped"]
    assert f"shared (also applied by intentctl/{team.namespace}/other)" in line
    assert all(data(team, name) for name in ("moved", "shared", "found"))


@pytest.mark.parametrize("gated", [False, True], ids=["free", "gated"])
@pytest.mark.parametrize("apart", [False, True], ids=["same-goal", "later-goal"])
def test_a_namespace_and_a_crd_are_made_before_what_needs_them(team, apart, gated):
    empower(team)
    place, (definition, custom) = f"{team.namespace}-new", custom_kind()
    first = [manifest("v1", "Namespace", place), definition]
    then = [meta(config_map("a", v="1"), namespace=place), meta(custom("w", n=1), namespace=place)]
    goals = [applied("g", *then, *first)]
    if apart:
        goals = [applied("first", *first), applied("g", *then, dependsOn=["first"])]
    run = submit(team, *goals, reservedDecisions=[decision("go", match="true")] * gated)
    if gated:
        ask = run.asks()
        assert len(ask["summary"]) == 4
        run.vote(ask)
    run.reaches("Succeeded", run=1)
    there = team.admin.within(place)
    assert there.get("ConfigMap", "a")["data"] == {"v": "1"}
    assert there.get(then[1]["kind"], "w")["spec"] == {"n": 1}


@pytest.mark.parametrize("gated", [False, True], ids=["free", "gated"])
@pytest.mark.parametrize("apart", [False, True], ids=["same-goal", "later-goal"])
def test_objects_may_use_a_field_that_the_same_revision_adds_to_their_crd(team, apart, gated):
    empower(team)
    definition, custom = custom_kind()

    def release(*objects, **spec):
        known = {field: {"type": "integer"} for field in objects[0]["spec"]}
        schema = {"type": "object", "properties": {"spec": {"type": "object", "properties": known}}}
        definition["spec"]["versions"][0]["schema"] = {"openAPIV3Schema": schema}
        goals = [applied("g", definition, *objects)]
        if apart:
            goals = [applied("first", definition), applied("g", *objects, dependsOn=["first"])]
        return submit(team, *goals, **spec)

    release(custom("old", a=1)).reaches("Succeeded")
    decisions = [decision("go", match="true")] * gated
    run = release(custom("old", a=1, b=2), custom("new", b=2), reservedDecisions=decisions)
    if gated:
        run.vote()
    run.reaches("Succeeded", run=2)
    assert [found["spec"]["b"] for found in team.admin.list(custom("")["kind"])] == [2, 2]


def test_an_object_that_appears_after_planning_is_judged_as_what_it_now_is(team):
    goals = (
        observed("see", config_map("go")),
        applied("g", config_map("a", v="1"), dependsOn=["see"]),
    )
    run = submit(team, *goals, observed("last", config_map("never"), dependsOn=["g"]))
    says(run, "/go does not exist")
    team.admin.create(config_map("a", w="theirs"))
    team.admin.create(config_map("go"))
    says(run, "/never does not exist")
    certificate = team.admin.get("CapabilityPlan", "it")["spec"]["certificate"]
    assert certificate["status"] == "StaleWorldState"
    run.desire("Revoked")
    assert (remains(run, "Revoked"), data(team, "a")) == ([], {"w": "theirs"})


def test_a_manifest_judged_as_written_is_judged_again_as_the_server_would_store_it(team):
    empower(team)
    place = f"{team.namespace}-new"
    service = manifest("v1", "Service", "s", spec={"ports": [{"port": 80}]})
    goal = applied("g", manifest("v1", "Namespace", place), meta(service, namespace=place))
    rule = {"id": "no-ips", "match": "action.object.?spec.?type.orValue('') == 'ClusterIP'"}
    submit(team, goal, nonGoals=[rule]).stalls("Blocked", "NonGoalViolated")
    assert team.admin.find("Namespace", place)
    assert team.admin.within(place).find("Service", "s") is None


def test_an_object_in_a_missing_namespace_waits_for_it(team):
    empower(team)
    place = f"{team.namespace}-new"
    run = submit(team, applied("g", meta(config_map("a"), namespace=place)))
    assert f"namespace {place} does not exist" in run.stalls("Blocked", "NotFound")
    team.admin.create(manifest("v1", "Namespace", place))
    run.reaches("Succeeded", run=1)


@pytest.mark.parametrize("apart", [False, True], ids=["same-goal", "later-goal"])
def test_a_role_binding_is_made_after_its_role_on_one_vote(team, apart):
    team.grant(team.deployer, ["get", "create", "patch", "delete"], ["*"], groups=[RBAC])
    rule = {"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}
    role = manifest(f"{RBAC}/v1", "Role", "reader", rules=[rule])
    binding = manifest(f"{RBAC}/v1", "RoleBinding", "reader")
    binding["roleRef"] = {"apiGroup": RBAC, "kind": "Role", "name": "reader"}
    binding["subjects"] = [{"kind": "User", "name": "reader"}]
    goals = [applied("g", binding, role)]
    if apart:
        goals = [applied("role", role), applied("g", binding, dependsOn=["role"])]
    run = submit(team, *goals)
    run.vote(run.asks("intentctl-default/access-control"))
    run.reaches("Succeeded")
    assert [resource for _, resource, _ in writes(team)] == ["roles", "rolebindings"]
