"""`intentctl draft`, with a model on loopback and a real cluster."""

import json

import pytest
import yaml
from typer.testing import CliRunner

from intentctl.cli.main import app
from tests.support import config_map
from tests.support.commands import flags
from tests.support.drafts import on, reading, saying
from tests.support.runs import Run, data

DRAFT = "draft", "--service-account", "deployer", "--name", "it"
SENTENCE = "Set version to 2.0 in the ConfigMap web"
SET = on("applied", config_map("web", version="2.0"))
DELETE = on("deleted", {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "web"}})


@pytest.fixture(autouse=True)
def _no_model(monkeypatch):
    for name in ("MODEL_URL", "MODEL", "CHEAP_MODEL", "MODEL_KEY"):
        monkeypatch.delenv(f"INTENTCTL_{name}", raising=False)


@pytest.fixture
def model(tools, monkeypatch):
    def serve(*readings):
        server = tools.operator(saying(*readings))
        monkeypatch.setenv("INTENTCTL_MODEL_URL", server.url)
        monkeypatch.setenv("INTENTCTL_MODEL", "any")
        return server

    return serve


def draft(team, *arguments, exits=0, stdin=None):
    given = [*DRAFT, *arguments, *flags(team.author)]
    result = CliRunner().invoke(app, given, input=stdin, catch_exceptions=False)
    assert result.exit_code == exits, result.output
    return result


def test_it_stores_nothing_and_approvers_of_what_it_prints_see_what_was_inferred(
    team, cli, model, monkeypatch
):
    server = model(reading(SET, needsApproval=True, forbid=["delete"]))
    monkeypatch.setenv("INTENTCTL_MODEL_KEY", "sk-0123456789\n")
    result = draft(team, "-", stdin=f"\ufeff{SENTENCE}\r\n")
    assert server.headers[0]["Authorization"] == "Bearer sk-0123456789"
    assert "sk-0123456789" not in result.output
    assert "Assumes: The request means: objects-applied (Inferred" in result.stderr
    assert "Prediction: it is likely to need approval" in result.stderr
    assert team.admin.list("Intent") == []
    assert yaml.safe_load(result.stdout)["spec"]["source"] == {"utterance": SENTENCE}
    cli(team.author, "apply", manifest=result.stdout)
    ask = (run := Run(team, "it")).asks()
    assert "Inferred by a model" in ask["cautions"][0]
    assert data(team, "web") is None
    run.vote(ask)
    run.reaches("Succeeded")
    assert data(team, "web") == {"version": "2.0"}


def test_with_no_terminal_a_question_prints_no_intent_until_one_is_picked(team, model):
    model(reading(DELETE), reading(SET))
    result = draft(team, SENTENCE, exits=4, stdin="1\n")
    assert result.stdout == ""
    found = json.loads(draft(team, SENTENCE, "-o", "json", exits=4).stdout)
    assert found["intent"] is None
    (deleting,) = found["questions"][0]["answers"]["objects.deleted"]
    assert f"--pick {deleting}" in result.stderr
    picked = json.loads(draft(team, SENTENCE, "--pick", deleting, "-o", "json").stdout)
    assert picked["intent"]["spec"]["goals"][0]["outcome"] == "objects.deleted"
    assert draft(team, SENTENCE, "--pick", "0" * 12, exits=3).stdout == ""


def test_on_a_terminal_it_asks_and_a_models_text_stays_text(team, model, terminal):
    model(reading(DELETE), reading(on("applied", config_map("web", version="\x1b[2J\u202e"))))
    screen = terminal(team.author, *DRAFT, SENTENCE)
    screen.expect("Answer (1-3): ")
    screen.type("yes")
    screen.expect("Answer (1-3): ")
    screen.type("2")
    screen.expect("outcome: objects.deleted")
    assert screen.finish() == 0
    assert "\x1b[2J" not in screen.output
    assert "\u202e" not in screen.output


@pytest.mark.parametrize(
    ("arguments", "exits", "why"),
    [
        (["Make it nice"], 3, "need a model"),
        ([" "], 1, "1 to 16384 characters"),
        (["a", "--model", "m"], 1, "neither has a default"),
        (["a", "--model", "m", "--model-url", "http://me:pw@127.0.0.1/"], 1, "model.url"),
        (["a", "--name", "Not Valid"], 1, "cannot name an Intent"),
    ],
)
def test_bad_input_is_named(team, arguments, exits, why):
    result = draft(team, *arguments, exits=exits)
    assert why in result.stderr
    assert "pw@" not in result.output
    assert result.stdout == ""
