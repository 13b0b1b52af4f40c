"""SIGKILL at every boundary of claim, effect, commit and seal, forward and in compensation.

One Intent is stopped at each boundary in turn: its request is held just before, or just after, it
takes effect. When all stand at theirs the controller is killed, and a new one must finish them.
"""

import base64
import json
import re
import threading
from collections import Counter, defaultdict
from contextlib import contextmanager
from itertools import product

import pytest

from intentctl.governance import ledger, packing
from tests.support import applied, config_map, eventually
from tests.support.faults import killed
from tests.support.operators import completed, undone_by
from tests.support.proxy import WatchProxy
from tests.support.runs import decision, submit
from tests.support.world import failing

MOMENTS = ("before", "after")
OF_CALLS = list(product(MOMENTS, ("claim", "effect", "commit"), ("a", "b", "undo/b", "undo/a")))
OF_SEALING = list(product(MOMENTS, ["seal"]))
# How many other writes a run makes depends on what happens to be batched, so some are not reached.
BOUNDARIES = [*OF_CALLS, *OF_SEALING, *product(MOMENTS, ["other write"], range(3))]


@pytest.fixture(scope="module")
def api(borrowed_api):
    return borrowed_api


@pytest.fixture(scope="module")
def proxy(api):
    with WatchProxy(api.stack).running() as proxy:
        yield proxy


class Boundaries:
    """Intent `k-N` is stopped at the Nth of BOUNDARIES."""

    def __init__(self):
        self.stopped, self.armed = {}, True
        self.written, self.others = Counter(), Counter()

    def stops(self, intent, *here):
        if self.armed and (target := BOUNDARIES[int(intent.removeprefix("k-"))]) in here:
            self.stopped[intent] = target
        return self.armed and intent in self.stopped

    def commit(self, method, path, body, moment):
        if method == "POST" and path.endswith("/records"):
            spec = json.loads(body)["spec"]
            sealing = "entries" in spec and spec["intent"].startswith("k-")
            return sealing and self.stops(spec["intent"], (moment, "seal"))
        if method == "GET" or "/capabilityplans" not in path or not body:
            return False
        plan = json.loads(body)
        intent, entries = (
            plan["spec"]["intent"],
            map(json.loads, packing.lines_in(plan["status"]["entries"])),
        )
        new = [entry for entry in entries if entry["n"] >= self.written[intent]]
        if moment == "after" and new:
            self.written[intent] = new[-1]["n"] + 1
        names = {"Invoked": "claim", "Answered": "commit"}
        # One write can commit a result and claim the next call.
        carried = (e for e in new if e["event"] in names)
        here = [(moment, names[e["event"]], re.sub("/.*/", "/", e["task"])) for e in carried]
        if not here:
            here = [(moment, "other write", self.others[intent, moment])]
            self.others[intent, moment] += 1
        return self.stops(intent, *here)


