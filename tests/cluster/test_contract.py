"""Invariants, effects, risk, alternatives, conditions, priorities, means and open questions."""

import json

import pytest

from tests.support import applied, config_map, eventually, intent, manifest, policy, refused
from tests.support.runs import data, decision, submit
from tests.support.world import computed, deleted, observed, patched


def certificate(team):
    return team.admin.get("CapabilityPlan", "it")["spec"]["certificate"]


HEALTHY = {
    "id": "healthy",
    "description": "Two replicas stay available",
    "objects": [manifest("v1", "ConfigMap", "health")],
    "rule": "objects.all(o, int(o.data.available) >= 2)",
}


def available(team, number):
    team.admin.apply(config_map("health", available=str(number)), force="true")


def test_a_broken_invariant_suspends_a_run_even_after_its_vote(team):
    run = submit(
        team,
        applied("a", config_map("a")),
        invariants=[HEALTHY],
        reservedDecisions=[decision("go", "a")],
    )
    assert "health does not exist" in run.stalls("Blocked", "InvariantViolated")
    available(team, 2)
    ask = run.asks()
    run.reaches("AwaitingApproval")
    available(team, 1)
    run.vote(ask)
    assert "Two replicas stay available" in run.stalls("Blocked", "InvariantViolated")
    assert data(team, "a") is None
    available(team, 3)
    run.reaches("Succeeded", run=1)


@pytest.mark.parametrize("last", [False, True], ids=["next-step", "success"])
def test_a_step_that_breaks_an_invariant_holds_back_what_follows(team, last):
    available(team, 2)
    goals = [patched("drain", config_map("health", available="1"))]
    goals += [] if last else [applied("b", config_map("b"), dependsOn=["drain"])]
    run = submit(team, *goals, invariants=[HEALTHY])
    run.stalls("Blocked", "InvariantViolated")
    assert data(team, "b") is None
    available(team, 2)
    run.reaches("Succeeded")


@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ({"effects": {"allowed": ["configmaps:create"]}}, "EffectDenied"),
        ({"effects": {"allowed": []}}, "EffectDenied"),
        ({"effects": {"allowed": ["*:write"], "denied": ["config*:update"]}}, "EffectDenied"),
        ({"risk": {"ceiling": "Low"}}, "RiskExceeded"),
        ({"effects": {"allowed": ["configmaps:write"], "denied": ["*:delete"]}}, None),
        ({"risk": {"ceiling": "Medium"}}, None),
    ],
)
@pytest.mark.parametrize("by_policy", [False, True], ids=["intent", "policy"])
def test_effects_and_the_risk_ceiling_refuse_before_anything_runs(team, limit, reason, by_policy):
    team.admin.create(config_map("old", v="1"))
    if by_policy:
        team.admin.create(policy(team.namespace, namespaces=[team.namespace], **limit))
    goals = applied("a", config_map("a")), patched("b", config_map("old", v="2"), dependsOn=["a"])
    submit(team, *goals, **({} if by_policy else limit)).reaches(
        "Blocked" if reason else "Succeeded", reason
    )
    assert (data(team, "a") is None) == bool(reason)


def way(name, **data):
    return {"outcome": "objects.applied", "inputs": {"objects": [config_map(name, **data)]}}


def test_the_permitted_alternative_that_breaks_the_least_is_taken_and_kept(team):
    goal = applied(
        "a", config_map("forbidden"), alternatives=[way("costly"), way("cheap"), way("same")]
    )
    rules = [
        {"id": "never", "rule": "action.name != 'forbidden'"},
        {"id": "thrift", "rule": "action.name != 'costly'", "strength": "Soft", "weight": 5},
        {"id": "wish", "rule": "action.name == 'costly'", "strength": "Soft"},
    ]
    run = submit(team, goal, constraints=rules, reservedDecisions=[decision("go", "a")])
    assert "constraint wish" in run.asks()["cautions"][0]
    run.approve_until("Succeeded")
    assert [data(team, name) for name in ("forbidden", "costly", "cheap", "same")] == [
        None,
        None,
        {},
        None,
    ]
    assert {rule["id"]: rule["kept"] for rule in certificate(team)["constraints"]} == {
        "never": True,
        "thrift": True,
        "wish": False,
    }
    (started,) = (e for e in map(json.loads, run.lines()) if e["event"] == "TaskStarted")
    assert "never" in started["evidence"]["passedOver"][0]
    team.admin.delete("ConfigMap", "cheap")
    assert "cheap" in run.asks()["summary"][0]


def test_an_agents_rule_never_passes_as_a_persons(team):
    rules = [{"id": "a", "rule": "true"}, {"id": "b", "rule": "1 < 2", "source": "UserExplicit"}]
    inferred = {"id": "c", "rule": "2 < 3", "source": "Inferred"}
    goal = computed("g", {})
    submit(team, goal, by=team.agent, constraints=[*rules, inferred]).reaches("Succeeded")
    sources = [rule["source"] for rule in certificate(team)["constraints"]]
    assert sources == ["Inferred", "UserExplicit, as a service account claims", "Inferred"]
    for author, changes in (
        (team.agent, {"source": "UserConfirmed"}),
        (team.author, {"source": "UserExplicit"}),
        (team.author, {"source": "UserExplicit", "id": "renamed"}),
    ):
        with refused("Inferred"):
            submit(team, goal, by=author, constraints=[inferred | changes])
    submit(team, goal, constraints=[inferred | {"source": "UserConfirmed"}]).reaches("Succeeded")
    assert certificate(team)["constraints"][0]["source"] == "UserConfirmed"


