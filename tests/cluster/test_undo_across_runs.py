"""What a later run may undo, and may carry over, of an earlier one."""

import pytest

from tests.support import applied, config_map, eventually
from tests.support.runs import data, decision, submit
from tests.support.world import computed, failing

GOAL = applied("a", config_map("a", v="1"))


@pytest.mark.parametrize("rejected", [True, False], ids=["rejected", "pending"])
def test_a_revocation_that_was_not_approved_is_not_finished_by_a_later_failure(team, rejected):
    run = submit(team, GOAL)
    run.reaches("Succeeded")
    run.desire("Revoked")
    ask = run.asks("intentctl-default/deletion")
    if rejected:
        run.vote(ask, verdict="Reject")
        run.reaches("Revoked")
    submit(team, GOAL, failing("a"), desiredState="Active").reaches("Failed")
    assert data(team, "a")


def test_a_step_approved_with_no_undo_is_not_undone_by_a_later_failure(team):
    spec = {"reservedDecisions": [decision("go", "a")]}
    submit(team, GOAL, failing("a"), **spec, termination={"onFailure": "Hold"}).approve_until(
        "Failed"
    )
    status = submit(team, GOAL, failing("a"), **spec).reaches("Failed", run=2)
    assert data(team, "a")
    assert "Hold" in status["remains"][0]


def test_a_run_that_changed_nothing_does_not_hide_the_one_before_from_a_revocation(team):
    run = submit(team, GOAL)
    run.reaches("Succeeded")
    run.retry()
    run.reaches("Succeeded", run=2)
    run.desire("Revoked")
    run.approve_until("Revoked")
    assert data(team, "a") is None


def test_retrying_a_rejected_repair_asks_again_and_claims_no_success(team):
    run = submit(team, GOAL, reservedDecisions=[decision("go", "a")])
    run.approve_until("Succeeded")
    team.admin.delete("ConfigMap", "a")
    run.vote(verdict="Reject")
    run.reaches("Failed")
    run.retry()
    run.asks()
    assert run.events().count("RunSucceeded") == 1


def test_a_check_of_another_goals_output_is_made_again_when_that_goal_runs_again(team):
    check = computed("check", {}, success=["goals.a.outputs.objects[0].data.v != 'bad'"])
    for value, phase in (("good", "Succeeded"), ("bad", "Failed")):
        live = applied("live", config_map("live", v=value), dependsOn=["check"])
        submit(team, applied("a", config_map("a", v=value)), check, live).reaches(phase)
    eventually(lambda: data(team, "live") == {"v": "good"})
