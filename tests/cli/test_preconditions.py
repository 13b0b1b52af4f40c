"""Pause, resume, retry and revoke, for a caller who says what they saw."""

import pytest

from intentctl.client import intents
from intentctl.client.intents import Seen, StaleError
from intentctl.client.session import Session
from tests.support import applied, authored, config_map, intent
from tests.support.queries import ask


def run(who, command, seen):
    return ask(who, command, "web", seen).result


def submit(team, **spec):
    body = authored(intent("web", applied("g", config_map("c")), **spec), "author")
    return team.author.create(body)


def test_a_command_works_once_for_what_was_seen(each_team):
    who, stored = each_team.author, submit(each_team)
    for command in (intents.retry, intents.retry, intents.pause, intents.resume, intents.revoke):
        assert run(who, command, Seen.of(stored)) != "unchanged"
        with pytest.raises(StaleError, match="Intent web has"):
            run(who, command, Seen.of(stored))
        stored = who.get("Intent", "web")


@pytest.mark.parametrize("command", ["pause", "resume", "retry", "revoke"])
def test_the_server_refuses_a_change_made_after_the_read(bare_team, monkeypatch, command):
    who, read, between = bare_team.author, Session.intent, []
    state = "Paused" if command == "resume" else "Active"

    async def overtaken(session, name):
        found = await read(session, name)
        if between:
            between.pop()()
        return found

    def replace():
        who.delete("Intent", "web")
        submit(bare_team, desiredState=state)

    retried = {"metadata": {"annotations": {"intentctl.dev/retry": "other"}}}
    submit(bare_team, desiredState=state)
    monkeypatch.setattr(Session, "intent", overtaken)
    for change, said in [
        (replace, "made again"),
        (lambda: who.patch("Intent", "web", {"spec": {"lifecycle": "Once"}}), "1, now 2"),
        (lambda: who.patch("Intent", "web", retried), "been retried"),
    ]:
        between.append(change)
        with pytest.raises(StaleError, match=said):
            run(who, getattr(intents, command), Seen.of(who.get("Intent", "web")))
        assert who.get("Intent", "web")["spec"]["desiredState"] == state
