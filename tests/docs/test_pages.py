"""Every fenced block in README.md and docs/ is checked, by its language.

yaml  is parsed. Whole objects are put to the real server; Intents and policies must compile.
sh    runs on a terminal, in order, in one shell for each page. A prompt is answered with y.
      The tutorial starts its own cluster; other pages find examples/cluster.yaml applied.
      There `intentctl` is forked from one process; `make slow` also starts it anew each time.
      `make` only checks that its target exists.
      `sh slow` changes the installation, so only `make slow` runs it, on a stack of its own.
      `sh norun` is checked for syntax only. If no other test runs it either, its page says so.
text  after a sh block, in the same section, is part of what that prints. `…` stands for anything.
"""

import os
import re
import subprocess
import sys
import tempfile

import pytest

from intentctl.client import dialect
from intentctl.dev.stack import Stack
from intentctl.engine.wish import compile_contract
from intentctl.governance.rules import policy_rules
from tests.support import Api, eventually
from tests.support.checkout import ROOT
from tests.support.pages import SHELLS, blocks, play

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"
WITH_COMMANDS = [page for page in PAGES if page != TUTORIAL and blocks(page, *SHELLS)]
SLOW = "sh slow"


def links(page):
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    return [(page.parent / path if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def each(*languages):
    return [
        pytest.param(block.content, id=f"{page.name}:{block.map[0] + 1}")
        for page in PAGES
        for block in blocks(page, *languages)
    ]


def with_shop(stack):
    api = Api(stack)
    api.kubectl("apply", "-f", ROOT / "examples/cluster.yaml", "-n", "")
    return api


@pytest.fixture(scope="module")
def shop(running_stack):
    """A stack of their own, as pages may apply policies."""
    with running_stack() as stack:
        yield with_shop(stack)


@pytest.fixture(scope="module")
def forked():
    with tempfile.TemporaryDirectory() as folder:  # the path of a socket must be short
        command = [sys.executable, "-P", ROOT / "tests/docs/forked.py", folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            assert server.stdout.readline() == b"ready\n"
            yield folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_block_has_a_language_and_every_link_a_target(page):
    known = {*SHELLS, SLOW, "sh norun", "yaml", "text", "json", "python", "cel", "lua", "mermaid"}
    assert {block.info for block in blocks(page)} <= known
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path), path


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) - {path for path, _ in links(PAGES[0])} == set()


@pytest.mark.parametrize(
    "text",
    each("yaml")
    + [
        pytest.param(f.read_text(), id=f.name)
        for f in sorted(ROOT.glob("examples/**/*.yaml"))
        if ROOT / "examples/gitops" not in f.parents  # tests/docs/test_gitops.py checks those
    ],
)
def test_manifests_are_accepted_and_compile(shop, text):
    documents = [document for _, document in dialect.load(text, "block")]
    assert documents
    for document in documents:
        if not (isinstance(document, dict) and {"apiVersion", "kind"} <= document.keys()):
            continue  # a fragment
        meta, options = document["metadata"], {"dryRun": "All", "fieldValidation": "Strict"}
        api = shop.within("shop")
        if "name" in meta:
            stored = api.apply(document, force="true", **options)
        else:
            stored = api.create(document, **options)
        if document["kind"] == "Intent":
            contract = compile_contract(meta.get("name"), "shop", stored["spec"])
            assert contract.problem is None or contract.proposal  # sound, with open goals
        if document["kind"] == "IntentPolicy":
            assert policy_rules(meta["name"], stored["spec"]).broken is None


@pytest.mark.parametrize("script", each("sh norun", SLOW))
def test_commands_that_are_not_run_are_well_formed(script):
    assert subprocess.run(["bash", "-n"], input=script, text=True).returncode == 0


def test_the_tutorial_runs(tmp_path):
    stack = Stack(tmp_path / ".dev")
    try:
        play(TUTORIAL, tmp_path, dict(os.environ))
        assert not stack.api_server.pid
    finally:
        stack.down()


def play_in(api, page, folder, programs=()):
    try:
        play(page, folder, api.stack.environment(), programs=programs)
    finally:
        api.within("shop").delete("Intent", "")
        api.within("shop").delete("ConfigMap", "", fieldSelector="metadata.name!=web")
        api.delete("IntentPolicy", "", fieldSelector="metadata.name!=intentctl-default")
        eventually(lambda: not api.within("shop").list("Intent"))


@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda page: page.name)
def test_the_commands_of_a_page_run(shop, forked, page, tmp_path):
    play_in(shop, page, tmp_path, [forked])


@pytest.mark.slow
def test_the_commands_of_the_pages_run_each_in_a_new_process(new_stack, tmp_path):
    """A fork would hide an import that works only after another."""
    api = with_shop(new_stack())
    for page in WITH_COMMANDS:
        (folder := tmp_path / page.stem).mkdir()
        play_in(api, page, folder)


@pytest.mark.slow
def test_the_commands_that_change_the_installation_run(new_stack, tmp_path):
    api = with_shop(new_stack())
    api.stack.stop_controller()  # it is no pod, so replicas=0 would leave it running
    # No pod becomes ready here.
    (shim := tmp_path / "helm.sh").write_text(
        'helm() { local all=() one; for one; do [ "$one" = --wait ] || all+=("$one"); done\n'
        '  command helm "${all[@]}"; }\n'
    )
    environment = api.stack.environment() | {"BASH_ENV": str(shim), "TAG": "0.2.0"}
    pages = [page for page in PAGES if blocks(page, SLOW)]
    assert pages[-1].name == "operations.md"  # it ends by uninstalling
    for page in pages:
        (folder := tmp_path / page.stem).mkdir()
        for name in ("charts", "deploy"):
            (folder / name).symlink_to(ROOT / name)
        if page.name == "notifications.md":
            (folder / "notify.yaml").write_text(blocks(page, "yaml")[0].content)
        play(page, folder, environment, (*SHELLS, SLOW))
    assert "intentctl" not in api.kubectl("get", "crds,validatingadmissionpolicies").stdout
