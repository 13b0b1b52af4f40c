"""Choosing among capabilities, and moving on from one that fails."""

import json

import pytest

from tests.support import applied, config_map, intent, policy
from tests.support.commands import run_command
from tests.support.operators import completed, failed, undone_by
from tests.support.runs import data, decision, submit

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}


def plan(team):
    return team.admin.get("CapabilityPlan", "it")["spec"]


def explained(team, tools):
    tasks = run_command(team.author, "explain", "it", "-o", "json")
    return {
        c["capability"].removeprefix(tools.name("")): c["verdict"] for c in tasks[0]["candidates"]
    }


def test_the_cheapest_adequate_capability_wins_and_explain_says_why_the_others_lost(
    team, tools, cli
):
    winner, loser = tools.operator(), tools.operator()
    tools.offer("unchecked", loser, verify=[])
    tools.offer("broken", loser, verify=["outputs.("])
    tools.offer("mistyped", loser, inputSchema={"properties": {"n": TEXT}})
    tools.offer("forbidden", loser, allowed=False)
    tools.offer("writes", loser, effects=["production:write"])
    tools.offer("risky", loser, risk="High")
    tools.offer("dear", loser, cost=30)
    tools.offer("fair", winner, cost=20)
    limits = {"effects": {"denied": ["production:*"]}, "risk": {"ceiling": "Medium"}}
    goal = tools.goal("a", inputs={"n": 1})
    forecast = cli(team.admin, "plan", manifest=intent("it", goal, **limits))
    assert f"call {tools.name('fair')}" in forecast
    submit(team, goal, **limits).reaches("Succeeded")
    assert (len(winner.calls), loser.calls) == (1, [])
    verdicts = explained(team, tools)
    for name, why in {
        "fair": "chosen",
        "dear": "scores worse",
        "unchecked": "no validator",
        "broken": "spec.verify",
        "mistyped": "inputs.n",
        "forbidden": '"use"',
        "writes": "denied effect",
        "risky": "risk ceiling",
    }.items():
        assert why in verdicts[name], name
    (right,) = plan(team)["certificate"]["permissions"]
    assert (right["verbs"], right["names"]) == (["use"], [tools.name("fair")])


def test_a_missing_capability_or_right_blocks_the_whole_plan_until_it_is_there(team, tools):
    run = submit(team, applied("a", config_map("a")), tools.goal("b", dependsOn=["a"]))
    assert tools.name("done") in run.stalls("Blocked", "NoCapability")
    name = tools.offer("late", tools.operator(), allowed=False)
    assert f'"resourceNames":["{name}"]' in run.stalls("Blocked", "PermissionDenied")
    assert data(team, "a") is None
    tools.allow("late")
    run.reaches("Succeeded", run=1)


@pytest.mark.parametrize(
    ("own", "floor", "chosen"),
    [
        ({}, None, "cheap"),
        ({"latency": 1}, None, "quick"),
        ({"latency": 0}, {"latency": 1}, "quick"),
    ],
)
def test_preferences_and_policy_set_the_weights(team, tools, own, floor, chosen):
    tools.offer("cheap", tools.operator(), cost=1, latency="60s")
    tools.offer("quick", tools.operator(), cost=5, latency="1s")
    if floor:
        team.admin.create(policy(team.namespace, namespaces=[team.namespace], preferences=floor))
    submit(team, tools.goal("a"), preferences=own).reaches("Succeeded")
    assert plan(team)["bindings"][0]["capability"] == f"{tools.name(chosen)}@1.0.0"


def test_fewer_permissions_win_and_a_swap_changes_only_the_plans_hash(team, tools):
    operator = tools.operator()
    tools.offer("a-broad", operator, **undone_by(operator) | {"effects": ["a:write", "b:write"]})
    run = submit(team, tools.goal("a"), reservedDecisions=[decision("go", "a")])
    ask, before = run.asks(), plan(team)["certificate"]
    tools.offer("b-narrow", operator, **undone_by(operator))
    assert "b-narrow" in run.asks(other_than=ask)["summary"][0]
    after = plan(team)["certificate"]
    same = [before[part] == after[part] for part in ("intentHash", "taskGraphHash", "planHash")]
    assert same == [True, True, False]


