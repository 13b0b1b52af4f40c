"""Reading a bundle's bytes, and compiling an Intent with them."""

import json
import tarfile

import pytest

from intentctl.api.bundle import Bundle
from intentctl.api.status import ProblemError
from intentctl.compiler import archives
from intentctl.compiler.bundles import key_of
from intentctl.engine.sources import Sources
from intentctl.engine.wish import compile_contract
from tests.support import config_map, intent, manifest
from tests.support.bundles import from_bundle, tarred, text_of, zipped
from tests.support.explosives import aliases

DIGEST = "sha256:" + "0" * 64
IN_MAPS = {"digest": DIGEST, "configMaps": ["part"]}
IN_FLUX = {"digest": DIGEST, "sourceRef": {"kind": "Bucket", "name": "app"}}
SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  password: "


def unpack(data, written=IN_MAPS, **more):
    return archives.unpack(Bundle.parse(written | more), data)


def refusal(*arguments, **options):
    with pytest.raises(ProblemError) as raised:
        unpack(*arguments, **options)
    return f"{raised.value.problem.reason}: {raised.value}"


def compiled(*goals, pin=None):
    held = {key_of(Bundle.parse(IN_MAPS)): pin} if pin else {}
    return compile_contract("it", "shop", intent("it", *goals)["spec"], Sources(bundles=held))


def test_what_is_packed_is_read_back_and_is_never_an_expression():
    objects = [config_map("a", run="${{ 1 + 1 }} $${{ é 🙂"), config_map("b")]
    contract = compiled(from_bundle("a", IN_MAPS), pin=unpack(archives.pack(objects)))
    assert list(contract.graph.tasks["a"].inputs.objects.values()) == objects
    spec = intent("it", from_bundle("a", IN_MAPS))["spec"]
    assert compile_contract("it", "shop", spec, Sources.pinned(contract.pins, "")) == contract


def test_a_bundle_that_was_not_read_leaves_nothing_to_run():
    contract = compiled(from_bundle("a", IN_MAPS, prune=True))
    assert (contract.problem.reason, contract.graph.tasks) == ("AwaitingBundle", {})
    assert contract.lacks.goal == "a"


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        (from_bundle("a", IN_MAPS, objects=[]), "give either objects or bundle"),
        (from_bundle("a", None), "give either objects or bundle"),
        (from_bundle("a", IN_MAPS | IN_FLUX), "give either configMaps or sourceRef"),
        (from_bundle("a", {"configMaps": ["a"]}), "inputs.bundle.digest: Field required"),
        (from_bundle("a", IN_MAPS | {"configMaps": ["../secrets/a"]}), "configMaps[0]"),
        (from_bundle("a", IN_MAPS | {"path": "a"}), "path goes with sourceRef"),
        (from_bundle("a", IN_FLUX | {"path": "a/../b"}), "path cannot have .."),
        (from_bundle("a", IN_MAPS | {"digest": "${{ 'a' }}"}), "cannot use an expression"),
        (from_bundle("a", IN_MAPS) | {"outcome": "objects.patched"}, "bundle: unknown field"),
        (from_bundle("a", IN_MAPS) | {"dependsOn": ["b"]}, "there is no goal 'b'"),
    ],
)
def test_a_fault_of_the_spec_is_found_before_anything_is_read(goal, said):
    contract = compiled(goal)
    assert said in contract.problem.message
    assert not contract.lacks


def test_an_intent_has_a_limited_number_and_size_of_bundles():
    goals = [from_bundle(f"g{n}", IN_MAPS) for n in range(11)]
    large = {"name": DIGEST, "spec": [config_map("a")], "size": 5 << 20}
    for contract in (compiled(*goals), compiled(*goals[:2], pin=large)):
        assert "at most 10 bundles, of 8 MiB in all" in contract.problem.message


