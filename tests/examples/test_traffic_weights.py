"""examples/traffic-weights, judged by its operator's lines, a watch, and the audit log."""

import itertools
import json
import time
from decimal import Decimal

import pytest

from tests.support import Api, Team, applied, config_map, eventually
from tests.support.drafts import completion
from tests.support.examples import follow_readme, running
from tests.support.operators import Operator
from tests.support.runs import data, submit
from tests.support.world import writes

BALANCED = {"eu": 29 / 60, "us": 20 / 60, "ap": 11 / 60}
ERRATIC = ['{"delta": 1000}', "Send it all to ap.", '{"delta": -3}', '{"delta": 1.5}']


@pytest.fixture
def model():
    answers = itertools.cycle(ERRATIC)
    server = Operator(lambda _: lambda handler: handler.say(200, completion(next(answers))))
    yield server
    server.close()


def add_model(example, model):
    (capability,) = example.read("model.yaml")
    capability["spec"]["executor"]["model"]["url"] = model.url
    example.install(capability)


def steps(example):
    """(step, suggested, used) of each call of shift-weights."""
    return [tuple(map(float, line.split()[1:6:2])) for line in example.printed()]


def reach(example, step):
    eventually(lambda: any(taken[0] >= step for taken in steps(example)), 60, interval=0.002)


def revision(team):
    return team.admin.request("GET", team.admin.path("ConfigMap"))["metadata"]["resourceVersion"]


def every_write(team, run, since):
    """Pauses the loop, and checks and returns every version that the ConfigMap has had."""
    run.desire("Paused")
    run.reaches("Paused")
    query = f"watch=1&timeoutSeconds=1&resourceVersion={since}&fieldSelector=metadata.name=traffic"
    watch = team.admin.kubectl("get", "--raw", f"{team.admin.path('ConfigMap')}?{query}")
    versions = [json.loads(line)["object"] for line in watch.stdout.splitlines()]
    numbers = [int(version["metadata"]["annotations"]["step"]) for version in versions]
    assert numbers == list(range(1, len(writes(team)) + 1))
    assert {sum(map(Decimal, version["data"].values())) for version in versions} == {1}
    return [{name: float(w) for name, w in version["data"].items()} for version in versions]


def test_a_models_answer_is_clamped_or_done_without(team, model, tmp_path, cli):
    with running("traffic-weights", team, tmp_path) as example:
        add_model(example, model)
        since, run = revision(team), example.submit()
        reach(example, 3)
        shown = cli(team.viewer, "status", run.name)
        assert "Carried" in shown and '"eu":"0.' in shown
        first, second, *_ = every_write(team, run, since)
        assert steps(example)[:3] == [(1, 1000, 2), (2, 1, 1), (3, -3, 0.25)]
        assert BALANCED["ap"] < second["ap"] < first["ap"] < 0.8


@pytest.mark.slow
@pytest.mark.parametrize(
    "weights",
    [{"ap": "0.5"}, {"eu": "0.9", "ap": "-0.4"}, {"ap": "NaN"}, {"ap": "0", "elsewhere": "0.5"}],
)
def test_the_policy_refuses_other_weights_from_any_intent(team, tmp_path, weights):
    with running("traffic-weights", team, tmp_path):
        wrong = config_map("traffic", **{"eu": "0.5", "us": "0.5"} | weights)
        run = submit(team, applied("a", wrong))
        assert "weights-sum-to-one" in run.stalls("Blocked", "ConstraintViolated")
        assert data(team, "traffic") is None


@pytest.mark.slow
def test_it_converges_through_kills_and_the_loss_of_its_model(new_stack, model, tmp_path, cli):
    team = Team(Api(stack := new_stack(audit=True)))
    with running("traffic-weights", team, tmp_path) as example:
        add_model(example, model)
        since, run = revision(team), example.submit()
        for step, seconds in ((2, 0), (4, 0.01), (6, 0.025), (8, 0.5)):  # in and between runs
            reach(example, step)
            time.sleep(seconds)
            stack.kill_controller()
            stack.start_controller()
        reach(example, 10)
        model.close()
        reach(example, 20)
        versions = every_write(team, run, since)
        assert versions[-1] == pytest.approx(BALANCED, abs=0.002)
        taken = [step for step, _, _ in steps(example)]
        assert taken == sorted(taken) and set(taken) == set(range(1, int(taken[-1]) + 1))
        assert len(taken) - len(set(taken)) <= 4  # a pure call may be made again after a kill
        assert {used for step, _, used in steps(example) if step > 11} == {1}
        assert not {"ParametersChanged", "CapabilityChanged"} & set(run.events())

        team.admin.patch("Capability", "shift-weights", {"spec": {"version": "1.1.0"}})
        rate = {"op": "replace", "path": "/spec/goals/2/inputs/rate", "value": 0.5}
        team.author.patch("Intent", run.name, [rate], "json")
        run.desire("Active")
        eventually(lambda: {"ParametersChanged", "CapabilityChanged"} <= set(run.events()))
        cli(team.viewer, "verify", run.name)


@pytest.mark.slow
def test_the_readme(tmp_path, model):
    follow_readme("traffic-weights", tmp_path, MODEL_URL=model.url, MODEL="small")
    assert model.calls[0]["model"] == "small"
    assert "suggested 1000 used 2" in (tmp_path / ".dev/logs/steps.log").read_text()
