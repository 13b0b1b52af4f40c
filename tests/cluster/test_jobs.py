"""Jobs, under the real Job controller and a stand-in node."""

import json

from tests.support import applied, config_map, eventually
from tests.support.node import job_goal, python
from tests.support.runs import data, submit
from tests.support.world import failing

UNDONE = {"compensation": python()}


def gone(team, *kinds):
    def left():
        found = (item for kind in ("Job", "Pod", *kinds) for item in team.admin.list(kind))
        return [item for item in found if item["metadata"]["name"].startswith("inv-")]

    eventually(lambda: not left())


def evidence(run, event):
    entries = map(json.loads, run.lines())
    return next(entry["evidence"] for entry in entries if entry["event"] == event)


def test_a_job_runs_once_restricted_and_with_no_token_and_gives_outputs_and_a_log(team, node):
    labels = {"pod-security.kubernetes.io/enforce": "restricted"}
    team.admin.patch("Namespace", team.namespace, {"metadata": {"labels": labels}})
    script = "print('moved'); give(id=env['INTENTCTL_INVOCATION_ID'], token='TOKEN_FILE' in env)"
    goal = job_goal("move", python(script), success=["!outputs.token"])
    run = submit(team, goal, applied("note", config_map("note", id="${{ goals.move.outputs.id }}")))
    ask = run.asks("intentctl-default/irreversible")
    assert ask["summary"][0].startswith(f"run Job {team.namespace}/inv-*: python:3")
    assert not team.admin.list("Job")
    run.vote(ask)
    run.reaches("Succeeded")
    (pod,) = node.started
    assert data(team, "note") == {"id": pod["metadata"]["ownerReferences"][0]["name"]}
    assert evidence(run, "Answered")["log"] == "moved\n"
    gone(team)
    team.author.intentctl("verify", "it")


def test_a_failing_run_runs_the_compensation_with_the_jobs_outputs(team, node):
    undo = python("(scratch / 'undone').write_text(env['INTENTCTL_INPUTS'])")
    run = submit(team, job_goal("a", python("give(n=1)", compensation=undo)), failing("a"))
    assert not run.reaches("Failed").get("remains")
    assert json.loads((node.folder / "undone").read_text())["outputs"] == {"n": 1}
    gone(team)
