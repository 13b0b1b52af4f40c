"""intentctl revoke."""

from tests.support import Team, applied, authored, config_map, intent
from tests.support.runs import data, submit


def test_it_names_the_decision_that_the_undo_waits_for_and_then_the_result(cli, team):
    run = submit(team, applied("a", config_map("a")))
    run.reaches("Succeeded")
    said = cli(team.author, "revoke", "it", "--wait", exits=4)
    assert "Its latest run is undone" in said
    assert "intentctl-default/deletion needs 1 approval" in said
    run.approve_until("Revoked")
    said = cli(team.author, "revoke", "it", "--wait")
    assert ("unchanged" in said, "WorldReverted: True" in said) == (True, True)
    assert data(team, "a") is None


def test_it_lists_what_remains(cli, team):
    submit(team, applied("a", config_map("a"), keep=True)).reaches("Succeeded")
    ended = cli(team.author, "revoke", "it", "--wait", "-o", "json", exits=3)
    assert (ended["phase"], ended["worldReverted"]) == ("Revoked", False)
    assert "ConfigMap" in ended["remains"][0]


def test_it_needs_use_and_adds_the_caller_to_the_authors_with_no_mutating_policy(cli, old_api):
    team = Team(old_api)
    team.agent.create(authored(intent("it", applied("a")), team.agent.user))
    team.grant(team.viewer, ["patch"], ["intents"], ["intentctl.dev"])
    assert "may not use" in cli(team.viewer, "revoke", "it", exits=1)
    assert "revoked" in cli(team.author, "revoke", "it")
    stored = team.admin.get("Intent", "it")
    assert stored["spec"]["desiredState"] == "Revoked"
    assert stored["metadata"]["annotations"]["intentctl.dev/authors"] == f"{team.agent.user},author"
