"""intentctl inbox, approve and reject."""

import json
import re
from dataclasses import replace

import pytest
from rich.cells import cell_len

from intentctl.api.names import GROUP
from intentctl.api.status import PendingDecision
from intentctl.client.decisions import frozen_actions
from intentctl.client.errors import ClientError
from intentctl.engine import codec
from intentctl.engine.state import Plan
from intentctl.governance import packing
from tests.support import applied, config_map
from tests.support.runs import data, decision, submit

COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def gated(team, *more, content=None, go=None, **spec):
    goal = applied("web", config_map("web", **(content or {"version": "2"})))
    decisions = [decision("go", "web", **(go or {})), *more]
    run = submit(team, goal, reservedDecisions=decisions, **spec)
    return run, run.asks("go")["digest"]


def minimal_approver(team):
    who = team.admin.as_user("minimal", ["release-managers"])
    team.grant(who, ["get", "approve"], ["intents"], [GROUP])
    team.grant(who, ["create"], ["approvals"], [GROUP])
    return who


def test_the_inbox_holds_what_the_caller_can_decide_now(cli, team):
    run, _ = gated(team, decision("ops", "web", owners={"groups": ["sre"]}), go={"quorum": 2})

    def inbox(who, *arguments):
        listed = cli(who, "inbox", "-o", "json", *arguments)
        return {
            q["decision"]["id"]: q["notYours"] for q in listed if q["namespace"] == who.namespace
        }

    assert inbox(team.second_approver) == {"go": "", "ops": ""}
    assert inbox(team.approver) == {"go": ""}
    assert "not among the owners" in inbox(team.approver, "--all")["ops"]
    owner_without_rights = team.admin.as_user("viewer", ["release-managers"])
    assert "intentctl-approver" in inbox(owner_without_rights, "--all")["go"]
    assert set(inbox(team.admin, "-A", "--all")) == {"go", "ops"}
    assert "--decision go" in cli(team.approver, "inbox")

    run.vote(run.asks("go"))
    run.asks("go", where=lambda ask: ask["votes"])
    assert "Nothing waits for your decision" in cli(team.approver, "inbox")


def test_no_vote_is_cast_without_a_terminal_or_with_another_digest(cli, team):
    _, digest = gated(team)
    assert f"add --digest {digest}" in cli(team.approver, "approve", "it", exits=1)
    for other in ("sha256:" + "0" * 64, digest[:20], ""):
        assert "no pending decision" in cli(
            team.approver, "approve", "it", "--digest", other, exits=1
        )
    assert "but for go" in cli(team.approver, "approve", "it", "--decision", "stop", exits=1)
    assert team.admin.list("Approval") == []


def test_each_vote_of_a_quorum_is_reported(cli, team):
    run, digest = gated(team, go={"quorum": 2})
    said = cli(team.approver, "approve", "it", "--digest", digest)
    assert "Your vote counted; it needs 1 more approval" in said
    (cast,) = cli(team.second_approver, "approve", "it", "--digest", digest, "-o", "json")
    assert (cast["counted"], cast["missing"]) == (True, 0)
    run.reaches("Succeeded")
    assert "no decision: it is Succeeded" in cli(team.approver, "approve", "it", exits=1)


def test_an_ignored_vote_says_why_and_fails(cli, team):
    team.bind("intentctl-author", team.approver)
    team.grant(team.approver, ["use"], ["serviceaccounts"])
    _, digest = gated(team, by=team.approver)
    said = cli(team.approver, "approve", "it", "--digest", digest, exits=1)
    assert "is ignored: an author cannot approve their own Intent" in said
    assert "forbidden" in cli(team.agent, "approve", "it", "--digest", digest, exits=1)
    assert data(team, "web") is None


@pytest.mark.parametrize(("command", "phase"), [("approve", "Succeeded"), ("reject", "Failed")])
def test_the_least_rights_are_enough_with_a_digest(cli, team, command, phase):
    run, digest = gated(team)
    who = minimal_approver(team)
    assert "the whole change is not shown" in cli(who, command, "it", exits=1)
    said = cli(who, command, "it", "--digest", digest, "--comment", "as agreed")
    assert "Only a summary" in said
    assert "Your vote counted" in said
    run.reaches(phase)
    assert team.admin.list("Approval")[0]["spec"]["comment"] == "as agreed"


