"""A failing run undoes its own steps, and only those."""

import time

import pytest

from intentctl.compiler.manifests import content
from tests.support import applied, config_map, eventually, manifest
from tests.support.runs import data, submit
from tests.support.world import (
    containers,
    custom_kind,
    deleted,
    deployment,
    empower,
    failing,
    given,
    meta,
    owners,
    patched,
    pod_spec,
    remains,
    says,
    trip,
    tripwire,
    writes,
)


def held(team, *goals):
    """A run that has done these goals, and fails when it is tripped."""
    run = submit(team, *goals, *tripwire(*(goal["id"] for goal in goals)))
    says(run, "tripped does not exist")
    return run


def taking(name, *objects, **fields):
    return given(applied(name, *objects, **fields), takeOwnership=True)


def app(*names, image="app:1"):
    return {"name": "app", "image": image, "env": [{"name": name, "value": "1"} for name in names]}


def test_steps_are_undone_in_reverse_with_no_vote_and_whatever_the_non_goals_say(team):
    chain = {"a": [], "b": ["a"], "c": ["b"]}
    goals = [applied(name, config_map(name), dependsOn=needs) for name, needs in chain.items()]
    rule = {"id": "keep", "match": "action.verb == 'delete'"}
    run = submit(team, *reversed(goals), failing("c"), nonGoals=[rule])
    assert "remains" not in run.reaches("Failed")
    assert [name for _, _, name in writes(team)] == [*"abccba"]


def test_an_object_written_by_several_steps_ends_as_it_began(team):
    before = team.admin.apply(config_map("a", v="0", w="0"), manager="helm")
    goals = [
        taking("one", config_map("a", v="1")),
        patched("two", config_map("a", v="2", w=None), dependsOn=["one"]),
        deleted("three", config_map("a"), dependsOn=["two"]),
        applied("four", config_map("a", x="4"), dependsOn=["three"]),
    ]
    assert remains(submit(team, *goals, failing("four"))) == []
    after = team.admin.get("ConfigMap", "a")
    assert (content(after), owners(after)) == (content(before), owners(before))


@pytest.mark.parametrize(
    "change",
    [
        taking("g", deployment("web", app("C", "X", "A", image="app:2"), replicas=0)),
        patched("g", containers("web", app("X", image="app:2"), {"name": "new", "image": "n"})),
    ],
    ids=["applied", "patched"],
)
def test_values_order_and_owners_are_restored_so_the_earlier_manager_goes_on(team, change):
    before = team.admin.apply(deployment("web", app("A", "B", "C"), replicas=0), manager="helm")
    assert remains(submit(team, change, failing("g"))) == []
    after = team.admin.get("Deployment", "web")
    assert (after["spec"], owners(after)) == (before["spec"], owners(before))
    team.admin.apply(deployment("web", app("B", image="app:3"), replicas=1), manager="helm")
    assert pod_spec(team, "web")["containers"][0]["env"] == app("B")["env"]


def test_a_dropped_list_item_returns_to_its_place_beside_one_that_another_added(team):
    submit(team, applied("g", deployment("web", app("A", "B", "C"), replicas=0))).reaches(
        "Succeeded"
    )
    run = held(team, applied("g", deployment("web", app("A", "C"), replicas=0)))
    team.admin.apply(containers("web", app("A", "C", "Z")), manager="injector")
    trip(run)
    assert remains(run) == []
    assert pod_spec(team, "web")["containers"][0]["env"] == app("A", "B", "C", "Z")["env"]


def test_a_field_that_another_has_changed_since_is_left_and_reported(team):
    team.admin.create(config_map("a", v="0", w="0"))
    run = held(team, patched("g", config_map("a", v="1", w="1")))
    team.admin.patch("ConfigMap", "a", {"data": {"w": "theirs", "x": "theirs"}})
    trip(run)
    assert remains(run) == [f"ConfigMap {team.namespace}/a: someone else has changed data.w since"]
    assert data(team, "a") == {"v": "0", "w": "theirs", "x": "theirs"}


def test_ownership_is_given_up_even_when_no_value_is_left_to_restore(team):
    team.admin.apply(config_map("a", v="0", same="0"), manager="helm")
    run = held(team, taking("g", config_map("a", v="1", same="0")))
    team.admin.apply(config_map("a", v="0", same="0"), manager="helm", force="true")
    trip(run)
    assert remains(run) == []
    assert team.admin.apply(config_map("a", v="0", same="1"), manager="helm")["data"]["same"] == "1"


def test_a_created_object_that_another_has_added_to_is_not_deleted(team):
    run = held(team, applied("g", config_map("a", v="1")))
    team.admin.patch("ConfigMap", "a", {"data": {"w": "theirs"}}, fieldManager="editor")
    trip(run)
    assert remains(run) == [f"ConfigMap {team.namespace}/a: editor has changed it since"]
    assert data(team, "a") == {"v": "1", "w": "theirs"}


