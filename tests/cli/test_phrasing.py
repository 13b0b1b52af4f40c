"""intentctl compile and render."""

import json

import pytest

from tests.support import manifest
from tests.support.checkout import ROOT
from tests.support.recipes import recipe
from tests.support.runs import Run, settle

EXAMPLE = ROOT / "examples/scale-up.txt"
COMPILE = "compile", "--name", "it", "--service-account", "deployer"
GOAL = {"id": "a", "outcome": "value.computed", "inputs": {"who": "${{ params.who }}"}}


def greeting(text):
    return recipe("greeted", GOAL, takes=["who"], phrases=[{"language": "en", "text": text}])


@pytest.fixture
def submit_text(team, cli):
    labels = {"app": "web"}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "a", "image": "a"}]}}
    spec = {"replicas": 1, "selector": {"matchLabels": labels}, "template": pod}
    team.admin.create(manifest("apps/v1", "Deployment", "web", spec=spec))

    def submit(text):
        intent = cli(team.author, *COMPILE, "--cluster", "-o", "json", manifest=text)
        cli(team.author, "apply", manifest=intent)
        return Run(team, "it")

    return submit


def replicas(team):
    return team.admin.get("Deployment", "web")["spec"]["replicas"]


def test_a_chinese_text_is_held_to_its_rules_approved_run_and_rendered(team, cli, submit_text):
    text = f"""目標:把 web 擴容到 {{}} 個副本
非目標:不要重啟 Pod
限制:只在命名空間 {team.namespace}。最多 5 個副本。只使用來自 a.example 的映像
成功條件:`objects[0].spec.replicas > 1`
需要批准:由群組 release-managers 批准"""
    assert "a.example" in submit_text(text.format(3)).stalls("Blocked", "ConstraintViolated")
    text = text.replace("。只使用來自 a.example 的映像", "")
    assert "最多 5 個副本" in submit_text(text.format(6)).stalls("Blocked", "ConstraintViolated")
    run = submit_text(text.format(3))
    ask = run.asks("approval-1")
    assert replicas(team) == 1
    run.vote(ask)
    run.reaches("Succeeded")
    assert replicas(team) == 3
    assert cli(team.viewer, "render", "it").startswith("目標\uff1a將 web 擴縮到 3 個副本\n")
    assert "Non-goal: restart anything" in cli(team.viewer, "render", "it", "--language", "en")


def test_an_unexplained_do_not_holds_until_it_is_reworded_or_waived(team, cli, submit_text):
    text = "Goal: scale web to 2 replicas\nNon-goal: "
    run = submit_text(text + "do not touch the shop front")
    [question] = run.reaches("NeedsClarification")["openQuestions"]
    said = cli(team.author, "answer", "it", f"{question['id']}=I mean web", exits=1)
    assert "must be one of waive" in said
    team.author.patch("Intent", "it", {"spec": {"answers": {question["id"]: "ok"}}})
    run.stalls("Blocked", "InvalidSpec")
    settle(team)
    assert replicas(team) == 1
    team.author.patch("Intent", "it", {"spec": {"answers": None}})

    submit_text(text + "do not touch deployment web").stalls("Blocked", "NonGoalViolated")
    submit_text(text + "do not touch the shop front").reaches("NeedsClarification")
    cli(team.author, "answer", "it", f"{question['id']}=waive")
    run.reaches("Succeeded")
    assert replicas(team) == 2


def test_a_text_with_no_understood_goal_asks(submit_text):
    status = submit_text("Goal: make it fast").reaches("NeedsClarification")
    assert "make it fast" in status["openQuestions"][0]["question"]


def test_both_work_with_no_cluster(cli):
    intent = cli(None, *COMPILE, "-f", EXAMPLE, "--strict")
    assert cli(None, "lint", "--strict", manifest=intent).endswith("0 errors, 0 warnings\n")
    assert sorted(cli(None, "render", manifest=intent).splitlines()) == sorted(
        EXAMPLE.read_text().splitlines()
    )


def test_given_recipes_add_phrases(cli, tmp_path):
    (file := tmp_path / "recipe.json").write_text(json.dumps(greeting("greet {who}")))
    said = cli(None, *COMPILE, "--strict", manifest="Goal: greet kim", exits=3)
    assert "Not understood" in said and "apiVersion" not in said
    intent = cli(None, *COMPILE, "--recipes", file, "-o", "json", manifest="Goal: greet kim")
    assert intent["spec"]["goals"][0]["inputs"] == {"who": "kim"}


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Goal: x".encode("utf-16"), "save it as UTF-8"),
        (b" ", "says nothing"),
        (b"Goal: drain node a\nNon-goal: `action.verbs`", "non-goal non-goal-1"),
    ],
)
def test_bad_text_is_refused(cli, text, fault):
    assert fault in cli(None, *COMPILE, manifest=text, exits=1)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("greet {who} {when}", "it names {when}, which is not a parameter"),
        ("greet [{who}]", "it lacks the required parameter {who}"),
        ("greet ({who}", "must pair up"),
        ("{who}", "it needs a word of its own"),
        ("greet {who} {who}", "twice"),
    ],
)
def test_lint_reports_a_phrase_that_cannot_work(cli, text, fault):
    assert fault in cli(None, "lint", manifest=greeting(text), exits=3)
