"""The controller and its clients among many stored Intents, a tenth of which wait for a vote.

All are made and run for real. The console's pages need `chromium`.
"""

import argparse
import statistics
import time

import yaml
from playwright.sync_api import sync_playwright

from benchmarks.driving import fresh_name, of_steps, one_more, run_all, small, tree
from benchmarks.measuring import busy, megabytes, own_stack, say, seconds, settle, writes
from tests.console.conftest import QUIET, browser_program, console
from tests.support import Api, Team, agents, intent
from tests.support.recipes import open_goal, task
from tests.support.runs import decision

GATE = {"reservedDecisions": [decision("go", "s0")]}
BATCH = 250


def controller(stack, team, count, idle):
    say("Memory, empty cluster", megabytes(stack), "MB", 120)
    alone = one_more(team)
    for first in range(0, count, BATCH):
        batch = range(first, min(first + BATCH, count))
        run_all(team, [small(f"n{n}", **GATE if n % 10 == 0 else {}) for n in batch])
    settle(stack)
    say(f"Memory, after running {count:,} Intents at full speed", megabytes(stack), "MB", 400)
    stack.stop_controller()
    began = time.perf_counter()
    stack.start_controller()
    say("Restart, until ready", time.perf_counter() - began, "s", 15)
    settle(stack)
    say("Restart, until it has been quiet for 2 s", time.perf_counter() - began, "s")
    before = writes(team.admin)  # a sweep is due a minute after the start
    say(f"Idle for {idle} s, of a core", busy(stack, idle), "%", 2)
    written = writes(team.admin) - before
    say(" ".join(["Idle, writes but the Lease", *written]), written.total(), "", 0)
    say("Memory, after the restart", megabytes(stack), "MB", 400)
    say("A new Intent, against its time on an empty cluster", one_more(team) / alone, "x", 1.2)


def commands(team, file):
    file.write_text(yaml.safe_dump(small("planned")))
    for title, who, *command in (
        ("status", team.viewer, "status", "n0"),
        ("status, of 500 tasks", team.viewer, "status", "large"),
        ("inbox", team.approver, "inbox"),
        ("plan", team.admin, "plan", "-f", str(file)),
    ):
        say(f"intentctl {title}", seconds(who.intentctl, *command), "s", 1)


def every_tool(agent):
    """Yields a tool and its arguments at a time. Those that write get new Intents."""
    own, unplanned = small(fresh_name()), intent(fresh_name(), open_goal("aim", success=["true"]))
    yield "list_outcomes", {}
    yield "plan_intent", {"manifest": own}
    yield "submit_intent", {"manifest": own}
    yield "revoke_intent", {"name": own["metadata"]["name"]}
    yield "get_intent", {"name": "n0"}
    yield "wait_intent", {"name": "n0"}
    yield "query_subgraph", {"node": "n0"}
    yield "get_evidence", {"node": "n0"}
    yield "get_findings", {}
    yield "impact", {"node": "n0"}
    yield "semantic_diff", {"intent": "n0", "manifest": small("n0")}
    yield "get_boundary", {"intent": "n0"}
    agent.submit_intent(manifest=unplanned)
    tasks = [task(goal, "aim") for goal in small(fresh_name())["spec"]["goals"]]
    yield "propose_task_graph", {"name": unplanned["metadata"]["name"], "tasks": tasks}


def tools(team):
    with agents.in_process(team.agent) as agent:
        times = {tool: [] for tool in agent.tools()}
        for _ in range(3):
            for tool, arguments in every_tool(agent):
                times[tool].append(seconds(agent.call, tool, times=1, **arguments))
    for tool, took in times.items():
        assert took, f"the tool {tool} is not measured"
        say(f"MCP {tool}", statistics.median(took), "s", 1)


def pages(team):
    with console(team.approver) as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_program(), args=QUIET)
        base, _, token = link.partition("/#")
        page = browser.new_page(base_url=base)

        def show(path, wanted):
            page.goto("about:blank")
            page.goto(f"{path}#{token}")
            page.wait_for_selector(f"main:not([aria-busy]) {wanted}", state="attached")

        home = team.namespace
        listed = "/intents", "a[href*='/intents/']"
        say("Console, the first list after launch", seconds(show, *listed, times=1), "s", 1)
        for title, *target in (
            ("list", *listed),
            ("inbox", "/", "a[href*='/decisions/']"),
            ("decision", f"/decisions/{home}/n0/go", "button"),
            ("500-task graph", f"/intents/{home}/large", "svg a"),
            ("health", "/health", "h1"),
        ):
            say(f"Console, {title}", seconds(show, *target), "s", 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=10_000, help="Intents; default: %(default)s")
    parser.add_argument("--idle", type=int, default=60, help="seconds; default: %(default)s")
    options = parser.parse_args()
    if min(options.size, options.idle) < 1:
        parser.error("--size and --idle must be at least 1")
    if not browser_program():
        parser.error("chromium is not on PATH")
    with own_stack() as stack:
        team = Team(Api(stack))
        controller(stack, team, options.size, options.idle)
        run_all(team, [of_steps("large", tree(500))])
        commands(team, stack.root / "intent.yaml")
        tools(team)
        pages(team)


if __name__ == "__main__":
    main()