def test_the_prompt_goes_through_the_callers_decisions(team, terminal):
    theirs = decision("ops", "web", owners={"groups": ["sre"]})
    run, _ = gated(team, decision("next", "web"), theirs)
    screen = terminal(team.approver, "approve", "it")
    screen.type("y")  # before anything is shown
    screen.expect("Approve go (1 create)? [y/N]")
    screen.type("")
    screen.expect("Approve next (1 create)? [y/N]")
    screen.type("y")
    assert screen.finish() == 1
    assert [vote["spec"]["decision"] for vote in team.admin.list("Approval")] == ["next"]
    assert "it is deleted" in screen.output
    assert [ask["id"] for ask in run.status["pendingDecisions"]] == ["go", "ops"]


@pytest.mark.parametrize("sees_plan", [True, False])
def test_a_change_that_moves_during_the_prompt_is_not_approved(cli, team, terminal, sees_plan):
    run, digest = gated(team)
    who = team.approver if sees_plan else minimal_approver(team)
    if not sees_plan:
        team.grant(who, ["get"], ["capabilityplans"], [GROUP], role="plans")
    screen = terminal(who, "approve", "it")
    screen.expect("[y/N]")
    if not sees_plan:
        team.admin.delete("RoleBinding", "plans")
    gated(team, content={"version": "3"})
    run.asks(other_than={"digest": digest})
    screen.type("y")
    assert screen.finish() == 1
    assert "is ignored" in screen.output
    assert data(team, "web") is None


def test_actions_that_do_not_hash_to_the_digest_are_not_shown(team):
    run, _ = gated(team)
    stored = team.admin.get("CapabilityPlan", "it")["status"]["state"]
    state = codec.decode(json.loads(packing.inflate(stored)), Plan())
    intent, pending = team.admin.get("Intent", "it"), PendingDecision.parse(run.asks())
    assert len(frozen_actions(intent, state, pending)) == 1
    shorter = replace(state, asks={"go": replace(state.asks["go"], actions=())})
    with pytest.raises(ClientError):
        frozen_actions(intent, shorter, pending)


def test_the_whole_diff_is_shown_with_what_cannot_be_undone(cli, team):
    team.admin.create(config_map("old", text="one\ntwo\nthree\n"))
    patch = applied("old", config_map("old", text="one\n2\nthree\n"), irreversible=True)
    many = applied("many", *(config_map(f"part-{n}", text="x" * 5000) for n in range(15)))
    goals = patch | {"outcome": "objects.patched"}, many
    submit(team, *goals, reservedDecisions=[decision("go", "old", "many")]).asks("go")
    said = cli(team.approver, "approve", "it", "--decision", "go", exits=1)
    assert said.count("x" * 5000) == 15
    assert "    -   two\n    +   2\n" in said
    assert f"Cannot be undone\n  update ConfigMap {team.namespace}/old" in said


def test_an_authors_text_stays_text_and_fakes_no_line(team, terminal):
    padded = "".join(" " * width + "FAKE" for width in range(60, 85))
    text = f"[red]a[/red] :smile: \x1b[2J\x9b\u202e\u2028\rFAKE\nFAKE{padded}{'宽' * 90}FAKE"
    gated(team, content={"k": text}, go={"question": text}, source={"utterance": text})
    screen = terminal(team.approver, "approve", "it")
    screen.expect("[y/N]")
    rows = COLOUR.sub("", screen.output).split("\r\n")
    assert all(row.isprintable() and cell_len(row) <= 80 for row in rows)
    faked = [row for row in rows if "FAKE" in row]
    assert len(faked) >= 3 * 25 and all(row.startswith(("  │ ", "    + ")) for row in faked)
    assert sum("[red]a[/red] :smile:" in row for row in rows) == 3
