"""The notifier, with real receivers on loopback."""

import asyncio
import logging
import re
import threading
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from intentctl.governance.ledger import Entry
from intentctl.runtime.notifying import notices, notifier, outbox, senders, settings, wording
from intentctl.runtime.notifying.notices import Kind
from intentctl.runtime.records import Owner
from tests.support.receivers import TOKEN, Hook, Mailbox, write_receivers

HOSTILE = (
    "@everyone <!channel> <@U1> <at>Al</at> *a* __b__ _c_ ~~d~~ ||e|| `f` [g](https://example.com)"
    " www.example.com \x1b[2J\u202e\r\nBcc: eve@example.com\r\n\r\nRun: rm"
)


def opened(name="web", namespace="shop", **fields):
    pending = {"id": "go", "digest": f"sha256:{name}", "question": "Go?", "quorum": 1}
    pending |= {"owners": {"users": [], "groups": ["sre"]}, "summary": ["create x"], **fields}
    return notices.of_decision(Kind.OPENED, 1, Owner(namespace, name, name), 1, pending, None)


def ended(event="RunFailed", name="web", cause="goal a: no"):
    return notices.of_run(Owner("shop", name, name), Entry(1, 1, event, cause))


def counted(receiver, outcome):
    labels = {"receiver": receiver, "outcome": outcome}
    return REGISTRY.get_sample_value("intentctl_notifications_total", labels) or 0


def invalid():
    return REGISTRY.get_sample_value("intentctl_notify_file_invalid")


async def until(check):
    async with asyncio.timeout(30):
        while not check():  # noqa: ASYNC110
            await asyncio.sleep(0.005)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(notifier, "REREAD_EVERY", 0.01)
    monkeypatch.setattr(senders.People, "pauses", (0.01,))
    monkeypatch.setattr(senders.Machines, "pauses", (0.01, 0.01))
    return tmp_path / "notify.yaml"


@pytest.fixture
def notifying(file):
    """Runs `scenario(notifier)` with these receivers."""

    @asynccontextmanager
    async def started():
        running = notifier.Notifier(file)
        await running._read.wait()
        yield running
        await running.drain(0.05)

    def run(scenario, *receivers):
        async def main():
            async with started() as running:
                await scenario(running)

        write_receivers(file, *receivers)
        asyncio.run(main())

    return run


def test_an_authors_text_mentions_nobody_and_marks_nothing_up():
    owners = {"users": [HOSTILE], "groups": []}
    decision = opened(question=HOSTILE, summary=[HOSTILE], owners=owners)
    for notice in (decision, ended(cause=HOSTILE)):
        body = wording.message(notice)[1]
        assert "everyone" in body
        assert not re.search(r"@\w|[<*~|`\x1b\u202e\r]|__|\b_|_\b|\]\(|://|www\.", body)
        assert [line[:14] for line in body.split("\n") if line[:4] == "Run:"] == ["Run: intentctl"]
    assert "example.com" not in wording.inert("approve at example.com/login")
    assert wording.inert("data.max_size: 1 -> 2") == "data.max_size: 1 -> 2"


def test_an_odd_decision_id_is_quoted_for_machines_and_left_out_for_people():
    notice = opened(id="attest.a[@everyone; rm]")
    assert notice.command.endswith("--decision 'attest.a[@everyone; rm]'")
    assert wording.message(notice)[1].startswith("Run: intentctl approve web -n shop\n")


def test_mail_has_the_command_and_no_header_of_the_authors(notifying):
    async def scenario(running):
        running.tell(opened(question=HOSTILE))
        await until(lambda: box.mails)

    with Mailbox() as box:
        notifying(scenario, box.people())
    (mail,) = box.mails
    assert (mail["Subject"], mail["Bcc"]) == ("shop/web: decision go waits", None)
    assert mail.get_content_type() == "text/plain"
    assert "Run: intentctl approve web -n shop --decision go" in mail.get_content()


