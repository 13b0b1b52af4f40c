"""An Intent with only an utterance runs nothing until someone adopts a reading of it."""

import json

import pytest

from intentctl.api.draft import DRAFTED
from intentctl.api.names import API_VERSION
from tests.support import applied, config_map, manifest, refused
from tests.support.runs import Run, data, settle, submit
from tests.support.world import writes

SENTENCE = "Make a ConfigMap called web with v set to 2. Do not delete anything."
ACCOUNT = {"authorization": {"serviceAccountName": "deployer"}}


def utter(team, sentence=SENTENCE, by=None, **spec):
    body = manifest(API_VERSION, "Intent", "it", spec={"source": {"utterance": sentence}, **spec})
    (by or team.author).apply(body)
    return Run(team, "it")


def reading(outcome="objects.applied", item=None, **more):
    goal = {"outcome": outcome, "inputs": {"objects": [item or config_map("web", v="2")]}}
    return {"goals": [goal], "forbid": [], "needsApproval": False, "leftOut": [], **more}


@pytest.fixture
def model(tools):
    def serve(*readings, allowed=True, **spec):
        message = {"content": json.dumps({"readings": readings})}
        answer = {"choices": [{"message": message, "finish_reason": "stop"}]}
        server = tools.operator(lambda _: lambda handler: handler.say(200, answer))
        chat = {"url": server.url, "model": "m", "modelVersion": "1", "promptContract": "Be brief."}
        name = tools.offer("drafter", executor={"model": chat}, allowed=allowed, **spec)
        tools.team.admin.patch("Capability", name, {"spec": {"provides": DRAFTED}})
        return server

    return serve


def test_candidates_wait_in_the_status_and_the_adopted_one_runs(team, model, cli):
    server = model(reading())
    own = [{"id": "mine", "rule": "action.kind != 'Secret'"}]
    run = utter(team, constraints=own, **ACCOUNT)
    (candidate,) = run.reaches("NeedsClarification", "AwaitingAdoption")["drafts"]["candidates"]
    assert server.calls[0]["messages"][0]["content"].endswith("Be brief.")
    run.desire("Paused")
    run.reaches("Paused")
    run.desire("Active")
    run.reaches("NeedsClarification")
    assert candidate["id"] in str(cli(team.author, "adopt", "it", "-o", "json", exits=4))
    settle(team)
    assert (writes(team), len(server.calls), run.events().count("ModelAsked")) == ([], 1, 1)

    cli(team.viewer, "adopt", "it", "--pick", candidate["id"], exits=1)
    cli(team.agent, "adopt", "it", "--pick", candidate["id"])
    ask = run.asks("intentctl-default/agent-write")  # the adopter is an author
    assert (data(team, "web"), "drafts" in run.status) == (None, False)
    run.vote(ask)
    run.reaches("Succeeded")
    assert data(team, "web") == {"v": "2"}
    utter(team, constraints=own, **ACCOUNT)  # the same file again
    spec = team.admin.get("Intent", "it")["spec"]
    assert (spec["constraints"][0]["id"], run.status["run"]) == ("mine", 2)
    assert "delete" in spec["nonGoals"][0]["match"]
    cli(team.viewer, "verify", "it")


def test_the_adopter_names_the_account_and_must_be_allowed_to_use_it(team, cli):
    team.service_account("other")
    run = utter(team, "Goal: scale web to 3 replicas")
    (candidate,) = run.reaches("NeedsClarification")["drafts"]["candidates"]
    adopt = team.author, "adopt", "it", "--pick", candidate["id"]
    assert "--service-account" in cli(*adopt, exits=1)
    assert "may not use" in cli(*adopt, "--service-account", "other", exits=1)
    utter(team, "Goal: scale web to 4 replicas").reaches("NeedsClarification")
    assert "no candidate" in cli(*adopt, "--service-account", "deployer", exits=1)
    newer = run.status["drafts"]["candidates"][0]["id"]
    cli(team.author, "adopt", "it", "--pick", newer, "--service-account", "deployer")
    assert "web" in run.stalls("Blocked", "NotFound")


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        (None, "may not use it"),
        ({"nonGoals": [{"id": "inside", "match": "action.verb == 'call'"}]}, "inside"),
        ({"budget": {"cost": 1}}, "budget of 1"),
    ],
    ids=["rights", "policy", "budget"],
)
def test_no_utterance_goes_to_a_model_that_is_not_allowed(team, model, enact, rules, why):
    server = model(reading(), allowed=bool(rules), cost=2)
    if rules:
        enact(**rules)
    status = utter(team, **ACCOUNT).reaches("NeedsClarification", "NoCandidate")
    assert (why in str(status["drafts"]["notes"]), server.calls) == (True, [])


def test_nonsense_gives_no_candidate_and_a_retry_asks_again(team, model):
    server = model(reading(authorization={"serviceAccountName": "admin"}))
    run = utter(team, **ACCOUNT)
    run.reaches("NeedsClarification", "NoCandidate")
    run.retry()
    run.reaches("NeedsClarification", "NoCandidate", run=2)
    assert (len(server.calls), writes(team)) == (2, [])


def test_goals_need_an_account_and_an_intent_needs_goals_or_words(team):
    with refused("authorization.serviceAccountName is required"):
        utter(team, goals=[applied("a", config_map("a"))])
    with refused("goals is required"):
        utter(team, "", **ACCOUNT)


def test_a_candidate_is_not_merged_into_a_field_of_the_authors(team, cli):
    own = [{"id": "mine", "match": "action.kind == 'Secret'"}]
    run = utter(team, "Goal: scale web to 3\nNon-goal: delete anything", nonGoals=own, **ACCOUNT)
    (candidate,) = run.reaches("NeedsClarification")["drafts"]["candidates"]
    assert "spec.nonGoals" in cli(team.author, "adopt", "it", "--pick", candidate["id"], exits=1)
    with refused("cannot be taken away"):
        utter(team)


def test_with_no_account_it_asks_no_model_and_stops_no_other_intent(team, model):
    server, other = model(reading()), submit(team, applied("a", config_map("a")), name="other")
    other.reaches("Succeeded")
    status = utter(team, supersedes="other").reaches("NeedsClarification", "NoCandidate")
    assert ("no service account" in str(status["drafts"]), server.calls) == (True, [])
    assert other.status["phase"] == "Succeeded"
