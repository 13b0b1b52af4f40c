"""examples/evidence-pipeline, judged by its operators' own log and the API server's audit log."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import uuid
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import Request, urlopen

import pytest
import yaml

from intentctl.api.names import GROUP
from intentctl.dev.stack import Stack
from tests.cli.book import REVIEWS, Book
from tests.console.client import Client, console
from tests.support import applied, config_map, eventually
from tests.support.checkout import ROOT
from tests.support.pages import play
from tests.support.runs import Run, data, decision, submit
from tests.support.world import writes

EXAMPLE = ROOT / "examples/evidence-pipeline"
FACTS = {"kettle.price": "30", "kettle.rating": "4.5", "grinder.price": "20", "grinder.rating": "4"}
FACTS |= {"toaster.price": "40", "toaster.rating": "4.2", "blender.rating": "5"}


def manifests(name):
    return list(yaml.safe_load_all((EXAMPLE / name).read_text()))


@contextmanager
def serving(site, log):
    """Gives the Capabilities that serve.py prints."""
    command = [sys.executable, EXAMPLE / "serve.py", site]
    with (
        log.open("w") as calls,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=calls) as process,
    ):
        try:
            capabilities = list(yaml.safe_load_all(process.stdout.read()))
            assert capabilities, log.read_text()
            yield capabilities
        finally:
            process.terminate()


class Pipeline(Run):
    def __init__(self, team, folder):
        super().__init__(team, "catalogue")
        self.site, self.log = shutil.copytree(EXAMPLE / "site", folder / "site"), folder / "calls"

    def calls(self, operator):
        lines = (line.partition(" ") for line in self.log.read_text().splitlines())
        return Counter(about for name, _, about in lines if name == operator)

    def edit(self, page, old, new):
        (draft := self.site / "draft").write_text((self.site / page).read_text().replace(old, new))
        draft.replace(self.site / page)

    def entries(self, event):
        return [entry for entry in map(json.loads, self.lines()) if entry["event"] == event]


@pytest.fixture
def pipeline(team, enact, tmp_path):
    run = Pipeline(team, tmp_path)
    enact(**manifests("policy.yaml")[0]["spec"] | {"namespaces": [team.namespace]})
    for right in manifests("rights.yaml"):
        team.admin.create(right)
    eventually(lambda: team.deployer.can("use", "capabilities", GROUP, "crawl-page"))
    with serving(run.site, run.log) as capabilities, ExitStack() as offered:
        for capability in capabilities:
            team.admin.create(capability)
            offered.callback(team.admin.delete, "Capability", capability["metadata"]["name"])
        team.author.create(manifests("intent.yaml")[0])
        yield run
        team.admin.delete("Intent", run.name)


def left_out(ask):
    """The claims that the approver is shown as not verified."""
    rows = json.loads(ask["evidence"][0]["value"])
    return {(name, value): state for state, name, value, _ in rows if state != "verified"}


CONFLICT = {("blender.price", "60"): "conflicted", ("blender.price", "45"): "conflicted"}


def test_only_the_verified_is_published_and_only_after_the_vote(pipeline, team):
    ask = pipeline.asks()
    assert (left_out(ask), writes(team)) == (CONFLICT, [])
    (shown,) = ask["evidence"]
    assert shown["description"].startswith("2 conflicted, 7 verified")
    assert [row[0] for row in json.loads(shown["value"])][:2] == ["conflicted"] * 2
    pages = {f"/{page.name}" for page in pipeline.site.iterdir()} - {"/index.html"}
    assert pipeline.calls("crawl-page") == Counter({"/", *pages})
    assert pipeline.calls("read-table") == Counter(pages - {"/kitchen.html"})
    assert pipeline.calls("read-prose") == {"/toaster.html": 1}
    (escalated,) = map(json.dumps, pipeline.entries("Escalated"))
    assert all(word in escalated for word in ("toaster", "read-table", "read-prose", "NOT_FOUND"))
    pipeline.vote(ask)
    pipeline.reaches("Succeeded")
    assert data(team, "catalogue") == FACTS
    assert data(team, "ranking") == {
        "order": "grinder 20.0, kettle 15.0, toaster 10.5",
        "formula": "100 * rating / price",
        "version": "1.0.0",
    }
    assert sorted(name for _, _, name in writes(team)) == ["catalogue", "ranking"]


@pytest.mark.slow
def test_the_whole_story(pipeline, team, cli, tmp_path):
    book, first = Book(cli, team, tmp_path / "ops.xlsx"), pipeline.asks()
    book.export()
    book.write(REVIEWS, "catalogue", Command="approve")
    assert writes(team) == []
    assert book.take(by=team.approver)["catalogue"].startswith("done")
    pipeline.reaches("Succeeded")
    assert (data(team, "catalogue"), len(writes(team))) == (FACTS, 2)

    pipeline.edit("kettle.html", "Kitchen<", "Back to the kitchen<")  # no fact changes
    pipeline.retry()
    pipeline.reaches("Succeeded", run=2)
    assert (pipeline.calls("crawl-page")["/kettle.html"], len(writes(team))) == (2, 2)
    assert pipeline.calls("read-table")["/kettle.html"] == 2

    pipeline.edit("kettle.html", ">30<", ">300<")
    (pipeline.site / "grinder.html").unlink()
    pipeline.retry()
    ask = pipeline.asks(other_than=first)
    assert left_out(ask) == CONFLICT | {
        ("kettle.price", "30"): "stale",
        ("grinder.price", "20"): "removed",
        ("grinder.rating", "4"): "removed",
    }
    assert (data(team, "catalogue"), len(writes(team))) == (FACTS, 2)
    with console(team.second_approver) as link:
        client = Client(link)
        path = f"/decisions/{team.namespace}/catalogue/{ask['id']}"
        assert "stale" in client(path).text
        assert client(path, {"digest": ask["digest"], "verdict": "Approve"}).status < 400
    pipeline.reaches("Succeeded", run=3)
    kept = {name: value for name, value in FACTS.items() if not name.startswith("grinder")}
    assert data(team, "catalogue") == kept | {"kettle.price": "300"}
    assert (data(team, "ranking")["order"], len(writes(team))) == ("toaster 10.5, kettle 1.5", 4)
    for voter in (team.approver, team.second_approver):
        assert [what for _, what, _ in writes(team, voter)] == ["approvals"]
    reviewers = [entry["evidence"]["reviewers"] for entry in pipeline.entries("Promoted")]
    assert reviewers == [["release-manager"], ["on-call"]]

    team.author.patch("Intent", "catalogue", {"spec": {"schedule": {"every": "1s"}}})
    eventually(lambda: pipeline.calls("crawl-page")["/"] >= 7, timeout=60)  # none waited for a vote
    assert (len(writes(team)), pipeline.calls("read-prose")) == (4, {"/toaster.html": 1})
    pipeline.edit("toaster.html", "costs 40", "costs 41")
    assert left_out(pipeline.asks(other_than=ask))["toaster.price", "40"] == "stale"
    cli(team.viewer, "verify", "catalogue")

    forged = submit(team, applied("a", config_map("catalogue", **{"fridge.price": "1"})))
    assert "only-verified" in forged.stalls("Blocked", "ConstraintViolated")
    assert len(writes(team)) == 4


@pytest.mark.slow
def test_each_view_shows_which_page_led_to_which(pipeline, team, cli, tmp_path):
    pipeline.asks()
    gated = applied("m", config_map("${{ item }}"), forEach={"items": "['a']"})
    submit(team, gated, reservedDecisions=[decision("go", "m")]).asks()
    (book := Book(cli, team, tmp_path / "ops.xlsx")).export()
    frontier = {row["Task"]: row["Found by"] for row in book.rows("Frontier")}
    assert frontier == {"publish": None, "m[a]": "m(items)"}
    lineage = {row["Task"]: row["Lineage"] for row in book.rows("Task ledger")}
    kettle = next(task for task in lineage if task.startswith("crawl[kettle"))
    _, goal, home, kitchen, own = lineage[kettle].split(" > ")
    assert (goal, home[:7], kitchen[:13], own) == ("crawl", "crawl[~", "crawl[kitchen", kettle)

    lines = cli(team.viewer, "status", "catalogue", "--all").splitlines()
    indents = [
        next(x.index(t) for x in lines if f"✓ {t} " in x) for t in (goal, home, kitchen, own)
    ]
    assert indents == sorted(set(indents))
    with console(team.viewer) as link:
        assert f"from {kitchen}" in Client(link)(f"/intents/{team.namespace}/catalogue").text


class Pages(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.seen.append(self.path)
        if not (answer := self.server.answers.get(self.path)):
            return super().do_GET()
        self.send_response(answer[0])
        self.send_header("Location", answer[1])
        return self.end_headers()


@contextmanager
def web_server(folder, answers):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Pages, directory=folder)) as server:
        server.seen, server.answers = [], answers
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", server.seen
        finally:
            server.shutdown()


def call(capabilities, name, **parameters):
    """The outputs, or the code of the failure."""
    spec = next(one["spec"] for one in capabilities if one["metadata"]["name"] == name)
    body = {"invocation_id": uuid.uuid4().hex, "parameters": parameters, "workspace_id": "shop"}
    body |= {"operator_id": name, "operator_version": spec["version"], "policy_ref": "shop/it"}
    url, headers = spec["executor"]["http"]["url"], {"Content-Type": "application/json"}
    result = json.load(urlopen(Request(url, json.dumps(body).encode(), headers)))
    while result["status"] == "running":
        result = json.load(urlopen(f"{url}/{body['invocation_id']}"))
    return result["outputs"] if result["status"] == "completed" else result["error"]["code"]


@pytest.mark.slow
def test_the_operators_stay_on_their_origin_and_the_verifier_reads_for_itself(tmp_path):
    site, answers = shutil.copytree(EXAMPLE / "site", tmp_path / "site"), {}
    with (
        web_server(site, {}) as (other, strayed),
        web_server(site, answers) as (origin, _),
        serving(origin, tmp_path / "calls") as capabilities,
    ):
        bare = other.removeprefix("http:")
        answers |= {"/away": (302, other), "/bare": (307, bare), "/twice": (301, "/away")}
        answers |= {"/moved": (301, "/kettle.html"), "/loop": (302, "/loop"), "/down": (503, "")}
        links = other, bare, "http://[", f"{origin}/a?q#f", "b"
        (site / "links.html").write_text("".join(f'<a href="{link}">' for link in links))
        (site / "large.html").write_text("x" * 40_000)

        def crawl(path):
            return call(capabilities, "crawl-page", path=path)

        assert crawl("/links.html")["links"] == ["/a", "/b"]
        assert [crawl(path)["html"] for path in ("/away", "/bare", "/twice")] == [""] * 3
        assert [crawl(other), crawl(bare)] == ["OFF_ORIGIN"] * 2
        assert [crawl("/loop"), crawl("/large.html")] == ["REDIRECTS", "TOO_LARGE"]
        html = crawl("/moved")["html"]
        price, _ = call(capabilities, "read-table", path="/kettle.html", html=html)["claims"]

        def check(value="30", **evidence):
            claim = price | {"value": value, "evidence": [price["evidence"][0] | evidence]}
            said = call(capabilities, "check-quotes", batches=[[claim]])
            return said if isinstance(said, str) else said["checks"][0]["finding"]

        assert [check(), check(source="/away")] == ["supports", "gone"]
        assert [check("3"), check("3", excerpt="Price 3")] == ["contradicts"] * 2
        assert [check(source="/down"), check(source=other)] == ["UNAVAILABLE", "OFF_ORIGIN"]
        assert strayed == []


@pytest.mark.slow
def test_the_readme_runs(tmp_path):
    stack = Stack(tmp_path / ".dev")
    try:
        play(EXAMPLE / "README.md", tmp_path, dict(os.environ))
        assert not stack.api_server.pid
    except BaseException:
        with suppress(OSError):
            os.kill(int((stack.root / "serve.pid").read_text()), signal.SIGTERM)
        raise
    finally:
        stack.down()