@pytest.mark.parametrize(
    "text",
    [
        SECRET + "hunter2",
        SECRET.replace("stringData", "stringdata") + "hunter2",
        SECRET.replace("stringData", "spec") + "hunter2",
        SECRET.replace("v1", "core/v1") + "hunter2",
        SECRET.replace("Secret", "secret") + "hunter2",
        "apiVersion: v1\nkind: Secret\nmetadata: {name: db, stringData: {k: hunter2}}",
        SECRET + "*hunter2",
        SECRET + "!hunter2!x y",
        SECRET + "{hunter2: a, hunter2: b}",
        "apiVersion: v1\nkind: SecretList\nitems: [{metadata: {name: db}, data: {k: hunter2}}]",
    ],
)
def test_a_secret_is_refused_by_place_and_never_quoted(text):
    said = refusal(zipped(text))
    assert said.startswith("InvalidSpec: bundle:")
    assert "hunter2" not in said


def test_a_secret_without_values_and_another_groups_secret_pass():
    objects = [manifest("v1", "Secret", "a", type="Opaque", immutable=True, data={})]
    objects.append(manifest("example.com/v1", "Secret", "b", spec={"length": 20}))
    assert unpack(archives.pack(objects))["spec"] == objects


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (lambda: b"plain", "InvalidSpec: it is not gzip"),
        (lambda: zipped("a: b")[:-4], "InvalidSpec: it is not gzip, or is cut short"),
        (lambda: zipped("# none"), "InvalidSpec: it has no objects"),
        (lambda: zipped("a: b".encode("utf-16")), "InvalidSpec: bundle is not UTF-8"),
        (lambda: zipped("kind: Pod"), "InvalidSpec: bundle:1: apiVersion is missing"),
        (lambda: zipped(b" " * (1 << 20)) * 1000, "LimitExceeded: it expands to more than 8 MiB"),
        (lambda: zipped(aliases()), "LimitExceeded: bundle:7: its values and aliases expand"),
        (lambda: zipped("a: " + "[" * 999), "LimitExceeded: bundle:1: nested more than 100"),
        (lambda: archives.pack([config_map("a")] * 2001), "LimitExceeded: it has more than 2000"),
        (
            lambda: archives.pack([manifest("v1", "A", "a", x=[None] * 530_000)]),
            "LimitExceeded: bundle:1: its values and aliases expand to more than 8 MiB",
        ),
    ],
)
def test_bad_bytes_are_refused_with_the_cause_or_the_limit(make, said):
    assert refusal(make()).startswith(said)


def test_the_values_of_all_files_count_together():
    half = json.dumps(manifest("v1", "A", "a", x=[None] * 270_000))
    said = refusal(tarred({"a.json": half, "b.json": half}), IN_FLUX)
    assert said.startswith("LimitExceeded: its objects take more than 8 MiB")


def test_a_path_selects_manifests_at_any_depth_in_order_of_name():
    windows = "\ufeffapiVersion: v1\r\nkind: ConfigMap\r\nmetadata: {name: c}\r\n---\r\n"
    data = tarred(
        {
            "./app/sub/c.YML": windows,
            "app/a.json": json.dumps(config_map("a")),
            "app/README.md": "not: [yaml",
            "app-old/b.yaml": text_of(config_map("b")),
        }
    )

    def names(**path):
        return [item["metadata"]["name"] for item in unpack(data, IN_FLUX, **path)["spec"]]

    assert names(path="app") == names(path="./app/") == names(path="/app") == ["a", "c"]
    assert names(path="app/a.json") == ["a"]
    assert names() == ["b", "a", "c"]
    assert refusal(data, IN_FLUX, path="ap") == "InvalidSpec: it has no objects at path 'ap'"


def test_an_artifact_that_is_not_plain_or_is_too_large_is_refused():
    link = tarfile.TarInfo("a.yaml")
    link.type, link.linkname = tarfile.SYMTYPE, "b.txt"
    kustomization = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization"
    for data, said in [
        (zipped("a: b"), "it is not a tar archive"),
        (tarred({"b.txt": text_of(config_map("b")), "": link}), "a.yaml is a link"),
        (tarred({"kustomization.yaml": kustomization}), "needs kustomize"),
        (tarred({f"{n}.yaml": "#" * (3 << 20) for n in range(3)}), "take more than 8 MiB"),
        (zipped(tarfile.TarInfo("a").tobuf() * 10_001), "more than 10000 files"),
        (zipped(b"\0" * (1 << 20)) * 1000, "expands to more than 64 MiB"),
    ]:
        assert said in refusal(data, IN_FLUX)
