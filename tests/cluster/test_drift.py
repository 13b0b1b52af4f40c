"""A Continuous Intent keeps its applied objects true, and otherwise keeps still."""

import pytest

from tests.support import applied, config_map, eventually
from tests.support.runs import data, settle, submit
from tests.support.world import custom_kind, deleted, deployment, empower, patched, writes

HARM = {
    "deleted": lambda admin: admin.delete("ConfigMap", "a"),
    "edited": lambda admin: admin.patch("ConfigMap", "a", {"data": {"v": "by hand"}}),
    "key-removed": lambda admin: admin.patch("ConfigMap", "a", {"data": {"v": None}}),
}


def kept(team, *goals, **spec):
    run = submit(team, *(goals or [applied("g", config_map("a", v="1", w="1"))]), **spec)
    run.approve_until("Succeeded")
    return run


def repairs_only_the_canary(team, run):
    """A repair of one object shows that the audit has seen all that happened before."""
    before = len(writes(team))
    team.admin.delete("ConfigMap", "canary")
    run.reaches("Succeeded", run=2)
    settle(team)
    assert writes(team)[before:] == [("patch", "configmaps", "canary")]
    assert run.status["run"] == 2


@pytest.mark.parametrize("harm", HARM)
def test_a_harmed_object_is_repaired_each_time(team, harm):
    run = kept(team)
    for number in (2, 3):
        HARM[harm](team.admin)
        run.reaches("Succeeded", run=number)
        assert data(team, "a") == {"v": "1", "w": "1"}


def test_a_deleted_crd_comes_back_with_its_objects(team):
    empower(team)
    definition, custom = custom_kind()
    run = kept(team, applied("crd", definition), applied("g", custom("w", n=1), dependsOn=["crd"]))
    first = team.admin.get(kind := custom("w")["kind"], "w")["metadata"]["uid"]
    team.admin.delete(definition["kind"], definition["metadata"]["name"])
    eventually(lambda: team.admin.get(kind, "w")["metadata"]["uid"] != first)
    run.reaches("Succeeded")


def test_what_the_server_normalises_and_what_others_add_is_no_drift(team):
    app = {"name": "app", "image": "app:1", "resources": {"requests": {"cpu": 0.5}}}
    objects = deployment("web", app), config_map("a", v="1"), config_map("canary")
    run = kept(team, applied("g", *objects))
    team.admin.patch("ConfigMap", "a", {"data": {"extra": "x"}})
    sidecar = {"containers": [{"name": "proxy", "image": "proxy:1"}]}
    change = {"spec": {"replicas": 0, "template": {"spec": sidecar}}}
    team.admin.patch("Deployment", "web", change, "strategic")
    repairs_only_the_canary(team, run)


def test_an_intent_that_runs_once_is_left_alone(team):
    run = kept(team, lifecycle="Once")
    team.admin.delete("ConfigMap", "a")
    settle(team)
    assert (data(team, "a"), run.status["run"]) == (None, 1)


def test_an_account_that_may_not_watch_is_still_repaired(team):
    team.forbid_watching("configmaps")
    run = kept(team)
    settle(team)
    HARM["edited"](team.admin)
    run.reaches("Succeeded", run=2)
    assert data(team, "a") == {"v": "1", "w": "1"}


def test_later_goals_have_the_last_word(team):
    run = kept(
        team,
        applied("g", config_map("a", v="1", w="1"), config_map("scaffold"), config_map("canary")),
        patched("p", config_map("a", v="2", w=None), dependsOn=["g"]),
        deleted("d", config_map("scaffold"), dependsOn=["g"]),
    )
    repairs_only_the_canary(team, run)
    team.admin.delete("ConfigMap", "a")
    run.reaches("Succeeded", run=3)
    assert (data(team, "a"), data(team, "scaffold")) == ({"v": "2"}, None)


def test_a_hand_edit_is_repaired_on_an_object_that_two_intents_share(team):
    run = kept(team)
    kept(team, applied("g", config_map("a", x="1")), name="other")
    HARM["edited"](team.admin)
    run.reaches("Succeeded", run=2)
    assert data(team, "a") == {"v": "1", "w": "1", "x": "1"}


def test_applying_the_same_intent_again_causes_no_run_and_no_write(team):
    run = kept(team)
    eventually(lambda: team.admin.list("Event"))  # the last of the controller's chores
    controller = team.admin.as_controller()

    def written():
        own = [row for row in writes(team, controller) if row[2] == "it"]
        return own, writes(team), run.lines()

    before = written()
    kept(team)
    settle(team)
    assert written() == before


def test_a_failed_repair_holds_and_undoes_nothing(team):
    unlabelled = "objects[1].metadata.?labels.orValue({}).size() == 0"
    goal = applied("g", config_map("a", v="1"), config_map("b"), success=[unlabelled], timeout="1s")
    run = kept(team, goal)
    team.admin.patch("ConfigMap", "b", {"metadata": {"labels": {"spoilt": "yes"}}})
    team.admin.delete("ConfigMap", "a")
    status = run.reaches("Failed", "VerificationFailed", run=2)
    assert (data(team, "a"), data(team, "b")) == ({"v": "1"}, {})
    assert status["remains"] == ["a failed repair is not undone"]
    assert "UndoStarted" not in run.events()
    assert run.condition("WorldReverted")["status"] == "False"
