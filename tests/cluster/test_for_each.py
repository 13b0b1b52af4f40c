"""forEach: every child is judged, budgets hold, and the lineage is kept."""

import json

import pytest

from intentctl.api.names import API_VERSION
from intentctl.engine import codec
from intentctl.engine.state import Plan
from intentctl.governance import packing
from tests.support import Api, Team, applied, config_map, eventually, manifest
from tests.support.operators import completed, failed
from tests.support.runs import data, decision, settle, submit
from tests.support.world import writes

SITE = {"/": ["/a", "/b", "/"], "/a": ["/b", "/c"], "/b": ["/dd", "/"], "/c": ["/e"]}


def computed(name, **inputs):
    return {"id": name, "outcome": "value.computed", "inputs": inputs}


def maps(names, each=(), **fields):
    child = config_map("${{ item }}", v="${{ item }}")
    each = {"items": "goals.list.outputs.names", **dict(each)}
    return computed("list", names=names), applied("m", child, forEach=each, **fields)


def outputs(run, task):
    flat = json.loads(packing.inflate(run.admin.get("CapabilityPlan", run.name)["status"]["state"]))
    return codec.decode(flat, Plan()).results[task].outputs


def made(team):
    return [name for _, _, name in writes(team)]


def test_one_vote_covers_the_frozen_batch_and_a_new_item_asks_again(team, cli):
    gate = {"reservedDecisions": [decision("go", "m")]}
    run = submit(team, *maps(["a", "b", "a"]), **gate)
    ask = run.asks()
    assert (len(ask["summary"]), made(team)) == (2, [])
    run.vote(ask)
    run.reaches("Succeeded")
    assert (data(team, "a"), data(team, "b")) == ({"v": "a"}, {"v": "b"})

    submit(team, *maps(["b", "c"]), **gate)
    (line,) = run.asks(other_than=ask)["summary"]
    assert ("/c" in line, data(team, "c")) == (True, None)
    status = run.approve_until("Succeeded")
    assert (sorted(made(team)), len(status["dropped"])) == (["a", "b", "c"], 1)

    team.admin.delete("ConfigMap", "b")
    assert "/b" in run.asks()["summary"][0]  # a repair is judged too
    run.approve_until("Succeeded")
    assert data(team, "b") == {"v": "b"}
    assert "m[b]" in cli(team.viewer, "status", "it")
    cli(team.viewer, "verify", "it")


def test_one_forbidden_child_keeps_all_from_starting(team):
    rule = {"id": "not-b", "match": "action.name == 'b'"}
    run = submit(team, *maps(["a", "b"], {"tolerate": 2}), nonGoals=[rule])
    assert "m[b]" in run.stalls("Blocked", "NonGoalViolated")
    settle(team)
    assert made(team) == []


def test_a_list_that_is_too_long_or_no_list_runs_nothing(team):
    long = submit(team, *maps(["a", "b", "c"], {"max": 2}))
    wrong = submit(team, *maps("abc"), name="wrong")
    assert "3 items, and forEach.max is 2" in str(long.reaches("Failed"))
    assert "must give a list" in str(wrong.reaches("Failed"))
    assert made(team) == []


def test_waves_stop_past_the_tolerance_and_the_run_is_undone(team):
    each, names = {"waves": [1, 2], "tolerate": 1}, ["a", "bad1", "c", "bad2", "e", "f", "g"]
    good = {"success": ["!item.startsWith('bad')"]}
    run = submit(team, *maps(names, each, **good))
    assert "forEach tolerates 1" in run.stalls("Failed", "VerificationFailed")
    assert (made(team)[0], "f" in made(team), data(team, "a")) == ("a", False, None)


def test_a_tolerated_failure_is_reported_and_not_pruned(team):
    goals = maps(["a", "bad"], {"tolerate": 1}, success=["item != 'bad'"])
    goals[1]["inputs"]["prune"] = True
    run = submit(team, *maps(["a", "bad", "c"]))
    run.reaches("Succeeded")
    submit(team, *goals)
    (line,) = run.asks("intentctl-default/deletion")["summary"]
    assert "/c" in line
    run.approve_until("Succeeded")
    assert [child["item"] for child in outputs(run, "m")["failed"]] == ["bad"]


def crawl(team, tools, cost=0, **each):
    site = tools.operator(lambda r: completed(links=SITE.get(r["parameters"]["url"], [])))
    schema = {"type": "object", "properties": {"links": {"type": "array"}}}
    tools.offer("fetch", site, cost=cost, outputSchema=schema)
    each = {"items": "['/']", "more": "outputs.links", "priority": "size(item)", **each}
    goal = tools.goal("m", inputs={"url": "${{ item }}"}, forEach=each)
    run = submit(team, goal, computed("count", n="${{ size(goals.m.outputs.results) }}"))
    run.reaches("Succeeded")
    return run, [call["parameters"]["url"] for call in site.calls]


