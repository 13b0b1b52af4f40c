"""The five writes between a vote and success, sent in a row with no controller, watch or read.

No controller that keeps the same promises can be faster on the `gate` workload.
"""

import asyncio
import statistics

import uvloop

from benchmarks.driving import deep, driving, fresh_name, of_steps, timed, written_by
from benchmarks.measuring import own_stack, say, settle
from intentctl.api import names
from intentctl.cluster.connection import APPLY, METADATA, connect
from tests.support import Api, Team, approval
from tests.support.runs import decision

NAME, ROUNDS = "model", 21


async def measure(team):
    stack = team.admin.stack
    async with driving(team) as driver, connect(str(stack.controller_kubeconfig)) as controller:
        gated = of_steps(NAME, deep(2), reservedDecisions=[decision("go", "s1")])
        (ask,) = (await driver.submit(gated))["pendingDecisions"]
        vote = approval(NAME, "go", ask["digest"])
        await driver.create(team.approver, "approvals", vote)
        await driver.reaches(NAME, "Succeeded")
        await asyncio.to_thread(settle, stack, 0.5)
        await asyncio.to_thread(stack.stop_controller)
        plan, intent = (team.admin.get(kind, NAME) for kind in ("CapabilityPlan", "Intent"))
        del intent["spec"], intent["metadata"]["managedFields"]

        async def put(stored, plural, field, subresource=""):
            stored["status"][field] = fresh_name()  # or the server would store nothing
            path = names.path(plural, team.namespace, NAME) + subresource
            answer = await controller.call("PUT", path, stored, accept=METADATA)
            stored["metadata"]["resourceVersion"] = answer["metadata"]["resourceVersion"]

        async def five_writes(body):
            path = team.admin.path("ConfigMap", body["metadata"]["name"])
            account = controller.acting_as(team.deployer.user)
            await driver.create(team.approver, "approvals", vote)
            await put(plan, "capabilityplans", "head")
            await account.raw("PATCH", path, body, kind=APPLY, fieldManager="bench")
            await put(plan, "capabilityplans", "head")
            await put(intent, "intents", "summary", "/status")

        times = []
        for _ in range(ROUNDS):
            await asyncio.sleep(0.2)
            times.append(await timed([five_writes(written_by(fresh_name(), "s1"))]))
    return statistics.median(times)


def main():
    with own_stack() as stack:
        say("gate: its five writes alone", uvloop.run(measure(Team(Api(stack)))) * 1000, "ms")


if __name__ == "__main__":
    main()
