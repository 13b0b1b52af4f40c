"""intentctl lint."""

import json

import pytest
import yaml

from intentctl.api.names import API_VERSION
from tests.support import ApiError, applied, approval, config_map, intent, manifest, policy
from tests.support.checkout import ROOT
from tests.support.runs import decision

HEAD = f"apiVersion: {API_VERSION}\n"
INTENT = f"""{HEAD}kind: Intent
metadata: {{name: it}}
spec:
  authorization: {{serviceAccountName: deployer}}
  goals:
    - id: a
      outcome: value.computed
"""
RECIPE = f"""{HEAD}kind: Recipe
metadata: {{name: greet}}
spec:
  provides: greeted
  version: 1.0.0
  parameters: [{{name: who}}, {{name: times, type: integer, default: 1}}]
  goals:
    - id: say
      outcome: value.computed
      inputs:
        text: ${{{{ params.who }}}}
"""
POLICY = f"{HEAD}kind: IntentPolicy\nmetadata: {{name: p}}\nspec:\n"
CAPABILITY = f"""{HEAD}kind: Capability
metadata: {{name: c}}
spec:
  version: 1.0.0
  provides: done
  effects: []
  executor: {{http: {{url: "http://tool.example/invoke"}}}}
"""


@pytest.fixture
def lint(cli):
    def run(text, *flags, exits=3):
        report = cli(None, "lint", "-o", "json", *flags, manifest=text, exits=exits)
        return [(found["line"], found["message"]) for found in report["findings"]]

    return run


