"""A crash repeats nothing, and nothing starts while admission is not in force."""

import time

import pytest

from intentctl.api import names
from intentctl.governance import packing
from tests.support import (
    Team,
    applied,
    approval,
    authored,
    config_map,
    eventually,
    intent,
)
from tests.support.commands import run_command
from tests.support.faults import killed, without
from tests.support.recipes import open_goal, proposal, publishing, task
from tests.support.runs import Run, data, decision, half_gated, settle, submit
from tests.support.world import failing, goal, patched

BINDING = "ValidatingAdmissionPolicyBinding"
SCENES = []


@pytest.fixture(scope="module")
def api(borrowed_api):
    borrowed_api.stack.start_controller()
    return borrowed_api


def scene(steps):
    """Scenes share one restart. Each yields for the kill, and again for the new controller."""
    SCENES.append(steps)
    return steps


@scene
def what_happened_while_the_controller_was_dead_is_picked_up(api):
    waiting, drifting, deleted, edited, once = teams = [Team(api) for _ in range(5)]
    runs = {team: half_gated(team) for team in (waiting, deleted, edited)}
    asks = {team: run.asks() for team, run in runs.items()}
    submit(drifting, applied("a", config_map("a"))).reaches("Succeeded")
    submit(once, applied("a", config_map("a")), lifecycle="Once").reaches("Succeeded")
    yield
    for team in teams:
        team.admin.delete("ConfigMap", "a")
    for team, run in runs.items():
        run.vote(asks[team])
    deleted.author.delete("Intent", "it")
    half_gated(edited, quorum=2)
    yield
    eventually(lambda: data(waiting, "b") is not None)
    eventually(lambda: data(drifting, "a") is not None)
    eventually(lambda: runs[deleted].events()[-1] == "Deleted")
    runs[edited].asks(other_than=asks[edited])
    assert [data(deleted, "b"), data(edited, "b"), data(once, "a")] == [None, None, None]


@scene
def a_restart_at_a_gate_neither_invents_steps_nor_reorders_them(api):
    idle, busy = Team(api), Team(api)
    idle.admin.apply(config_map("web", v="1"), manager="helm")
    later = patched("later", config_map("web", v="2"), dependsOn=["gate"])
    first = applied("gate", config_map("gate"), irreversible=True)
    rejected, failed = (
        submit(idle, first, later),
        submit(
            busy, first, applied("later", config_map("web"), dependsOn=["gate"]), failing("later")
        ),
    )
    ask = rejected.asks()
    failed.asks()
    yield
    idle.admin.apply(config_map("web", v="2"), manager="helm")
    yield
    rejected.vote(ask, verdict="Reject")
    rejected.reaches("Failed")
    failed.approve_until("Failed")
    assert (data(idle, "web"), data(busy, "web")) == ({"v": "2"}, None)


@scene
def losing_a_plan_never_restarts_its_work(api):
    team = Team(api)
    run = half_gated(team)
    ask = run.asks()
    yield
    team.admin.as_controller().delete("CapabilityPlan", "it")
    team.admin.delete("ConfigMap", "a")
    run.vote(ask)
    yield
    assert "plan is missing" in run.stalls("Failed", "OutcomeUnknown")
    assert (data(team, "a"), data(team, "b")) == (None, None)
    run.desire("Revoked")
    run.reaches("Revoked")
    assert run.condition("WorldReverted")["status"] == "False"
    run.desire("Active")
    run.asks(other_than=ask)
    assert "a gap comes before it" in run_command(team.viewer, "verify", "it", exits=1)


@scene
def a_plan_that_the_controller_did_not_sign_is_not_obeyed_or_sealed(api):
    def planted(plan, part="state"):
        text = packing.inflate(plan["status"][part])
        assert b"go?" in text
        plan["status"][part] = packing.pack(text.replace(b"go?", b"planted?"))

    def rewritten(plan):
        planted(plan, "entries")

    def unsigned(plan):
        del plan["status"]["checkpoint"], plan["metadata"]["labels"]

    def borrowed(plan):
        plan["status"] = other["status"]

    def put_back(plan):
        plan.update(spec=other["spec"], status=other["status"])

    *forgeries, deleted = planted, rewritten, unsigned, borrowed, put_back, rewritten
    runs = [half_gated(Team(api)) for _ in range(6)]
    asks = [run.asks() for run in runs]
    other = runs[4].admin.get("CapabilityPlan", "it")
    runs[4].retry()
    asks[4] = runs[4].asks(other_than=asks[4])
    yield
    for run, ask, forge in zip(runs, asks, [*forgeries, deleted], strict=True):
        forge(plan := run.admin.get("CapabilityPlan", "it"))
        run.admin.as_controller().replace(plan)
        run.vote(ask)
    checked = run_command(runs[0].admin, "verify", "it", exits=1)
    assert "the plan was changed after it was signed" in checked
    runs[-1].team.author.delete("Intent", "it")
    yield
    for run in runs[:-1]:
        assert "its plan" in run.stalls("Failed", "OutcomeUnknown")
    eventually(lambda: runs[-1].events() == ["PlanLost", "Deleted"])
    for run in runs:
        assert (data(run.team, "b"), "planted" in str(run.lines())) == (None, False)


