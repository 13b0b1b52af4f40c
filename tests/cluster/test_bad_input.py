"""A faulty Intent starts nothing, and its message names the place."""

from tests.support import applied, config_map, manifest
from tests.support.runs import data, submit
from tests.support.world import computed, given, goal, meta, observed, patched, writes

FAULTS = {
    "cycle": (
        [computed("a", {}, dependsOn=["b"]), computed("b", {"v": "${{ goals.a.outputs }}"})],
        "a -> b -> a",
    ),
    "unknown-goal": (
        [computed("a", {}, dependsOn=["fime"])],
        "goal a: dependsOn: there is no goal 'fime'; did you mean 'fine'?",
    ),
    "bad-input-cel": (
        [applied("a", config_map("a", v="${{ 1 + }}"))],
        "goal a: inputs.objects[0].data.v: line 1, column",
    ),
    "bad-success-cel": ([computed("a", {}, success=["true", "1 + 1"])], "goal a: success[1]"),
    "unknown-kind": (
        [applied("a", manifest("v1", "ConfigMpa", "x"))],
        "goal a: ConfigMpa x in v1: there is no kind 'ConfigMpa'; did you mean 'ConfigMap'?",
    ),
    "unknown-group": (
        [applied("a", manifest("example.com/v1", "Thing", "x"))],
        "goal a: Thing x in example.com/v1: the cluster serves no such apiVersion",
    ),
    "unknown-input": ([given(applied("a"), prnue=True)], "goal a: inputs.prnue: unknown field"),
    "selector-without-max": (
        [goal("a", "pods.evicted", {"selector": {}})],
        "goal a: inputs: selector and max go together",
    ),
    "path-in-a-name": ([observed("a", config_map("../secrets/s"))], "is not a valid name"),
    "annotations-as-text": (
        [patched("a", meta(manifest("v1", "Secret", "s"), annotations="x"))],
        "goal a: inputs.objects[0]: metadata.annotations",
    ),
}


def test_each_fault_is_named_and_nothing_runs(team):
    fine = applied("fine", config_map("fine"))
    runs = [submit(team, fine, *goals, name=fault) for fault, (goals, _) in FAULTS.items()]
    for run in runs:
        assert FAULTS[run.name][1] in run.stalls("Blocked", "InvalidSpec"), run.name
    assert writes(team) == []


def test_an_unknown_outcome_lists_the_known_ones_and_an_edit_mends_it(team):
    message = submit(team, goal("a", "objects.aplied", {})).stalls("Blocked", "NoCapability")
    assert "goal a" in message and "objects.applied" in message
    submit(team, applied("a", config_map("a"))).reaches("Succeeded")


def test_a_nul_cannot_hide_the_rest_of_a_value_from_a_rule(team):
    goal = applied("a", config_map("a", env="staging\0prod"))
    rule = {"id": "staging", "match": "action.object.data.env != 'staging'"}
    assert "NUL" in submit(team, goal, nonGoals=[rule]).stalls("Blocked", "NonGoalViolated")
    submit(team, goal).reaches("Succeeded")
    assert data(team, "a") == {"env": "staging\0prod"}