def test_receivers_get_only_their_namespaces_and_kinds(notifying):
    async def scenario(running):
        for notice in (opened(), ended(), opened("db", "bank"), ended("RunSucceeded")):
            running.tell(notice)
        await running.drain(30)

    with Hook() as bank, Hook() as failures:
        headers = {"Authorization": "Bearer abc"}
        receivers = (
            bank.machines("bank", namespaces=["bank"], headers=headers),
            failures.machines(events=["RunFailed"]),
        )
        notifying(scenario, *receivers)
    assert [event["data"]["intent"] for event in bank.bodies] == ["db"]
    assert bank.headers[0]["Authorization"] == "Bearer abc"
    assert bank.headers[0]["Content-Type"] == "application/cloudevents+json"
    assert [event["type"] for event in failures.bodies] == ["dev.intentctl.RunFailed.v1"]


def test_ids_depend_only_on_what_is_told():
    assert (opened().id, ended().id) == (opened(question="Well?").id, ended().id)
    others = opened(digest="sha256:other"), opened("db"), ended("RunSucceeded"), ended(name="db")
    assert len({notice.id for notice in (opened(), ended(), *others)}) == 6


@pytest.mark.parametrize(
    ("statuses", "outcome"),
    [([503, 429, 200], "Sent"), ([500, 500, 500], "Failed"), ([400], "Failed"), ([307], "Failed")],
)
def test_only_a_passing_fault_is_tried_again_under_the_same_id(notifying, statuses, outcome):
    before, answers = counted("bus", outcome), iter(statuses)

    async def scenario(running):
        running.tell(ended())
        await running.drain(30)

    with Hook(lambda _: next(answers)) as hook:
        notifying(scenario, hook.machines())
    assert [event["id"] for event in hook.bodies] == [ended().id] * len(statuses)
    assert counted("bus", outcome) == before + 1


def test_hanging_receivers_hold_up_no_other_and_their_queues_are_bounded(notifying, monkeypatch):
    monkeypatch.setattr(outbox, "MOST_WAITING", 20)

    async def scenario(running):
        for number in range(50):
            running.tell(ended(name=f"i{number}"))
            await until(lambda: len(alive.bodies) > number)  # noqa: B023
            await until(lambda: len(stuck.bodies) == 2)
        assert counted("stuck-chat", "Dropped") == counted("stuck-bus", "Dropped") == 29
        for thread in set(threading.enumerate()) - threads:  # Python joins a pool's at exit
            assert thread.daemon and not thread.name.startswith(("ThreadPool", "asyncio"))

    threads = set(threading.enumerate())
    with Hook(hangs=True) as stuck, Hook() as alive:
        hanging = stuck.people("stuck-chat"), stuck.machines("stuck-bus")
        notifying(scenario, *hanging, alive.machines())


def test_a_flood_reaches_people_as_a_few_messages(notifying, monkeypatch):
    monkeypatch.setattr(outbox, "BURST", 2)
    before = counted("chat", "Sent")

    async def scenario(running):
        for number in range(2):
            running.tell(ended("RunSucceeded", f"first-{number}"))
            await until(lambda: len(chat.bodies) > number)  # noqa: B023
        for number in range(2000):
            running.tell(opened(f"i{number}", "noisy"))
            await asyncio.sleep(0)
        running.tell(opened("quiet"))
        running.tell(replace(opened("moved"), news=False))
        running.tell(decided := opened("decided", "bank"))
        running.withdraw(decided.topic)
        assert len(chat.bodies) == 2
        await running.drain(30)

    with Hook() as chat:
        notifying(scenario, chat.people())
    assert len(chat.bodies) == 3
    lines = chat.bodies[-1]["message"].splitlines()
    assert (lines[0], lines[-1]) == (
        "2001 DecisionOpened",
        "And 1991 more. Run: intentctl inbox -A",
    )
    assert lines[2].endswith("Run: intentctl approve quiet -n shop --decision go")
    assert counted("chat", "Sent") == before + 2003


