"""Inputs that once crashed or stalled a parser."""

import json

import pytest

from intentctl.api.status import ProblemError
from intentctl.compiler import cel, fields, templates
from intentctl.governance import ledger
from intentctl.language import controlled
from intentctl.runtime.notifying import settings
from tests.support import explosives
from tests.support.drafts import shipped


@pytest.mark.parametrize("escape", [b"U00110000", b"UFFFFFFFF"])
def test_an_escape_past_unicode_in_notification_settings(escape):
    with pytest.raises(settings.SettingsError, match="not YAML"):
        settings.parse(b'receivers: "\\%b"' % escape)


def test_an_entry_whose_time_is_no_date():
    with pytest.raises(ValueError, match="not a ledger entry"):
        ledger.read(ledger.link(ledger.Entry(1e300, 1, "A"), 0, "")[0])


def test_evidence_too_deep_to_print(cli):
    export = explosives.evidence(b'{"a":' * 1000 + b"1" + b"}" * 1000, 1)
    assert "make no sense" in cli(None, "history", "--all", "-ojson", manifest=export, exits=1)


def test_a_duration_too_long_for_python():
    with pytest.raises(cel.CelError):
        cel.Scope({}).value(cel.parse(f"google.protobuf.Duration{{seconds: {2**62}}}", "input"))


def test_quotes_and_braces_in_a_comment_are_not_scanned():
    inputs, _ = templates.parse({"a": "${{ 1 // { '\n }}'${{ 2 // note }}"}, "inputs")
    assert templates.resolve(inputs, {}) == {"a": "1'2"}


def test_expressions_are_counted_before_they_are_compiled():
    with pytest.raises(ProblemError, match="at most 10000 expressions"):
        templates.parse({"a": "${{ 1 }}" * 10_000 + "${{ ( }}"}, "inputs")


def test_a_long_key_is_not_copied_for_each_change_under_it():
    before, after = ({"k" * 100_000: {"a": n, "b": n}} for n in (1, 2))
    assert [change.path[499:] for change in fields.changes(before, after)] == ["k….a", "k….b"]


def test_json_too_deep_to_store_is_not_understood():
    goal = json.dumps({"id": "a", "outcome": "value.computed", "inputs": "@"})
    deep = goal.replace('"@"', '{"a":' * 400 + "1" + "}" * 400)
    assert controlled.parse(f"Goal: {deep}", shipped())["openQuestions"]


def test_a_fault_beside_a_character_that_is_not_ascii():
    with pytest.raises(cel.CelError, match="Illegal escape"):
        cel.parse("'\\中'", "input")
