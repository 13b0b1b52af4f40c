"""objects.observed, value.computed, and `${{ }}` between goals."""

from tests.support import applied, config_map
from tests.support.runs import data, submit
from tests.support.world import computed, deployment, goal, observed, says, writes


def test_an_observation_waits_for_its_object_and_then_for_success(team):
    see = observed("see", config_map("a"), success=["objects[0].data.state == 'up'"])
    copy = config_map("b", v="${{ goals.see.outputs.objects[0].data.v }}")
    run = submit(team, see, applied("copy", copy))
    says(run, "/a does not exist")
    team.admin.create(config_map("a"))
    says(run, "errs")
    team.admin.patch("ConfigMap", "a", {"data": {"state": "down", "v": "1"}})
    says(run, "is false")
    team.admin.patch("ConfigMap", "a", {"data": {"state": "up", "v": "2"}})
    run.reaches("Succeeded")
    assert (data(team, "b"), writes(team)) == ({"v": "2"}, [("patch", "configmaps", "b")])


def test_a_whole_expression_keeps_its_type_and_a_part_becomes_text(team):
    values = computed("v", {"n": "${{ 1 - 1 }}", "map": {"a": "b"}}, success=["outputs.n == 0"])
    text = config_map("text", v="n=${{ goals.v.outputs.n }} ${{ goals.v.outputs.map }}")
    whole = config_map("whole") | {"data": "${{ goals.v.outputs.map }}"}
    web = deployment("web", replicas="${{ goals.v.outputs.n }}")
    submit(team, applied("g", text, whole, web), values).reaches("Succeeded")
    assert (data(team, "text"), data(team, "whole")) == ({"v": 'n=0 {"a":"b"}'}, {"a": "b"})
    assert team.admin.get("Deployment", "web")["spec"]["replicas"] == 0


def test_an_expression_may_give_the_objects_themselves(team):
    each = "{'apiVersion': 'v1', 'kind': 'ConfigMap', 'metadata': {'name': n}, 'data': {'v': n}}"
    objects = f"${{{{ goals.v.outputs.names.map(n, {each}) }}}}"
    make = goal("g", "objects.applied", {"objects": objects})
    submit(team, computed("v", {"names": ["a", "b"]}), make).reaches("Succeeded")
    assert (data(team, "a"), data(team, "b")) == ({"v": "a"}, {"v": "b"})


def test_escaped_and_fetched_text_is_never_expanded(team):
    team.admin.create(config_map("source", v="${{ 1 + 1 }} $${{ x }}"))
    relay = computed("relay", {"v": "${{ goals.see.outputs.objects[0].data.v }}"})
    copy = config_map("a", v="${{ goals.relay.outputs.v }}", own="$${{ github.sha }}")
    goals = observed("see", config_map("source")), relay, applied("g", copy)
    submit(team, *goals).reaches("Succeeded")
    assert data(team, "a") == {"v": "${{ 1 + 1 }} $${{ x }}", "own": "${{ github.sha }}"}


def test_independent_goals_run_side_by_side(team):
    """Each observation waits for what the other branch writes, so any serial order would hang."""
    goals = [
        observed("see-b", config_map("b")),
        observed("see-a", config_map("a")),
        applied("b", config_map("b"), dependsOn=["see-a"]),
        applied("a", config_map("a")),
    ]
    submit(team, *goals).reaches("Succeeded")
    assert [name for _, _, name in writes(team)] == ["a", "b"]


def test_an_expression_that_errs_at_run_time_fails_the_run_and_names_the_place(team):
    copy = config_map("b", v="${{ goals.a.outputs.objects[0].data.absent }}")
    run = submit(team, applied("a", config_map("a", v="1")), applied("b", copy))
    message = run.stalls("Failed", "InvalidSpec")
    assert "goal b: inputs.objects[0].data.v" in message and "absent" in message
    assert data(team, "a") is None
