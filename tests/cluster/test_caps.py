"""A policy's caps hold new work, in order, until there is room."""

import pytest

from tests.support import Api, Team, applied, config_map, eventually, policy
from tests.support.runs import decision, gated, settle, submit


def test_decisions_past_the_cap_are_asked_in_turn(team, api, enact, cli):
    enact(caps={"openDecisions": 1})
    first = gated(team, "first")
    first.asks()
    second, third = [(r := gated(team, n), r.reaches("Pending", "Held"))[0] for n in ("b", "c")]
    gated(Team(api), "elsewhere").asks()
    submit(team, applied("a", config_map("free"))).reaches("Succeeded")
    first.vote()
    second.asks()
    settle(team)
    assert "open decisions" in third.reaches("Pending", "Held")["summary"]
    assert "Held: " in cli(team.viewer, "status", third.name)
    assert "open decisions" in cli(team.approver, "approve", third.name, exits=1)
    team.author.delete("Intent", second.name)
    third.approve_until("Succeeded")


def test_spending_past_the_cap_is_held_and_deleting_refunds_nothing(team, tools, enact):
    tool = tools.operator()
    tools.offer("tool", tool, cost=2)
    name = enact(caps={"costPerDay": 5})
    submit(team, tools.goal("a")).reaches("Succeeded")
    team.author.delete("Intent", "it")
    run = submit(team, tools.goal("a"), tools.goal("b"), name="two")
    assert "spent" in run.reaches("Pending", "Held")["summary"]
    assert len(tool.calls) == 2
    team.admin.patch("IntentPolicy", name, {"spec": {"caps": {"costPerDay": 6}}})
    assert list(run.reaches("Succeeded")["spending"].values()) in ([4], [2, 2])


@pytest.mark.slow
def test_the_caps_hold_across_a_restart(new_stack):
    team = Team(Api(stack := new_stack()))
    team.admin.create(policy("caps", caps={"openDecisions": 2}))
    runs = [gated(team, f"n{n}") for n in range(12)]

    def asking():
        return [run.name for run in runs if run.status.get("pendingDecisions")]

    before = eventually(lambda: len(found := asking()) == 2 and found)
    stack.kill_controller()
    stack.start_controller()
    settle(team)
    assert asking() == before


def test_an_action_under_more_decisions_than_the_cap_still_passes(team, enact):
    enact(caps={"openDecisions": 1}, reservedDecisions=[decision("too", match="true")])
    gated(team, "it").approve_until("Succeeded")