def test_chained_types_decide_before_anything_runs(team, tools):
    right, wrong = tools.operator(lambda _: completed(id=1)), tools.operator()
    tools.offer("no-field", wrong, outputSchema={"properties": {"other": NUMBER}})
    tools.offer("text", wrong, outputSchema={"properties": {"id": TEXT}})
    tools.offer("reader", right, provides="read", inputSchema={"properties": {"id": NUMBER}})
    goals = tools.goal("a"), tools.goal("b", "read", {"id": "${{ goals.a.outputs.id }}"})
    run = submit(team, *goals)
    message = run.stalls("Blocked", "NoCapability")
    assert "which it does not give" in message and "does not fit goal b's inputs.id" in message
    tools.offer("number", right, outputSchema={"properties": {"id": NUMBER}}, cost=9)
    run.reaches("Succeeded")
    assert (right.calls[1]["parameters"], wrong.calls) == ({"id": 1}, [])


def ladder(tools, **last):
    broken, refuted, sound = (
        tools.operator(lambda _, r=result: r)
        for result in (failed("NO_API"), completed(good=False), completed(good=True))
    )
    tools.offer("api", broken, cost=1, verify=["outputs.good"])
    tools.offer("page", refuted, cost=2, verify=["outputs.good"])
    tools.offer("agent", sound, cost=10, verify=["outputs.good"], **last)
    return sound


def test_a_failure_escalates_with_a_record_and_is_judged_afresh(team, tools):
    sound = ladder(tools, effects=["web:write"])
    run = submit(team, tools.goal("a"))
    ask = run.asks("intentctl-default/irreversible")
    assert not sound.calls
    run.vote(ask)
    run.reaches("Succeeded")
    steps = [entry for entry in map(json.loads, run.lines()) if entry["event"] == "Escalated"]
    assert [(e["evidence"]["to"], e["evidence"]["spent"]) for e in steps] == [
        (tools.name("page"), 1),
        (tools.name("agent"), 3),
    ]
    assert "NO_API" in steps[0]["cause"]


@pytest.mark.parametrize("budget", [{"cost": 12}, {"escalations": 1}])
@pytest.mark.parametrize("by_policy", [False, True], ids=["intent", "policy"])
def test_escalation_stops_at_the_budget(team, tools, budget, by_policy):
    sound = ladder(tools)
    if by_policy:
        team.admin.create(policy(team.namespace, namespaces=[team.namespace], budget=budget))
    own = {"cost": 100, "escalations": 5} if by_policy else budget
    submit(team, tools.goal("a"), budget=own).stalls("Failed", "VerificationFailed")
    assert not sound.calls


def test_calls_side_by_side_share_one_budget(team, tools):
    tools.offer("dear", operator := tools.operator(), cost=4)
    goals = [tools.goal(name, inputs={"n": name}) for name in "abc"]
    run = submit(team, *goals, budget={"cost": 10})
    run.stalls("Blocked", "BudgetExceeded")
    # The block may overtake the two that were claimed, which are then not sent yet.
    assert run.events().count("Invoked") == 2 >= len(operator.calls)
    submit(team, *goals, budget={"cost": 20}).reaches("Succeeded")
    assert len(operator.calls) == 3


def test_a_call_that_may_have_had_an_effect_is_not_escalated(team, tools):
    mute, spare = tools.operator(lambda _: lambda handler: handler.say(500, b"")), tools.operator()
    tools.offer("mute", mute, **undone_by(mute), idempotent=True, attempts=1)
    tools.offer("spare", spare, **undone_by(spare), cost=5)
    run = submit(team, tools.goal("a"))
    run.stalls("Failed", "DeadLettered")
    run.retry()
    run.reaches("Failed", run=2)
    assert not spare.calls


@pytest.mark.parametrize(
    ("steps", "rivals", "jointly"), [(9, 2, True), (10, 2, False), (30, 1, True), (31, 1, False)]
)
def test_the_limits_of_a_joint_choice_count_finished_calls_too(team, tools, steps, rivals, jointly):
    """`file` is cheaper with an effect of its own, and leaner with the one that `mail` has."""
    idle, own, shared = tools.operator(), tools.operator(), tools.operator()
    for n in range(rivals):
        tools.offer(f"step-{n}", idle, "stepped", cost=n)
    mails, files = (undone_by(idle) | {"effects": [e]} for e in ("mail:write", "tickets:write"))
    tools.offer("mail", idle, "mailed", **mails)
    tools.offer("own", own, "filed", **files)
    tools.offer("shared", shared, "filed", **mails, cost=0.01)
    before = [tools.goal(f"s{n}", "stepped") for n in range(steps)]
    last = tools.goal("file", "filed", dependsOn=[goal["id"] for goal in before])
    submit(team, *before, tools.goal("mail", "mailed"), last).reaches("Succeeded")
    assert (len(shared.calls), len(own.calls)) == (jointly, not jointly)
