"""Clients ask the server for little, and still answer as if they had read everything afresh."""

from intentctl.api import names
from intentctl.client import scanning
from intentctl.client.knowledge import findings, get_findings, impact, users
from tests.support import applied, authored, config_map, eventually, intent
from tests.support.api import refusal_of
from tests.support.queries import ask
from tests.support.runs import submit

DONE = {"phase": "Succeeded", "observedGeneration": 1}
OVERLAP = {"intent": "a/b", "object": "ConfigMap c", "relation": "Blocked", "fields": ["data"]}
STATUSES = {
    "quiet": DONE,
    "retried": DONE | {"retry": "1"},
    "to-retry": DONE,
    "edited": DONE | {"observedGeneration": 0},
    "new": None,
    "failed": DONE | {"phase": "Failed"},
    "dropped": DONE | {"dropped": ["ConfigMap a"]},
    "asks": DONE | {"openQuestions": [{"id": "q", "question": "?"}]},
    "overlaps": DONE | {"overlaps": [OVERLAP]},
}


def test_findings_skip_only_intents_that_have_none(each_team, monkeypatch):
    team = each_team
    for name, status in STATUSES.items():
        body = authored(intent(name, applied("a", config_map(name))), "author")
        body["metadata"]["annotations"] |= {names.RETRY: "1"} if "retr" in name else {}
        stored = team.author.create(body)
        if status:
            team.admin.as_controller().replace(stored | {"status": status}, "status")
    seen, in_status = [], findings._in_status
    monkeypatch.setattr(
        findings, "_in_status", lambda one: seen.append(one["metadata"]["name"]) or in_status(one)
    )
    wanted = STATUSES.keys() - {"quiet", "retried"}

    def found(who=team.viewer):
        seen.clear()
        answer = ask(who, get_findings)
        return answer.intents, {one.node.removeprefix("intent:") for one in answer.findings}

    # The oldest server selects by no field, so there the many unfinished ones take a whole list.
    selects = not refusal_of(lambda: team.viewer.list("Intent", **scanning.UNFINISHED))
    assert selects == (team.admin.request("GET", "/version")["minor"] != "30")

    eventually(lambda: found() == (9, wanted) and {*seen} == wanted)
    team.grant(lister := team.admin.as_user("lister"), ["list"], ["intents"], [names.GROUP])
    assert found(lister) == (9, wanted)
    for singly, read in (6, wanted if selects else {*STATUSES}), (1, {*STATUSES}):
        monkeypatch.setattr(scanning, "READ_SINGLY", singly)
        assert found() == (9, wanted) and {*seen} == read


def test_impact_reads_only_intents_that_may_use_the_object(team, monkeypatch):
    for name, made in ("user", "web"), ("other", "web-2"), ("hidden", "${{ 'w' + 'eb' }}"):
        submit(team, applied("a", config_map(made, **{name: "1"})), name=name).reaches("Succeeded")
    seen, consider = [], users._Index.consider

    def noted(index, one):
        seen.append(one["metadata"]["name"])
        consider(index, one)

    monkeypatch.setattr(users._Index, "consider", noted)

    def found():
        seen.clear()
        answer = ask(team.viewer, impact, f"object:ConfigMap/{team.namespace}/web")
        return [one.node for one in answer.dependents], sorted(seen)

    eventually(lambda: found() == (["intent:hidden", "intent:user"], ["hidden", "user"]))
