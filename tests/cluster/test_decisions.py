"""Choices, evidence, timeouts, and edits that would weaken a decision."""

import time

import pytest

from intentctl.api.base import moment
from tests.support import applied, config_map, eventually, policy
from tests.support.runs import data, decision, settle, submit
from tests.support.world import computed, observed, says

OPTIONS = [{"id": "canary", "description": "A tenth first"}, {"id": "full"}]
SHARE = [{"id": "share", "question": "Which share?", "type": "integer"}]
LIVE = applied("live", config_map("web"))


def test_a_choice_and_its_typed_answers_flow_to_later_goals(team):
    chosen = config_map(
        "rollout",
        how="${{ decisions.plan.option }}",
        rest="${{ string(100 - decisions.plan.answers.share) }}",
        by="${{ decisions.plan.approvers[0] }}",
    )
    gate = decision("plan", "live", options=OPTIONS, answers=SHARE, consequences="Customers see it")
    run = submit(team, LIVE, applied("note", chosen), reservedDecisions=[gate])
    ask = run.asks()
    assert (ask["options"], ask["answers"], ask["consequences"]) == (
        OPTIONS,
        SHARE,
        "Customers see it",
    )
    for spec, why in (
        ({}, "must name an option"),
        ({"option": "other"}, "canary, full"),
        ({"option": "full"}, "must answer share"),
        ({"option": "full", "answers": {"share": "10"}}, "integer"),
        ({"option": "full", "answers": {"share": 10, "more": 1}}, "does not ask for more"),
    ):
        assert why in run.ignores(run.vote(ask, **spec))
    assert data(team, "web") is None
    run.vote(ask, option="canary", answers={"share": 10})
    run.reaches("Succeeded")
    assert data(team, "rollout") == {"how": "canary", "rest": "90", "by": "release-manager"}


def test_one_vote_chooses_a_branch_and_approves_only_that_one(team):
    branches = [
        applied(name, config_map("web", how=name), when=f"decisions.plan.option == '{name}'")
        for name in ("canary", "full")
    ]
    gate = decision("plan", "canary", "full", options=OPTIONS, quorum=2)
    run = submit(team, *branches, reservedDecisions=[gate])
    ask = run.asks()
    assert ask["summary"][2].endswith("web, only if decisions.plan.option == 'full'")
    run.vote(ask, option="full")
    run.vote(ask, by=team.second_approver, option="canary")
    (ignored,) = run.asks(where=lambda ask: ask["ignoredVotes"])["ignoredVotes"]
    assert "must agree" in ignored["why"]
    assert data(team, "web") is None
    (own,) = (a for a in team.admin.list("Approval") if a["spec"]["option"] == "canary")
    team.second_approver.delete("Approval", own["metadata"]["name"])
    run.vote(ask, by=team.second_approver, option="full")
    run.reaches("Succeeded")
    assert data(team, "web") == {"how": "full"}
    assert run.events().count("DecisionOpened") == 1


def test_a_reserved_goal_that_reads_the_choice_is_shown_before_it_runs(team):
    goal = applied("live", config_map("web", how="${{ decisions.plan.option }}"))
    run = submit(team, goal, reservedDecisions=[decision("plan", "live", options=OPTIONS)])
    choice = run.asks()
    run.vote(choice, option="full")
    change = run.asks(other_than=choice)
    assert "options" not in change
    assert data(team, "web") is None
    run.vote(change)
    run.reaches("Succeeded")


def test_a_decision_is_not_asked_without_its_evidence_and_shows_it(team):
    scan = observed("scan", config_map("report"))
    evidence = [{"id": "scan", "value": "goals.scan.outputs.objects[0].data.result"}]
    gate = decision("go", match="action.verb == 'create'", evidence=evidence)
    run = submit(team, LIVE, scan, reservedDecisions=[gate])
    says(run, "report does not exist")
    assert "pendingDecisions" not in run.status
    team.admin.create(config_map("report", result="clean"))
    assert run.asks()["evidence"][0]["value"] == '"clean"'
    run.approve_until("Succeeded")


