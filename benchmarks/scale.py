"""The controller and its clients among many stored Intents: python -m benchmarks.scale [COUNT]

A tenth of them wait for a vote. All are made and run for real, on a stack of its own.
"""

import asyncio
import shutil
import sys
import time

import psutil
import yaml
from playwright.sync_api import sync_playwright

from benchmarks.measuring import one_more, own_stack, run_all, say, seconds, settle, small
from tests.console.conftest import QUIET, console
from tests.support import Api, Team, agents, applied, config_map
from tests.support.runs import decision, submit

GATE = {"reservedDecisions": [decision("go", "a")]}
BATCH, IDLE = 250, 60


def controller(stack, team, count):
    process = psutil.Process(stack.controller.pid)
    say("Memory, empty cluster", f"{process.memory_info().rss >> 20} MB")
    alone = one_more(team)
    for first in range(0, count, BATCH):
        batch = (small(f"n{n}", **GATE if n % 10 == 0 else {}) for n in range(first, first + BATCH))
        asyncio.run(run_all(team, list(batch)))
    settle(process)
    say("Memory, after running them all at full speed", f"{process.memory_info().rss >> 20} MB")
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
    say("Memory, after the restart", f"{process.memory_info().rss >> 20} MB")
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
    with own_stack() as stack:
        team = Team(Api(stack))
        controller(stack, team, count)
        goals = (
            applied(f"g{n}", config_map(f"g{n}"), dependsOn=[f"g{n // 2}"] * bool(n))
            for n in range(500)
        )
        submit(team, *goals, name="large", lifecycle="Once").reaches("Succeeded", timeout=120)
        clients(team, stack.root / "intent.yaml")
        pages(team)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
