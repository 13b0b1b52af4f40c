"""Proposed TaskGraphs, under the real controller and admission."""

import time

import pytest

from intentctl.api.names import UID_LABEL
from tests.support import (
    applied,
    authored,
    config_map,
    eventually,
    intent,
    manifest,
    refused,
)
from tests.support.recipes import open_goal, proposal, task
from tests.support.runs import data, decision, submit
from tests.support.world import given, meta, observed, patched

PAGE = task(applied("page", config_map("page", v="2")), "site")


def waiting(team, *goals, **spec):
    run = submit(team, *goals or [open_goal("site")], **spec)
    run.stalls("Blocked", "AwaitingProposal")
    return run


def propose(run, *tasks, by=None, **fields):
    stored, hashed = run.admin.get("Intent", run.name), run.status["proposal"]["intentHash"]
    name = f"proposal.it-{time.time_ns()}"
    graph = proposal(stored, *tasks, name=name, intent_hash=hashed, **fields)
    (by or run.team.author).create(graph)
    return name


def refusal(run, name):
    def why():
        refused = run.status.get("proposal", {}).get("refused", ())
        return next((row["why"] for row in refused if row["name"] == name), None)

    return eventually(why)


def test_an_intent_waits_until_a_proposal_covers_it(team):
    run = waiting(team, open_goal("site", success=["objects[0].data.v == '2'"]), open_goal("docs"))
    assert run.status["proposal"]["intentHash"] in run.condition("Stalled")["message"]
    assert "supports docs" in refusal(run, propose(run, PAGE))
    assert data(team, "page") is None
    name = propose(run, PAGE, task(applied("manual", config_map("manual")), "docs"))
    assert run.reaches("Succeeded")["proposal"]["accepted"] == name
    graph = eventually(lambda: team.viewer.get("TaskGraph", "it"))["spec"]
    assert {"id": "site", "by": ["site", "page"]} in graph["coverage"]["goals"]


def test_a_decision_covers_a_write_whichever_goal_it_claims_to_support(team):
    goals = open_goal("site"), open_goal("live", dependsOn=["site"], success=["size(objects) == 1"])
    run = waiting(team, *goals, reservedDecisions=[decision("go", "live")])
    propose(run, PAGE, task(applied("switch", config_map("switch")), "live"))
    ask = run.asks("go")
    assert (len(ask["summary"]), data(team, "page")) == (2, None)
    run.vote(ask)
    run.reaches("Succeeded")


def test_a_decision_covers_what_a_later_proposal_prunes(team):
    run = waiting(team, reservedDecisions=[decision("go", "site")])
    propose(run, given(PAGE, prune=True))
    run.approve_until("Succeeded")
    propose(run, given(task(applied("nothing"), "site"), prune=True))
    run.retry()
    assert "page" in run.asks("go")["summary"][0]


def test_a_proposer_is_an_author(team, cli):
    team.bind("intentctl-author", team.approver)
    team.grant(team.approver, ["use"], ["serviceaccounts"], names=["deployer"])
    run = waiting(team, reservedDecisions=[decision("go", "site")])
    propose(run, PAGE, by=team.approver)
    assert "author" in run.ignores(run.vote())

    run = waiting(team, name="by-agent", constraints=[{"id": "own", "rule": "true"}])
    propose(run, task(applied("other", config_map("other")), "site"), by=team.agent)
    assert run.asks()["id"] == "intentctl-default/agent-write"
    shown = cli(team.viewer, "status", "by-agent", "-o", "json")
    assert shown["authors"] == ["author", team.agent.user]
    (rule,) = team.admin.get("CapabilityPlan", "by-agent")["spec"]["certificate"]["constraints"]
    assert rule["source"] == "UserExplicit"


def test_a_non_goal_binds_a_proposal_and_a_better_one_takes_its_place(team):
    run = waiting(team, nonGoals=[{"id": "not-that", "match": "action.name == 'that'"}])
    propose(run, PAGE, task(applied("that", config_map("that")), "site"))
    run.stalls("Blocked", "NonGoalViolated")
    assert data(team, "page") is None
    propose(run, PAGE)
    run.reaches("Succeeded")


def test_success_is_checked_on_the_cluster_as_the_tasks_leave_it(team):
    site = open_goal("site", success=["objects.exists(o, o.data.v == '2')"], timeout="500ms")
    run = waiting(team, site)
    spoil = task(patched("spoil", config_map("page", v="3"), dependsOn=["page"]), "site")
    propose(run, PAGE, spoil)
    assert "goal site: success" in run.stalls("Failed", "VerificationFailed")
    assert data(team, "page") is None


def test_an_edit_needs_a_new_proposal_and_a_revocation_does_not(team):
    run = waiting(team)
    name = propose(run, PAGE, task(observed("wait", config_map("never")), "site"))
    eventually(lambda: data(team, "page"))
    waiting(team, open_goal("site", description="Something else"))
    assert "another revision" in refusal(run, name)
    run.desire("Revoked")
    run.approve_until("Revoked")
    assert data(team, "page") is None


@pytest.fixture
def graph(each_team):
    stored = each_team.author.create(authored(intent("it", open_goal("site")), "author"))
    return lambda *tasks, **fields: proposal(
        stored, *tasks or [PAGE], **{"proposer": "author"} | fields
    )


def test_admission_checks_the_proposer(each_team, graph):
    with refused('proposer: "author"'):
        each_team.author.create(graph(proposer="someone-else"))
    with refused("may not use the service account agent"):
        each_team.author.create(graph(serviceAccountName="agent"))
    with refused("cannot create"):
        each_team.viewer.create(graph(proposer="viewer"))
    each_team.author.create(graph())
    with refused("cannot be edited"):
        change = [{"op": "add", "path": "/spec/proposal/tasks/0/inputs/prune", "value": True}]
        each_team.admin.patch("TaskGraph", "proposal.it", change, "json")
    each_team.author.delete("TaskGraph", "proposal.it")


def test_a_proposal_cannot_pass_for_the_controllers_graph(each_team, graph):
    author, label = each_team.author, {UID_LABEL: "1"}
    with refused("begins with 'proposal.'"):
        author.create(graph(name="it"))
    with refused("kept for proposed TaskGraphs"):
        author.create(authored(intent("proposal.it", applied("g")), "author"))
    with refused("leave them out"):
        author.create(meta(graph(), labels=label))
    with refused("no coverage"):
        author.create(graph() | {"spec": graph()["spec"] | {"tasks": []}})
    author.create(graph())
    with refused("leave them out"):
        each_team.admin.patch("TaskGraph", "proposal.it", {"metadata": {"labels": label}})


def test_a_proposal_holds_no_secret_and_no_unknown_field(each_team, graph):
    secret = manifest("v1", "Secret", "s", stringData={"key": "value"})
    with refused("values of a Secret"):
        each_team.author.create(graph(task(applied("t", secret), "site")))
    with refused("unknown field spec.proposal.tasks[0].keep"):
        each_team.author.create(graph(PAGE | {"keep": True}))
