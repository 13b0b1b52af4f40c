"""intentctl answer, and the choices that an approval makes."""

from typer.testing import CliRunner

from intentctl.cli.main import app
from tests.support import applied, config_map, intent
from tests.support.commands import flags
from tests.support.runs import data, decision, submit
from tests.support.world import computed


def test_answers_are_typed_checked_and_let_the_goal_run(team, cli):
    goal = applied("a", config_map("a", size="${{ string(answers.size * 2) }}"))
    run = submit(
        team, goal, openQuestions=[{"id": "size", "question": "How many?", "type": "integer"}]
    )
    run.reaches("NeedsClarification")
    shown = cli(team.author, "status", "it")
    assert "size: How many?" in shown and "intentctl answer it" in shown
    assert "needs an answer" in cli(team.author, "answer", "it", exits=1)
    for written, said in (("size=many", "integer"), ("sise=2", "did you mean"), ("2", "ID=VALUE")):
        assert said in cli(team.author, "answer", "it", written, exits=1)
    cli(team.author, "answer", "it", "size=21", "--wait")
    assert data(team, "a") == {"size": "42"}


def test_an_approval_states_the_option_and_answers_that_its_decision_asks_for(team, cli):
    gate = decision(
        "go",
        options=[{"id": "canary", "description": "A tenth"}, {"id": "full"}],
        answers=[{"id": "share", "question": "Which share?", "type": "integer"}],
        evidence=[{"id": "tests", "value": "goals.tests.outputs.passed"}],
    )
    chosen = config_map("a", how="${{ decisions.go.option }}-${{ decisions.go.answers.share }}")
    run = submit(
        team, computed("tests", {"passed": 12}), applied("a", chosen), reservedDecisions=[gate]
    )
    approve = "approve", "it", "--digest", run.asks()["digest"]
    refusal = CliRunner().invoke(app, [*approve, *flags(team.approver)], catch_exceptions=False)
    assert "canary: A tenth" in refusal.stdout and "passed = 12" in refusal.stdout
    assert refusal.exit_code == 1 and "--option" in refusal.stderr
    assert "one of" in cli(team.approver, *approve, "--option=all", exits=1)
    assert not team.admin.list("Approval")
    cli(team.approver, *approve, "--option=canary", "--answer", "share=10")
    run.reaches("Succeeded")
    assert data(team, "a") == {"how": "canary-10"}


def test_a_plan_keeps_to_a_choice_that_was_made(team, cli):
    goals = [
        applied(name, config_map("web", how=name), when=f"decisions.go.option == '{name}'")
        for name in ("canary", "full")
    ]
    gates = [decision("go", "canary", "full", options=[{"id": "canary"}, {"id": "full"}])]
    run = submit(team, *goals, reservedDecisions=gates)
    run.vote(option="canary")
    run.reaches("Succeeded")
    shown = cli(team.admin, "plan", manifest=intent("it", *goals, reservedDecisions=gates))
    assert "Certificate: Ready" in shown
    assert "update ConfigMap" not in shown
