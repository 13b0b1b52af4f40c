"""YAML, JSON, bundles and the objects in them: any input gives a result or a refusal."""

import gzip
import json
from contextlib import suppress

import orjson
import yaml
from hypothesis import strategies as st
from typer.testing import CliRunner

from intentctl.api.bundle import Bundle
from intentctl.api.status import ProblemError
from intentctl.cli.main import app
from intentctl.client.dialect import dump
from intentctl.cluster import nesting
from intentctl.compiler import archives, dialect, scalars
from intentctl.compiler.documents import objects_in
from intentctl.compiler.hashing import canonical
from intentctl.engine.sources import Sources
from intentctl.engine.wish import compile_contract
from intentctl.runtime.notifying import settings
from tests.support import config_map
from tests.support.bundles import tarred, zipped
from tests.support.checkout import ROOT
from tests.support.drafts import shipped
from tests.support.fuzzing import fuzz, mangled, reshaped, values

HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
TEXTS = [
    HEAD + "x: &x {a: [1, 0x1f, 1e3, yes, ~], 1.5: !!str b}\ny: {<<: *x, c: !!binary YQ==}\n",
    HEAD + "data:\n  k: |\n    text\n---\nkind: List\nitems: [{kind: A}]\n",
    json.dumps({"kind": "AList", "apiVersion": "v1", "items": [config_map("a", k="\U0001f600")]}),
]
YAML = ["&a ", "*x", "<<: ", "!!int ", "!!float ", "!!null ", "! ", "? ", "---\n", "%YAML 1.1\n"]
YAML += [
    ".inf",
    "1e999",
    "3.4e38",
    "9" * 20,
    '"\\ud800"',
    "\\ud800",
    "\\U00110000",
    "!<%ff> ",
    "\n- ",
]
DIGEST = {"digest": "sha256:" + "0" * 64}
IN_MAPS = Bundle.parse(DIGEST | {"configMaps": ["a"]})
IN_FLUX = Bundle.parse(DIGEST | {"sourceRef": {"kind": "Bucket", "name": "a"}})

FILES = [*ROOT.glob("examples/**/*.yaml"), *ROOT.glob("charts/intent-controller/recipes/*")]
OURS = [
    found
    for file in sorted(FILES)
    if "templates" not in file.parts
    for found in yaml.load_all(file.read_text(), yaml.CSafeLoader)
    if found and "intentctl.dev" in found.get("apiVersion", "")
]
SPECS = [found["spec"] for found in OURS if found["kind"] == "Intent"]
SPEC_WORDS = ["${{ ", " }}", "${{ goals.a.outputs }}", "${{ params }}", "@1.0.0", "goals[", "0s"]
MENU = shipped()


@fuzz(mangled(TEXTS, YAML))
def test_the_dialect_gives_storable_objects(text):
    with suppress(dialect.UnreadableError):
        for place, value in dialect.load(text, "file"):
            assert canonical(value)
            assert all(str(document) for document in objects_in(place, value))


@fuzz(values)
def test_what_is_written_is_read_back(value):
    for text in (dump({"a": value}), json.dumps({"a": value})):
        assert dialect.load(text, "file") == [("file:1", {"a": value})]


@fuzz(st.text("0123456789+-._eExXoObB", max_size=24) | st.floats().map(repr))
def test_any_word_is_a_scalar_and_a_key(word):
    with suppress(dialect.UnreadableError):
        ((_, found),) = dialect.load(f"{word}: {word}", "file")
        assert list(found) == [scalars.key(scalars.resolve(word))]


@fuzz(values, st.integers(0, 1500))
def test_a_reply_of_any_depth_keeps_what_is_shallow(value, depth):
    inner = orjson.dumps(value)
    found = nesting.parsed(b"[%b,%b,%b]" % (inner, b"[" * depth + inner + b"]" * depth, inner))
    assert canonical(found) and found[0] == found[2] == value


@fuzz(mangled([zipped(text) for text in TEXTS]) | mangled(TEXTS, YAML).map(zipped))
def test_a_bundle(data):
    with suppress(ProblemError):
        pin = archives.unpack(IN_MAPS, data)
        assert archives.unpack(IN_MAPS, archives.pack(pin["spec"])) == pin


def with_checksums(archive):
    blocks = [archive[at : at + 512] for at in range(0, len(archive), 512)]
    for at, block in enumerate(blocks):
        if b"ustar" in block:
            total = sum(block[:148]) + 8 * ord(" ") + sum(block[156:])
            blocks[at] = block[:148] + b"%06o\0 " % total + block[156:]
    return zipped(b"".join(blocks))


TAR = gzip.decompress(tarred({"é/" + "a" * 120 + ".yaml": HEAD, "b.json": TEXTS[2]}))[:3584]


@fuzz(mangled([TAR], ["7" * 11, "-1", "S", "L", "g", "x", "22 GNU.sparse.size=99\n"]))
def test_a_flux_artifact(archive):
    with suppress(ProblemError):
        assert archives.unpack(IN_FLUX, with_checksums(archive))["spec"]


@fuzz(reshaped(SPECS, SPEC_WORDS), cost=2)
def test_any_spec_compiles_or_has_a_problem(spec):
    contract = compile_contract("it", "shop", spec, Sources(MENU.recipes))
    assert contract.problem or contract.graph.tasks


@fuzz(reshaped(OURS, SPEC_WORDS), cost=10)
def test_lint_has_a_verdict_on_any_object(manifest):
    done = CliRunner().invoke(
        app, ["lint", "-f", "-"], json.dumps(manifest), catch_exceptions=False
    )
    assert "checked" in done.output or "no objects" in done.output


RECEIVERS = """receivers:
- {name: chat, apprise: "json://chat.example/token", namespaces: &n [shop], events: [Failed]}
- name: bus
  cloudEvents: https://bus.example:8/token
  headers: {Authorization: Bearer token}
  namespaces: *n
"""


@fuzz(mangled([RECEIVERS], YAML).map(str.encode) | mangled([RECEIVERS.encode()]))
def test_notification_settings(text):
    with suppress(settings.SettingsError):
        assert all(one.apprise or one.cloud_events for one in settings.parse(text))
