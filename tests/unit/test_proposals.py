"""A proposal is accepted only if it is for this very Intent, and covers it."""

import pytest

from intentctl.engine.sources import Sources
from intentctl.engine.wish import compile_contract
from tests.support import applied, config_map, intent
from tests.support.recipes import open_goal, proposal, task
from tests.support.runs import decision
from tests.support.world import computed, deleted, observed

A, B = task(applied("ta", config_map("a")), "a"), task(applied("tb", config_map("b")), "b")


def stored(*goals, **spec):
    return intent("it", *goals, **spec) | {"metadata": {"name": "it", "uid": "1"}}


IT = stored(
    open_goal("a", success=["objects.all(o, has(o.data))"]),
    open_goal("b"),
    computed("closed", {}),
    reservedDecisions=[decision("go", "b")],
)


def offer(*tasks, to=IT, trusted=True, **fields):
    graph = proposal(to, *tasks, **{"proposer": "planner"} | fields)
    return {"name": graph["metadata"]["name"], "spec": graph["spec"], "trusted": trusted}


def compiled(*offers, to=IT):
    return compile_contract("it", "shop", to["spec"], Sources((), offers, "1"))


@pytest.mark.parametrize(
    ("offered", "words"),
    [
        (offer(A, B, intentUid="2"), "another Intent of this name"),
        (offer(A, B, intent_hash="sha256:0"), "another revision"),
        (offer(A, B, serviceAccountName="weak"), "the Intent's service account, deployer"),
        (offer(A, B, proposer=None), "names no proposer"),
        (offer(A, B, trusted=False), "its proposer is unchecked"),
        (offer(A), "supports b"),
        (offer(B, task(computed("claim", {"objects": []}), "a")), "supports a"),
        (offer(A, task(observed("look", config_map("b")), "b")), "decision go is not kept"),
        (offer(B, task(deleted("gone", config_map("a")), "a")), "its success reads objects"),
        (offer(A, B | {"supports": ["closed"]}), "there is no open goal 'closed'"),
        (offer(A, B | {"id": "closed"}), "a goal of the Intent has this id"),
        (offer(A, B | {"dependsOn": ["b"]}), "cycle"),
        (offer(A, B | {"keep": True}), "keep: unknown field"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_why(offered, words):
    contract = compiled(offered)
    assert contract.problem.reason == "AwaitingProposal"
    assert words in contract.proposal.refused[0].why
    assert words in contract.problem.message


def test_the_newest_that_covers_the_intent_is_taken_and_its_coverage_worked_out():
    offers = offer(A, name="new"), offer(A, B, name="good"), offer(A, B, name="old")
    contract = compiled(*offers)
    assert contract.proposal.accepted == "good"
    assert [refusal.name for refusal in contract.proposal.refused] == ["new"]
    coverage = contract.published.coverage
    assert {row.id: row.by for row in coverage.goals}["a"] == ["a", "ta"]
    assert coverage.decisions[0].by == ["ta", "tb"]
    assert coverage.uncovered == []


def test_a_task_is_bound_by_every_goal_that_it_supports():
    it = stored(
        computed("first", {}),
        open_goal("a", keep=True, dependsOn=["first"], timeout="1m"),
        open_goal("b", irreversible=True, dependsOn=["a"], timeout="5s"),
        openQuestions=[{"id": "q", "question": "?", "blocks": ["b"]}],
    )
    both = compiled(offer(A | {"supports": ["a", "b"]}, to=it), to=it).graph.tasks["ta"]
    assert (both.keep, both.irreversible, both.timeout) == (False, True, 5)
    assert set(both.needs) == {"first", "question/q"}


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ({"id": "a"}, "give it an outcome"),
        (open_goal("a", inputs={"objects": []}), "give it an outcome"),
        (open_goal("a", success=["goals.ta.outputs.ok"]), "there is no goal 'ta'"),
    ],
)
def test_a_fault_of_the_intent_is_not_a_proposals_to_mend(goal, words):
    it = stored(goal)
    problem = compiled(offer(A, to=it), to=it).problem
    assert (problem.reason, words in problem.message) == ("InvalidSpec", True)