@pytest.mark.parametrize(
    "lookups",
    [True, pytest.param(False, marks=pytest.mark.slow)],
    ids=["looked-up", "settled-by-a-person"],
)
def test_no_call_repeats_nothing_is_lost_and_all_settle(proxy, team, tools, cli, lookups):
    boundaries, effects, done = Boundaries(), defaultdict(list), {}

    def behave(request):
        intent, inputs = request["policy_ref"].partition("/")[2], request["parameters"]
        undoing, invocation = "invocationId" in inputs, request["invocation_id"]
        step = f"undo/{inputs['outputs']['step']}" if undoing else inputs["step"]
        if boundaries.stops(intent, ("before", "effect", step)):
            del operator.results[invocation]  # the request is lost on its way
            return lambda _: operator.released.wait()
        effects[intent].append(step)
        done[invocation] = operator.results[invocation] = completed(step=step)
        if boundaries.stops(intent, ("after", "effect", step)):
            return lambda _: operator.released.wait()
        return done[invocation]

    operator = tools.operator(behave, lookups=lookups)
    tools.offer("desk", operator, **undone_by(operator), concurrency=100)
    first = tools.goal("a", inputs={"step": "a"})
    second = tools.goal("b", inputs={"step": "b"}, dependsOn=["a"])
    proxy.stops = boundaries.commit
    goals = first, second, failing("b")
    runs = [submit(team, *goals, name=f"k-{n}") for n in range(len(BOUNDARIES))]

    def standing(run):
        return run.name in boundaries.stopped or run.status.get("phase") == "Failed"

    eventually(lambda: all(map(standing, runs)))
    eventually(lambda: {*boundaries.stopped.values()} >= {*OF_SEALING}, timeout=60)
    team.admin.stack.kill_controller()
    reported = {run.name: run.lines() for run in runs}
    boundaries.armed = False
    team.admin.stack.start_controller()
    assert set(boundaries.stopped.values()) >= set(OF_CALLS)

    settled = 0
    for run in runs:
        status = eventually(lambda: run.status.get("phase") in ("Failed", "Blocked") and run.status)  # noqa: B023
        if status["phase"] == "Blocked":
            assert not lookups, status
            ask, settled = run.asks(), settled + 1
            result = next((r for id, r in done.items() if id in ask["question"]), None)
            outputs = json.dumps(result["outputs"] if result else {})
            option = "happened" if result else "did-not-happen"
            run.vote(ask, option=option, answers={"outputs": outputs})
        run.reaches("Failed", "VerificationFailed")
        assert effects[run.name] == ["a", "b", "undo/b", "undo/a"], boundaries.stopped.get(run.name)
        assert run.condition("WorldReverted")["status"] == "True"
        assert run.lines()[: len(reported[run.name])] == reported[run.name]
    assert bool(settled) != lookups

    for run in (runs[BOUNDARIES.index(boundary)] for boundary in OF_SEALING):
        uid = team.admin.get("Intent", run.name)["metadata"]["uid"]
        team.author.delete("Intent", run.name)
        eventually(lambda: not team.admin.find("CapabilityPlan", run.name))  # noqa: B023
        assert run.lines()[:-1] == reported[run.name] and run.events()[-1] == "Deleted"
        assert ledger.follow(run.lines(), ledger.genesis(uid))
        assert "verifies" in cli(team.viewer, "verify", run.name)


@contextmanager
def killed_after(proxy, team, method, name):
    """The block leads to this write of a ConfigMap. The controller dies before it has the answer.
    Yields a dict that then gets the ConfigMaps as the kill left them."""
    reached, left = threading.Event(), {}
    boundary = method, team.admin.path("ConfigMap", name), "after"

    def stops(method, path, body, moment):
        if there := (method, path, moment) == boundary:
            reached.set()
        return there

    proxy.stops = stops
    yield left
    assert reached.wait(60)
    with killed(team.admin):
        proxy.stops = lambda *_: False
        left |= config_maps(team)


def config_maps(team):
    found = {each["metadata"]["name"]: each for each in team.admin.list("ConfigMap")}
    found.pop("kube-root-ca.crt", None)
    return found


@pytest.mark.parametrize("length", [50, pytest.param(150, marks=pytest.mark.slow)])
def test_a_run_killed_between_unclaimed_steps_ends_and_can_still_be_undone(
    proxy, team, cli, length
):
    team.admin.create(config_map("m0", v="old"))
    chain = [
        applied(f"s{n}", config_map(f"m{n}", v="new"), dependsOn=[f"s{n - 1}"] * (n > 0))
        for n in range(length)
    ]
    chain[0]["inputs"]["takeOwnership"] = True
    last = applied("last", config_map("last"), dependsOn=[chain[-1]["id"]])
    with killed_after(proxy, team, "PATCH", "m20") as made:
        run = submit(team, *chain, last, reservedDecisions=[decision("go", "last")])
    assert len(made) == 21
    ask = run.asks()
    assert made.items() <= config_maps(team).items(), "a write was repeated"
    with killed_after(proxy, team, "DELETE", "m30") as kept:
        run.vote(ask, verdict="Reject")
    assert len(kept) == 30
    run.stalls("Failed", "Rejected", timeout=60)
    assert {name: each["data"] for name, each in config_maps(team).items()} == {"m0": {"v": "old"}}
    assert run.condition("WorldReverted")["status"] == "True"
    plan = team.admin.get("CapabilityPlan", "it")
    head = ledger.follow(run.lines(), ledger.genesis(plan["spec"]["intentUid"]))
    assert head == plan["status"]["head"]
    envelope = json.loads(cli(team.viewer, "attest", "it"))
    certified = json.loads(base64.b64decode(envelope["payload"]))["predicate"]
    forward = [write for write in certified["changes"] if not write.get("undo")]
    assert len({write["object"] for write in forward + certified["unconfirmed"]}) == length
    assert certified["complete"]
    assert "verifies" in cli(team.viewer, "verify", "it")
