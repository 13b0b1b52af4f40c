"""Which edits count as loosening a guard."""

import pytest

from intentctl.client.knowledge.loosening import loosened
from intentctl.compiler.compile import parse_spec
from tests.support import applied, config_map, intent
from tests.support.runs import decision

GOAL = applied("a", config_map("a"))
RULE = {"id": "c", "rule": "action.verb != 'delete'"}


def spec(**fields):
    return parse_spec(intent("it", GOAL)["spec"] | fields)


def goal(**fields):
    return {"goals": [GOAL | fields]}


@pytest.mark.parametrize(
    ("tight", "loose", "said"),
    [
        ({"nonGoals": [{"id": "n", "match": "true"}]}, {}, "non-goal n is removed"),
        ({"constraints": [RULE]}, {"constraints": [RULE | {"strength": "Soft"}]}, "c is Soft"),
        ({"reservedDecisions": [decision("d", "a")]}, {}, "decision d: it is removed"),
        (
            {"reservedDecisions": [decision("d", "a", quorum=2)]},
            {"reservedDecisions": [decision("d", "a")]},
            "quorum is lower",
        ),
        ({"effects": {"allowed": []}}, {}, "no longer limited"),
        ({"effects": {"allowed": []}}, {"effects": {"allowed": ["*:*"]}}, "*:* is allowed"),
        ({"effects": {"denied": ["pods:delete"]}}, {}, "no longer denied"),
        ({"risk": {"ceiling": "Low"}}, {}, "from Low to High"),
        ({"budget": {"cost": 0}}, {"budget": {"cost": 1}}, "cost is raised"),
        ({"budget": {"escalations": 1}}, {}, "escalations is raised"),
        ({"termination": {"deadline": "1h"}}, {}, "deadline is removed"),
        ({}, {"termination": {"onFailure": "Hold"}}, "no longer undone"),
        (goal(success=["true"]), {}, "success condition"),
        (goal(wait=True), {}, "readiness"),
        ({}, goal(keep=True), "never undone"),
        ({}, goal(inputs=GOAL["inputs"] | {"prune": True}), "deletes objects"),
    ],
)
def test_loosening_is_named_and_tightening_is_not(tight, loose, said):
    [line] = loosened(spec(**tight), spec(**loose))
    assert said in line
    assert loosened(spec(**loose), spec(**tight)) == []


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ({"constraints": [RULE | {"rule": "true"}]}, "may permit more"),
        ({"supersedes": "prod"}, "stops Intent prod"),
        ({"authorization": {"serviceAccountName": "root"}}, "another service account, root"),
    ],
)
def test_what_cannot_be_compared_counts_as_looser(edit, said):
    [line] = loosened(spec(constraints=[RULE]), spec(**{"constraints": [RULE]} | edit))
    assert said in line


def test_a_renamed_goal_and_a_dropped_question_hide_nothing():
    goal = {"id": "a", "outcome": "objects.applied", "success": ["true"]}
    asked = [{"id": "q", "question": "?", "blocks": ["a"]}]
    renamed = {"id": "b", "outcome": "objects.applied", "keep": True}
    assert loosened(spec(goals=[goal], openQuestions=asked), spec(goals=[renamed])) == [
        "goal b: it is never undone",
        "goal a is removed or renamed, and its own checks with it",
        "question q no longer holds back all that it did",
    ]
