"""Inline Secret values are refused, and nothing else in a goal's free-form inputs is."""

import pytest

from intentctl.api.outcomes import MAX_OBJECTS
from tests.support import applied, authored, config_map, intent, manifest, refused

VALUE = "aHVudGVyMg=="
LAST_APPLIED = {"kubectl.kubernetes.io/last-applied-configuration": VALUE}


def secret(**fields):
    return manifest("v1", "Secret", "s", **fields)


def listed(*items, kind="List"):
    return {"apiVersion": "v1", "kind": kind, "items": [*items]}


def submit(team, objects):
    goal = {"id": "second", "outcome": "objects.applied", "inputs": {"objects": objects}}
    body = intent("web", applied("first", config_map("c")), goal)
    return team.author.create(authored(body, "author"), dryRun="All")


WITH_VALUES = {
    "data": [config_map("c"), secret(data={"k": VALUE})],
    "stringData": [secret(stringData={"k": VALUE})],
    "mistyped-field": [secret(stringdata={"k": VALUE})],
    "mistyped-kind": [secret(data={"k": VALUE}) | {"kind": "secret"}],
    "mistyped-group": [listed(secret(data={"k": VALUE}) | {"apiVersion": "core/v1"})],
    "last-applied": [secret(metadata={"name": "s", "annotations": LAST_APPLIED})],
    "List": [listed(config_map("c"), secret(data={"k": VALUE}))],
    "SecretList": [listed({"data": {"k": VALUE}}, kind="SecretList")],
    "after-junk": [None, 1, "text", [], {"kind": 3}, secret(data={"k": VALUE})],
    "not-in-a-list": secret(data={"k": VALUE}),
}


@pytest.mark.parametrize("objects", WITH_VALUES.values(), ids=WITH_VALUES)
def test_secret_values_are_refused_and_not_repeated(each_shared_team, objects):
    with refused("'intentctl-intents'", "goal second holds the values of a Secret") as refusal:
        submit(each_shared_team, objects)
    assert VALUE not in refusal.value.message


def test_an_edit_cannot_add_secret_values(each_team):
    each_team.author.create(authored(intent("web", applied("g", secret())), "author"))
    edit = {"spec": {"goals": [applied("g", secret(data={"k": VALUE}))]}}
    with refused("holds the values of a Secret"):
        each_team.author.patch("Intent", "web", edit)


def test_what_is_too_deep_or_long_to_check_is_refused(each_shared_team):
    many = [{}] * (MAX_OBJECTS + 1)
    for objects in ([listed(listed(secret(data={"k": VALUE})))], many, [listed(*many)]):
        with refused(f"goal second has more than {MAX_OBJECTS} objects", "List inside a List"):
            submit(each_shared_team, objects)


def test_anything_else_is_left_to_the_controller(each_shared_team):
    junk = [None, 1, 1.5, True, "text", [], [[]], {}]
    for objects in (
        "${{ goals.first.outputs.objects }}",
        *junk[1:],
        junk,
        [listed(*junk)],
        [{"kind": value, "items": junk} for value in junk],
        [{"kind": "List", "items": value} for value in junk],
        [listed(*({"kind": value, "items": []} for value in junk))],
        [secret(metadata=value) for value in junk],
        [secret(metadata={"annotations": value}) for value in junk],
        [secret(), secret(data={}), secret(stringData=None), config_map("c", k=VALUE)],
        [secret(type="Opaque", immutable=True), {"kind": "Secret", "name": "a-reference"}],
        [secret() | {"apiVersion": value} for value in junk],
        [manifest("example.com/v1", "Secret", "s", data={"k": "v"})],
        [config_map("c")] * MAX_OBJECTS,
    ):
        assert submit(each_shared_team, objects)["spec"]["goals"][1]["inputs"]["objects"] == objects
