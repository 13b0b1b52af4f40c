"""objects.patched: a few fields of an existing object, once."""

from tests.support import applied, config_map, eventually, manifest
from tests.support.runs import data, settle, submit
from tests.support.world import containers, custom_kind, deployment, patched, pod_spec, writes


def test_one_containers_image_leaves_all_else_alone(team):
    env = [{"name": "B", "value": "1"}, {"name": "A", "value": "1"}]
    listed = {"name": "proxy", "image": "proxy:1"}, {"name": "app", "image": "app:1", "env": env}
    team.admin.apply(deployment("web", *listed, replicas=0), manager="helm")
    expected = pod_spec(team, "web")
    change = {"name": "app", "image": "app:2", "env": [{"name": "A", "value": "2"}]}
    submit(team, patched("g", containers("web", change))).reaches("Succeeded")
    expected["containers"][1]["image"] = "app:2"
    expected["containers"][1]["env"][1]["value"] = "2"
    assert pod_spec(team, "web") == expected


def test_a_list_merges_by_the_key_that_the_server_uses(team):
    ports = [{"name": "http", "port": 80}, {"name": "https", "port": 443}]
    team.admin.create(manifest("v1", "Service", "s", spec={"ports": ports}))
    patch = manifest("v1", "Service", "s", spec={"ports": [{"port": 443, "targetPort": 8443}]})
    submit(team, patched("g", patch)).reaches("Succeeded")
    ports = team.admin.get("Service", "s")["spec"]["ports"]
    assert [(port["name"], port["targetPort"]) for port in ports] == [("http", 80), ("https", 8443)]


def test_an_item_without_its_key_is_refused(team):
    team.admin.create(deployment("web", replicas=0))
    run = submit(team, patched("g", containers("web", {"image": "app:2"})))
    assert "spec.template.spec.containers: each item needs its own name" in run.stalls(
        "Blocked", "InvalidSpec"
    )


def test_a_custom_resources_lists_merge_by_name_and_others_are_replaced(team):
    definition, custom = custom_kind()
    team.admin.create(definition)
    team.grant(team.deployer, ["get", "patch"], ["*"], groups=[definition["spec"]["group"]])
    live = custom("w", pools=[{"name": "a", "size": 1}, {"name": "b", "size": 1}], tags=["x", "y"])
    eventually(lambda: team.admin.create(live))
    patch = custom("w", pools=[{"name": "b", "size": 2}, {"name": "c"}], tags=["z"])
    submit(team, patched("g", patch)).reaches("Succeeded")
    pools = [{"name": "a", "size": 1}, {"name": "b", "size": 2}, {"name": "c"}]
    assert team.admin.get(live["kind"], "w")["spec"] == {"pools": pools, "tags": ["z"]}


def test_null_removes_a_field(team):
    team.admin.create(config_map("a", v="1", w="1"))
    submit(team, patched("g", config_map("a", w=None))).reaches("Succeeded")
    assert data(team, "a") == {"v": "1"}


def test_a_patch_is_made_once_and_not_kept_true(team):
    team.admin.create(config_map("a", v="1"))
    patch = patched("g", config_map("a", v="2"))
    submit(team, patch).reaches("Succeeded")
    team.admin.patch("ConfigMap", "a", {"data": {"v": "3"}})
    settle(team)
    submit(team, patch, applied("h", config_map("b"))).reaches("Succeeded", run=2)
    assert data(team, "a") == {"v": "3"}


def test_a_patch_that_changes_nothing_is_no_write(team):
    team.admin.create(config_map("a", v="1"))
    submit(team, patched("g", config_map("a", v="1", absent=None))).reaches("Succeeded")
    assert writes(team) == []


def test_a_missing_object_is_waited_for_and_not_created(team):
    run = submit(team, patched("g", config_map("a", v="2")))
    assert f"goal g: ConfigMap {team.namespace}/a does not" in run.stalls("Blocked", "NotFound")
    team.admin.create(config_map("a", w="1"))
    run.reaches("Succeeded", run=1)
    assert data(team, "a") == {"v": "2", "w": "1"}


def test_a_misspelt_field_is_named_however_large_the_object(team):
    team.admin.create(config_map("a", v="x" * 5000))
    run = submit(team, patched("g", manifest("v1", "ConfigMap", "a", dta={"v": "2"})))
    message = run.stalls("Blocked", "Refused")
    assert 'unknown field "dta"' in message and len(message) < 500
