"""intentctl apply, pause, resume and retry."""

import socket

import yaml

from intentctl.api.names import AUTHORS, RETRY
from tests.support import Team, applied, authored, config_map, eventually, intent
from tests.support.faults import without
from tests.support.runs import Run, data, decision, submit

WEB = intent("it", applied("web", config_map("web", version="1")))


def stored(team):
    return team.admin.get("Intent", "it")


def test_applying_again_makes_no_write(cli, team):
    assert "created" in cli(team.author, "apply", "--wait", manifest=WEB)
    assert data(team, "web") == {"version": "1"}
    version = stored(team)["metadata"]["resourceVersion"]
    for who in (team.author, team.agent):
        assert cli(who, "apply", "-o", "json", manifest=WEB)["result"] == "unchanged"
    assert stored(team)["metadata"]["resourceVersion"] == version


def test_applying_again_does_not_lift_a_pause(cli, team):
    active = WEB | {"spec": WEB["spec"] | {"desiredState": "Active"}}
    cli(team.author, "apply", manifest=active)
    assert "paused" in cli(team.author, "pause", "it")
    for manifest in (active, WEB):
        said = cli(team.author, "apply", manifest=manifest)
        assert "unchanged" in said
        assert "it stays Paused" in said
    assert "resumed" in cli(team.author, "resume", "it")
    Run(team, "it").reaches("Succeeded")


def test_a_file_lifts_the_pause_that_it_set(cli, team):
    for state in ("Paused", "Active"):
        cli(team.author, "apply", manifest=WEB | {"spec": WEB["spec"] | {"desiredState": state}})
        assert stored(team)["spec"]["desiredState"] == state


def test_a_revoked_intent_is_not_brought_back(cli, team):
    submit(team, applied("nothing")).desire("Revoked")
    for command in ("pause", "resume"):
        assert "is revoked" in cli(team.author, command, "it", exits=1)
    assert stored(team)["spec"]["desiredState"] == "Revoked"


def test_guards_that_another_tool_set_are_pointed_out(cli, team):
    submit(team, applied("nothing"), nonGoals=[{"id": "none", "match": "false"}])
    assert "spec.nonGoals is not in the file" in cli(team.author, "apply", manifest=WEB)


def test_waiting_ends_badly_on_failure_on_a_block_and_at_the_timeout(cli, team):
    failing = intent("fails", {"id": "no", "outcome": "value.computed", "success": ["false"]})
    said = cli(team.author, "apply", "--wait", manifest=failing, exits=3)
    assert "Failed (VerificationFailed): goal no" in said
    assert f"intentctl retry fails -n {team.namespace}" in said

    cycle = intent("cycle", applied("a", dependsOn=["a"]))
    ended = cli(team.author, "apply", "--wait", "-o", "json", manifest=cycle, exits=3)
    assert (ended["phase"], ended["reason"]) == ("Blocked", "InvalidSpec")

    gated = intent("gated", *WEB["spec"]["goals"], reservedDecisions=[decision("go", "web")])
    cli(team.author, "apply", "--wait", "--timeout", "0s", manifest=gated, exits=5)
    eventually(lambda: team.admin.get("Intent", "gated")["status"].get("pendingDecisions"))
    said = cli(team.author, "apply", "--wait", "--timeout", "2s", manifest=gated, exits=4)
    assert "has not ended after 2s" in said


def test_retry_waits_for_the_new_run_and_not_the_old_one(cli, team):
    goal = applied("look", config_map("late"), timeout="100ms") | {"outcome": "objects.observed"}
    submit(team, goal).reaches("Failed")
    team.admin.create(config_map("late"))
    ended = cli(team.author, "retry", "it", "--wait", "-o", "json")
    assert (ended["phase"], ended["run"]) == ("Succeeded", 2)
    assert stored(team)["status"]["retry"] == stored(team)["metadata"]["annotations"][RETRY]


def test_every_command_works_with_no_mutating_policy(cli, borrowed_old_api):
    borrowed_old_api.stack.start_controller()
    team = Team(borrowed_old_api)

    def authors():
        return stored(team)["metadata"]["annotations"][AUTHORS].split(",")

    def version(number):
        goal = applied("web", config_map("web", version=number))
        return intent("it", goal, reservedDecisions=[decision("go", "web")])

    run = Run(team, "it")
    cli(team.author, "plan", manifest=version("0"))
    cli(team.author, "apply", manifest=version("0"))
    assert "unchanged" in cli(team.agent, "apply", manifest=version("0"))
    cli(team.agent, "pause", "it")
    cli(team.agent, "resume", "it")
    assert authors() == ["author"]
    cli(team.approver, "reject", "it", "--digest", run.asks("go")["digest"])
    run.reaches("Failed", "Rejected")
    cli(team.agent, "retry", "it")
    cli(team.author, "apply", manifest=version("1"))
    assert authors() == [team.agent.user, "author"]
    for name in ("go", "intentctl-default/agent-write"):
        cli(team.approver, "approve", "it", "--digest", run.asks(name)["digest"])
    run.reaches("Succeeded")
    cli(team.author, "apply", manifest=version("2"))
    assert authors() == ["author"]


def test_a_cluster_without_the_chart_is_named_as_the_cause(cli, borrowed_old_api):
    api, crd = borrowed_old_api, ("CustomResourceDefinition", "intents.intentctl.dev")
    api.stack.kill_controller()
    with without(api, *crd):
        eventually(lambda: not api.find(*crd))
        eventually(lambda: "install the chart" in cli(api, "status", "it", exits=1))
        for command in ("apply", "plan"):
            assert "install the chart" in cli(api, command, manifest=WEB, exits=1)
    eventually(lambda: api.create(authored(WEB, "admin"), dryRun="All"))


def test_a_server_that_is_down_is_named_as_the_cause(cli, stack, tmp_path):
    config = yaml.safe_load(stack.kubeconfig.read_text())
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        config["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{closed.getsockname()[1]}"
        (path := tmp_path / "kubeconfig").write_text(yaml.safe_dump(config))
        assert "no answer from the API server" in cli(None, "inbox", "--kubeconfig", path, exits=1)


def test_characters_that_yaml_treats_specially_arrive_unchanged(cli, team):
    text = "a \x7f \x85 \x9b \u2028 \ufeff \uffff \\\x85 é🙂"
    cli(
        team.author, "apply", "--wait", manifest=intent("it", applied("a", config_map("a", k=text)))
    )
    assert data(team, "a") == {"k": text}
