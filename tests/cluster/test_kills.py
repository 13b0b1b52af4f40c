"""SIGKILL at every boundary of claim, effect and commit, forward and in compensation.

One Intent is stopped at each boundary in turn: its request is held just before, or just after, it
takes effect. When all stand at theirs the controller is killed, and a new one must finish them.
"""

import json
import re
from collections import Counter, defaultdict
from itertools import product

import pytest

from intentctl.governance import packing
from tests.support import eventually
from tests.support.operators import completed, undone_by
from tests.support.proxy import WatchProxy
from tests.support.runs import submit
from tests.support.world import failing

MOMENTS = ("before", "after")
OF_CALLS = list(product(MOMENTS, ("claim", "effect", "commit"), ("a", "b", "undo/b", "undo/a")))
# How many other writes a run makes depends on what happens to be batched, so some are not reached.
BOUNDARIES = [*OF_CALLS, *product(MOMENTS, ["other write"], range(3))]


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


@pytest.mark.parametrize("lookups", [True, False], ids=["looked-up", "settled-by-a-person"])
def test_no_call_repeats_nothing_is_lost_and_every_intent_settles(proxy, team, tools, lookups):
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
