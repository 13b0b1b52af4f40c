"""What is kept of a revision and of a write, and how revisions differ."""

import pytest

from intentctl.api.names import CHANGE_CAUSE, CHANGE_CAUSE_FOR
from intentctl.compiler.actions import Action, Target
from intentctl.governance import authorship, writes
from intentctl.governance.revisions import differences

NOTE = {"f:metadata": {"f:annotations": {f"f:{CHANGE_CAUSE}": {}}}}
SPEC = {"f:spec": {"f:goals": {}}}
BOUND = authorship.binding("why", "sha256:a")


def annotated(bound, *managers):
    notes = {CHANGE_CAUSE: "why", CHANGE_CAUSE_FOR: bound}
    managed = [{"time": str(time), "fieldsV1": owned} for time, owned in enumerate(managers)]
    return {"metadata": {"annotations": notes, "managedFields": managed}}


@pytest.mark.parametrize(
    ("intent", "revision", "reason"),
    [
        pytest.param(annotated(BOUND), "sha256:a", "why", id="bound to this revision"),
        pytest.param(annotated(BOUND, NOTE | SPEC), "sha256:b", "", id="bound to another"),
        pytest.param(annotated("", NOTE | SPEC), "sha256:b", "why", id="written with the spec"),
        pytest.param(annotated("", SPEC, NOTE), "sha256:b", "", id="annotated apart"),
        pytest.param(annotated("", NOTE | SPEC, SPEC), "sha256:b", "", id="edited since"),
    ],
)
def test_a_reason_belongs_to_one_revision(intent, revision, reason):
    assert authorship.reason_for(intent, revision, spent="") == reason
    assert authorship.reason_for(intent, revision, spent=authorship.mark(intent)) == ""


@pytest.mark.parametrize("typo", [{"kind": "sEcret"}, {"apiVersion": "core/v1"}, {}])
def test_a_recorded_spec_holds_no_values_of_a_mistyped_secret(typo):
    secret = {"kind": "Secret", "metadata": {"name": "db"}, "strngData": {"k": "hunter2"}} | typo
    assert "hunter2" not in str(authorship.recorded({"objects": [secret]}))
    selecting = {"selector": {"kind": "Secret", "matchLabels": {"a": "b"}}}
    assert authorship.recorded(selecting) == selecting


@pytest.mark.parametrize("kind", ["Secret", "${{ 'Sec' + 'ret' }}"])
def test_a_recorded_spec_holds_no_secret_values(kind):
    objects = [
        {"kind": kind, "stringData": {"k": "hunter2"}},
        {"kind": "ConfigMap", "data": {"k": "plain"}},
    ]
    kept = authorship.revision_evidence({"spec": {"goals": [{"objects": objects}]}}, ("a",), "")
    assert ("hunter2" in str(kept), "plain" in str(kept), kept["redacted"]) == (False, True, True)


def test_a_change_to_a_secret_keeps_only_paths():
    target = Target("v1", "Secret", "secrets", "shop", "key")
    old, new = ({"metadata": {"uid": "1"}, "data": {"k": value}} for value in ("old", "new"))
    change = writes.change(Action("g", "c", "update", "patch", target, old=old), new)
    assert change["fields"] == [{"path": "data.k", "before": "(hidden)", "after": "(hidden)"}]


def test_every_part_of_a_spec_is_compared():
    before = {
        "goals": [{"id": "a"}, {"id": "b", "keep": True}],
        "nonGoals": [{"id": "n"}],
        "authorization": {"serviceAccountName": "one"},
        "affectedSubjects": [{"id": "users"}],
    }
    after = {
        "goals": [{"id": "b", "keep": False}, {"id": "a"}],
        "constraints": [{"id": "c"}],
        "authorization": {"serviceAccountName": "two"},
        "reservedDecisions": [{"id": "d"}],
        "future": 1,
    }
    assert [(d.section, d.item, d.verb) for d in differences(before, after)] == [
        ("Goals", "b", "changed"),
        ("Goals", "", "reordered"),
        ("Non-goals", "n", "removed"),
        ("Constraints", "c", "added"),
        ("Permissions", "", "changed"),
        ("Decisions", "d", "added"),
        ("Subjects", "users", "removed"),
        ("future", "", "added"),
    ]
