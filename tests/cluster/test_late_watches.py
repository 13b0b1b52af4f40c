"""Watch events come late, or come again: nothing unapproved runs, and nothing repeats."""

import time

import pytest

from tests.support import applied, config_map, eventually
from tests.support.keys import Key, renamed
from tests.support.proxy import WatchProxy
from tests.support.runs import data, decision, settle, submit
from tests.support.world import writes

NO_LONGER_NEW = 1.6
"""A vote younger than this is used on the word of the watch."""


@pytest.fixture(scope="module")
def api(borrowed_api):
    return borrowed_api


@pytest.fixture(scope="module")
def proxy(api):
    with WatchProxy(api.stack).running() as proxy:
        yield proxy


def gated(team, name="it", value="1", **spec):
    goal = applied("a", config_map(name, v=value))
    return submit(team, goal, name=name, reservedDecisions=[decision("go", "a")], **spec)


def withdraw(run, vote):
    run.admin.delete("Approval", vote["metadata"]["name"])


def release_a_later_vote(proxy, control):
    """Shows that the controller has heard the votes before it, and can act while watches wait."""
    proxy.release("approvals")
    control.reaches("Succeeded")
    time.sleep(0.3)


def test_a_late_vote_does_not_outrun_a_later_withdrawal_or_rejection(proxy, team):
    withdrawn, rejected, control = runs = [gated(team, n) for n in ("a", "b", "control")]
    asks = [run.asks() for run in runs]
    with proxy.holding():
        votes = [run.vote(ask) for run, ask in zip(runs, asks, strict=True)]
        withdraw(withdrawn, votes[0])
        rejected.vote(by=team.second_approver, verdict="Reject")
        time.sleep(NO_LONGER_NEW)
        proxy.release("approvals")
        proxy.release("approvals")
        release_a_later_vote(proxy, control)
    rejected.stalls("Failed", "Rejected")
    assert withdrawn.asks()["votes"] == []
    assert writes(team) == [("patch", "configmaps", "control")]


@pytest.mark.parametrize("age", [0, NO_LONGER_NEW], ids=["new vote", "old vote"])
def test_a_vote_does_not_outrun_an_earlier_change_that_no_watch_has_told(proxy, team, enact, age):
    names = "edited", "paused", "revoked", "deleted", "forbidden", "reserved", "control"
    runs = {name: gated(team, name) for name in names}
    asks = {name: run.asks() for name, run in runs.items()}
    with proxy.holding():
        gated(team, "edited", value="2")
        runs["paused"].desire("Paused")
        runs["revoked"].desire("Revoked")
        team.author.delete("Intent", "deleted")
        enact(
            nonGoals=[{"id": "no", "match": "action.name == 'forbidden'"}],
            reservedDecisions=[decision("too", match="action.name == 'reserved'")],
        )
        for name in names:
            runs[name].vote(asks[name])
        time.sleep(age)
        for _ in names[:-1]:
            proxy.release("approvals")
        release_a_later_vote(proxy, runs["control"])
    runs["edited"].asks(other_than=asks["edited"])
    runs["forbidden"].stalls("Blocked", "NonGoalViolated")
    assert writes(team) == [("patch", "configmaps", "control")]


@pytest.mark.parametrize("gone", ["key", "copies"])
def test_a_signed_vote_is_not_used_once_its_key_or_its_copies_are_gone(
    proxy, team, enact, tmp_path, gone
):
    key, gitops = Key(tmp_path), team.deliverer()
    listing = enact(approvers=[key.listed()])
    run, control = gated(team), gated(team, "control")
    body, _ = key.approval(team.namespace, run.asks()), control.asks()
    with proxy.holding():
        if gone == "key":
            team.admin.delete("IntentPolicy", listing)
        copies = [gitops.create(renamed(body)) for _ in range(3)]
        control.vote()
        for copy in copies if gone == "copies" else ():
            withdraw(run, copy)
        for _ in copies:
            proxy.release("approvals")
        release_a_later_vote(proxy, control)
    assert "Approved" not in run.events()
    assert data(team, "it") is None


def test_replayed_events_repeat_nothing(proxy, team):
    def once(name, value):
        return submit(team, applied("a", config_map(name, v=value)), name=name, lifecycle="Once")

    once("edited", "1").reaches("Succeeded")
    once("deleted", "1").reaches("Succeeded")
    edited, approved = once("edited", "2"), gated(team, lifecycle="Once")
    approved.approve_until("Succeeded")
    edited.reaches("Succeeded")
    team.author.delete("Intent", "deleted")
    eventually(lambda: not team.admin.find("CapabilityPlan", "deleted"))
    team.admin.delete("ConfigMap", "")
    settle(team)
    before = writes(team), edited.lines(), approved.lines()
    for first in (1, 4, None):  # a replay that stops short leaves an old version as the last word
        assert proxy.replay("approvals", team.namespace, first)
        assert proxy.replay("intents", team.namespace, first)
        time.sleep(0.3)
    settle(team)
    assert (writes(team), edited.lines(), approved.lines()) == before
    assert not team.admin.find("CapabilityPlan", "deleted")
