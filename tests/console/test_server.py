"""The console's guards and votes, over plain HTTP."""

import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import psutil
import pytest

from intentctl.api.names import GROUP
from intentctl.console.guards import LONGEST_BODY
from intentctl.runtime.rights import Rights
from tests.console.client import Client
from tests.support import applied, config_map, eventually
from tests.support.commands import flags
from tests.support.runs import data, decision, submit

GO = [decision("go", "live")]


def waiting(team, name="it", **fields):
    run = submit(team, applied("live", config_map(name, **fields)), name=name, reservedDecisions=GO)
    return run, f"/decisions/{team.namespace}/{name}/go", run.asks()["digest"]


def test_only_the_consoles_own_page_with_the_token_reads_or_votes(launch, team):
    _, path, digest = waiting(team)
    client, vote = Client(launch(team.approver)), {"digest": digest, "verdict": "Approve"}
    assert digest in client(path).text
    frame = client(path, Authorization=None)
    assert (frame.status, frame.text) == (200, client("/caller", Authorization=None).text)
    assert team.namespace not in frame.text and client.token not in frame.text

    port = int(client.host.partition(":")[2])
    for status, reply in (
        (401, client(path, Authorization="Bearer wrong\xff")),
        (401, client(path, vote, Authorization=None)),
        (401, client(path, vote, Authorization=None, Cookie=f"token={client.token}")),
        (421, client(path, Host=f"rebound.example:{port}")),
        (403, client(path, Origin="http://127.0.0.1:1")),
        (403, client(path, vote, Origin="http://127.0.0.1:1")),
        (403, client(path, vote, Origin=None)),
        (405, client(path, vote, method="PUT")),
        (415, client(path, vote, **{"Content-Type": "text/plain"})),
        (413, client(path, vote | {"comment": "x" * LONGEST_BODY})),
        (400, client(path, vote | {"comment": "x" * 5000})),
        (400, client(path, vote | {"verdict": "Maybe"})),
        (400, client(path, b"digest=\xff")),
        (400, client("/decisions/No%20Name/it/go")),
        (404, client(f"/decisions/{team.namespace}/absent/go")),
        (403, client("/decisions/kube-system/it/go")),
        (200, client(f"{path}?{urlencode(vote)}")),
        (200, client("/static/console.js", Authorization=None)),
    ):
        assert reply.status == status, reply.text
        policy = reply.headers["Content-Security-Policy"]
        assert "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert (reply.headers["Cache-Control"], reply.headers["Set-Cookie"]) == ("no-store", None)
    assert team.admin.list("Approval") == []


def test_an_old_digest_is_refused_and_a_repeated_vote_is_cast_once(launch, team):
    _, path, old = waiting(team, v="1")
    run, _, new = waiting(team, v="2")
    client = Client(launch(team.approver))
    assert client(path, {"digest": old, "verdict": "Approve"}).status == 409
    assert client(path, {"verdict": "Approve"}).status == 409
    assert client(f"{path.replace('decisions', 'diffs')}?digest={old}").status == 409
    assert team.admin.list("Approval") == []

    with ThreadPoolExecutor(4) as threads:
        replies = threads.map(client, [path] * 4, [{"digest": new, "verdict": "Approve"}] * 4)
        assert sorted(reply.status for reply in replies) == [200, 409, 409, 409]
    run.reaches("Succeeded")
    assert (len(team.admin.list("Approval")), data(team, "it")) == (1, {"v": "2"})


def test_the_inbox_puts_risk_before_age_and_asks_rbac_once_for_a_namespace(
    launch, team, monkeypatch
):
    waiting(team, "creates")
    final = applied("live", config_map("final"), irreversible=True)
    submit(team, final, name="final", reservedDecisions=GO).asks("intentctl-default/irreversible")
    theirs = [decision("go", "live", owners={"groups": ["sre"]})]
    submit(team, applied("live", config_map("x")), name="theirs", reservedDecisions=theirs).asks()
    reviews, review = [], Rights.review

    def counted(rights, need):
        reviews.append(need)
        return review(rights, need)

    monkeypatch.setattr(Rights, "review", counted)
    client = Client(launch(team.approver))
    page = eventually(lambda: "for you, by risk" in (text := client("/").text) and text)
    yours, _, others = page.partition("waiting for others")
    links = r'href="(/decisions/[^/]+/([^/]+)/[^"]+)"'
    assert [name for _, name in re.findall(links, yours)] == ["final", "final", "creates"]
    assert "/theirs/" in others and "Not among the owners" in others
    assert f"namespace {team.namespace}" in yours
    assert len(reviews) == 4 and not any(need["name"] for need in reviews)
    for link, _ in re.findall(links, yours)[:2]:
        assert "<h2>Cannot be undone</h2>" in client(link).text


def test_one_who_may_approve_one_intent_and_not_read_plans_sees_that_and_cannot_approve(
    launch, team
):
    _, path, digest = waiting(team)
    waiting(team, "other")
    narrow = team.admin.as_user("narrow", ["release-managers"])
    team.grant(narrow, ["get", "list", "watch"], ["intents"], [GROUP])
    team.grant(narrow, ["create"], ["approvals"], [GROUP])
    team.grant(narrow, ["approve"], ["intents"], [GROUP], ["it"])
    client = Client(launch(narrow))
    eventually(lambda: "1 decision for you" in client("/").text)
    assert "Only a summary" in client(path).text
    assert "not shown" in client(path, {"digest": digest, "verdict": "Approve"}).text
    assert team.admin.list("Approval") == []


@pytest.mark.slow
def test_the_command_listens_on_loopback_and_keeps_the_token_from_the_browsers_command_line(
    team, tmp_path
):
    browser, asked = tmp_path / "browser", tmp_path / "asked"
    browser.write_text(f'#!/bin/sh\necho "$@" > {asked}\n')
    browser.chmod(0o700)
    command = [sys.executable, "-m", "intentctl", "ui", "-o", "json", *flags(team.approver)]
    environment = team.admin.stack.environment() | {"BROWSER": str(browser)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            client = Client(link := json.loads(process.stdout.readline())["url"])
            assert json.loads(client("/caller").text)["user"] == "release-manager"
            sockets = psutil.Process(process.pid).net_connections()
            assert [s.laddr.ip for s in sockets if s.status == "LISTEN"] == ["127.0.0.1"]
            given = eventually(lambda: asked.exists() and asked.read_text().strip())
            page = tmp_path / given.removeprefix("file://")
            assert client.token not in given and link in page.read_text()
            assert page.parent.stat().st_mode & 0o077 == 0
            taken = team.approver.intentctl("ui", "--port", client.host[10:], check=False)
            assert "already in use" in taken.stderr
        finally:
            process.send_signal(signal.SIGINT)
    assert (process.returncode, page.exists()) == (0, False)
