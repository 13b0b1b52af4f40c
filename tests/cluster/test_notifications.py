"""Notifications and log lines of the real controller."""

import base64
import json
import shlex
import time

import pytest

from tests.support import Api, Team, applied, config_map, eventually, manifest
from tests.support.operators import failed
from tests.support.receivers import TOKEN, Hook, write_receivers
from tests.support.runs import decision, settle, submit
from tests.support.world import failing, patched

WEB = applied("web", config_map("web", version="2"))
VARIABLE = "INTENTCTL_NOTIFY_FILE"


@pytest.fixture(scope="module")
def file(stack, api, tmp_path_factory):
    """The shared controller, started again with a file of receivers."""
    write_receivers(path := tmp_path_factory.mktemp("notify") / "notify.yaml")
    stack.stop_controller()
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(VARIABLE, str(path))
            stack.start_controller()
        settle(Team(api))
        yield path
    finally:
        write_receivers(path)


def logs(stack):
    return [json.loads(line) for line in stack.controller.log.read_text().split("\n")[:-1]]


def listen(team, file, *receivers):
    """Waits until the controller has these receivers."""
    tag = team.namespace
    named = [r | {"name": f"{r['name']}-{tag}", "namespaces": [tag]} for r in receivers]
    write_receivers(file, *named)
    eventually(
        lambda: any(named[0]["name"] in log.get("receivers", ()) for log in logs(team.admin.stack))
    )


def kinds(hook):
    return [event["type"].split(".")[2] for event in hook.bodies]


def test_a_decision_and_the_end_are_told_once_stored_whatever_other_receivers_do(team, file, cli):
    seen = []

    def look(_):
        seen.append(team.admin.get("Intent", "it").get("status", {}).get("phase"))
        return 200

    with Hook(look) as bus, Hook() as chat, Hook(hangs=True) as stuck:
        hanging = stuck.machines("stuck-bus"), stuck.people("stuck-chat")
        listen(team, file, *hanging, bus.machines(), chat.people())
        run = submit(team, WEB, reservedDecisions=[decision("go", "web")], lifecycle="Once")
        eventually(lambda: bus.bodies and chat.bodies and len(stuck.bodies) == 2)
        ask, (event,) = run.asks(), bus.bodies
        assert event["data"]["summary"] == ask["summary"]
        assert chat.bodies[0]["title"] == f"{team.namespace}/it: decision go waits"
        assert chat.bodies[0]["message"].splitlines() == [
            f"Run: {event['data']['command']}",
            "Question: go?",
            "Needs: 1 of group release-managers",
            f"Change: create ConfigMap {team.namespace}/web",
        ]
        command = shlex.split(event["data"]["command"])[1:]
        cli(team.approver, *command, "--digest", event["data"]["decision"]["digest"])
        eventually(lambda: len(bus.bodies) == len(chat.bodies) == 2)
    assert kinds(bus) == ["DecisionOpened", "RunSucceeded"]
    assert seen == ["AwaitingApproval", "Succeeded"]
    assert TOKEN not in team.admin.stack.controller.log.read_text()


@pytest.mark.parametrize("limit", ["timeout", "deadline"])
def test_a_reminder_comes_before_a_decision_times_out(team, file, limit):
    spec = {"reservedDecisions": [decision("go", "web", timeout="3s")]}
    if limit == "deadline":
        spec = {"reservedDecisions": [decision("go", "web")], "termination": {"deadline": "3s"}}
    with Hook() as bus:
        listen(team, file, bus.machines())
        submit(team, WEB, **spec)
        eventually(lambda: "RunFailed" in kinds(bus))
    assert kinds(bus) == ["DecisionOpened", "DecisionExpiring", "RunFailed"]
    opened, reminder, failure = (event["data"] for event in bus.bodies)
    assert reminder == opened and "timesOutAt" in reminder["decision"]
    assert limit in failure["summary"][0]
    assert failure["command"] == f"intentctl retry it -n {team.namespace}"


