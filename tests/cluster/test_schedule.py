"""Recurring runs carry their state forward, and each is judged like any other."""

import json
import time

import pytest

from tests.support import Api, Team, applied, config_map, eventually
from tests.support.operators import completed, failed
from tests.support.runs import data, decision, settle, submit
from tests.support.world import writes

COUNTING = {"every": "1s", "initial": {"n": 0}, "carry": {"n": "${{ carried.n + 1 }}"}}


def counter(team, tools, behave=lambda _: completed(), **spec):
    """A call that may not be repeated unasked, with the count as its input."""
    tool = tools.operator(behave)
    tools.offer("tool", tool, idempotent=False)
    goal = tools.goal("call", inputs={"n": "${{ carried.n }}"})
    run = submit(team, goal, **{"schedule": COUNTING} | spec)
    return run, lambda: [call["parameters"]["n"] for call in tool.calls], tool


def test_state_is_carried_and_changes_are_announced(team, tools, cli):
    run, seen, tool = counter(team, tools)
    eventually(lambda: len(seen()) >= 2)
    tools.offer("tool", tool, idempotent=False, version="2.0.0", allowed=False)
    eventually(lambda: "CapabilityChanged" in run.events())
    run.reaches("Succeeded")
    team.author.patch("Intent", "it", {"spec": {"schedule": {"every": "1h"}}})
    eventually(lambda: "ParametersChanged" in run.events())
    eventually(lambda: run.status.get("schedule", {}).get("nextAt"))
    status = run.status
    assert seen() == list(range(status["schedule"]["carried"]["n"]))
    assert status["schedule"]["earlier"][0]["run"] == status["run"] - 1
    cli(team.viewer, "verify", "it")


def test_status_lists_and_counts_the_goals_and_not_what_carries_values(team, tools, cli):
    run, _, _ = counter(team, tools, schedule=COUNTING | {"every": "1h"})
    assert run.reaches("Succeeded")["progress"] == "1/1"
    (task,) = cli(team.viewer, "status", "it", "-o", "json")["tasks"]
    assert (task["id"], task["needs"]) == ("call", [])


def test_a_failed_run_hands_nothing_on_and_the_next_still_comes(team, tools):
    answers = iter([completed(), failed("NO")])
    run, seen, _ = counter(team, tools, lambda _: next(answers, completed()), lifecycle="Once")
    eventually(lambda: len(seen()) >= 4)
    run.desire("Paused")
    assert seen()[:4] == [0, 1, 1, 2]


def test_each_run_needs_its_own_vote(team, tools):
    run, seen, _ = counter(team, tools, reservedDecisions=[decision("go", "call")])
    run.vote(first := run.asks())
    run.asks(other_than=first)
    settle(team)
    assert seen() == [0]


def test_cron_waits_for_its_time_and_a_retry_does_not(team):
    run = submit(team, applied("a", config_map("a")), schedule={"cron": "0 0 29 2 *"})
    assert "-02-29T00:00:00Z" in run.reaches("Pending", "Scheduled")["schedule"]["nextAt"]
    assert writes(team) == []
    run.retry()
    run.reaches("Succeeded")
    assert data(team, "a") is not None


@pytest.mark.parametrize(
    ("schedule", "said"),
    [
        ({"cron": "61 * * * *"}, "minute"),
        ({"cron": "* * * * *", "timeZone": "../etc"}, "timeZone"),
        ({"every": "1s", "carry": {"m": 1}}, "no initial value 'm'"),
    ],
)
def test_a_bad_schedule_is_named(team, schedule, said):
    run = submit(team, applied("a", config_map("a")), schedule=schedule)
    assert said in run.stalls("Blocked", "InvalidSpec")


def test_only_a_policy_has_old_runs_deleted(team, tools, enact):
    def runs_kept():
        return {entry["run"] for entry in map(json.loads, run.lines())}

    run, seen, _ = counter(team, tools)
    eventually(lambda: len(seen()) >= 4)
    assert 1 in runs_kept()
    enact(scheduledRunsKept=2)
    eventually(lambda: min(runs_kept()) > 2)
    assert len(runs_kept()) >= 2


def test_runs_are_deleted_also_when_the_next_has_always_begun(team, enact):
    enact(scheduledRunsKept=2)
    goal = applied("a", config_map("count-${{ carried.n }}"))
    run = submit(team, goal, schedule=COUNTING, reservedDecisions=[decision("go", "a")])
    ask = None
    for _ in range(5):
        ask = run.asks(other_than=ask)
        time.sleep(1)  # so the next run is due when this one ends
        run.vote(ask)
    eventually(lambda: json.loads(run.lines()[0])["run"] > 1)


@pytest.mark.slow
def test_a_kill_neither_skips_nor_repeats_a_count(new_stack):
    team = Team(Api(stack := new_stack(audit=True)))
    goal = applied("a", config_map("count-${{ carried.n }}"))
    run = submit(team, goal, schedule=COUNTING)
    for count in (2, 4, 6):
        eventually(lambda count=count: data(team, f"count-{count}") is not None, interval=0.001)
        stack.kill_controller()
        stack.start_controller()
    run.desire("Paused")
    made = [name for _, _, name in writes(team)]
    assert made == [f"count-{n}" for n in range(len(made))]


def test_an_edit_does_not_repeat_a_call_before_its_time(team, tools):
    daily = COUNTING | {"every": "24h"}
    run, seen, _ = counter(team, tools, schedule=daily)
    run.reaches("Succeeded")
    team.author.patch("Intent", "it", {"spec": {"source": {"utterance": "a better wording"}}})
    run.reaches("Pending", "Scheduled")
    assert seen() == [0]


def test_nor_does_mending_an_edit_that_did_not_compile(team, tools):
    run, seen, _ = counter(team, tools, schedule=COUNTING | {"every": "24h"})
    run.reaches("Succeeded")
    for carried, standing in (("1 +", "Blocked"), ("carried.n + 2", "Pending")):
        carry = {"n": f"${{{{ {carried} }}}}"}
        team.author.patch("Intent", "it", {"spec": {"schedule": {"carry": carry}}})
        run.reaches(standing, "Scheduled" if standing == "Pending" else "InvalidSpec")
    assert (seen(), run.status["schedule"]["carried"]) == ([0], {"n": 1})
