"""Nothing reserved runs unapproved, and an approval means one exact change."""

import time

import pytest

from tests.support import applied, config_map, eventually
from tests.support.runs import data, decision, settle, submit
from tests.support.world import containers, deployment, patched


def release(team, version="2", **fields):
    gate = decision("go-live", "live", **fields)
    return submit(
        team,
        applied("preview", config_map("preview", version=version)),
        applied("live", config_map("web", version=version), dependsOn=["preview"]),
        reservedDecisions=[gate],
    )


def take_over(team, **data):
    goal = applied("live", config_map("web", **data))
    goal["inputs"]["takeOwnership"] = True
    return submit(team, goal, reservedDecisions=[decision("go-live", "live")])


def test_a_reserved_goal_waits_and_an_owners_vote_lets_it_run(team):
    run = release(team)
    ask = run.asks("go-live")
    assert ask["summary"] == [f"create ConfigMap {team.namespace}/web"]
    assert "intentctl approve it" in run.condition("AwaitingApproval")["message"]
    assert [run.condition(c)["status"] for c in ("Ready", "Reconciling", "Stalled")] == [
        "False",
        "True",
        "False",
    ]
    settle(team)
    assert (data(team, "preview"), data(team, "web")) == ({"version": "2"}, None)
    run.vote(ask)
    assert "pendingDecisions" not in run.reaches("Succeeded")
    assert data(team, "web") == {"version": "2"}
    assert run.condition("Ready")["status"] == "True"
    reasons = {"AwaitingApproval", "Approved", "Succeeded"}
    eventually(lambda: reasons <= {event["reason"] for event in team.admin.list("Event")})


def test_a_vote_by_someone_who_is_no_owner_is_ignored(team):
    run = release(team, owners={"groups": ["sre"]})
    assert "not among the owners" in run.ignores(run.vote())
    assert "not among the owners" in run.ignores(run.vote(verdict="Reject"))
    assert data(team, "web") is None
    run.vote(by=team.second_approver)
    run.reaches("Succeeded")


def test_one_person_voting_three_times_counts_once(team):
    run = release(team, quorum=2)
    for _ in range(3):
        run.vote()
    ask = run.asks(where=lambda ask: len(ask["ignoredVotes"]) == 2)
    assert [vote["user"] for vote in ask["votes"]] == ["release-manager"]
    assert data(team, "web") is None
    run.vote(by=team.second_approver)
    run.reaches("Succeeded")


def test_neither_the_creator_nor_a_later_editor_can_approve(team):
    for person in (team.approver, team.second_approver):
        team.bind("intentctl-author", person)
        team.grant(person, ["use"], ["serviceaccounts"], names=["deployer"])
    gate = [decision("go", "live")]
    for version, person in (("1", team.approver), ("2", team.second_approver)):
        goal = applied("live", config_map("web", version=version))
        run = submit(team, goal, by=person, reservedDecisions=gate)
    for person in (team.approver, team.second_approver):
        assert "author" in run.ignores(run.vote(by=person))
    assert data(team, "web") is None
    allowed = [decision("go", "live", allowSelfApproval=True)]
    own = submit(team, goal, name="own", by=team.approver, reservedDecisions=allowed)
    own.approve_until("Succeeded")


def test_editing_an_input_after_a_vote_asks_again(team):
    run = release(team, quorum=2)
    first = run.asks()
    vote = run.vote(first)
    run.asks(where=lambda ask: ask["votes"])
    release(team, version="3", quorum=2)
    second = run.asks(other_than=first)
    assert "another digest" in run.ignores(vote)
    assert "another digest" in run.ignores(run.vote(first, by=team.second_approver))
    assert (second["votes"], data(team, "web")) == ([], None)


def test_labels_annotations_and_a_pause_leave_the_digest_alone(team):
    run = release(team)
    ask = run.asks()
    marks = {"labels": {"team": "shop"}, "annotations": {"commit": "abc"}}
    team.author.patch("Intent", "it", {"metadata": marks})
    run.desire("Paused")
    run.reaches("Paused")
    run.vote(ask)
    settle(team)
    assert data(team, "web") is None
    run.desire("Active")
    assert run.reaches("Succeeded")["run"] == 1


def test_a_change_to_the_target_voids_the_ask_and_shows_the_new_difference(team):
    team.admin.create(config_map("web", version="1", colour="blue"))
    run = take_over(team, version="2")
    first = run.asks()
    assert first["summary"][0].endswith('data.version: "1" -> "2"')
    team.admin.patch("ConfigMap", "web", {"data": {"colour": "green"}})
    settle(team)
    assert run.asks()["digest"] == first["digest"]
    team.admin.patch("ConfigMap", "web", {"data": {"version": "1.1"}})
    second = run.asks(other_than=first)
    assert second["summary"][0].endswith('data.version: "1.1" -> "2"')
    assert "another digest" in run.ignores(run.vote(first))
    run.vote(second)
    run.reaches("Succeeded")
    assert data(team, "web") == {"version": "2", "colour": "green"}


@pytest.mark.parametrize("existed", [True, False], ids=["changed", "created"])
def test_a_change_that_no_watch_has_reported_is_caught_by_the_write_itself(team, existed):
    team.forbid_watching("configmaps")
    if existed:
        team.admin.create(config_map("web", version="1"))
    run = take_over(team, version="2")
    first = run.asks()
    team.admin.apply(config_map("web", version="hotfix"), force="true")
    run.vote(first)
    run.asks(other_than=first)
    assert data(team, "web") == {"version": "hotfix"}


