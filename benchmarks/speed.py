"""Five workloads, through the controller and through the API server alone; then the commands.

Every step applies one ConfigMap, and every result is read back.
"""

import argparse
import asyncio
import statistics
from dataclasses import dataclass

import uvloop

from benchmarks.driving import deep, driving, fresh_name, of_steps, timed, wide, written_by
from benchmarks.measuring import own_stack, say, seconds, settle, writes
from intentctl.cluster.connection import APPLY
from intentctl.cluster.sharing import together
from tests.support import Api, Team, approval
from tests.support.runs import data, decision

COMMANDS, VOTE = "commands", "vote"


@dataclass(frozen=True)
class Workload:
    steps: dict[str, list[str]]
    rounds: int
    temporal: float
    """Temporal's time over the API server's, from docs/performance.md. It is not run here."""
    lead: float
    """How many times faster than Temporal the controller is meant to be."""
    at_once: int = 1
    gated: bool = False
    """The last step waits for a vote, and the time counts from that vote."""


WORKLOADS = {
    "chain": Workload(deep(5), rounds=21, temporal=12.2, lead=2),
    "gate": Workload(deep(2), rounds=11, temporal=5.2, lead=2, gated=True),
    "burst": Workload(deep(5), rounds=3, temporal=14.9, lead=2.2, at_once=200),
    "wide": Workload(wide(500), rounds=3, temporal=9.5, lead=3),
    "deep": Workload(deep(100), rounds=3, temporal=8.2, lead=3),
}


async def through_controller(driver, workload, name):
    """Does what comes before the time starts, and returns the rest."""
    if not workload.gated:
        return driver.submit(of_steps(name, workload.steps))
    *_, last = workload.steps
    body = of_steps(name, workload.steps, reservedDecisions=[decision("go", last)])
    (ask,) = (await driver.submit(body))["pendingDecisions"]
    await asyncio.sleep(0.2)  # nobody votes while the controller is still writing its Events
    assert data(driver.team, f"{name}-{last}") is None, f"{name} did not wait for its vote"

    async def vote():
        await driver.create(driver.team.approver, "approvals", approval(name, "go", ask["digest"]))
        await driver.reaches(name, "Succeeded")

    return vote()


async def through_api_server(driver, workload, name):
    """The applies alone, in the same order. One more stands for a vote."""
    path = f"/api/v1/namespaces/{driver.team.namespace}/configmaps/{name}"

    async def apply(*steps):
        for step in steps:
            body, options = written_by(name, step), {"kind": APPLY, "fieldManager": "bench"}
            await driver.connection.raw("PATCH", f"{path}-{step}", body, **options)

    if workload.gated:
        *earlier, last = workload.steps
        await apply(*earlier)
        await asyncio.sleep(0.2)
        return apply(VOTE, last)
    in_a_row = any(workload.steps.values())
    return apply(*workload.steps) if in_a_row else together(map(apply, workload.steps))


def check(team, names, steps):
    found = {each["metadata"]["name"]: each.get("data") for each in team.admin.list("ConfigMap")}
    for wanted in (written_by(name, step) for name in names for step in steps):
        assert found.get(wanted["metadata"]["name"]) == wanted["data"], f"not written: {wanted}"


async def measure(api, workload, way):
    """The median time of a round, and the writes of one run, with those that follow its success."""
    team, names, times = Team(api), [], []
    async with driving(team) as driver:
        await (await way(driver, WORKLOADS["chain"], "warm-up"))
        await asyncio.to_thread(settle, api.stack, 0.3)
        before = writes(api)
        for _ in range(workload.rounds):
            names += (batch := [fresh_name() for _ in range(workload.at_once)])
            times.append(await timed([await way(driver, workload, name) for name in batch]))
            if workload.at_once > 1:  # its Records and Events would fall into the next round
                await asyncio.to_thread(settle, api.stack, 0.5)
        await asyncio.to_thread(settle, api.stack, 0.5)
    written = (writes(api) - before).total()
    check(team, names, workload.steps)
    return statistics.median(times), written / len(names)


def compare(api, name, workload):
    alone, _ = uvloop.run(measure(api, workload, through_api_server))
    ours, written = uvloop.run(measure(api, workload, through_controller))
    target = round(workload.temporal / workload.lead, 1)
    say(f"{name}: the API server alone", alone * 1000, "ms")
    say(f"{name}: the controller", ours * 1000, "ms")
    say(f"{name}: the controller, against the API server", ours / alone, "x", target)
    say(f"{name}: writes for each Intent", written)


def by_kubectl(who, body):
    who.kubectl("create", "-f", "-", stdin=body)
    who.kubectl("wait", "intent", body["metadata"]["name"], "--for=condition=Ready", "--timeout=5m")


def by_intentctl(who, body):
    who.intentctl("apply", "-f", "-", "--wait", "--timeout", "5m", stdin=body)


def from_a_shell(team, way, steps):
    names = [fresh_name() for _ in range(3)]
    bodies = [of_steps(name, steps) for name in names]
    took = seconds(lambda: way(team.author, bodies.pop()), times=len(names))
    check(team, names, steps)
    return took


def commands(api):
    ways = {"kubectl create, then wait": by_kubectl, "intentctl apply --wait": by_intentctl}
    for title, way in ways.items():
        for steps in (WORKLOADS["chain"].steps, WORKLOADS["wide"].steps):
            say(f"{title}: {len(steps)} steps", from_a_shell(Team(api), way, steps), "s")


def main():
    known = [*WORKLOADS, COMMANDS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(known)}; default: all")
    chosen = parser.parse_args().names or known
    if unknown := [name for name in chosen if name not in known]:
        parser.error(f"there is no workload {unknown[0]}; there are {', '.join(known)}")
    with own_stack() as stack:
        api = Api(stack)
        for name in chosen:
            if name == COMMANDS:
                commands(api)
            else:
                compare(api, name, WORKLOADS[name])


if __name__ == "__main__":
    main()