@scene
def runs_keep_their_recipe_and_proposal_until_a_retry(api):
    team = Team(api)
    team.admin.apply(publishing("1"))
    site = goal("site", "site.published", {"text": "hello"})
    run = submit(team, site, reservedDecisions=[decision("go", "site")])
    planned = submit(team, open_goal("o"), name="open", reservedDecisions=[decision("go", "o")])
    stored = team.admin.get("Intent", "open")
    team.author.create(proposal(stored, task(applied("t", config_map("first")), "o")))
    asks = run.asks(), planned.asks()

    team.admin.apply(publishing("2"))
    team.author.delete("TaskGraph", "proposal.it")
    team.author.create(proposal(stored, task(applied("t", config_map("second")), "o")))
    settle(team)
    yield
    yield
    for each, ask in zip((run, planned), asks, strict=True):
        each.vote(ask)
        each.reaches("Succeeded")
    assert data(team, "page")["edition"] == "1"
    assert (data(team, "first"), data(team, "second")) == ({}, None)

    team.admin.delete("Recipe", "site.published-1.0.0")
    team.admin.delete("ConfigMap", "page")
    run.approve_until("Succeeded", run=2)
    assert data(team, "page")["edition"] == "1"

    team.admin.apply(publishing("3"))
    for each in (run, planned):
        each.retry()
        each.approve_until("Succeeded")
    assert (data(team, "page")["edition"], data(team, "second")) == ("3", {})


@pytest.fixture(scope="module")
def restarted(api):
    playing = {steps: steps(api) for steps in SCENES}
    for steps in playing.values():
        next(steps)
    with killed(api):
        for steps in playing.values():
            next(steps)
    return playing


@pytest.mark.parametrize("steps", SCENES)
def test_after_a_restart(restarted, steps):
    assert next(restarted[steps], "ended") == "ended"


def test_losing_the_key_keeps_old_plans_and_records_good(api, cli):
    team, system = Team(api), api.within(names.SYSTEM_NAMESPACE)
    run = half_gated(team)
    ask, before = run.asks(), system.get("ConfigMap", names.PUBLIC_KEYS)["data"]["keys.pem"]
    with killed(api):
        system.delete("Secret", names.SIGNING_KEY)
    run.vote(ask)
    run.reaches("Succeeded")
    after = system.get("ConfigMap", names.PUBLIC_KEYS)["data"]
    assert after["keys.pem"].removeprefix(before).count("BEGIN") == 1
    system.patch("ConfigMap", names.PUBLIC_KEYS, {"data": {"keys.pem": before}})
    eventually(lambda: system.get("ConfigMap", names.PUBLIC_KEYS)["data"] == after)
    assert "verifies" in cli(team.viewer, "verify", "it")


def test_what_is_written_while_admission_is_off_is_never_trusted(api):
    team, late = Team(api), Team(api)
    run = half_gated(team)
    ask = run.asks()
    team.grant(team.agent, ["create"], ["approvals"], ["intentctl.dev"])
    owner = {"username": "release-manager", "groups": ["release-managers"]}
    forged = approval("it", ask["id"], ask["digest"], approver=owner)
    with without(api, BINDING, "intentctl-approvals"):
        vote = eventually(lambda: team.agent.create(forged))
        assert "intentctl-approvals" in run.stalls("Blocked", "AdmissionNotEnforced")
        late.admin.create(authored(intent("it", applied("a", config_map("a"))), "admin"))
        time.sleep(0.3)
    run.reaches("AwaitingApproval")
    assert "admission" in run.ignores(vote)
    with killed(api):
        pass
    settle(team)
    assert (data(team, "b"), data(late, "a")) == (None, None)
    assert "intentctl retry" in Run(late, "it").stalls("Blocked", "AdmissionNotEnforced")
    run.vote(ask)
    run.reaches("Succeeded")
    Run(late, "it").retry()
    Run(late, "it").reaches("Succeeded")


def test_a_proposal_that_is_written_while_admission_is_off_is_refused(api):
    run = submit(team := Team(api), open_goal("site"))
    run.stalls("Blocked", "AwaitingProposal")
    page = task(applied("page", config_map("page")), "site")
    forged = proposal(team.admin.get("Intent", "it"), page, proposer="author")
    with without(api, BINDING, "intentctl-proposals"):
        run.stalls("Blocked", "AdmissionNotEnforced")
        eventually(lambda: team.agent.create(forged))
    eventually(lambda: "its author is unchecked" in str(run.condition("Stalled")))
    settle(team)
    run.retry()
    run.stalls("Blocked", "AwaitingProposal")
    eventually(lambda: "its proposer is unchecked" in str(run.status.get("proposal")))


def test_a_policy_that_only_warns_is_not_in_force(api):
    run = half_gated(Team(api))
    run.asks()
    name = "intentctl-controller-only"
    api.patch(BINDING, name, {"spec": {"validationActions": ["Warn"]}})
    try:
        eventually(lambda: "let a forged Record through" in str(run.condition("Stalled")))
    finally:
        api.patch(BINDING, name, {"spec": {"validationActions": ["Deny"]}})
    run.reaches("AwaitingApproval")


def test_nothing_starts_without_the_default_policy(api):
    team = Team(api)
    with without(api, "IntentPolicy", "intentctl-default"):
        run = submit(team, applied("a", config_map("a")), by=team.agent)
        run.stalls("Blocked", "InvalidPolicy")
        assert data(team, "a") is None
    run.asks("intentctl-default/agent-write")
