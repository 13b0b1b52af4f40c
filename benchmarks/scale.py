"""The controller and its clients among many stored Intents: python -m benchmarks.scale [COUNT]

A tenth of them wait for a vote. All are made and run for real, on a stack of its own.
"""

import asyncio
import shutil
import statistics
import sys
import tempfile
import time
import uuid
from pathlib import Path

import psutil
import yaml
from playwright.sync_api import sync_playwright

from intentctl.api import names
from intentctl.cluster.connection import connect
from intentctl.cluster.sharing import together
from intentctl.dev.stack import Stack
from tests.console.conftest import QUIET, console
from tests.support import Api, Team, agents, applied, config_map, intent
from tests.support.runs import decision, submit

GATE = {"reservedDecisions": [decision("go", "a")]}
BATCH, IDLE = 250, 60


def say(what, figure):
    print(f"{what:<58}{figure}", flush=True)


def seconds(job, times=3):
    def once():
        began = time.perf_counter()
        job()
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(times))


def small(name, **spec):
    return intent(name, applied("a", config_map(name)), lifecycle="Once", **spec)


async def run_all(team, bodies):
    """Returns how long it took until all had succeeded or were waiting for a vote."""
    async with connect(str(team.admin.stack.kubeconfig)) as connection:
        path = names.path("intents", team.namespace)
        version = (await connection.call("GET", path, limit=1))["metadata"]["resourceVersion"]
        pending, began = {body["metadata"]["name"] for body in bodies}, time.perf_counter()

        async def follow(version):
            while pending:  # the server ends a watch that falls behind
                async for _, seen in connection.watch(path, version):
                    version = seen["metadata"]["resourceVersion"]
                    if seen.get("status", {}).get("phase") in ("Succeeded", "AwaitingApproval"):
                        pending.discard(seen["metadata"]["name"])
                    if not pending:
                        return

        await together([follow(version), *(connection.call("POST", path, body) for body in bodies)])
        return time.perf_counter() - began


def one_more(team):
    times = (asyncio.run(run_all(team, [small(f"x{uuid.uuid4().hex[:8]}")])) for _ in range(15))
    return statistics.median(times)


def settle(process):
    while process.cpu_percent(2) > 10:
        pass


def controller(stack, team, count):
    process = psutil.Process(stack.controller.pid)
    say("Memory, empty cluster", f"{process.memory_info().rss >> 20} MB")
    alone = one_more(team)
    for first in range(0, count, BATCH):
        batch = (small(f"n{n}", **GATE if n % 10 == 0 else {}) for n in range(first, first + BATCH))
        asyncio.run(run_all(team, list(batch)))
    settle(process)
    stack.stop_controller()
    began = time.perf_counter()
    stack.start_controller()
    say("Restart, until ready", f"{time.perf_counter() - began:.1f} s")
    settle(process := psutil.Process(stack.controller.pid))
    say(
        "Restart, until every waiting Intent is judged again",
        f"{time.perf_counter() - began:.1f} s",
    )
    say("Idle, over a minute", f"{process.cpu_percent(IDLE):.1f}% of a core")
    say("Memory", f"{process.memory_info().rss >> 20} MB")
    say("A new Intent, against its time on an empty cluster", f"{one_more(team) / alone:.2f}x")


def clients(team, file):
    file.write_text(yaml.safe_dump(small("planned")))
    for who, *command in (
        (team.viewer, "status", "n0"),
        (team.viewer, "status", "large"),
        (team.approver, "inbox"),
        (team.admin, "plan", "-f", str(file)),
    ):
        took = seconds(lambda who=who, command=command: who.intentctl(*command))
        say(f"intentctl {' '.join(command[:2])}", f"{took:.2f} s")
    with agents.in_process(team.agent) as agent:
        for tool, arguments in (
            ("list_outcomes", {}),
            ("get_intent", {"name": "n0"}),
            ("plan_intent", {"manifest": small("planned")}),
            ("query_subgraph", {"node": "n0"}),
            ("get_evidence", {"node": "n0"}),
            ("get_findings", {}),
            ("impact", {"node": "n0"}),
            ("get_boundary", {"intent": "n0"}),
        ):
            took = seconds(lambda tool=tool, arguments=arguments: agent.call(tool, **arguments))
            say(f"MCP {tool}", f"{took:.2f} s")


def pages(team):
    with console(team.approver) as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        base, _, token = link.partition("/#")
        page = browser.new_page(base_url=base)

        def show(path, wanted):
            page.goto("about:blank")
            page.goto(f"{path}#{token}")
            page.wait_for_selector(f"main:not([aria-busy]) {wanted}", state="attached")

        home = team.namespace
        listed = "/intents", "a[href*='/intents/']"
        say("Console, the first list after launch", f"{seconds(lambda: show(*listed), 1):.2f} s")
        for title, *target in (
            ("list", *listed),
            ("inbox", "/", "a[href*='/decisions/']"),
            ("decision", f"/decisions/{home}/n0/go", "button"),
            ("500-task graph", f"/intents/{home}/large", "svg a"),
            ("health", "/health", "h1"),
        ):
            say(f"Console, {title}", f"{seconds(lambda target=target: show(*target)):.2f} s")


def main(count):
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(Path(folder))
        try:
            stack.up()
            team = Team(Api(stack))
            controller(stack, team, count)
            goals = (
                applied(f"g{n}", config_map(f"g{n}"), dependsOn=[f"g{n // 2}"] * bool(n))
                for n in range(500)
            )
            submit(team, *goals, name="large", lifecycle="Once").reaches("Succeeded", timeout=120)
            clients(team, Path(folder) / "intent.yaml")
            pages(team)
        finally:
            stack.down()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
