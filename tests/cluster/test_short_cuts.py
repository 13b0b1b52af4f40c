"""Requests that are spared or made lighter change no result."""

from collections import Counter

import pytest

from tests.support import applied, config_map, eventually, intent, manifest
from tests.support.runs import Run, decision, submit
from tests.support.world import owners, requests, writes

MANY = [f"c{n}" for n in range(40)]
NO_UPDATES = [{"id": "no-updates", "match": "action.verb == 'update'"}]


def reads(team, by=None):
    sent = Counter(event["verb"] for event in requests(team, by))
    return sent["list"], sent["get"]


def test_many_new_objects_are_found_absent_by_listing(team):
    submit(team, *(applied(n, config_map(n)) for n in MANY), lifecycle="Once").reaches("Succeeded")
    eventually(lambda: len(writes(team)) == len(MANY))
    assert reads(team)[0] in (1, 2) and not reads(team)[1]


@pytest.mark.parametrize(
    "others", [0, pytest.param(401, marks=pytest.mark.slow)], ids=["listed", "too-many-to-list"]
)
def test_one_that_exists_is_judged_as_an_update_before_anything_starts(team, others):
    for name in ["c39", *(f"a{n}" for n in range(others))]:
        team.admin.create(config_map(name))
    goals = [applied(name, config_map(name, v="1")) for name in MANY]
    submit(team, *goals, nonGoals=NO_UPDATES).stalls("Blocked", "NonGoalViolated")
    assert writes(team) == []


@pytest.mark.slow
def test_objects_with_bulky_metadata_are_not_listed_to_the_end(team):
    for n in range(252):
        bulky = config_map(f"a{n}")
        bulky["metadata"]["annotations"] = {"note": "x" * 35_000}
        team.admin.create(bulky)
    submit(team, applied("g", *map(config_map, MANY)), lifecycle="Once").reaches("Succeeded")
    assert reads(team) == (2, len(MANY))


def test_an_account_that_may_not_list_is_never_made_to_try(team):
    narrow = team.service_account("narrow")
    team.grant(narrow, ["get", "create", "patch", "delete"], ["configmaps"])
    goal, account = applied("g", *map(config_map, MANY)), {"serviceAccountName": "narrow"}
    submit(team, goal, by=team.admin, authorization=account, lifecycle="Once").reaches("Succeeded")
    assert reads(team, narrow) == (0, len(MANY))


def test_secrets_are_never_listed(team):
    goal = applied("g", *(manifest("v1", "Secret", name) for name in MANY))
    submit(team, goal, nonGoals=[{"id": "n", "match": "true"}]).stalls("Blocked", "NonGoalViolated")
    lists, gets = reads(team)
    assert lists == 0 and gets >= len(MANY)


@pytest.mark.parametrize("place", ["dta", "metadata"])
def test_an_apply_refuses_an_unknown_field(team, place):
    typo = config_map("a")
    typo.setdefault(place, {})["lables"] = {"a": "b"}
    message = submit(team, applied("g", typo)).stalls("Failed", "Refused")
    assert "field not declared in schema" in message and not team.admin.find("ConfigMap", "a")


def test_the_status_is_written_while_labels_change_and_takes_nobodys_fields(team):
    body = intent("it", applied("g", config_map("a")), reservedDecisions=[decision("go", "g")])
    body["metadata"]["labels"] = {"team": "web"}
    before = team.author.apply(body)
    run = Run(team, "it")
    run.vote()
    assert owners(team.admin.get("Intent", "it")) == owners(before)
    for n in range(20):
        team.author.patch("Intent", "it", {"metadata": {"labels": {"n": str(n)}}})
    run.reaches("Succeeded")
    after = team.admin.get("Intent", "it")
    assert (after["spec"], after["metadata"]["labels"]) == (
        before["spec"],
        {"team": "web", "n": "19"},
    )
