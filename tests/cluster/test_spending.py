"""What a deleted Intent has spent counts for a controller that never saw it."""

import asyncio
import json

import pytest

from intentctl.api.names import API_VERSION, HOLDS_LABEL
from intentctl.cluster.connection import connect
from intentctl.runtime.policies import Policies
from intentctl.runtime.pressure import Pressure
from intentctl.runtime.spending import recorded_spending
from intentctl.runtime.tenure import Tenure, clock
from tests.support import Api, Team, applied, config_map, eventually, manifest, policy
from tests.support.operators import Toolbox, completed, failed
from tests.support.runs import decision, submit


def spend_and_leave(team, tools, name):
    submit(team, tools.goal("a"), name=name).reaches("Succeeded")
    team.author.delete("Intent", name)
    eventually(lambda: not team.admin.find("CapabilityPlan", name))


def test_a_process_counts_the_ledgers_each_time_that_it_comes_to_lead(team, tools, enact):
    answers = [failed("BUSY", retryable=True)]
    tool = tools.operator(lambda _: answers.pop() if answers else completed())
    tools.offer("tool", tool, cost=2)
    enact(caps={"costPerDay": 9})
    spend_and_leave(team, tools, "tried-twice")
    assert len(tool.calls) == 2

    async def follow():
        async with connect(str(team.admin.stack.kubeconfig)) as connection:
            key, woken, tenure = (team.namespace, "next"), asyncio.Event(), Tenure()
            await (policies := Policies(connection)).read()
            pressure = Pressure(lambda _: connection, tenure, policies, lambda _: woken.set())
            pressure.hold(key, "uid", 0, False, {})

            async def room_as_leader():
                tenure.extend(clock() + 60)
                woken.clear()
                assert pressure.room(key, "uid").to_spend is None
                await asyncio.wait_for(woken.wait(), 20)
                return pressure.room(key, "uid").to_spend

            assert await room_as_leader() == 7
            tenure.end()
            await asyncio.to_thread(spend_and_leave, team, tools, "meanwhile")
            pressure.saw((team.namespace, "meanwhile"), None)
            assert await room_as_leader() == 5

    asyncio.run(follow())


def test_entries_that_are_not_sealed_yet_count_and_damaged_ones_do_not(team, tools):
    tools.offer("tool", tools.operator(), cost=2)
    gated = applied("b", config_map("b"), dependsOn=["a"])
    run = submit(team, tools.goal("a"), gated, reservedDecisions=[decision("go", "b")])
    run.asks()
    assert not team.admin.list("Record")
    entry = json.loads(run.lines()[0]) | {"event": "Invoked"}
    odd = {}, {"invocation": "a", "cost": "1"}, {"invocation": "b", "cost": -1}
    lines = "\n".join(json.dumps(entry | {"evidence": evidence}) for evidence in odd)
    damaged = manifest(API_VERSION, "Record", "damaged", spec={"intent": "a", "intentUid": "a"})
    damaged["spec"]["entries"], damaged["metadata"]["labels"] = lines, {HOLDS_LABEL: "ledger"}
    team.admin.as_controller().create(damaged)

    async def read():
        async with connect(str(team.admin.stack.kubeconfig)) as connection:
            return await recorded_spending(connection, team.namespace)

    assert [sum(spent.values()) for spent in asyncio.run(read()).values()] == [2]


@pytest.mark.slow
def test_deleting_and_waiting_for_a_restart_refunds_nothing(new_stack, request):
    team = Team(Api(stack := new_stack()))
    request.addfinalizer((tools := Toolbox(team)).close)
    tools.offer("tool", tool := tools.operator(), cost=2)
    team.admin.create(policy("caps", caps={"costPerDay": 5}))
    spend_and_leave(team, tools, "sealed")
    submit(team, tools.goal("a"), name="unsealed").reaches("Succeeded")
    stack.kill_controller()
    team.author.delete("Intent", "unsealed")
    run = submit(team, tools.goal("a"))
    stack.start_controller()
    assert "spent" in run.reaches("Pending", "Held", timeout=40)["summary"]
    assert len(tool.calls) == 2
    team.admin.patch("IntentPolicy", "caps", {"spec": {"caps": {"costPerDay": 6}}})
    run.reaches("Succeeded")
