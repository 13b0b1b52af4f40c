"""A Secret's values reach nothing that the controller writes, and no expression."""

import base64
import hashlib
import json
import uuid
from functools import partial

import pytest

from tests.support import applied, config_map, eventually, manifest
from tests.support.api import refusal_of
from tests.support.runs import data, decision, submit
from tests.support.world import (
    all_stored,
    computed,
    deleted,
    failing,
    meta,
    observed,
    patched,
    remains,
)

SECRET = manifest("v1", "Secret", "s")
LABELLED = meta(SECRET, labels={"rotated": "yes"})


@pytest.fixture
def value(team):
    """The value of a Secret that is also in an annotation, as `kubectl apply` leaves it."""
    value = f"hunter2-{uuid.uuid4().hex}"
    checksum = {"checksum": hashlib.sha256(value.encode()).hexdigest()}
    body = meta(SECRET, annotations=checksum) | {"stringData": {"password": value}}
    last_applied = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(body)}
    team.admin.create(meta(body, annotations=checksum | last_applied))
    return value


def traces(team, value):
    """The forms of the value that are in anything that the controller wrote."""
    eventually(lambda: team.admin.list("Event"))
    text = all_stored(team) + json.dumps(team.admin.list("ConfigMap"))
    text += team.admin.stack.controller.log.read_text()
    raw = value.encode()
    forms = value, base64.b64encode(raw).decode(), hashlib.sha256(raw).hexdigest()
    return [form for form in forms if form in text]


def copying(name):
    return applied("copy", config_map("copy", all=f"it is ${{{{ goals.{name}.outputs }}}}"))


@pytest.mark.parametrize("ballast", ["", "x" * 60_000], ids=["in-the-plan", "on-a-shelf"])
def test_no_outcome_shows_a_value(team, value, ballast):
    goals = [
        computed("ballast", {"text": ballast}),
        observed("see", SECRET),
        patched("patch", LABELLED, dependsOn=["see"]),
        applied("apply", meta(SECRET, annotations={"note": "plain"}), dependsOn=["patch"]),
        copying("apply"),
        deleted("delete", SECRET, dependsOn=["copy"]),
    ]
    run = submit(team, *goals, reservedDecisions=[decision("go", "see")])
    run.vote(run.asks("go"))
    run.vote(first := run.asks("intentctl-default/irreversible"))
    run.vote(run.asks("intentctl-default/irreversible", other_than=first))
    run.asks("intentctl-default/deletion")
    assert traces(team, value) == []
    run.approve_until("Succeeded")
    assert bool(team.admin.get("CapabilityPlan", "it")["status"]["shelves"]) == bool(ballast)
    assert '"password":"(hidden)"' in data(team, "copy")["all"]
    assert '"note":"plain"' in data(team, "copy")["all"]
    assert (traces(team, value), team.admin.find("Secret", "s")) == ([], None)


def test_a_selected_secret_shows_no_value(team, value):
    inputs = {"selector": {"apiVersion": "v1", "kind": "Secret"}, "max": 1}
    submit(team, deleted("g") | {"inputs": inputs}).asks()
    assert traces(team, value) == []


def test_rules_and_conditions_see_keys_but_no_values(team, value):
    def blind(secret):
        notes = f"{secret}.metadata.annotations"
        return f"{secret}.data.password == '(hidden)' && {notes}.all(k, {notes}[k] == '(hidden)')"

    rule = f"{blind('action.object')} && {blind('action.oldObject')}"
    constraints = [{"id": "blind", "rule": rule, "strength": "Hard", "source": "UserExplicit"}]
    check = {"success": [blind("objects[0]")], "timeout": "1s"}
    goals = observed("see", SECRET, **check), patched("g", LABELLED, **check)
    submit(team, *goals, constraints=constraints).approve_until("Succeeded")
    assert team.admin.get("Secret", "s")["data"]["password"] != "(hidden)"


@pytest.mark.parametrize(
    "fault",
    [{"metadata": {"name": "s", "lables": {"a": "b"}}}, {"immutable": "yes"}],
    ids=["unknown-field", "wrong-type"],
)
def test_a_refusal_that_quotes_the_secret_is_not_repeated(team, value, fault):
    run = submit(team, patched("g", SECRET | fault))
    assert f"update Secret {team.namespace}/s" in run.stalls("Blocked", "Refused")
    assert traces(team, value) == []


def test_a_validator_that_quotes_the_secret_is_not_repeated(team, value):
    version, kind = "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy"
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "resources": ["secrets"]}
    scope = {
        "resourceRules": [rule | {"operations": ["UPDATE"]}],
        "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": team.namespace}},
    }
    check = {"expression": "false", "messageExpression": "'too weak: ' + object.data.password"}
    spec = {"matchConstraints": scope, "validations": [check]}
    team.admin.create(manifest(version, kind, team.namespace, spec=spec))
    spec = {"policyName": team.namespace, "validationActions": ["Deny"]}
    team.admin.create(manifest(version, f"{kind}Binding", team.namespace, spec=spec))
    probe = partial(team.admin.patch, "Secret", "s", LABELLED, dryRun="All")
    eventually(lambda: "too weak" in refusal_of(probe))
    submit(team, patched("g", LABELLED)).stalls("Blocked", "Refused")
    assert traces(team, value) == []


def test_a_change_to_a_secret_is_not_undone(team, value):
    [line] = remains(submit(team, patched("g", LABELLED), failing("g")))
    assert "cannot be undone" in line
    live = team.admin.get("Secret", "s")
    assert base64.b64decode(live["data"]["password"]).decode() == value


@pytest.mark.parametrize(
    "assembled",
    [
        SECRET | {"kind": "${{ 'Sec' + 'ret' }}", "stringData": {"k": "v"}},
        "${{ {'apiVersion': 'v1', 'kind': 'Secret', 'metadata': {'name': 's'},"
        " 'data': {'k': 'dg=='}} }}",
    ],
    ids=["kind", "whole"],
)
def test_a_secret_that_an_expression_assembles_is_refused(team, assembled):
    run = submit(team, applied("g", assembled))
    assert "a Secret's values cannot be written" in run.stalls("Blocked", "InvalidSpec")
    assert team.admin.find("Secret", "s") is None
