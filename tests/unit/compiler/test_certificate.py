"""StaleWorldState is set by the engine, when a conditional write fails."""

import pytest

from intentctl.api.status import Problem, Reason
from intentctl.compiler.actions import Action, Preview, Target
from intentctl.compiler.certificate import certify
from intentctl.compiler.graph import Graph, Task

TARGET = Target("v1", "Pod", "pods", "home", "p")


def action(verb="create", method="apply", **parts):
    return Action("g", "builtin/objects.applied", verb, method, TARGET, **parts)


def certificate(*actions, problem=None, compensates=True, keep=False, **parts):
    graph = Graph({"g": Task("g", "objects.applied", keep=keep)})
    previews = {"g": Preview(actions, (TARGET,), **parts)}
    return certify("revision", graph, previews, problem, compensates=compensates)


@pytest.mark.parametrize(
    ("decisions", "provisional", "reason", "status"),
    [
        ((), False, None, "Ready"),
        ((), True, None, "InsufficientEvidence"),
        (("go",), True, None, "WaitingForApproval"),
        (("go",), True, Reason.PERMISSION_DENIED, "Blocked"),
        ((), False, Reason.NON_GOAL_VIOLATED, "Blocked"),
        ((), False, Reason.NO_CAPABILITY, "Unsupported"),
    ],
)
def test_the_gravest_finding_gives_the_status(decisions, provisional, reason, status):
    problem = reason and Problem(reason, "why")
    found = certificate(action(decisions=decisions), problem=problem, provisional=provisional)
    assert (found.status, found.decisions) == (status, [*decisions])
    assert found.unresolved == ["g"] * provisional


@pytest.mark.parametrize(
    ("taken", "level"),
    [
        (action("get", "read"), "None"),
        (action(), "Low"),
        (action("update"), "Medium"),
        (action(reversible=False), "High"),
    ],
)
def test_risk_follows_the_actions(taken, level):
    assert certificate(taken).risk.level == level


@pytest.mark.parametrize(
    ("taken", "options", "rights"),
    [
        (action(), {}, {"pods": "create delete get patch"}),
        (action(), {"compensates": False}, {"pods": "create get patch"}),
        (action(), {"keep": True}, {"pods": "create get patch"}),
        (
            action("delete", "delete"),
            {"selected": TARGET},
            {"pods": "create delete get list patch"},
        ),
        (
            action("delete", "evict", reversible=False),
            {},
            {"pods": "get", "pods/eviction": "create"},
        ),
    ],
)
def test_permissions_are_the_least_that_the_action_and_its_undo_need(taken, options, rights):
    found = certificate(taken, **options).permissions
    assert {right.resource: " ".join(right.verbs) for right in found} == rights


def test_the_world_state_follows_the_uid_and_the_changed_fields_only():
    def state(present=1, **metadata):
        old = {"metadata": {"uid": "a", "resourceVersion": "1"} | metadata}
        return certificate(action("update", present=present, old=old)).world_state

    assert state() == state(resourceVersion="2")
    assert len({state(), state(uid="b"), state(present=2)}) == 3
