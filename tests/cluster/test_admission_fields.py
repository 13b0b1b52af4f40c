"""A misspelt field is refused by name, however it is sent."""

import copy
import json

import pytest

from intentctl.api.intent import MAX_GOALS
from tests.support import applied, approval, authored, config_map, intent, policy, refused

OWNERS = {"users": ["on-call"]}
GUARDS = {
    "nonGoals": [{"id": "n", "match": "false"}],
    "constraints": [{"id": "c", "rule": "true"}],
    "reservedDecisions": [
        {"id": name, "question": "Go?", "owners": dict(OWNERS), "match": "true"} for name in "ab"
    ],
}
SELECTOR = {"matchExpressions": [{"key": "team", "operator": "Exists"}]}
LISTED = {"username": "on-call", "keys": ["ssh-ed25519 AAAAC3"]}
INTENT = authored(
    intent("web", applied("a"), applied("b"), source={"utterance": ""}, termination={}, **GUARDS),
    "admin",
)
COMPLETE = (
    INTENT,
    policy("strict", namespaceSelector=SELECTOR, approvers=[LISTED], **GUARDS),
    approval("web", "go", f"sha256:{'0' * 64}", approver={"username": "admin"}),
)


def parts(value, place=""):
    """Each modelled map in a manifest, with the prefix that names its fields."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from parts(item, f"{place[:-1]}[{index}].")
    elif isinstance(value, dict):
        yield place, value
        for name in value.keys() - {"metadata", "inputs"}:
            yield from parts(value[name], f"{place}{name}.")


@pytest.mark.parametrize("complete", COMPLETE, ids=lambda body: body["kind"])
def test_a_plain_post_is_refused_at_every_level(each_shared_team, complete):
    each_shared_team.admin.create(complete, dryRun="All")
    for place, _ in parts(complete):
        body = copy.deepcopy(complete)
        dict(parts(body))[place]["mispelt"] = {"id": "x"}
        with refused(f"unknown field {place}mispelt;"):
            each_shared_team.admin.create(body, dryRun="All")


@pytest.mark.parametrize("flag", ["--validate=true", "--validate=false", "--server-side"])
def test_kubectl_apply_is_refused_on_create_and_on_edit(bare_team, flag):
    misspelt = INTENT | {"spec": INTENT["spec"] | {"nongoals": GUARDS["nonGoals"]}}
    for _ in ("create", "edit"):
        done = bare_team.admin.kubectl("apply", flag, "-f", "-", stdin=misspelt, check=False)
        assert done.returncode
        assert "unknown field spec.nongoals; the fields here are" in done.stderr
        bare_team.admin.kubectl("apply", flag, "-f", "-", stdin=INTENT)


def test_an_edit_is_refused(each_team):
    each_team.admin.apply(INTENT)
    with refused("unknown field spec.nongoals; the fields here are"):
        each_team.admin.patch("Intent", "web", {"spec": {"nongoals": GUARDS["nonGoals"]}})


def test_a_flood_of_unknown_fields_is_refused(each_shared_team):
    flood = INTENT | {"spec": INTENT["spec"] | {f"f{n}": 0 for n in range(2000)}}
    with refused("this Intent has an unknown field"):
        each_shared_team.admin.create(flood)


@pytest.mark.slow
def test_the_largest_intent_stays_within_the_cost_budget(each_team):
    options = {"description": "x" * 60, "dependsOn": [], "success": [], "timeout": "1m"}
    options |= {"wait": True, "irreversible": True, "keep": True}
    goals = [applied(f"g{n}", *[config_map("c")] * 4, **options) for n in range(MAX_GOALS)]
    body = authored(intent("large", *goals), "author")
    assert len(json.dumps(body)) > 2**20
    each_team.author.create(body)
    goals[-1]["keep"] = False
    each_team.author.patch("Intent", "large", {"spec": {"goals": goals}})

    goals[-1]["sucess"] = []
    with refused(f"unknown field spec.goals[{MAX_GOALS - 1}].sucess"):
        each_team.author.patch("Intent", "large", {"spec": {"goals": goals}})
    goals[-1] = applied("last", config_map("s", k="v") | {"kind": "Secret"})
    with refused("goal last holds the values of a Secret"):
        each_team.author.patch("Intent", "large", {"spec": {"goals": goals}})