def test_evidence_that_a_policy_requires_and_the_intent_lacks_blocks_it(team):
    evidence = [{"id": "tests", "value": "goals.tests.outputs.passed"}]
    gate = decision("go", match="true", evidence=evidence)
    team.admin.create(policy(team.namespace, namespaces=[team.namespace], reservedDecisions=[gate]))
    assert "evidence tests" in submit(team, LIVE).stalls("Blocked", "InsufficientEvidence")
    certificate = team.admin.get("CapabilityPlan", "it")["spec"]["certificate"]
    assert certificate["status"] == "InsufficientEvidence"
    assert (
        submit(team, LIVE, computed("tests", {"passed": 12})).asks()["evidence"][0]["value"] == "12"
    )


def test_a_timeout_rejects_or_holds_and_never_approves(team):
    def timed(name, **fields):
        gate = decision("go", "live", timeout="1s", **fields)
        return submit(team, applied("live", config_map(name)), name=name, reservedDecisions=[gate])

    rejects, holds = timed("rejects"), timed("holds", onTimeout="Hold")
    ask = holds.asks()
    assert "timeout" in rejects.stalls("Failed", "Rejected")
    holds.stalls("Blocked", "DecisionTimedOut")
    holds.vote(ask)
    settle(team)
    assert (data(team, "rejects"), data(team, "holds")) == (None, None)
    holds.retry()
    holds.vote(holds.asks(other_than=ask))
    holds.reaches("Succeeded")


GATE = decision("go", "live", quorum=2)


@pytest.mark.parametrize(
    ("edited", "said"),
    [
        ([], "it is removed"),
        ([GATE | {"quorum": 1}], "quorum is lower"),
        ([GATE | {"owners": {"users": ["friend"]}}], "new owners"),
    ],
    ids=["removed", "quorum", "owners"],
)
def test_weakening_a_pending_decision_needs_its_earlier_owners(team, edited, said):
    submit(team, LIVE, reservedDecisions=[GATE]).asks()
    run = submit(team, LIVE, applied("other", config_map("other")), reservedDecisions=edited)
    ask = run.asks("go.amendment")
    assert said in ask["question"]
    assert (ask["quorum"], ask["owners"]["groups"]) == (2, ["release-managers"])
    run.vote(ask)
    settle(team)
    assert (data(team, "web"), data(team, "other")) == (None, None)
    run.vote(ask, by=team.second_approver)
    eventually(lambda: data(team, "other") is not None)
    run.asks("go") if edited else run.reaches("Succeeded")


def test_a_rejected_decision_is_not_escaped_by_way_of_a_broken_edit(team):
    run = submit(team, LIVE, reservedDecisions=[GATE])
    run.vote(verdict="Reject")
    run.reaches("Failed")
    submit(team, LIVE | {"dependsOn": ["live"]}).reaches("Blocked")
    run.vote(submit(team, LIVE).asks("go.amendment"), verdict="Reject")
    run.reaches("Failed")
    run.retry()
    run.asks("go.amendment")
    assert data(team, "web") is None


def test_moving_an_object_to_another_goal_does_not_take_it_from_a_pending_decision(team):
    first = submit(team, LIVE, reservedDecisions=[GATE]).asks()
    moved = applied("live"), applied("sideways", config_map("web"))
    ask = submit(team, *moved, reservedDecisions=[GATE]).asks("go", other_than=first)
    assert "web" in ask["summary"][0]


def test_tightening_a_decision_or_dropping_one_that_has_passed_needs_no_vote(team):
    first = submit(team, LIVE, reservedDecisions=[decision("go", "live")]).asks()
    run = submit(team, LIVE, reservedDecisions=[GATE])
    ask = run.asks("go", other_than=first)
    for person in (team.approver, team.second_approver):
        run.vote(ask, by=person)
    run.reaches("Succeeded")
    submit(team, applied("live", config_map("web", v="2"))).reaches("Succeeded")


