"""Recipes under the real controller: expansion, pinning and admission."""

import pytest

from tests.support import applied, config_map, eventually, intent, manifest, refused
from tests.support.recipes import publishing, recipe
from tests.support.runs import data, decision, submit
from tests.support.world import computed, goal

USE = goal("site", "site.published", {"text": "${{ 'hel' + 'lo' }}"})
STATIC = goal("site", "site.published", {"text": "hello"})


def test_a_decision_on_the_goal_holds_its_children_and_outputs_flow_on(team):
    team.admin.create(publishing("1"))
    copy = applied(
        "copy", config_map("copy", text="${{ goals.site.outputs.objects[0].data.text }}")
    )
    checked = USE | {"success": ["objects[0].data.text == 'hello'"]}
    run = submit(team, checked, copy, reservedDecisions=[decision("go", "site")])
    ask = run.asks("go")
    assert data(team, "page") is None
    run.vote(ask)
    run.reaches("Succeeded")
    assert data(team, "copy") == {"text": "hello"}
    graph = eventually(lambda: team.viewer.get("TaskGraph", "it"))["spec"]
    assert {"id": "site", "by": ["site", "site.(params)", "site.page"]} in graph["coverage"][
        "goals"
    ]


def test_planning_judges_every_child_before_any_runs(team):
    first, second = applied("a", config_map("a")), applied("b", config_map("${{ params.name }}"))
    team.admin.create(recipe("two", first, second | {"dependsOn": ["a"]}, takes=["name"]))
    rule = {"id": "not-b", "match": "action.name == 'b'"}
    run = submit(team, goal("g", "two", {"name": "b"}), nonGoals=[rule])
    assert "goal g.b:" in run.stalls("Blocked", "NonGoalViolated")
    assert data(team, "a") is None


def test_a_blocked_run_goes_on_when_its_recipe_appears_and_is_mended(team):
    run = submit(team, STATIC)
    run.stalls("Blocked", "NoCapability")
    team.admin.apply(recipe("site.published", computed("c", {}), takes=["txt"]))
    assert "no parameter 'text'" in run.stalls("Blocked", "InvalidSpec")
    team.admin.apply(publishing("1"))
    run.reaches("Succeeded")
    assert data(team, "page") == {"text": "hello", "edition": "1"}


def test_built_in_outcomes_cost_no_request(team):
    def reads():
        return [event for event in team.audited() if event["objectRef"]["resource"] == "recipes"]

    submit(team, applied("g", config_map("c"))).reaches("Succeeded")
    assert reads() == []
    submit(team, STATIC, name="other").stalls("Blocked", "NoCapability")
    eventually(reads)


def test_plan_and_status_show_the_expansion_to_an_author(team, cli):
    team.admin.create(publishing("1"))
    origin = f"site.published by Recipe {team.namespace}/site.published-1.0.0 1.0.0"
    expected = [("site.page", "objects.applied"), ("site", origin)]

    def shown(*command, **options):
        said = cli(team.author, *command, "-o", "json", **options)
        return [(row["id"], row["outcome"]) for row in said["tasks"]]

    assert shown("plan", manifest=intent("it", STATIC)) == expected
    submit(team, STATIC).reaches("Succeeded")
    team.admin.delete("Recipe", "site.published-1.0.0")
    assert shown("status", "it") == expected


SECRET = manifest("v1", "Secret", "s", stringData={"key": "value"})
PLAIN = applied("a")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (recipe("r", applied("a", SECRET)), "values of a Secret"),
        (recipe("r", PLAIN, takes=[{"name": "o", "default": [SECRET]}]), "values of a Secret"),
        (recipe("r", PLAIN, outputs={"objects": [SECRET]}), "values of a Secret"),
        (
            recipe(
                "r", PLAIN | {"alternatives": [{"outcome": "o", "inputs": {"objects": [SECRET]}}]}
            ),
            "values of a Secret",
        ),
        (recipe("r", PLAIN | {"dependOn": []}), "unknown field spec.goals[0].dependOn"),
        (recipe("objects.applied", PLAIN), "cannot replace a built-in outcome"),
    ],
    ids=["goal", "default", "outputs", "alternative", "misspelt", "built-in"],
)
def test_admission_refuses(each_shared_team, body, words):
    with refused(words):
        each_shared_team.admin.create(body)
