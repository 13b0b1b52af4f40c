"""The JSON Schemas and the reference. test_crds.py fails when either is stale."""

import copy
import json
import re

import pytest
from jsonschema import Draft7Validator
from markdown_it import MarkdownIt
from referencing import Registry, Resource

from intentctl.api.crds import RESOURCES, generated
from intentctl.api.editors import inputs_schema
from intentctl.api.names import API_VERSION
from intentctl.api.outcomes import INPUTS
from intentctl.api.schema import structural
from intentctl.client import dialect
from tests.support import applied, approval, config_map, intent, policy
from tests.support.checkout import ROOT

SCHEMAS = {
    path.relative_to(ROOT / "schemas").as_posix(): json.loads(path.read_text())
    for path in (ROOT / "schemas").rglob("*.json")
}
ANY = Draft7Validator(
    SCHEMAS["all.json"],
    registry=Registry().with_resources((p, Resource.from_contents(s)) for p, s in SCHEMAS.items()),
)
REFERENCE = (ROOT / "docs/reference.md").read_text()


def faults(document):
    return [f"{error.json_path}: {error.message}" for error in ANY.iter_errors(document)]


def shipped():
    files = [*ROOT.glob("examples/**/*.yaml"), *ROOT.glob("charts/*/recipes/*.yaml")]
    texts = [file.read_text() for file in files if file.parent.name != "templates"]
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        texts += re.findall(r"^```yaml\n(.*?)^```", page.read_text(), re.S | re.M)
    return [document for text in texts for _, document in dialect.load(text, "example")]


def test_the_folder_holds_valid_schemas_where_kubeconform_looks():
    assert {f"schemas/{path}" for path in SCHEMAS} == {
        path for path in generated() if path.startswith("schemas/")
    }
    assert "intentctl.dev/intentpolicy_v1alpha1.json" in SCHEMAS
    for schema in SCHEMAS.values():
        Draft7Validator.check_schema(schema)


def test_every_example_is_valid_and_no_misspelling_of_its_fields_is():
    ours = [d for d in shipped() if isinstance(d, dict) and d.get("apiVersion") == API_VERSION]
    assert {"Intent", "IntentPolicy", "Recipe", "Capability", "TaskGraph"} <= {
        document["kind"] for document in ours
    }
    for document in ours:
        assert faults(document) == [], document["metadata"]
        misspelt = copy.deepcopy(document)
        field, value = misspelt["spec"].popitem()
        misspelt["spec"][field.upper()] = value
        assert field.upper() in str(faults(misspelt))


def goal(outcome, **inputs):
    return intent("it", {"id": "g", "outcome": outcome, "inputs": inputs})


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (intent("it", applied("g"), nongoals=[]), "'nongoals' was unexpected"),
        (intent("it", applied("g", depends_on=[])), "'depends_on' was unexpected"),
        (intent("it", applied("g"), lifecycle="once"), "$.spec.lifecycle"),
        (intent("it", applied("g", timeout="5 min")), "$.spec.goals[0].timeout"),
        (intent("it", applied("g"), authorization={}), "'serviceAccountName' is a required"),
        (intent("it", applied("g")) | {"metadata": {"namspace": "a"}}, "'namspace'"),
        (intent("it", applied("g")) | {"kind": "intent"}, "$.kind"),
        (intent("it", applied("g")) | {"apiVersion": "intentctl.dev/v1"}, "$.apiVersion"),
        (goal("objects.applied", objects=[], takeOwnerShip=True), "'takeOwnerShip'"),
        (goal("objects.applied", objects=[], prune="yes"), "inputs.prune"),
        (goal("objects.patched", objects=[], prune=True), "'prune' was unexpected"),
        (goal("job.completed", image="a", env=[{"name": "A", "vaule": "b"}]), "'vaule'"),
        (policy("p", namespace="shop"), "'namespace' was unexpected"),
        (approval("it", "go", "sha256:12"), "$.spec.digest"),
    ],
)
def test_a_typo_is_named(document, words):
    assert words in " ".join(faults(document))


@pytest.mark.parametrize(
    "document",
    [
        config_map("not-ours", anything="goes"),
        None,
        goal("objects.applied", objects="${{ goals.a.outputs.objects }}", prune="${{ true }}"),
        goal("job.completed", image="registry.example.com/a:${{ answers.tag }}"),
        goal("value.computed", anything=1),
        goal("ticket.opened", anything=1),
    ],
)
def test_expressions_free_form_inputs_and_other_kinds_pass(document):
    assert faults(document) == []


def names_in(node):
    for name, field in node.get("properties", {}).items():
        yield name
        yield from names_in(field)
    for key in node.keys() & {"items", "additionalProperties"}:
        yield from names_in(node[key])


def test_the_reference_describes_every_field_and_its_links_arrive():
    rows = [re.split(r"(?<!\\)\|", row)[1:-1] for row in re.findall(r"^\| `.*", REFERENCE, re.M)]
    assert [row for row in rows if len(row) != 5 or not row[4].strip()] == []
    schemas = [*map(structural, RESOURCES), *map(inputs_schema, INPUTS.values())]
    assert {row[0].strip(" `") for row in rows} == {n for s in schemas for n in names_in(s)}

    headings = re.findall(r"^#+ (.*)", REFERENCE, re.M)
    anchors = [re.sub(r"[^-\w ]", "", heading).lower().replace(" ", "-") for heading in headings]
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r"\]\(#([^)]+)\)", REFERENCE)) <= set(anchors)


def test_the_reference_gives_types_defaults_and_limits_and_keeps_text_as_text():
    assert "| `lifecycle` | string | `Continuous` | `Continuous`, `Once` |" in REFERENCE
    assert "| `goals` | [list of object](#intent-specgoals) |  | 1 to 2000 " in REFERENCE
    assert "| `takeOwnership` | boolean | `false` |" in REFERENCE
    html = MarkdownIt().enable("table").render(REFERENCE)
    plain = {"h1", "h2", "h3", "h4", "p", "a", "code", "ul", "li"}
    assert set(re.findall(r"<(\w+)", html)) <= plain | {"table", "thead", "tbody", "tr", "th", "td"}
