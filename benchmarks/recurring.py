"""A recurring Intent after many runs, against itself after 100.

Every run is real, and begun by the schedule: hurried.py skips only the waits between them.
"""

import argparse
import asyncio
import os
import signal
import sys

import orjson

from benchmarks import hurried
from benchmarks.driving import driving
from benchmarks.measuring import megabytes, own_stack, say
from intentctl.api import names
from intentctl.cluster.connection import METADATA_LIST
from tests.support import Api, Team, applied, config_map, eventually, intent, policy
from tests.support.runs import data

NAME, FIRST, MIDWAY = "ticker", 100, 1000
SAME = 1.05
"""Counters gain digits, and the allocator's pages come and go."""
TICKER = intent(
    NAME,
    applied("write", config_map(NAME, count="${{ string(carried.count) }}")),
    schedule={
        "every": "1s",
        "initial": {"count": 1},
        "carry": {"count": "${{ carried.count + 1 }}"},
    },
)


def start_hurried(stack):
    command = [sys.executable, hurried.__file__, "run", "--kubeconfig", stack.controller_kubeconfig]
    stack.controller.start(command, stack.environment())
    eventually(lambda: '"ready"' in stack.controller.log.read_text(), timeout=120)


async def after(driver, runs):
    """The figures between two runs, which are at their real pace again."""
    team, stack = driver.team, driver.team.admin.stack
    os.kill(stack.controller.pid, signal.SIGUSR1)
    reached = await driver.reaches(NAME, "Succeeded", run=runs - 3)
    os.kill(stack.controller.pid, signal.SIGUSR2)
    status = await driver.reaches(NAME, "Succeeded", run=max(runs, reached["run"] + 3))
    assert status["schedule"]["carried"]["count"] == status["run"] + 1, "a run was lost"
    assert int(data(team, NAME)["count"]) >= status["run"], "a run did not write"
    await asyncio.sleep(0.3)
    figures = {("Memory", "MB"): megabytes(stack)}
    for kind in ("Intent", "CapabilityPlan", "TaskGraph"):
        figures[kind, "bytes"] = len(orjson.dumps(team.admin.get(kind, NAME)))
    path = names.path("records", team.namespace)
    figures["Records", ""] = len(await driver.connection.items(path, accept=METADATA_LIST))
    return figures


async def measure(team, runs, kept):
    async with driving(team) as driver:
        await driver.submit(TICKER)
        seen = {at: await after(driver, at) for at in (FIRST, MIDWAY, runs) if at <= runs}
    for (what, unit), early in seen[FIRST].items():
        most = round(early * SAME)
        if what == "Records":  # a quarter more runs gather, and under load one may take two
            most = kept and 2 * (kept + kept // 4 + 1)
        for at, figures in seen.items():
            say(
                f"{what}, after {at:,} runs",
                figures[what, unit],
                unit,
                most if at > FIRST else None,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10_000, help="default: %(default)s")
    parser.add_argument("--kept", type=int, help="a policy's scheduledRunsKept; default: no policy")
    options = parser.parse_args()
    if options.runs <= FIRST:
        parser.error(f"--runs must be over {FIRST}")
    with own_stack(controller=False) as stack:
        team = Team(Api(stack))
        if options.kept is not None:
            team.admin.create(policy("kept", scheduledRunsKept=options.kept))
        start_hurried(stack)
        asyncio.run(measure(team, options.runs, options.kept))


if __name__ == "__main__":
    main()