def test_emptying_a_list_asks_again_when_the_list_has_grown(team):
    def running(*names):
        env = [{"name": name, "value": "1"} for name in names]
        body = deployment("web", {"name": "app", "image": "app:1", "env": env}, replicas=0)
        team.admin.apply(body, manager="helm")

    running("OLD")
    goal = patched("p", containers("web", {"name": "app", "env": []}))
    run = submit(team, goal, reservedDecisions=[decision("go", "p")])
    first = run.asks()
    running("OLD", "NEW")
    run.asks(other_than=first)


def test_a_vote_opens_only_its_own_of_two_waiting_gates(team):
    goals = [applied(name, config_map(name)) for name in ("a", "b")]
    run = submit(team, *goals, reservedDecisions=[decision("for-a", "a"), decision("for-b", "b")])
    for_a, for_b = run.asks("for-a"), run.asks("for-b")
    assert "another digest" in run.ignores(run.vote(for_b | {"digest": for_a["digest"]}))
    run.vote(for_a)
    eventually(lambda: data(team, "a") is not None)
    settle(team)
    assert data(team, "b") is None
    assert run.asks("for-b")["digest"] == for_b["digest"]


def test_every_matching_decision_must_pass(team):
    gates = [decision("one", "a"), decision("two", match="action.kind == 'ConfigMap'")]
    run = submit(team, applied("a", config_map("a")), reservedDecisions=gates)
    run.vote(run.asks("one"))
    eventually(lambda: [ask["id"] for ask in run.status["pendingDecisions"]] == ["two"])
    assert data(team, "a") is None
    run.vote(run.asks("two"))
    run.reaches("Succeeded")


def test_one_vote_covers_the_known_steps_and_a_step_resolved_later_asks_again(team):
    uid = "${{ goals.b.outputs.objects[0].metadata.uid }}"
    run = submit(
        team,
        applied("a", config_map("a")),
        applied("b", config_map("b"), dependsOn=["a"]),
        applied("c", config_map("c", uid=uid)),
        reservedDecisions=[decision("all", match="true")],
    )
    first = run.asks()
    assert len(first["summary"]) == 2
    run.vote(first)
    second = run.asks(other_than=first)
    assert (data(team, "b"), data(team, "c")) == ({}, None)
    run.vote(second)
    run.reaches("Succeeded")


def test_an_approval_that_has_lapsed_does_not_count(team):
    gates = [decision("brief", "a", validFor="2s"), decision("other", "a")]
    run = submit(team, applied("a", config_map("a")), reservedDecisions=gates)
    brief, other = run.asks("brief"), run.asks("other")
    assert "expired" in run.ignores(run.vote(brief))
    run.vote(other)
    settle(team)
    assert data(team, "a") is None
    run.vote(brief)
    run.reaches("Succeeded")


def test_deleting_an_unused_approval_withdraws_it(team):
    run = release(team, quorum=2)
    vote = run.vote()
    run.asks(where=lambda ask: ask["votes"])
    team.approver.delete("Approval", vote["metadata"]["name"])
    run.vote(by=team.second_approver)
    run.asks(where=lambda ask: [vote["user"] for vote in ask["votes"]] == ["on-call"])
    assert data(team, "web") is None


def test_a_rejection_fails_the_run_undoes_it_and_stands_when_deleted(team):
    run = release(team)
    ask = run.asks()
    rejection = run.vote(ask, verdict="Reject", comment="not on a Friday")
    team.approver.delete("Approval", rejection["metadata"]["name"])
    run.vote(ask, by=team.second_approver)
    assert "release-manager rejected decision go-live: not on a Friday" in run.stalls(
        "Failed", "Rejected"
    )
    assert (data(team, "preview"), data(team, "web")) == (None, None)
    assert run.condition("WorldReverted")["status"] == "True"
    assert run.condition("Reconciling")["status"] == "False"
    run.retry()
    assert run.asks(other_than=ask)["votes"] == []


def test_a_vote_is_not_reused_by_a_repair_or_by_an_intent_of_the_same_name(team):
    run = release(team)
    first = run.asks()
    run.vote(first)
    run.reaches("Succeeded")
    time.sleep(1)  # a vote's time is rounded down to a second
    team.admin.delete("ConfigMap", "web")
    repair = run.asks(other_than=first)
    assert not repair["votes"] and not repair["ignoredVotes"]
    assert data(team, "web") is None
    team.author.delete("Intent", "it")
    again = release(team).asks(other_than=repair)
    assert again["digest"] != first["digest"]
    assert data(team, "web") is None


def test_a_vote_does_not_get_past_a_missing_permission(team):
    run = release(team)
    ask = run.asks()
    rules = team.admin.get("Role", "deployer")["rules"]
    team.admin.patch("Role", "deployer", {"rules": [rules[0] | {"verbs": ["get"]}]})
    eventually(lambda: not team.deployer.can("patch", "configmaps"))
    run.vote(ask)
    assert '"configmaps"' in run.stalls("Blocked", "PermissionDenied")
    assert data(team, "web") is None
    team.admin.patch("Role", "deployer", {"rules": rules})
    run.reaches("Succeeded")


def test_a_vote_does_not_act_as_an_account_that_has_been_deleted(team):
    run = release(team)
    ask = run.asks()
    team.admin.delete("ServiceAccount", "deployer")
    run.vote(ask)
    assert "deployer does not exist" in run.stalls("Blocked", "PermissionDenied")
    assert data(team, "web") is None
