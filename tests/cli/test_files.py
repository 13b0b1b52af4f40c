"""Reading manifests and wrapping them, with no cluster."""

import json

import pytest

from intentctl.client import dialect, files
from intentctl.client.errors import ClientError
from intentctl.compiler import templates
from tests.support import config_map, manifest
from tests.support.explosives import aliases

HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
WRAP = "wrap", "--name", "it", "--service-account", "deployer"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "in.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [document.manifest for document in files.read([str(path)])]

    return read


def objects(intent):
    return intent["spec"]["goals"][0]["inputs"]["objects"]


@pytest.mark.parametrize(
    "content",
    [
        HEAD + "data:\n  k: |\n    é\n",
        "\ufeff" + (HEAD + "data:\n  k: |\n    é\n").replace("\n", "\r\n"),
        f'---\n# nothing\n---\n{HEAD}data: {{k: "é\\n"}}\n---\n...\n',
        "\ufeff" + json.dumps(config_map("a", k="é\n"), indent="\t"),
        '{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: "é\\n"}}',
        json.dumps(
            {"kind": "List", "items": [{"kind": "List", "items": [config_map("a", k="é\n")]}]}
        ),
        'apiVersion: v1\nkind: ConfigMapList\nitems: [{metadata: {name: a}, data: {k: "é\\n"}}]',
    ],
    ids=["plain", "windows", "empty-documents", "json", "flow", "lists", "typed-list"],
)
def test_every_spelling_gives_the_same_object(read, content):
    assert read(content) == [config_map("a", k="é\n")]


def test_a_stream_of_json_objects_is_read_with_its_surrogate_pairs(read):
    both = [config_map("a", k="🙂"), config_map("b")]
    assert read("\n".join(map(json.dumps, both))) == both


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (aliases(), "in.yaml:7: its values and aliases expand to more than 8 MiB"),
        ("a: &a [*a]", "in.yaml:1: *a names no complete anchor"),
        ("a: " + "[" * 100_000, "in.yaml:1: nested more than 100 levels"),
        ('{"a":' * 100_000, "in.yaml:1: nested more than 100 levels"),
        (f"a: &a {'[' * 60}{']' * 60}\nb: {'[' * 60}*a{']' * 60}", "in.yaml:2: nested more than"),
        ("#" * (9 << 20), "in.yaml: the input is over the limit of 8 MiB"),
        (HEAD + "data:\n  k: a\n  k: b", "in.yaml:6: the key k appears twice, first on line 5"),
        (HEAD + "data: {1: a, '1': b}", "in.yaml:4: the key 1 appears twice"),
        ('\n{"data": {"k": 1, "k": 2}}', "in.yaml:2: the key .data.k appears twice"),
        (HEAD + "data: {{ .Values.data }}", "in.yaml:4: a key must be text"),
        (HEAD + "x: .inf", "in.yaml:4: JSON has no number .inf"),
        ('{"x": NaN}', "in.yaml:1: a number is not finite"),
        ('{"a": 1\n"b": 2}', "in.yaml:2: not valid JSON"),
        (HEAD + "data:\n\tk: v", "YAML indents with spaces"),
        ('// note\n{\n"a": 1}', "a comment begins with #"),
        (HEAD + "x: \0", "in.yaml:4: not valid YAML"),
        (HEAD.encode("utf-16"), "in.yaml:1: this is not UTF-8"),
        (HEAD + "---\n- a", "in.yaml:5: expected a Kubernetes object"),
        ("apiVersion: v1\nmetadata: {name: a}", "in.yaml:1: kind is missing"),
        (HEAD.replace("name: a", "name: 12"), "in.yaml:1: metadata.name must be text"),
        ("# nothing\n", "no objects in"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_bad_input_is_refused_with_its_place(read, content, said):
    with pytest.raises(ClientError) as refusal:
        read(content)
    assert said in str(refusal.value)


def test_directories_are_read_in_order_and_deeply_only_if_asked(cli, tmp_path):
    (tmp_path / "sub").mkdir()
    for path in ("b.yml", "a.json", "sub/c.yaml", "notes.txt"):
        (tmp_path / path).write_text(json.dumps(config_map(path.split("/")[-1][0])))

    def names(*arguments, **options):
        wrapped = cli(None, *WRAP, "-f", tmp_path, *arguments, **options)
        return [item["metadata"]["name"] for item in objects(wrapped)]

    assert names() == ["a", "b"]
    assert names("-R", manifest=config_map("piped")) == ["a", "b", "c", "piped"]
    assert "No such file" in cli(None, *WRAP, "-f", tmp_path / "absent", exits=1)


def test_wrap_sets_its_options_and_leaves_out_what_the_server_keeps(cli):
    exported = config_map("a") | {"metadata": {"name": "a", "uid": "1"}, "status": {}}
    options = "--wait", "--prune", "--take-ownership", "--lifecycle", "Once", "-n", "shop"
    wrapped = cli(None, *WRAP, *options, "--utterance", "why", manifest=exported)
    inputs = {"takeOwnership": True, "prune": True, "objects": [config_map("a")]}
    assert wrapped["metadata"] == {"name": "it", "namespace": "shop"}
    assert wrapped["spec"] == {
        "source": {"utterance": "why"},
        "authorization": {"serviceAccountName": "deployer"},
        "lifecycle": "Once",
        "goals": [{"id": "apply", "outcome": "objects.applied", "wait": True, "inputs": inputs}],
    }


def test_text_that_looks_like_an_expression_stands_for_itself(cli):
    workflow = config_map("a", run="${{ github.sha }} $${{ x }} ${{")
    inputs, found = templates.parse({"o": objects(cli(None, *WRAP, manifest=workflow))}, "")
    assert (inputs["o"], found) == ([workflow], [])


@pytest.mark.parametrize("field", ["stringData", "stringdata"])
def test_a_secret_is_refused_by_place_and_its_value_is_not_repeated(cli, field):
    secret = json.dumps(manifest("v1", "Secret", "db", **{field: {"password": "hunter2"}}))
    said = cli(None, *WRAP, manifest=f"{HEAD}---\n{secret}", exits=1)
    assert "standard input:5: Secret db holds values" in said
    assert "hunter2" not in said


def test_one_object_twice_must_agree(cli):
    assert len(objects(cli(None, *WRAP, manifest=f"{HEAD}---\n{HEAD}"))) == 1
    said = cli(None, *WRAP, manifest=f"{HEAD}---\n{HEAD}data: {{k: v}}", exits=1)
    assert "standard input:5: ConfigMap a is also at standard input:1" in said


def test_written_yaml_holds_only_printable_characters():
    value = {"k": "\x1b[2J \u202e \x85 \x7f é"}
    assert (text := dialect.dump(value)).removesuffix("\n").isprintable()
    assert dialect.load(text, "")[0][1] == value
