"""What the inbox says is at stake comes from the plan."""

from intentctl.api.names import GROUP
from intentctl.client import decisions
from intentctl.client.stakes import Scales, Stake
from tests.support import applied, config_map
from tests.support.queries import ask
from tests.support.runs import decision, submit


async def weighed(session):
    asked = await decisions.inbox(session)
    found = await Scales(session).weigh(asked)
    return {question.intent: found[question.decision.digest] for question in asked}


def test_every_action_is_weighed_and_a_hidden_plan_is_not_guessed_at(team):
    team.admin.create(config_map("z", v="old"))
    many = applied("a", *(config_map(f"m{n}") for n in range(11)), config_map("z", w="new"))
    asked = submit(team, many, name="many", reservedDecisions=[decision("go", "a")]).asks()
    assert not any("update" in line for line in asked["summary"])
    choice = decision("go", options=[{"id": "few"}, {"id": "all"}])
    goal = applied("a", config_map("a", v="${{ decisions.go.option }}"))
    submit(team, goal, name="choice", reservedDecisions=[choice]).asks()
    found = ask(team.approver, weighed)
    assert (found["many"].stake, found["choice"].stake) == (Stake.CHANGES, Stake.STEERS)
    assert found["many"].line.startswith(f"update ConfigMap {team.namespace}/z")
    team.grant(blind := team.admin.as_user("blind"), ["list", "get"], ["intents"], [GROUP])
    assert {one.stake for one in ask(blind, weighed).values()} == {Stake.UNREAD}