def test_the_examples_and_the_shipped_recipes_are_clean(cli):
    shipped = ROOT / "charts/intent-controller/recipes"
    said = cli(None, "lint", "--strict", "-f", ROOT / "examples", "-f", shipped)
    assert said.endswith("ignored: 0 errors, 0 warnings\n")


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        (INTENT + "      dependson: []\n", 9, "did you mean 'dependsOn'"),
        (INTENT + "      wait: 'true'\n", 9, "spec.goals[0].wait"),
        (INTENT + "      dependsOn: [b]\n", 9, "there is no goal 'b'"),
        (INTENT + "      success:\n      - 'true'\n      - 1 +\n", 11, "success[1]"),
        (INTENT + "      inputs:\n        a:\n          b: ${{ nope }}\n", 11, "nope"),
        (INTENT + "    - id: a\n      outcome: value.computed\n", 9, "two goals"),
        (INTENT + "  nonGoals:\n  - {id: g, match: action.nope}\n", 10, "non-goal g"),
        (INTENT + "\tx: 1\n", 9, "tab"),
        (INTENT.replace("value.computed", "value.computd"), 8, "did you mean 'value.computed'"),
        (INTENT.replace("value.computed", "node.drained"), 7, "parameter node is required"),
        (INTENT.replace("kind: Intent", "kind: intent"), 2, "did you mean 'Intent'"),
        (INTENT.replace("apiVersion", "apiversion"), 1, "apiVersion must be"),
        (INTENT.replace("name: it", "name: It"), 3, "metadata.name"),
        (RECIPE.replace("params.who", "params.whom"), 12, "did you mean 'who'"),
        (RECIPE.replace("default: 1", "default: x"), 4, "the default of parameter times"),
        (RECIPE + "      dependsOn: [say]\n", 13, "cycle"),
        (POLICY + "  constraints:\n  - {id: c, rule: '1'}\n", 6, "true or false"),
        (CAPABILITY + "  verify: ['1 +']\n", 9, "spec.verify"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_finding_has_the_line_of_its_field(lint, text, line, said):
    for spelt, shift in ((text, 0), (f"\ufeff---\n# one\n---\n{text}".replace("\n", "\r\n"), 3)):
        ((found_line, message),) = lint(spelt)
        assert (found_line, said in message) == (line + shift, True), message


def test_each_faulty_goal_and_file_is_reported_and_others_kinds_are_ignored(cli, tmp_path):
    two = INTENT + "      success: ['1']\n    - {id: b, outcome: objects.applied}\n"
    (tmp_path / "a.yaml").write_bytes(b"a: 1\nb: \xff\n")
    (tmp_path / "b.yaml").write_text(two)
    (tmp_path / "c.json").write_text(
        json.dumps(manifest("v1", "List", "", items=[intent("\x1b")]), indent=1)
    )
    (tmp_path / "kustomization.yaml").write_text("resources: [b.yaml]\n---\n[1]\n---\nkind: Pod\n")
    said = cli(None, "lint", "-f", tmp_path, exits=3).replace(f"{tmp_path}/", "")
    places = [line.partition(": error")[0] for line in said.splitlines()]
    assert places[:-1] == ["a.yaml:2", "b.yaml:9", "b.yaml:10", "c.json:12", "c.json:18"]
    assert places[-1] == "2 objects checked, 3 of other kinds ignored: 5 errors, 0 warnings"
    assert "\x1b" not in said


def test_recipes_and_capabilities_are_found_among_the_files(lint):
    user = INTENT.replace("value.computed", "greeted")
    assert "unless the cluster has" in lint(user, exits=0)[0][1]
    assert lint(user, "--strict")
    assert "parameter who is required" in lint(f"{user}---\n{RECIPE}")[0][1]
    assert lint(f"{user}      inputs: {{who: me}}\n---\n{RECIPE}", exits=0) == []
    elsewhere = RECIPE.replace("name: greet}", "name: greet, namespace: other}")
    assert "unless" in lint(f"{user}---\n{elsewhere}", exits=0)[0][1]
    assert "required" in lint(f"{user}---\n{elsewhere}", "--system-namespace", "other")[0][1]
    caller = INTENT.replace("value.computed", "done")
    assert lint(f"{caller}---\n{CAPABILITY}  verify: ['true']\n", exits=0) == []


def test_nothing_to_check_is_not_a_pass(cli, tmp_path):
    assert "no objects of intentctl.dev" in cli(None, "lint", manifest=config_map("a"), exits=1)
    assert "cannot read" in cli(None, "lint", "-f", tmp_path / "absent.yaml", exits=1)


def test_it_agrees_with_the_api_server(lint, team):
    goal, digest = applied("a"), "sha256:" + "0" * 64
    gate, rule = decision("d", "a"), {"id": "c", "rule": "true"}
    real = applied("a", config_map("a"))
    cases = [
        intent("it", goal | {"dependsOn": None}, nonGoals=None),
        intent("it", goal | {"timeout": 10}),
        intent("it", goal | {"depends_on": []}),
        intent("x" * 64, goal),
        intent("proposal.it", goal),
        intent("it", real, reservedDecisions=[gate]),
        intent("it", real, reservedDecisions=[gate | {"quorum": "2"}]),
        intent("it", real, reservedDecisions=[gate | {"owners": {}}]),
        intent("it", goal, constraints=[rule | {"weight": 2}]),
        intent("it", applied("a", manifest("v1", "Secret", "s", stringData={"a": "b"}))),
        intent("it", goal) | {"metadata": {"name": "it", "labels": {"a": 1}}},
        intent("it", goal) | {"metadata": {"name": "it", "lables": {}}},
        policy("p", namespaceSelector={"matchExpressions": [{"key": "a", "operator": "In"}]}),
        policy("p", namespaces=["a"], constraints=[rule]),
        approval("it", "d", digest),
        approval("it", "d", digest, signature="s"),
        approval("it", "d", digest, verdict="approve"),
        yaml.safe_load(RECIPE),
        yaml.safe_load(RECIPE.replace("greeted", "objects.applied")),
    ]
    accepted = 0
    for case in cases:
        try:
            team.admin.create(case, dryRun="All", fieldValidation="Strict")
        except ApiError:
            assert lint(case), case
        else:
            accepted += 1
            assert lint(case, exits=0) == [], case
    assert accepted == 5