def test_a_goal_whose_condition_is_false_is_skipped_and_not_judged(team):
    run = submit(
        team,
        computed("look", {"stale": False}),
        deleted(
            "clean", manifest("v1", "ServiceAccount", "agent"), when="goals.look.outputs.stale"
        ),
        applied("next", config_map("next"), dependsOn=["clean"]),
        nonGoals=[{"id": "keep", "match": "action.verb == 'delete'"}],
    )
    assert run.reaches("Succeeded")["progress"] == "3/3"
    assert team.admin.find("ServiceAccount", "agent") and data(team, "next") == {}


def test_goals_of_higher_priority_and_what_they_need_are_done_first(team):
    run = submit(
        team,
        applied("low", config_map("low"), priority=-1),
        applied("plain", config_map("plain")),
        applied("needed", config_map("needed")),
        applied("urgent", config_map("urgent"), dependsOn=["needed"], priority=5),
    )
    run.reaches("Succeeded")
    versions = {
        m["metadata"]["name"]: int(m["metadata"]["resourceVersion"])
        for m in team.admin.list("ConfigMap")
    }
    assert versions["needed"] < versions["urgent"] < versions["plain"] < versions["low"]
    moves = [event for event in run.events() if event in ("TaskStarted", "TaskSucceeded")]
    assert moves == ["TaskStarted", "TaskSucceeded"] * 4


def test_an_open_question_holds_back_only_the_goals_that_depend_on_it(team):
    questions = [
        {"id": "size", "question": "How many?", "type": "integer", "blocks": ["listed"]},
        {"id": "idle", "question": "Does it matter?"},
    ]
    goals = (
        applied("free", config_map("free")),
        applied("listed", config_map("listed")),
        applied("reader", config_map("reader", size="${{ string(answers.size + 1) }}")),
    )
    run = submit(team, *goals, openQuestions=questions)
    assert [q["id"] for q in run.reaches("NeedsClarification")["openQuestions"]] == ["size", "idle"]
    assert [data(team, name) for name in ("free", "listed", "reader")] == [{}, None, None]
    team.author.patch("Intent", "it", {"spec": {"answers": {"size": "many"}}})
    assert "integer" in run.stalls("Blocked", "InvalidSpec")
    team.author.patch("Intent", "it", {"spec": {"answers": {"size": 2}}})
    run.reaches("Succeeded")
    assert data(team, "reader") == {"size": "3"}


def test_assumptions_and_subjects_are_shown_and_nothing_irreversible_rests_on_an_assumption(team):
    spec = {
        "openQuestions": [{"id": "zone", "question": "Which zone?", "assume": "east"}],
        "assumptions": [{"id": "quiet", "statement": "Traffic is low", "reason": "it is night"}],
        "affectedSubjects": [
            {"id": "customers", "goals": ["a"]},
            {"id": "support", "goals": ["b"]},
        ],
        "reservedDecisions": [decision("go", "a")],
    }
    goal, other = applied("a", config_map("a", zone="${{ answers.zone }}")), computed("b", {})
    ask = submit(team, goal, other, **spec).asks()
    assert ask["affects"] == ["customers"]
    assert ask["cautions"] == [
        "assumes: Traffic is low (it is night)",
        "assumes: Which zone? east (not answered)",
    ]
    assert len(certificate(team)["assumptions"]) == 2
    tasks = eventually(lambda: team.admin.get("TaskGraph", "it"))["spec"]["tasks"]
    assert {task["id"]: task.get("affects") for task in tasks}["b"] == ["support"]
    run = submit(team, goal | {"irreversible": True}, other, **spec)
    assert "answer zone" in run.stalls("Blocked", "RiskExceeded")


@pytest.mark.parametrize("wanted", [True, False])
def test_a_means_runs_before_its_end_and_only_for_it(team, wanted):
    run = submit(
        team,
        observed("end", config_map("tool"), when="answers.wanted"),
        applied("means", config_map("tool"), serves=["end"]),
        openQuestions=[{"id": "wanted", "question": "?", "type": "boolean"}],
        answers={"wanted": wanted},
    )
    run.reaches("Succeeded")
    assert (data(team, "tool") is not None) == wanted
    coverage = eventually(lambda: team.admin.get("TaskGraph", "it"))["spec"]["coverage"]
    assert coverage["goals"][0] == {"id": "end", "by": ["end", "means"]}


def test_a_secret_cannot_be_written_inline_in_an_alternative_or_an_invariant(team):
    secret = manifest("v1", "Secret", "s", stringData={"key": "value"})
    other = {"outcome": "objects.applied", "inputs": {"objects": [secret]}}
    with refused("Secret"):
        team.author.create(intent("it", applied("a", config_map("a"), alternatives=[other])))
    with refused("stringData"):
        submit(team, computed("g", {}), invariants=[HEALTHY | {"objects": [secret]}])


def test_a_means_to_a_means_is_skipped_with_the_end(team):
    submit(
        team,
        applied("far", config_map("far"), serves=["near"]),
        applied("near", config_map("near"), serves=["end"]),
        applied("end", config_map("end"), when="answers.wanted"),
        openQuestions=[{"id": "wanted", "question": "?", "type": "boolean"}],
        answers={"wanted": False},
    ).reaches("Succeeded")
    assert [data(team, name) for name in ("far", "near", "end")] == [None, None, None]
