"""intentctl status."""

import json
import subprocess
import sys

import pytest

from intentctl.api.names import GROUP
from tests.support import applied, config_map, eventually
from tests.support.runs import decision, submit


def gated(team, *goals):
    steps = applied("first", config_map("a")), applied("live", config_map("b"), dependsOn=["first"])
    run = submit(team, *steps, *goals, reservedDecisions=[decision("go", "live")])
    run.asks()
    return run


def test_it_says_what_it_waits_for_and_what_to_do(cli, team):
    run, it = gated(team), f"it -n {team.namespace}"
    said = cli(team.viewer, "status", "it")
    assert "└─ ✓ first  done\n   └─ ? live  awaiting approval" in said
    assert "Waiting for: go needs 1 approval from group release-managers\n" in said
    assert said.endswith(f"intentctl approve {it}\n")
    run.desire("Paused")
    run.reaches("Paused")
    assert cli(team.viewer, "status", "it").endswith(f"intentctl resume {it}\n")


def test_without_the_plan_it_shows_the_intents_own_status(cli, team):
    gated(team)
    who = team.admin.as_user("outsider")
    team.grant(who, ["get"], ["intents"], [GROUP])
    said = cli(who, "status", "it")
    assert "you cannot read its CapabilityPlan" in said
    assert "Waiting for: go needs 1 approval" in said


@pytest.mark.parametrize(
    ("size", "fan_in"),
    [(60, 1), pytest.param(500, 1, marks=pytest.mark.slow), (60, 60)],
    ids=["chain", "long", "dense"],
)
def test_a_large_graph_stays_readable(cli, team, size, fan_in):
    ids = ["live", *(f"t{n}" for n in range(size))]
    goals = [
        {"id": ids[n], "outcome": "value.computed", "dependsOn": ids[max(0, n - fan_in) : n]}
        for n in range(1, size + 1)
    ]
    gated(team, *goals)
    folded = cli(team.viewer, "status", "it").splitlines()
    assert len(folded) < 30
    assert any("? live" in line for line in folded)
    rows = [line for line in cli(team.viewer, "status", "it", "--all").splitlines() if "─" in line]
    assert len(rows) == size + 2
    assert max(map(len, rows)) < 100


def test_watching_redraws_a_terminal_until_the_run_ends(team, terminal):
    run = gated(team)
    screen = terminal(team.viewer, "status", "it", "--watch")
    screen.expect("awaiting approval")
    run.vote()
    screen.expect("all goals hold")
    assert screen.finish() == 0


def test_watching_makes_no_request_while_nothing_changes(team):
    run, who = gated(team), f"watcher-{team.namespace}"
    team.grant(
        team.admin.as_user(who), ["get", "list", "watch"], ["intents", "capabilityplans"], [GROUP]
    )

    def verbs():
        own = (e for e in team.audited() if e.get("impersonatedUser", {}).get("username") == who)
        return [event["verb"] for event in own]

    flags = "-o", "json", "-n", team.namespace, "--as", who
    command = [sys.executable, "-m", "intentctl", "status", "it", "--watch", *flags]
    environment = team.admin.stack.environment()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as watcher:
        try:
            assert json.loads(watcher.stdout.readline())["phase"] == "AwaitingApproval"
            eventually(lambda: verbs().count("watch") == 2)
            with pytest.raises(subprocess.TimeoutExpired):
                watcher.wait(1.5)
            # The Intent and its plan: once at the start, and once as each watch opens.
            assert 2 <= verbs().count("get") <= 6
            assert verbs().count("watch") == 2 and verbs().count("list") <= 2
            run.vote()
            assert json.loads(watcher.stdout.readlines()[-1])["phase"] == "Succeeded"
        finally:
            watcher.kill()
