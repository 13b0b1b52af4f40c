"""What the benchmarks share."""

import asyncio
import statistics
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

from intentctl.api import names
from intentctl.cluster.connection import connect
from intentctl.cluster.sharing import together
from intentctl.dev.stack import Stack
from tests.support import applied, config_map, intent


@contextmanager
def own_stack(controller=True):
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(Path(folder))
        try:
            stack.up(controller=controller)
            yield stack
        finally:
            stack.down()


def say(what, figure):
    print(f"{what:<58}{figure}", flush=True)


def seconds(job, times=3):
    def once():
        began = time.perf_counter()
        job()
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(times))


def small(name, **spec):
    return intent(name, applied("a", config_map(name)), **{"lifecycle": "Once"} | spec)


async def run_all(team, bodies):
    """Returns how long it took until all had succeeded or were waiting for a vote."""
    async with connect(str(team.admin.stack.kubeconfig)) as connection:
        path = names.path("intents", team.namespace)
        version = (await connection.call("GET", path, limit=1))["metadata"]["resourceVersion"]
        await asyncio.sleep(0.1)  # for the last Intent's Records and Events
        pending, began = {body["metadata"]["name"] for body in bodies}, time.perf_counter()

        async def follow(version):
            while pending:  # the server ends a watch that falls behind
                async for _, seen in connection.watch(path, version):
                    version = seen["metadata"]["resourceVersion"]
                    if seen.get("status", {}).get("phase") in ("Succeeded", "AwaitingApproval"):
                        pending.discard(seen["metadata"]["name"])
                    if not pending:
                        return

        async def post():
            for body in queue:
                await connection.call("POST", path, body)

        queue = iter(bodies)
        await together([follow(version), *(post() for _ in range(min(len(bodies), 64)))])
        return time.perf_counter() - began


def one_more(team, times=15):
    bodies = (small(f"x{uuid.uuid4().hex[:8]}") for _ in range(times))
    return statistics.median(asyncio.run(run_all(team, [body])) for body in bodies)


def settle(process):
    while process.cpu_percent(2) > 10:
        pass
