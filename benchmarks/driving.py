"""The Intents that the benchmarks submit, and a light client that follows them on one watch."""

import asyncio
import statistics
import time
import uuid
from collections import defaultdict
from contextlib import asynccontextmanager
from dataclasses import replace

from intentctl.api import names
from intentctl.cluster.connection import METADATA, connect
from intentctl.cluster.sharing import together
from tests.support import applied, config_map, intent

AT_ONCE, PATIENCE = 64, 600


def fresh_name():
    return f"x{uuid.uuid4().hex[:8]}"


def wide(count):
    """Each step, and the steps that it waits for."""
    return {f"s{n}": [] for n in range(count)}


def deep(count):
    return {f"s{n}": [f"s{n - 1}"] * bool(n) for n in range(count)}


def tree(count):
    return {f"s{n}": [f"s{n // 2}"] * bool(n) for n in range(count)}


def written_by(name, step):
    return config_map(f"{name}-{step}", step=step)


def of_steps(name, steps, **spec):
    goals = (applied(step, written_by(name, step), dependsOn=steps[step]) for step in steps)
    return intent(name, *goals, **{"lifecycle": "Once"} | spec)


def small(name, **spec):
    return of_steps(name, wide(1), **spec)


class Driver:
    def __init__(self, connection, team, at_once):
        self.team, self.connection = team, replace(connection, turn=asyncio.Semaphore(at_once))
        self._statuses, self._changed = defaultdict(dict), defaultdict(asyncio.Event)

    async def follow(self, version):
        path = names.path("intents", self.team.namespace)
        while True:  # the server ends a watch after a while, or when it falls behind
            async for event, seen in self.connection.watch(path, version):
                version = seen["metadata"]["resourceVersion"]
                if event != "BOOKMARK":
                    self._statuses[seen["metadata"]["name"]] = seen.get("status", {})
                    self._changed[seen["metadata"]["name"]].set()

    async def create(self, who, plural, body):
        connection = self.connection.acting_as(who.user, who.groups)
        await connection.raw("POST", names.path(plural, who.namespace), body, accept=METADATA)

    async def reaches(self, name, *phases, run=0):
        """Waits for one of these phases, in that run or a later one, and returns the status."""
        while True:
            status = self._statuses[name]
            if status.get("phase") in phases and status.get("run", 0) >= run:
                return status
            assert status.get("phase") not in ("Blocked", "Failed"), (name, status["conditions"])
            self._changed[name].clear()
            async with asyncio.timeout(PATIENCE):
                await self._changed[name].wait()

    async def submit(self, body):
        """Returns the status once the Intent has succeeded or, if it has a decision, asks."""
        await self.create(self.team.author, "intents", body)
        phase = "AwaitingApproval" if "reservedDecisions" in body["spec"] else "Succeeded"
        return await self.reaches(body["metadata"]["name"], phase)


@asynccontextmanager
async def driving(team, at_once=AT_ONCE):
    async with connect(str(team.admin.stack.kubeconfig)) as connection:
        listed = await connection.call("GET", names.path("intents", team.namespace), limit=1)
        driver = Driver(connection, team, at_once)
        async with asyncio.TaskGroup() as tasks:
            following = tasks.create_task(driver.follow(listed["metadata"]["resourceVersion"]))
            yield driver
            following.cancel()


async def timed(jobs):
    """Seconds until all have ended."""
    began = time.perf_counter()
    await together(jobs)
    return time.perf_counter() - began


def run_all(team, bodies, at_once=AT_ONCE):
    """Seconds until all have succeeded or are waiting for a vote."""

    async def run():
        async with driving(team, at_once) as driver:
            await asyncio.sleep(0.1)  # for the last Intent's Records and Events
            return await timed(map(driver.submit, bodies))

    return asyncio.run(run())


def one_more(team, times=15):
    return statistics.median(run_all(team, [small(fresh_name())]) for _ in range(times))
