"""Edits, pause, deadline, revocation and deletion, and the history that they leave."""

import json

import pytest

from intentctl.governance import ledger
from tests.support import applied, config_map, eventually, intent, manifest
from tests.support.runs import Run, data, decision, half_gated, settle, submit
from tests.support.world import meta


def waits_for(name, **fields):
    inputs = {"objects": [manifest("v1", "ConfigMap", name)]}
    return {"id": f"see-{name}", "outcome": "objects.observed", "inputs": inputs, **fields}


def waiting(team, **spec):
    run = half_gated(team, **spec)
    run.asks()
    return run


def test_an_edit_runs_what_changed_and_carries_the_rest_over(team):
    first = applied("a", config_map("a", v="1"))
    submit(team, first, applied("b", config_map("b", v="1")), lifecycle="Once").reaches("Succeeded")
    team.admin.delete("ConfigMap", "a")
    run = submit(team, first, applied("b", config_map("b", v="2")), lifecycle="Once")
    run.reaches("Succeeded", run=2)
    assert (data(team, "a"), data(team, "b")) == (None, {"v": "2"})


def test_an_edit_runs_a_step_again_when_a_value_that_it_reads_changes(team):
    reader = applied("b", config_map("b", v="${{ goals.a.outputs.v }}"))
    for number, value in enumerate(("1", "2", "2"), start=1):
        source = {"id": "a", "outcome": "value.computed", "inputs": {"v": value, "n": number}}
        run = submit(team, source, reader, lifecycle="Once")
        run.reaches("Succeeded", run=number)
        assert data(team, "b") == {"v": value}
    assert run.events().count("TaskCarriedOver") == 1


def test_an_observation_is_made_again_after_an_earlier_step_has_run_again(team):
    team.admin.create(config_map("healthy"))
    check = waits_for("healthy", dependsOn=["a"], timeout="300ms")
    submit(team, applied("a", config_map("a", v="1")), check).reaches("Succeeded")
    team.admin.delete("ConfigMap", "healthy")
    submit(team, applied("a", config_map("a", v="2")), check).stalls("Failed", "VerificationFailed")
    assert data(team, "a") == {"v": "1"}


def test_a_failure_after_an_edit_in_mid_run_goes_back_to_the_last_success(team):
    submit(team, applied("a", config_map("a", v="1"))).reaches("Succeeded")
    submit(team, applied("a", config_map("a", v="2"), success=["objects[0].data.v == '0'"]))
    eventually(lambda: data(team, "a") == {"v": "2"})
    run = submit(team, applied("a", config_map("a", v="3"), success=["false"]))
    run.stalls("Failed", "VerificationFailed")
    assert data(team, "a") == {"v": "1"}


def test_an_invalid_edit_blocks_and_mending_it_loses_no_finished_work(team):
    goal = applied("a", config_map("a"))
    submit(team, goal, lifecycle="Once").reaches("Succeeded")
    team.admin.delete("ConfigMap", "a")
    submit(team, goal | {"dependsOn": ["a"]}, lifecycle="Once").stalls("Blocked", "InvalidSpec")
    submit(team, goal, lifecycle="Once").reaches("Succeeded", run=3)
    assert data(team, "a") is None


def test_a_pause_starts_no_step_and_is_no_revision(team):
    run = submit(team, waits_for("flag"), applied("a", config_map("a"), dependsOn=["see-flag"]))
    run.reaches("Running")
    run.desire("Paused")
    run.reaches("Paused")
    team.admin.create(config_map("flag"))
    settle(team)
    assert data(team, "a") is None
    run.desire("Active")
    run.reaches("Succeeded", run=1)


def test_a_paused_intent_repairs_nothing_until_it_is_resumed(team):
    run = submit(team, applied("a", config_map("a")))
    run.reaches("Succeeded")
    run.desire("Paused")
    run.reaches("Paused")
    team.admin.delete("ConfigMap", "a")
    settle(team)
    assert data(team, "a") is None
    run.desire("Active")
    eventually(lambda: data(team, "a") is not None)


def test_time_spent_waiting_for_people_is_not_counted_against_a_timeout(team):
    goal = applied("a", config_map("a"), timeout="1s", success=["has(objects[0].data)"])
    run = submit(team, goal, reservedDecisions=[decision("go", "a")])
    ask = run.asks()
    submit(team, waits_for("never", timeout="1100ms"), name="clock").reaches("Failed")
    run.vote(ask)
    eventually(lambda: team.admin.patch("ConfigMap", "a", {"data": {"k": "v"}}))
    run.reaches("Succeeded")


def test_the_deadline_ends_a_waiting_intent_and_undoes_it(team):
    run = waiting(team, termination={"deadline": "1500ms"})
    assert "goal b" in run.stalls("Failed", "DeadlineExceeded")
    assert "pendingDecisions" not in run.status
    assert data(team, "a") is None


def test_retry_starts_a_failed_intent_again(team):
    run = submit(team, waits_for("flag", timeout="100ms"))
    run.stalls("Failed", "VerificationFailed")
    team.admin.create(config_map("flag"))
    run.retry()
    run.reaches("Succeeded", run=2)