@pytest.mark.parametrize("existed", [False, True], ids=["created", "updated"])
def test_a_successor_of_the_same_name_is_not_touched(team, existed):
    if existed:
        team.admin.create(config_map("a", v="0"))
    run = held(team, taking("g", config_map("a", v="1")))
    team.admin.delete("ConfigMap", "a")
    successor = team.admin.create(config_map("a", v="1"))
    trip(run)
    [line] = remains(run)
    assert "it is not the object that this Intent" in line
    assert team.admin.get("ConfigMap", "a") == successor


@pytest.mark.parametrize("end", ["Failed", "Revoked"])
def test_an_object_that_a_finalizer_holds_is_reported_as_left(team, end):
    run = held(team, applied("g", meta(config_map("a"), finalizers=["example.com/hold"])))
    trip(run) if end == "Failed" else run.desire("Revoked")
    [line] = remains(run, end)
    assert "still terminating (finalizers: example.com/hold)" in line


def test_a_kept_goal_is_passed_over_and_reported(team):
    goals = applied("a", config_map("a")), applied("b", config_map("b"), dependsOn=["a"], keep=True)
    [line] = remains(submit(team, *goals, failing("b")))
    assert f"{team.namespace}/b" in line and (data(team, "a"), data(team, "b")) == (None, {})


def test_the_undo_stops_at_an_irreversible_goal(team):
    goals = [
        applied("a", config_map("a")),
        applied("b", config_map("b"), dependsOn=["a"], irreversible=True),
        applied("c", config_map("c"), dependsOn=["b"]),
    ]
    assert len(remains(submit(team, *goals, failing("c")))) == 2
    assert [data(team, name) for name in "abc"] == [{}, {}, None]


def test_hold_undoes_nothing(team):
    goals = applied("a", config_map("a")), failing("a")
    [line] = remains(submit(team, *goals, termination={"onFailure": "Hold"}))
    assert "Hold" in line and data(team, "a") == {}


def test_the_written_part_of_a_goal_that_fails_midway_is_undone(team):
    run = submit(team, applied("g", config_map("a"), config_map("Not_Valid")))
    assert remains(run) == []
    assert writes(team) == [("patch", "configmaps", "a"), ("delete", "configmaps", "a")]


class Containers:
    """A new Namespace and a new CRD, each with an object of the Intent's own in it."""

    def __init__(self, team):
        empower(team)
        self.admin, self.place = team.admin, f"{team.namespace}-new"
        self.definition, self.custom = custom_kind()
        inside = meta(deployment("web"), namespace=self.place), self.custom("ours")
        self.goal = applied("g", manifest("v1", "Namespace", self.place), self.definition, *inside)

    def fill(self, **metadata):
        self.admin.create(meta(config_map("theirs"), namespace=self.place, **metadata))
        self.admin.create(meta(self.custom("theirs"), **metadata))

    def standing(self):
        definition = self.admin.find(self.definition["kind"], self.definition["metadata"]["name"])
        found = self.admin.find("Namespace", self.place), definition
        return [bool(live) and "deletionTimestamp" not in live["metadata"] for live in found]


def test_a_namespace_and_a_crd_that_hold_only_the_runs_objects_are_deleted(team):
    made = Containers(team)
    run = held(team, made.goal)
    eventually(lambda: team.admin.within(made.place).list("Pod"))
    trip(run)
    assert (remains(run), made.standing()) == ([], [False, False])


@pytest.mark.parametrize("owned", [False, True], ids=["plain", "owned-from-outside"])
def test_a_namespace_and_a_crd_that_hold_anothers_object_stay(team, owned):
    made = Containers(team)
    run = held(team, made.goal)
    uid = team.admin.get("Namespace", team.namespace)["metadata"]["uid"]
    owner = {"apiVersion": "v1", "kind": "Namespace", "name": team.namespace, "uid": uid}
    made.fill(ownerReferences=[owner] * owned)
    trip(run)
    assert ["/theirs" in line for line in remains(run)] == [True, True]
    assert made.standing() == [True, True]
    assert team.admin.within(made.place).find("Deployment", "web") is None


def test_an_object_that_arrives_while_a_revocation_waits_saves_its_namespace(team):
    made = Containers(team)
    run = submit(team, made.goal)
    run.reaches("Succeeded")
    eventually(lambda: team.admin.within(made.place).list("Pod"))
    run.desire("Revoked")
    run.asks()
    time.sleep(1.5)  # the survey that follows the start of the watches would see it by chance
    made.fill()
    assert len(remains(run, "Revoked")) == 2
    assert made.standing() == [True, True]


def test_a_namespace_that_the_account_cannot_look_into_stays(team):
    team.grant(team.deployer, ["*"], ["namespaces"], cluster=True)
    place = f"{team.namespace}-new"
    [line] = remains(submit(team, applied("g", manifest("v1", "Namespace", place)), failing("g")))
    assert "may not list" in line
    assert team.admin.get("Namespace", place)["status"]["phase"] == "Active"