def test_what_has_gathered_is_sent_when_its_turn_comes(notifying, monkeypatch):
    monkeypatch.setattr(outbox, "BURST", 1)
    monkeypatch.setattr(outbox, "PACE", 0.3)

    async def scenario(running):
        for number in range(2):
            running.tell(ended(name=f"i{number}"))
            await until(lambda: len(chat.bodies) > number)  # noqa: B023

    with Hook() as chat:
        notifying(scenario, chat.people())
    assert chat.bodies[1]["title"] == "shop/i1: run 1 failed"


def test_a_bad_file_keeps_the_receivers_and_no_log_holds_a_url(notifying, file, caplog):
    async def scenario(running):
        write_receivers(file, {"name": "typo", "apprise": f"slakc://{TOKEN}/{TOKEN}"})
        await until(lambda: invalid() == 1)
        running.tell(ended())
        await until(lambda: sum(log["event"] == "notification failed" for log in logs) == 2)
        file.unlink()
        await until(lambda: "cannot be read" in logs[-1].get("error", ""))
        write_receivers(file, mended.machines())
        await until(lambda: invalid() == 0)
        running.tell(opened())
        await until(lambda: mended.bodies)

    caplog.set_level(logging.DEBUG)
    with Hook(lambda _: 500) as broken, Hook() as mended, capture_logs() as logs:
        notifying(scenario, broken.people(), broken.machines())
    assert [log["error"] for log in logs if log["log_level"] == "error"] == [
        "receiver typo: apprise does not accept its URL",
        "it cannot be read: No such file or directory",
    ]
    assert TOKEN not in f"{logs}{caplog.text}"


def test_a_mended_url_gets_what_was_waiting(notifying, file):
    async def scenario(running):
        running.tell(opened())
        running.tell(ended())
        await until(lambda: stuck.bodies)
        write_receivers(file, mended.machines())
        await until(lambda: len(mended.bodies) == 2)

    with Hook(hangs=True) as stuck, Hook() as mended:
        notifying(scenario, stuck.machines())
    assert [event["id"] for event in mended.bodies] == [opened().id, ended().id]


URL = f"https://example.com/{TOKEN}"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (f"receivers:\n- {{name: a, apprise: '{URL}", "line 2 is not YAML"),
        (f"receivers:\n- {URL}", "receivers[0]: Input should be"),
        (f"receivers:\n- {URL}: x", "line 2: a key is not the name"),
        (f"- {URL}", "one YAML document"),
        ("receivers: []\n---\nreceivers: []", "one YAML document"),
        ("receivers: []\nreceivers: []", "receivers is given twice"),
        (f"receivers: [{{name: '{URL}', apprise: x}}]", "receivers[0].name"),
        (f"receivers: [{{name: a, cloudevents: '{URL}'}}]", "cloudevents: unknown field"),
        ("receivers: [{name: a}]", "exactly one of"),
        (f"receivers: [{{name: a, cloudEvents: 'ftp://{TOKEN}'}}]", "must be an http"),
        (f"receivers: [{{name: a, cloudEvents: 'http://a:{TOKEN}'}}]", "must be an http"),
        ("receivers: [{name: a, apprise: x, events: [runfailed]}]", "'RunFailed'"),
        ("receivers: [{name: a, apprise: x, namespaces: ['team-*']}]", "namespaces[0]"),
        (f'receivers: [{{name: a, cloudEvents: x, headers: {{A: "{TOKEN}\\n"}}}}]', "headers.A"),
        ("receivers: [{name: a, apprise: x}, {name: a, apprise: y}]", "two receivers are named a"),
        ("#" * 300_000, "over 256 KiB"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_explained_without_its_values(text, fault):
    with pytest.raises(settings.SettingsError) as raised:
        settings.parse(text.encode())
    assert fault in str(raised.value)
    assert TOKEN not in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_another_editor_is_read(encoding):
    text = "---\r\nreceivers:\r\n- name: a\r\n  apprise: x\r\n  namespaces: [no, 123]\r\n---\r\n"
    assert settings.parse(text.encode(encoding))[0].namespaces == ["no", "123"]
    assert settings.parse(b"# none yet\n") == settings.parse(b"receivers:\n") == []
