"""One bad Intent hurts only itself, and a large one works."""

import base64
import json
import random

import psutil
import pytest

from tests.support import Team, applied, config_map, eventually, intent
from tests.support.explosives import LOOPS, REPLACES, TYPES
from tests.support.runs import data, decision, submit
from tests.support.world import computed, failing, remains


def resident(process):
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


@pytest.mark.parametrize(
    ("place", "source"),
    [("input", REPLACES), ("success", LOOPS), ("rule", REPLACES), ("input", TYPES)],
    ids=["replaces-in-input", "loops-in-success", "replaces-in-rule", "types-in-input"],
)
def test_an_explosive_expression_is_refused_while_another_intent_goes_on(team, place, source):
    controller = psutil.Process(team.admin.stack.controller.pid)
    before, neighbour = resident(controller), Team(team.admin)
    value = f"is ${{{{ {source} }}}}" if place == "input" else ""
    goal = applied("g", config_map("a", v=value), success=[source] * (place == "success"))
    run = submit(team, goal, nonGoals=[{"id": "n", "match": source}] * (place == "rule"))
    submit(neighbour, applied("g", config_map("b"))).reaches("Succeeded")
    run.reaches("Failed" if place == "success" else "Blocked")
    stalled = run.condition("Stalled")
    assert "simplify it" in stalled["message"] or "budget" in stalled["message"]
    assert data(team, "a") is None
    assert team.admin.stack.controller.pid == controller.pid
    assert resident(controller) < before + (100 << 20)
    assert all(resident(worker) < 500 << 20 for worker in controller.children())


@pytest.mark.slow
def test_an_intent_of_a_mebibyte_is_gated_run_edited_and_undone(team, cli):
    def release(seed, *more):
        noise = random.Random(seed).randbytes  # which no compression shrinks
        texts = {f"m{n}": base64.b64encode(noise(196_000)).decode() for n in range(4)}
        goal = applied("g", *(config_map(name, v=text) for name, text in texts.items()))
        return texts, submit(team, goal, *more, reservedDecisions=[decision("go", "g")])

    def stored():
        return {f"m{n}": data(team, f"m{n}")["v"] for n in range(4)}

    for seed in (1, 2):
        texts, run = release(seed)
        run.vote()
        run.reaches("Succeeded", run=seed)
        assert stored() == texts
    assert remains(release(3, failing("g"))[1]) == []
    assert stored() == texts
    assert "verifies" in cli(team.viewer, "verify", "it")


@pytest.mark.slow
def test_two_thousand_goals_run(team, cli):
    goals = [computed(f"g{n}", {"n": n}) for n in range(20)]
    goals += [
        computed(f"g{n}", {"n": f"${{{{ goals.g{n - 20}.outputs.n + 20 }}}}"})
        for n in range(20, 1999)
    ]
    last = applied("last", config_map("a", v="n=${{ goals.g1998.outputs.n }}"))
    assert submit(team, *goals, last).reaches("Succeeded", timeout=90)["progress"] == "2000/2000"
    assert data(team, "a") == {"v": "n=1998"}
    assert "verifies" in cli(team.viewer, "verify", "it")


@pytest.mark.parametrize("depth", [300, 9000])
def test_an_intent_too_deep_for_any_parser_is_refused_and_stops_no_other(team, depth, cli):
    shell = json.dumps(intent("deep", computed("a", {"x": "@"})))
    text = shell.replace('"@"', '{"a":' * depth + "1" + "}" * depth)
    path = team.author.path("Intent")
    team.author.kubectl("create", "--raw", path, "-f", "-", stdin=text)
    submit(team, applied("a", config_map("a"))).reaches("Succeeded")
    eventually(lambda: "nest at most" in cli(team.author, "status", "deep"))
    team.author.kubectl("delete", "intent", "deep", "--wait=false")
