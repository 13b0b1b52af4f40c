"""Orders of events that are too narrow for a real server, or for chance, to hit reliably."""

from dataclasses import replace

import pytest

from intentctl.api.status import Problem, Reason
from intentctl.engine.messages import Changed, Dispatch
from intentctl.governance.votes import Vote
from tests.model.simulation import Simulation, target
from tests.support import applied, config_map, intent

GATE = {"id": "go", "question": "?", "owners": {"users": ["owner"]}, "validFor": "60s"}
SPEC = intent("it", applied("a", config_map("a", v="2")))["spec"]
RESERVES = {"reservedDecisions": [GATE | {"match": "true"}]}


@pytest.fixture
def writes():
    return []


@pytest.fixture
def sim(writes):
    sim = Simulation(SPEC | RESERVES, lambda write: writes.append((write, sim.committed)))
    sim.put("a", "1")
    sim.settle()
    return sim


def approve(sim):
    (ask,) = sim.machine.state.asks.values()
    vote = Vote("vote", "vote", ask.decision.id, ask.digest, True, "owner", (), sim.now)
    sim.votes.append(vote)
    sim.cached_votes.append(vote)


def up_to_the_dispatch(sim):
    sim.turn()
    while not isinstance(sim.jobs[0][0], Dispatch):
        sim.work()
        sim.deliver()


def test_a_target_that_changes_unseen_after_the_vote_is_not_written(sim, writes):
    approve(sim)
    sim.put("a", "9")
    sim.settle()
    assert not writes
    assert sim.machine.state.asks["go"].actions[0].changes[0].before == "9"


def test_a_vote_withdrawn_before_the_watch_says_so_is_not_used(sim, writes):
    approve(sim)
    sim.votes.clear()
    sim.now += 2
    sim.settle()
    assert not writes


def test_a_withdrawn_vote_is_not_used_by_the_first_look_after_a_crash(sim, writes):
    approve(sim)
    sim.commit()
    sim.crash()
    sim.votes.clear()
    sim.now += 2
    sim.settle()
    assert not writes


def test_a_grant_that_lapses_between_claim_and_write_is_not_used(sim, writes):
    approve(sim)
    up_to_the_dispatch(sim)
    sim.now += 61
    sim.settle()
    assert not writes
    assert sim.machine.state.asks


def test_a_policy_enacted_between_claim_and_write_stops_the_write(sim, writes):
    approve(sim)
    up_to_the_dispatch(sim)
    sim.enact({"nonGoals": [{"id": "freeze", "match": "true"}]})
    sim.settle()
    assert not writes
    assert sim.machine.state.run.blocked


def test_a_write_that_was_planned_as_plain_is_claimed_once_a_policy_reserves_it(writes):
    sim = Simulation(SPEC, lambda write: writes.append((write, sim.committed)))
    up_to_the_dispatch(sim)
    sim.enact(RESERVES)
    sim.settle()
    approve(sim)
    sim.settle()
    ((_, durable),) = writes
    assert durable.tasks["a"].grants


def test_a_write_whose_commit_was_lost_is_not_carried_over_by_the_next_edit():
    def spec(value):
        second = applied("b", config_map("b", v=value), dependsOn=["a"])
        return intent("it", applied("a", config_map("a", v=value)), second, lifecycle="Once")[
            "spec"
        ]

    sim = Simulation(spec("1"), lambda _: None)
    sim.settle()
    sim.edit(spec("2"))
    for _ in "ab":
        up_to_the_dispatch(sim)
        sim.work()
        sim.deliver()
    sim.crash()
    sim.edit(spec("1"))
    sim.settle()
    assert [live["data"]["v"] for live in sim.world.values()] == ["1", "1"]


def test_a_crash_after_the_write_and_replayed_events_repeat_nothing(sim, writes):
    approve(sim)
    up_to_the_dispatch(sim)
    sim.work()
    sim.crash()
    for _ in range(3):
        sim.settle()
        sim.turn(Changed(frozenset({target("a").key})))
        sim.now += 1
    assert len(writes) == 1
    assert sim.machine.state.run.stage == "Succeeded"


def test_an_unused_vote_does_not_let_an_edit_during_a_restart_remove_its_decision(sim, writes):
    approve(sim)
    sim.commit()
    sim.edit(SPEC)
    sim.crash()
    sim.settle()
    assert not writes
    assert list(sim.machine.state.asks) == ["go.amendment"]


def test_an_edit_that_is_taken_back_after_a_restart_skips_no_goal(sim, writes):
    sim.commit()
    sim.edit(SPEC)
    sim.ask_for(doubted=True)  # so it gets no run
    sim.crash()
    sim.settle()
    sim.edit(SPEC | RESERVES)
    sim.ask_for(doubted=False)
    sim.settle()
    assert (sim.machine.state.run.stage, list(sim.machine.state.asks)) == ("Running", ["go"])
    approve(sim)
    sim.settle()
    assert (sim.machine.state.run.stage, len(writes)) == ("Succeeded", 1)


def doubts(sim):
    entries = (e for e in [*sim.history, *sim.uncommitted] if e.event == "InDoubt")
    return [(write["verb"], write["object"]) for e in entries for write in e.evidence["changes"]]


def crash_after_the_next_write(sim, writes):
    before = len(writes)
    sim.turn()
    while len(writes) == before:
        sim.work() if sim.jobs else sim.deliver()
    sim.crash()
    sim.settle()
    assert len(writes) == before + 1


@pytest.mark.parametrize("cause", ["repair", "revocation"])
def test_a_repair_or_a_revocation_that_a_crash_cuts_short_stays_in_the_history(cause, writes):
    sim = Simulation(SPEC, writes.append)
    sim.settle()
    sim.commit()
    if cause == "repair":
        sim.put("a", "9")
        sim.now += 60
        sim.turn(Changed(frozenset({target("a").key})))
    else:
        sim.ask_for(desired="Revoked")
    crash_after_the_next_write(sim, writes)
    assert doubts(sim) == [("update" if cause == "repair" else "delete", "ConfigMap shop/a")]


def test_an_undo_that_a_crash_cuts_short_stays_in_the_history(writes):
    failing = applied("a", config_map("a", v="2"), success=["false"], timeout="1s")
    sim = Simulation(intent("it", failing)["spec"], writes.append)
    sim.settle()
    sim.now += 60
    crash_after_the_next_write(sim, writes)
    assert doubts(sim) == [("delete", "ConfigMap shop/a")]


def test_an_undo_that_gets_no_answer_stays_in_the_history(writes):
    failing = applied("a", config_map("a", v="2"), success=["false"], timeout="1s")
    sim = Simulation(intent("it", failing)["spec"], writes.append)
    sim.settle()
    sim.now += 60
    sim.turn()
    while len(writes) == 1:
        sim.work() if sim.jobs else sim.deliver()
    lost = replace(sim.events.pop(), problem=Problem(Reason.UNAVAILABLE, ""), doubtful=True)
    sim.turn(lost)
    assert doubts(sim) == [("delete", "ConfigMap shop/a")]
