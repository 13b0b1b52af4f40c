"""A proposal is accepted only if it is for this very Intent, and covers it."""

import pytest

from intentctl.compiler.cel import CHOICE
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


CHOSEN = "decisions.go.option == 'yes'"
HAS_DATA = ["objects.all(o, has(o.data))"]


def choice(name="go", **fields):
    asked = {"id": name, "question": "?", "owners": {"groups": ["owners"]}}
    return asked | {"options": [{"id": "yes"}, {"id": "no"}]} | fields


def planned(it, *tasks):
    contract = compiled(offer(*tasks, to=it), to=it)
    assert contract.problem is None
    return contract.graph.tasks


def why_not(it, *tasks):
    return compiled(offer(*tasks, to=it), to=it).proposal.refused[0].why


def test_a_means_keeps_the_condition_of_an_open_end():
    it = stored(
        applied("prep", config_map("prep"), serves=["a"]),
        computed("first", {"ok": True}),
        open_goal("a", when=CHOSEN),
        open_goal("b", when="goals.first.outputs.ok"),
        reservedDecisions=[choice()],
    )
    tasks = planned(it, A | {"supports": ["a", "b"]})
    assert [[c.source for c in group] for group in tasks["prep"].when] == [[CHOSEN]]
    assert "prep" in tasks["ta"].needs


def test_a_goal_is_checked_again_after_the_writes_of_other_goals():
    it = stored(open_goal("a", success=HAS_DATA), open_goal("b"))
    tasks = planned(it, A, task(applied("tb", config_map("a"), dependsOn=["a"]), "b"))
    assert set(tasks["a.(again)"].needs) == {"a", "ta", "tb"}
    assert [c.source for c in tasks["a.(again)"].success] == [c.source for c in tasks["a"].success]
    assert "a.(again)" not in planned(it, A | {"supports": ["a", "b"]})


@pytest.mark.parametrize(("a", "b"), [({}, {"dependsOn": ["a"]}), ({"serves": ["b"]}, {})])
def test_a_goal_that_its_author_put_first_is_checked_once(a, b):
    it = stored(open_goal("a", success=HAS_DATA, **a), open_goal("b", **b))
    assert "a.(again)" not in planned(it, A, B)


def test_a_second_check_holds_no_choice_back():
    it = stored(
        open_goal("a", success=HAS_DATA, when=CHOSEN),
        open_goal("b", success=HAS_DATA, when="decisions.also.option == 'yes'"),
        reservedDecisions=[choice(), choice("also")],
    )
    tasks = planned(it, A, B)
    assert tasks[CHOICE + "go"].needs == tasks[CHOICE + "also"].needs == ()
    assert "a.(writes)" in tasks["a.(again)"].needs
    assert "tb" in tasks["a.(writes)"].needs


def test_the_cost_of_supports_is_limited():
    names, first = [f"g{n}" for n in range(10)], [f"c{n}" for n in range(200)]
    it = stored(*(computed(n, {}) for n in first), *(open_goal(n, dependsOn=first) for n in names))
    tasks = (A | {"id": f"t{n}", "supports": names} for n in range(91))
    assert "costs more than 200000" in why_not(it, *tasks)


def test_the_cost_of_second_checks_is_limited():
    it = stored(*(open_goal(f"g{n}", wait=True) for n in range(450)))
    tasks = (task(applied(f"t{n}", config_map(f"c{n}")), f"g{n}") for n in range(450))
    assert "checking 450 goals again" in why_not(it, *tasks)


def test_a_task_cannot_bring_a_choice_forward():
    release = applied("release", config_map("r"), dependsOn=["a"], when=CHOSEN)
    it = stored(open_goal("a"), release, reservedDecisions=[choice()])
    assert planned(it, A)[CHOICE + "go"].needs == ("a",)
    assert "it is asked after a" in why_not(it, A | {"success": ["decisions.go.option != ''"]})


def test_a_choice_still_comes_before_the_writes_that_it_covers():
    goals = open_goal("a"), open_goal("b", dependsOn=["a"])
    it = stored(*goals, reservedDecisions=[choice(goals=["b"])])
    assert planned(it, A, B)[CHOICE + "go"].needs == ()


@pytest.mark.parametrize("objects", [[], [{"kind": "List", "items": []}]])
def test_a_task_with_no_objects_is_refused_unless_it_prunes(objects):
    assert "task tb: objects is empty" in why_not(IT, A, B | {"inputs": {"objects": objects}})
    assert planned(IT, A, B | {"inputs": {"objects": objects, "prune": True}})


def test_a_goal_that_waits_needs_objects_to_wait_for():
    it = stored(open_goal("a", wait=True))
    assert "it waits for objects" in why_not(it, task(deleted("gone", config_map("a")), "a"))
    assert [check.source for check in planned(it, A)["a"].success] == ["size(objects) > 0"]
