from dataclasses import replace

import pytest

from intentctl.compiler.actions import Action, Target
from intentctl.governance.judge import Court, Verdict, judge
from intentctl.governance.rules import policy_rules

MAP = Action("goal", "test", "create", "apply", Target("v1", "ConfigMap", "configmaps", "a", "x"))
NAMESPACE = replace(MAP, verb="delete", target=Target("v1", "Namespace", "namespaces", "", "a"))
NEVER = {"nonGoals": [{"id": "never", "match": "true"}]}


def verdict(policy, action=MAP):
    labels = {"home": {}, "a": {"tier": "production"}}
    return judge(Court("it", "home", "sa", (), (policy_rules("p", policy),), labels), action)


@pytest.mark.parametrize("action", [MAP, NAMESPACE], ids=["inside", "the-namespace-itself"])
@pytest.mark.parametrize(
    ("scope", "applies"),
    [
        ({}, True),
        ({"namespaces": ["home"]}, True),
        ({"namespaces": ["a"]}, True),
        ({"namespaces": ["b"]}, False),
        ({"namespaceSelector": {"matchLabels": {"tier": "production"}}}, True),
        ({"namespaceSelector": {"matchLabels": {"tier": "test"}}}, False),
        ({"namespaceSelector": {}}, True),
    ],
)
def test_a_policy_covers_the_intents_namespace_and_the_targets(action, scope, applies):
    assert bool(verdict(NEVER | scope, action).denial) == applies


def test_a_dry_run_is_asked_for_only_when_a_rule_needs_it():
    rule = "action.kind == '%s' && has(action.object.data)"
    assert verdict({"nonGoals": [{"id": "n", "match": rule % "Pod"}]}) == Verdict()
    policy = {"nonGoals": [{"id": "n", "match": rule % "ConfigMap"}]}
    assert verdict(policy) == Verdict(incomplete=True)
    assert verdict(policy, replace(MAP, new={})) == Verdict()
    assert verdict(policy, replace(MAP, new={"data": {}})).denial


def test_text_after_a_nul_cannot_hide_from_a_rule():
    policy = {"constraints": [{"id": "c", "rule": "action.object.env == 'staging'"}]}
    assert "NUL" in verdict(policy, replace(MAP, new={"env": "staging\0prod"})).denial.message


def test_a_stored_policy_with_an_unknown_field_refuses_everything():
    assert "nongoals: unknown field" in verdict({"nongoals": []}).denial.message
