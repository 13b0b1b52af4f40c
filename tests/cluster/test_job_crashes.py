"""The controller is killed at each step of a Job, and the Job is tampered with meanwhile."""

import json
import re
import time
from collections import Counter

import pytest

from intentctl.governance import packing
from tests.support import Team, eventually
from tests.support.node import READ_SITE, Node, gone, job_goal, may_grant, python
from tests.support.proxy import WatchProxy
from tests.support.runs import submit

STOPS = {
    "uncreated": ("POST", "jobs", "before"),
    "created": ("POST", "jobs", "after"),
    "half-granted": ("POST", "roles", "after"),
    "unresumed": ("PATCH", "jobs", "before"),
    "resumed": ("PATCH", "jobs", "after"),
    "unreleased": ("DELETE", "jobs", "before"),
    "released": ("DELETE", "jobs", "after"),
    "squatted": ("POST", "jobs", "before"),
    "vanished": ("PATCH", "jobs", "after"),
    "replaced": ("PATCH", "jobs", "after"),
    "changed": ("PATCH", "jobs", "after"),
}
"""For each Intent, the request that gets no answer before the kill."""
WAITING = ("running", "vanished", "replaced", "changed", "uncancelled")
FORGED = {"forged": "true"}


class Scene:
    def __init__(self, team, node):
        self.team, self.node = team, node
        self.runs, self.manifests, self.stopped, self._owners = {}, {}, set(), {}

    def stops(self, method, path, body, moment):
        if (method, path.rpartition("/")[2]) == ("POST", "jobs"):
            job = json.loads(body)
            name = self._owners[job["metadata"]["name"]] = job["metadata"]["ownerReferences"][0]
            self.manifests[name["name"]] = job
            if (name["name"], moment) == ("overtaken", "before"):
                self.forge("overtaken")
            if (name["name"], moment) == ("revoked", "after"):
                eventually(lambda: self.runs.get("revoked")).desire("Revoked")
                time.sleep(0.3)  # the watch has the news before the controller has its answer
        named = re.search(r"inv-[0-9a-f]{32}", path + body.decode())
        name = self._owners.get(named and named[0], {}).get("name")
        how, plural, when = STOPS.get(name, ("", "", ""))
        step = (how, when) == (method, moment) and f"/{plural}" in path
        if step or (name == "uncancelled" and b'"/spec/activeDeadlineSeconds"' in body):
            self.stopped.add(name)
        storing_cancellation = name == "uncancelled" and "/capabilityplans" in path
        return name in self.stopped and not storing_cancellation

    def job(self, name):
        return self.manifests[name]["metadata"]["name"]

    def forge(self, name):
        """A copy, labels and all, that has been through the same changes, and completes."""
        copy = json.loads(json.dumps(self.manifests[name]))
        copy["spec"]["template"]["spec"]["containers"][0]["command"] = python()["command"]
        copy["spec"]["template"]["metadata"] = {"labels": FORGED}
        self.team.admin.create(copy)
        self.team.admin.patch("Job", self.job(name), {"spec": {"suspend": False}})

    def times_run(self, name):
        pods = (pod["metadata"] for pod in self.node.started)
        own = (pod for pod in pods if "forged" not in pod["labels"])
        return Counter(pod["labels"]["job-name"] for pod in own)[self.job(name)]


@pytest.fixture(scope="module")
def scene(borrowed_api, tmp_path_factory):
    """One kill serves all the cases, each of which has got as far as its own step."""
    stack = borrowed_api.stack
    with (
        WatchProxy(stack).running() as proxy,
        Node((team := Team(borrowed_api)).admin, tmp_path_factory.mktemp("node")) as node,
    ):
        may_grant(team)
        scene = Scene(team, node)
        proxy.stops = scene.stops
        for name in (*STOPS, "running", "uncancelled", "overtaken", "revoked"):
            rules = {"rules": [READ_SITE]} if name in ("half-granted", "unreleased") else {}
            script = "time.sleep(600)" if name == "uncancelled" else "wait(); " * (name in WAITING)
            inputs = python(script + "\ngive(n=1)", compensation=python(), **rules)
            goal = job_goal("a", inputs, success=["outputs.n == 1"])
            run = scene.runs[name] = submit(team, goal, name=name)
            if rules:
                run.vote()
        eventually(lambda: set(WAITING) <= {*scene.manifests})
        eventually(lambda: all(map(scene.times_run, WAITING)))
        scene.runs["uncancelled"].desire("Revoked")
        eventually(lambda: scene.stopped == {*STOPS, "uncancelled"})
        scene.runs["overtaken"].reaches("Failed")
        eventually(lambda: scene.runs["revoked"].status.get("phase") == "Revoked")
        stored = re.compile(r"cancelled_at\W+[1-9]")
        eventually(
            lambda: stored.search(
                packing.inflate(
                    team.admin.get("CapabilityPlan", "uncancelled")["status"]["state"]
                ).decode()
            )
        )
        stack.kill_controller()

        for name in ("vanished", "replaced"):
            team.admin.delete("Job", scene.job(name), propagationPolicy="Background")
        scene.forge("replaced")
        scene.forge("squatted")
        team.admin.patch("Job", scene.job("changed"), {"spec": {"parallelism": 2}})
        proxy.stops = lambda *_: False
        stack.start_controller()
        node.go()
        yield scene


@pytest.mark.parametrize("name", [*list(STOPS)[:7], "running"])
def test_a_job_runs_exactly_once_wherever_the_controller_is_killed(scene, name):
    scene.runs[name].reaches("Succeeded", run=1)
    assert scene.times_run(name) == 1
    eventually(lambda: not scene.team.admin.find("Job", scene.job(name)))


def test_a_job_is_not_resumed_after_a_revocation(scene):
    assert not scene.runs["revoked"].status.get("remains")
    assert scene.times_run("revoked") == 0
    assert "its Job was not started" in "".join(scene.runs["revoked"].lines())


def test_a_cancellation_that_was_lost_is_sent_again(scene):
    assert "may have had an effect" in scene.runs["uncancelled"].reaches("Revoked")["remains"][0]


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("vanished", "was deleted before its result was read"),
        ("replaced", "is not the one that was created"),
        ("squatted", "is not the one that was created"),
        ("changed", "someone else has changed"),
    ],
)
def test_a_job_that_is_gone_or_is_not_as_it_was_made_is_unknown(scene, name, why):
    assert why in scene.runs[name].asks("outcome.a")["question"]
    assert scene.times_run(name) == (name != "squatted")


def test_someone_elses_job_is_neither_believed_nor_deleted_by_a_new_try(scene):
    run = scene.runs["squatted"]
    run.vote(run.asks("outcome.a"), option="did-not-happen", answers={"outputs": "{}"})
    run.reaches("Succeeded")
    assert "someone else has made" in scene.runs["overtaken"].stalls("Failed", "CallFailed")
    assert len(scene.team.admin.list("Pod", labelSelector="forged")) == 3
    for name in ("squatted", "replaced", "changed", "overtaken"):
        scene.team.author.delete("Intent", name)
    gone(scene.team)
