"""The roster, desired against actual, and health: what the console and the workbook share."""

import asyncio
import time

from intentctl.api.base import timestamp
from intentctl.client import actuals, health, roster
from tests.support import applied, approval, config_map, eventually, intent, manifest
from tests.support.queries import ask
from tests.support.runs import Run, decision

GATE = decision("go", "a")


async def until(listed, check):
    while not check():
        await listed.changed(listed.version)


def test_a_roster_falls_back_to_the_namespace_and_follows_it(team):
    key = team.namespace, "web"

    async def follow(session):
        async with roster.following(session) as listed:
            await listed.settled()
            assert (listed.scope, listed.rows, listed.stale) == (team.namespace, {}, "")
            team.author.create(intent("web", applied("a", config_map("web"))))
            await until(listed, lambda: key in listed.rows and listed.rows[key].seen)
            assert listed.rows[key].authors == ("author",)
            team.author.delete("Intent", "web")
            await until(listed, lambda: not listed.rows)

    ask(team.viewer, follow)


def test_a_roster_lists_again_when_its_version_has_expired(team):
    class Late(roster.Roster):
        async def read(self, cached):
            first, version = not self.loaded, await super().read()
            if first:
                team.author.delete("Intent", "old")
            return "1" if first else version

    async def follow(session):
        watch = asyncio.create_task((listed := Late(session)).follow())
        await until(listed, lambda: listed.version == 2)
        watch.cancel()
        assert (listed.rows, listed.stale) == ({}, "")

    team.author.create(intent("old", applied("a", config_map("old"))))
    ask(team.viewer, follow)


def test_a_roster_says_that_it_is_refused_and_recovers(team):
    stranger = team.admin.as_user("stranger")

    async def follow(session):
        async with roster.following(session) as listed:
            await listed.settled()
            assert listed.forbidden
            assert "may not list Intents" in listed.stale
            team.bind("intentctl-viewer", stranger)
            await until(listed, lambda: listed.loaded and not listed.stale)

    ask(stranger, follow)


def test_actuals_show_drift_and_no_secret_and_say_what_is_unread(team):
    secret = manifest("v1", "Secret", "key", stringData={"token": "hunter2"})
    secret["metadata"]["annotations"] = {"copy": "hunter2"}
    team.admin.create(secret)
    team.admin.create(config_map("old"))
    noted = manifest("v1", "Secret", "key")
    noted["metadata"]["annotations"] = {"note": "mine"}
    quota = manifest("v1", "ResourceQuota", "cpu", spec={"hard": {"cpu": "0.5"}})
    maps = config_map("web", v="1"), config_map("gone", v="1")
    patch = applied("b", config_map("web", w="2"), outcome="objects.patched", dependsOn=["a"])
    waiting = applied("d", noted, dependsOn=["c"])
    delete = applied("c", config_map("old"), outcome="objects.deleted", dependsOn=["b"])
    goals = applied("a", *maps, quota), patch, delete, waiting
    team.author.create(intent("web", *goals, lifecycle="Once"))
    eventually(lambda: team.admin.get("ConfigMap", "web")["data"].get("w"))
    Run(team, "web").reaches("AwaitingApproval")
    team.admin.patch("ConfigMap", "web", {"data": {"v": "9", "other": "x"}})
    team.admin.patch("Secret", "key", {"metadata": {"annotations": {"note": "hunter2"}}})
    team.admin.delete("ConfigMap", "gone")

    found = ask(team.admin, lambda session: actuals.actuals(session, "web"))
    by_name = {actual.object.rpartition("/")[2]: actual for actual in found.objects}
    assert {name: (a.verdict, a.done) for name, a in by_name.items()} == {
        "web": ("Differs", True),
        "gone": ("Missing", True),
        "cpu": ("Matches", True),
        "old": ("Lingers", False),
        "key": ("Differs", False),
    }
    assert [(c.path, c.before, c.after) for c in by_name["web"].differences] == [
        ("data.v", "9", "1")
    ]
    assert "hunter2" not in repr(found)
    assert "aHVudGVyMg" not in repr(found)

    blind = ask(team.viewer, lambda session: actuals.actuals(session, "web"))
    assert {(a.verdict, a.why) for a in blind.objects} == {("Unread", "you may not read it")}


def test_the_trend_follows_the_controllers_events(team):
    for name in ("one", "two"):
        team.author.create(intent(name, applied("a", config_map(name)), reservedDecisions=[GATE]))
    Run(team, "two").reaches("AwaitingApproval")
    (pending,) = Run(team, "one").reaches("AwaitingApproval")["pendingDecisions"]
    team.approver.create(approval("one", "go", pending["digest"]))
    Run(team, "one").reaches("Succeeded")

    async def measure(session):
        await (listed := roster.Roster(session)).read()
        rows, now = listed.rows.values(), time.time()
        return rows, await health.trend(session, listed.scope, rows, now)

    eventually(lambda: ask(team.viewer, measure)[1] == health.Trend("growing", 0, 1, 2, 1))
    rows, now = ask(team.viewer, measure)[0], time.time()
    summary = health.health_of(rows, now + 7200)
    assert (summary.phases["Succeeded"], summary.phases["AwaitingApproval"]) == (1, 1)
    assert (summary.ages["1 to 8 hours"], summary.owners) == (1, {"group release-managers": 1})
    assert health.trend_of(rows, [], now + 600).direction == "unknown"
    assert health.trend_of(rows, [], now + 7200).direction == "steady"
    decided = {
        "metadata": {"resourceVersion": "1"},
        "involvedObject": {"uid": "another"},
        "reason": "Approved",
        "message": "ann approved decision go",
        "firstTimestamp": timestamp(now + 7000),
    }
    twice = health.trend_of(rows, [decided, decided], now + 7200)
    assert twice == health.Trend("shrinking", 2, 1, 0, 1)

    lister = team.admin.as_user("lister")
    team.grant(lister, ["list"], ["intents"], groups=["intentctl.dev"])
    assert "may not list" in ask(lister, measure)[1].why