def test_revoking_ends_the_wait_and_its_undo_is_judged(team):
    run = waiting(team)
    first = run.asks()
    run.desire("Revoked")
    deletion = run.asks("intentctl-default/deletion")
    run.vote(first)
    settle(team)
    assert (data(team, "a"), data(team, "b")) == ({}, None)
    run.vote(deletion)
    run.reaches("Revoked")
    assert (data(team, "a"), run.condition("WorldReverted")["status"]) == (None, "True")


def test_a_revocation_needs_the_original_decision_even_if_the_same_edit_removes_it(team):
    team.admin.create(config_map("a", v="1"))
    goal = applied("a", config_map("a", v="2"))
    goal["inputs"]["takeOwnership"] = True
    submit(team, goal, reservedDecisions=[decision("go", "a")]).approve_until("Succeeded")
    run = submit(team, goal, desiredState="Revoked")
    ask = run.asks("go")
    assert ask["summary"][0].endswith('"2" -> "1"')
    assert data(team, "a") == {"v": "2"}
    run.vote(ask)
    run.reaches("Revoked")
    assert data(team, "a") == {"v": "1"}


@pytest.mark.parametrize("stopped_by", ["non-goal", "rejection"])
def test_a_revocation_that_may_not_undo_lists_what_remains(team, stopped_by):
    guards = [{"id": "keep", "match": "action.verb == 'delete'"}] * (stopped_by == "non-goal")
    run = submit(team, applied("a", config_map("a")), nonGoals=guards)
    run.reaches("Succeeded")
    run.desire("Revoked")
    if stopped_by == "rejection":
        run.vote(verdict="Reject")
    assert "ConfigMap" in run.reaches("Revoked")["remains"][0]
    assert (data(team, "a"), run.condition("WorldReverted")["status"]) == ({}, "False")


def test_a_revoked_intent_made_active_runs_again(team):
    run = submit(team, applied("a", config_map("a")))
    run.reaches("Succeeded")
    run.desire("Revoked")
    run.approve_until("Revoked")
    run.desire("Active")
    run.reaches("Succeeded")
    assert data(team, "a") == {}


def test_deleting_an_intent_leaves_the_world_and_a_whole_history(team):
    run = waiting(team)
    ask, uid = run.asks(), team.admin.get("Intent", "it")["metadata"]["uid"]
    team.author.delete("Intent", "it")
    run.vote(ask)
    eventually(lambda: not team.admin.list("CapabilityPlan") + team.admin.list("TaskGraph"))
    assert (data(team, "a"), data(team, "b")) == ({}, None)
    ledger.follow(run.lines(), ledger.genesis(uid))
    assert (run.events()[0], run.events()[-1]) == ("RunStarted", "Deleted")


def test_the_ledger_names_who_asked_who_approved_and_what_was_written(team):
    run = waiting(team)
    run.vote(comment="checked the preview")
    run.reaches("Succeeded")
    entries = {entry["event"]: entry for entry in map(json.loads, run.lines())}
    assert entries["RunStarted"]["actor"] == "author"
    assert entries["Approved"]["actor"] == "release-manager"
    assert entries["Approved"]["evidence"]["votes"][0]["comment"] == "checked the preview"
    assert team.admin.get("ConfigMap", "b")["metadata"]["uid"] in str(entries["Performed"])
    plan = team.admin.get("CapabilityPlan", "it")
    head = ledger.follow(run.lines(), ledger.genesis(plan["spec"]["intentUid"]))
    assert head == plan["status"]["head"]


def test_the_graph_and_plan_are_published_without_the_intents_labels(team):
    goals = applied("a", config_map("a")), applied("b", config_map("b"), dependsOn=["a"])
    body = intent("it", *goals, reservedDecisions=[decision("go", "b")])
    team.author.create(meta(body, labels={"app.kubernetes.io/instance": "x"}))
    Run(team, "it").approve_until("Succeeded")
    records = eventually(lambda: team.viewer.list("Record"))
    graph = eventually(lambda: team.viewer.get("TaskGraph", "it"))
    plan = team.viewer.get("CapabilityPlan", "it")
    assert graph["spec"]["coverage"]["decisions"] == [{"id": "go", "by": ["b"]}]
    assert graph["spec"]["intentHash"] == plan["spec"]["certificate"]["intentHash"]
    assert plan["spec"]["certificate"]["decisions"] == ["go"]
    for child in (graph, plan, *records):
        assert all(key.startswith("intentctl.dev/") for key in child["metadata"]["labels"])


def test_a_namespace_with_intents_in_every_phase_can_be_deleted(team):
    waiting(team)
    goal = applied("c", config_map("c"))
    submit(team, goal, name="done").reaches("Succeeded")
    submit(team, goal, name="paused", desiredState="Paused").reaches("Paused")
    submit(team, goal, name="revoked", desiredState="Revoked").reaches("Revoked")
    submit(team, goal | {"outcome": "none"}, name="blocked").reaches("Blocked")
    submit(team, waits_for("never"), name="running").reaches("Running")
    submit(team, waits_for("never", timeout="1ms"), name="failed").reaches("Failed")
    team.admin.delete("Namespace", team.namespace)
    eventually(lambda: not team.admin.find("Namespace", team.namespace), timeout=60)