def test_the_deadline_of_a_scheduled_run_counts_from_its_time(team, file):
    spec = {"schedule": {"cron": "0 0 29 2 *"}, "termination": {"deadline": "1h"}}
    with Hook() as bus:
        listen(team, file, bus.machines())
        submit(team, WEB, reservedDecisions=[decision("go", "web")], **spec)
        (opened,) = eventually(lambda: bus.bodies)
    assert opened["data"]["decision"]["timesOutAt"].endswith("-02-29T01:00:00Z")


def test_a_moving_change_calls_people_once_and_shows_no_secret(team, file):
    secret = manifest("v1", "Secret", "s")
    team.admin.create(secret | {"stringData": {"password": "hunter2-hunter2"}})
    team.admin.create(config_map("web", version="1"))
    label = patched("label", secret | {"metadata": {"name": "s", "labels": {"a": "b"}}})
    goals = patched("web", config_map("web", version="2")), label
    with Hook() as bus, Hook() as chat:
        listen(team, file, bus.machines(), chat.people())
        run = submit(team, *goals, reservedDecisions=[decision("go", "web", "label")])
        first = run.asks("go")
        team.admin.patch("ConfigMap", "web", {"data": {"version": "1.5"}})
        run.asks("go", other_than=first)
        eventually(lambda: [event["subject"] for event in bus.bodies].count("go") == 2)
        settle(team)
        eventually(lambda: "succeeded" in chat.bodies[-1]["title"])
    assert sum("decision go " in message["title"] for message in chat.bodies) == 1
    told = json.dumps(bus.bodies + chat.bodies)
    assert f"Secret {team.namespace}/s" in told
    assert "hunter2" not in told and base64.b64encode(b"hunter2-h").decode() not in told


def test_log_lines_name_the_intent_run_task_and_invocation(team, tools):
    broken = tools.operator(lambda _: failed("NO"))
    tools.offer("broken", broken)
    submit(team, tools.goal("a")).reaches("Failed")
    lines = [log for log in logs(team.admin.stack) if log.get("namespace") == team.namespace]
    ids = {
        log["event"]: (log["intent"], log["run"], log.get("task"), log.get("invocation"))
        for log in lines
    }
    assert ids["Invoked"] == ids["CallFailed"] == ("it", 1, "a", broken.ids[0])
    assert ids["RunFailed"] == ("it", 1, None, None)
    assert {log["uid"] for log in lines} == {team.admin.get("Intent", "it")["metadata"]["uid"]}


@pytest.mark.slow
def test_a_restart_tells_nothing_again_and_keeps_the_reminder(new_stack, tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(file := tmp_path / "notify.yaml"))
    with Hook() as bus:
        write_receivers(file, bus.machines())
        team = Team(Api(stack := new_stack()))
        submit(team, applied("a", config_map("kept")), name="kept").reaches("Succeeded")
        submit(team, failing(), name="failed").reaches("Failed")
        submit(team, WEB, reservedDecisions=[decision("go", "web", timeout="40s")]).asks()
        eventually(lambda: len(bus.bodies) == 3)
        for expected in ("DecisionExpiring", "RunFailed"):
            stack.stop_controller()
            stack.start_controller()
            eventually(lambda: kinds(bus)[3:][-1:] == [expected], timeout=60)  # noqa: B023
    assert kinds(bus)[2:] == ["DecisionOpened", "DecisionExpiring", "RunFailed"]


@pytest.mark.slow
def test_no_reminder_comes_for_an_intent_that_is_decided_or_deleted(team, file):
    gate = [decision("go", "web", timeout="8s")]
    with Hook() as bus:
        listen(team, file, bus.machines())
        submit(team, WEB, name="deleted", reservedDecisions=gate).asks()
        team.admin.delete("Intent", "deleted")
        submit(team, WEB, reservedDecisions=gate).approve_until("Succeeded")
        time.sleep(9)
    assert kinds(bus) == ["DecisionOpened", "DecisionOpened", "RunSucceeded"]