def test_a_frontier_is_followed_once_for_each_key_with_its_lineage(team, tools):
    run, fetched = crawl(team, tools, maxDepth=2)
    found = outputs(run, "m")
    names = {child["id"]: child["item"] for child in found["results"]}
    lineage = {c["item"]: (names.get(c["parent"]), c["depth"]) for c in found["results"]}
    assert lineage == {
        "/": (None, 0),
        "/a": ("/", 1),
        "/b": ("/", 1),
        "/c": ("/a", 2),
        "/dd": ("/b", 2),
    }
    assert sorted(fetched) == sorted(lineage)
    assert [(child["item"], child["why"]) for child in found["left"]] == [("/e", "maxDepth")]
    assert outputs(run, "count") == {"n": 5}


def test_the_count_admits_the_most_pressing(team, tools):
    run, fetched = crawl(team, tools, max=4)
    assert sorted(fetched) == ["/", "/a", "/b", "/dd"]
    assert {child["why"] for child in outputs(run, "m")["left"]} == {"max"}


def test_the_cost_is_never_passed(team, tools):
    run, fetched = crawl(team, tools, cost=2, maxCost=5)
    assert (len(fetched), outputs(run, "m")["left"][0]["why"]) == (2, "maxCost")


def test_a_failed_call_is_tolerated_and_an_item_is_only_data(team, tools):
    tool = tools.operator(lambda r: failed("NO") if r["parameters"]["x"] == 1 else completed())
    tools.offer("tool", tool)
    each = {"items": "[dyn(1), dyn('$' + '{{ 1 + 1 }}')]", "tolerate": 1}
    run = submit(team, tools.goal("m", inputs={"x": "${{ item }}"}, forEach=each))
    run.reaches("Succeeded")
    assert [child["item"] for child in outputs(run, "m")["results"]] == ["${{ 1 + 1 }}"]


def test_a_decision_on_a_recipe_covers_the_children_inside_it(team):
    goal = applied(
        "m", config_map("${{ params.prefix + item }}"), forEach={"items": "params.names"}
    )
    parameters = [{"name": "names", "type": "array"}, {"name": "prefix"}]
    spec = {"provides": "maps.made", "version": "1.0.0", "parameters": parameters, "goals": [goal]}
    team.admin.create(manifest(API_VERSION, "Recipe", "maps", spec=spec))
    use = {"id": "r", "outcome": "maps.made", "inputs": {"names": ["a", "b"], "prefix": "x-"}}
    run = submit(team, use, reservedDecisions=[decision("go", "r")])
    assert (len(run.asks()["summary"]), made(team)) == (2, [])
    run.approve_until("Succeeded")
    run.desire("Revoked")
    run.approve_until("Revoked")
    assert eventually(lambda: data(team, "x-a") is None)


def test_a_false_condition_skips_it_and_an_empty_list_succeeds(team):
    submit(team, *maps(["a"], when="false")).reaches("Succeeded")
    submit(team, *maps([]), name="empty").reaches("Succeeded")
    assert made(team) == []


@pytest.mark.slow
def test_a_kill_in_the_middle_of_a_large_fan_repeats_and_loses_nothing(new_stack):
    stack = new_stack(audit=True)
    team, names = Team(Api(stack)), [f"n{n}" for n in range(2000)]
    run = submit(
        team,
        *maps(names, {"max": 2000, "waves": [1, 500]}),
        reservedDecisions=[decision("go", "m")],
    )
    ask = eventually(lambda: run.status.get("pendingDecisions"), 60)[0]
    stack.kill_controller()
    stack.start_controller()
    run.vote(ask)
    eventually(lambda: data(team, "n600"), timeout=90)
    stack.kill_controller()
    stack.start_controller()
    run.reaches("Succeeded", timeout=120)
    assert sorted(made(team)) == sorted(names)


def test_a_list_that_costs_too_much_fails_cleanly(team, tools):
    tools.offer("tool", tool := tools.operator(), cost=2)
    each = {"items": "[1, 2, 3]", "maxCost": 3}
    run = submit(team, tools.goal("m", inputs={"x": "${{ item }}"}, forEach=each))
    assert "maxCost" in run.stalls("Failed", "BudgetExceeded")
    assert len(tool.calls) <= 1


def test_in_a_later_run_too_the_last_wave_is_judged_before_the_first_starts(team):
    def goals(value):
        child = config_map("${{ item }}", v="${{ goals.f.outputs.v }}")
        return computed("f", v=value), applied(
            "m", child, forEach={"items": "['a', 'b']", "waves": [1]}
        )

    submit(team, *goals("1")).reaches("Succeeded")
    run = submit(team, *goals("2"), nonGoals=[{"id": "no", "match": "action.name == 'b'"}])
    run.stalls("Blocked", "NonGoalViolated")
    assert data(team, "a") == {"v": "1"}