def test_a_run_that_has_nothing_to_ask_does_not_clear_a_rejection(team):
    run = submit(team, LIVE, reservedDecisions=[GATE])
    run.vote(verdict="Reject")
    run.reaches("Failed")
    submit(team, LIVE | {"when": "false"}, reservedDecisions=[GATE]).reaches("Succeeded")
    submit(team, LIVE).asks("go.amendment")
    assert data(team, "web") is None


def test_a_revocation_does_not_weaken_a_pending_decision(team):
    goals = applied("first", config_map("first")), LIVE | {"dependsOn": ["first"]}
    submit(team, *goals, reservedDecisions=[GATE]).asks()
    weak = [decision("go", "live", match="action.verb == 'delete'")]
    run = submit(team, *goals, reservedDecisions=weak, desiredState="Revoked")
    run.approve_until("Revoked")
    submit(team, *goals, reservedDecisions=weak, desiredState="Active").asks("go.amendment")
    assert data(team, "web") is None


def test_an_amendment_allows_no_more_than_it_shows(team):
    submit(team, LIVE, reservedDecisions=[decision("go", "live")]).asks()
    moved = applied("live"), applied("sideways", config_map("web"))
    run = submit(team, *moved, reservedDecisions=[decision("go", "live", validFor="25h")])
    run.vote(run.asks("go.amendment"))
    assert "web" in run.asks("go")["summary"][0]
    assert data(team, "web") is None


def test_an_amendment_that_drops_a_goal_frees_its_objects(team):
    goals = LIVE, applied("spare")
    submit(team, *goals, reservedDecisions=[decision("go", "live", "spare")]).asks()
    run = submit(team, *goals, reservedDecisions=[decision("go", "spare")])
    run.vote(run.asks("go.amendment"))
    run.reaches("Succeeded")
    assert data(team, "web") == {}


def test_a_retry_does_not_revive_a_choice_that_was_made_on_other_evidence(team):
    def propose(result):
        evidence = [{"id": "scan", "value": "goals.scan.outputs.result"}]
        web = config_map("web", how="${{ decisions.plan.option }}", scan=result)
        gate = decision("plan", options=OPTIONS, evidence=evidence)
        goals = computed("scan", {"result": result}), applied("live", web)
        return submit(team, *goals, reservedDecisions=[gate])

    run = propose("clean")
    run.vote(option="full")
    run.reaches("Succeeded")
    run.retry()
    run.reaches("Succeeded", run=2)
    propose("infected").vote(verdict="Reject")
    run.reaches("Failed")
    run.retry()
    assert run.asks()["evidence"][0]["value"] == '"infected"'
    assert data(team, "web")["scan"] == "clean"


def test_a_rejection_after_the_timeout_still_stops_the_steps_that_were_approved(team):
    goals = (
        applied("first", config_map("first")),
        observed("wait", config_map("signal"), dependsOn=["first"]),
        LIVE | {"dependsOn": ["wait"]},
    )
    run = submit(team, *goals, reservedDecisions=[decision("go", "first", "live", timeout="3s")])
    ask = run.asks()
    run.vote(ask)
    says(run, "signal does not exist")
    eventually(lambda: time.time() > moment(ask["timesOutAt"]) + 1)
    run.vote(ask, by=team.second_approver, verdict="Reject")
    assert "on-call rejected" in run.stalls("Failed", "Rejected")


def test_evidence_that_waits_for_its_own_decision_blocks_the_run(team, enact):
    evidence = [{"id": "tests", "value": "goals.tests.outputs.passed"}]
    enact(reservedDecisions=[decision("go", match="action.verb != 'get'", evidence=evidence)])
    run = submit(team, LIVE, computed("tests", {"passed": 12}, dependsOn=["live"]))
    assert "waits for that very decision" in run.stalls("Blocked", "InsufficientEvidence")


def test_a_goal_that_is_skipped_again_does_not_reopen_the_choice_after_it(team):
    goals = applied("idle", when="false"), LIVE | {"dependsOn": ["idle"]}
    run = submit(team, *goals, reservedDecisions=[decision("plan", "live", options=OPTIONS)])
    run.vote(option="full")
    run.reaches("Succeeded")
    run.retry()
    run.reaches("Succeeded", run=2)
    assert run.events().count("DecisionOpened") == 1
