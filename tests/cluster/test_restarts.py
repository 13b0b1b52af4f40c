"""A crash repeats nothing, and nothing starts while admission is not in force."""

import base64
import json
import time

import pytest

from intentctl.api import names
from intentctl.governance import ledger, packing
from tests.support import (
    Team,
    applied,
    approval,
    authored,
    config_map,
    eventually,
    intent,
)
from tests.support.faults import killed, without
from tests.support.runs import Run, data, decision, settle, submit
from tests.support.world import failing, patched

BINDING = "ValidatingAdmissionPolicyBinding"


@pytest.fixture(scope="module")
def api(borrowed_api):
    borrowed_api.stack.start_controller()
    return borrowed_api


def gated(team, **fields):
    goals = applied("a", config_map("a")), applied("b", config_map("b"), dependsOn=["a"])
    return submit(team, *goals, reservedDecisions=[decision("go", "b", **fields)])


def test_what_happened_while_the_controller_was_dead_is_picked_up(api):
    waiting, drifting, deleted, edited, once = teams = [Team(api) for _ in range(5)]
    runs = {team: gated(team) for team in (waiting, deleted, edited)}
    asks = {team: run.asks() for team, run in runs.items()}
    submit(drifting, applied("a", config_map("a"))).reaches("Succeeded")
    submit(once, applied("a", config_map("a")), lifecycle="Once").reaches("Succeeded")
    with killed(api):
        for team in teams:
            team.admin.delete("ConfigMap", "a")
        for team, run in runs.items():
            run.vote(asks[team])
        deleted.author.delete("Intent", "it")
        gated(edited, quorum=2)
    eventually(lambda: data(waiting, "b") is not None)
    eventually(lambda: data(drifting, "a") is not None)
    eventually(lambda: runs[deleted].events()[-1] == "Deleted")
    runs[edited].asks(other_than=asks[edited])
    assert [data(deleted, "b"), data(edited, "b"), data(once, "a")] == [None, None, None]


def test_a_run_killed_between_unclaimed_steps_ends_and_can_still_be_undone(api, cli):
    team = Team(api)
    team.admin.create(config_map("m0", v="old"))
    chain = [
        applied(f"s{n}", config_map(f"m{n}", v="new"), dependsOn=[f"s{n - 1}"] * (n > 0))
        for n in range(150)
    ]
    chain[0]["inputs"]["takeOwnership"] = True
    last = applied("last", config_map("last"), dependsOn=["s149"])
    run = submit(team, *chain, last, reservedDecisions=[decision("go", "last")])
    eventually(lambda: data(team, "m5"), interval=0.001)
    with killed(api):
        made = {m["metadata"]["name"]: m["metadata"] for m in team.admin.list("ConfigMap")}
    ask = run.asks()
    now = {m["metadata"]["name"]: m["metadata"] for m in team.admin.list("ConfigMap")}
    assert all(now[name] == meta for name, meta in made.items()), "a write was repeated"
    run.vote(ask, verdict="Reject")
    eventually(lambda: data(team, "m140") is None, interval=0.001)
    with killed(api):
        pass
    run.stalls("Failed", "Rejected", timeout=60)
    left = {m["metadata"]["name"]: m["data"] for m in team.admin.list("ConfigMap")}
    left.pop("kube-root-ca.crt", None)
    assert left == {"m0": {"v": "old"}}
    assert run.condition("WorldReverted")["status"] == "True"
    plan = team.admin.get("CapabilityPlan", "it")
    head = ledger.follow(run.lines(), ledger.genesis(plan["spec"]["intentUid"]))
    assert head == plan["status"]["head"]
    envelope = json.loads(cli(team.viewer, "attest", "it"))
    certified = json.loads(base64.b64decode(envelope["payload"]))["predicate"]
    made = [write for write in certified["changes"] if not write.get("undo")]
    assert len({write["object"] for write in made + certified["unconfirmed"]}) == 150
    assert certified["complete"]
    assert "verifies" in cli(team.viewer, "verify", "it")


def test_a_restart_at_a_gate_neither_invents_steps_nor_reorders_them(api):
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
    with killed(api):
        idle.admin.apply(config_map("web", v="2"), manager="helm")
    rejected.vote(ask, verdict="Reject")
    rejected.reaches("Failed")
    failed.approve_until("Failed")
    assert (data(idle, "web"), data(busy, "web")) == ({"v": "2"}, None)


def test_losing_a_plan_never_restarts_its_work(api, cli):
    team = Team(api)
    run = gated(team)
    ask = run.asks()
    with killed(api):
        team.admin.as_controller().delete("CapabilityPlan", "it")
        team.admin.delete("ConfigMap", "a")
        run.vote(ask)
    assert "plan is missing" in run.stalls("Failed", "OutcomeUnknown")
    assert (data(team, "a"), data(team, "b")) == (None, None)
    run.desire("Revoked")
    run.reaches("Revoked")
    assert run.condition("WorldReverted")["status"] == "False"
    run.desire("Active")
    run.asks(other_than=ask)
    assert "a gap comes before it" in cli(team.viewer, "verify", "it", exits=1)


def test_a_plan_that_the_controller_did_not_sign_is_not_obeyed_or_sealed(api, cli):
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
    runs = [gated(Team(api)) for _ in range(6)]
    asks = [run.asks() for run in runs]
    other = runs[4].admin.get("CapabilityPlan", "it")
    runs[4].retry()
    asks[4] = runs[4].asks(other_than=asks[4])
    with killed(api):
        for run, ask, forge in zip(runs, asks, [*forgeries, deleted], strict=True):
            forge(plan := run.admin.get("CapabilityPlan", "it"))
            run.admin.as_controller().replace(plan)
            run.vote(ask)
        checked = cli(runs[0].admin, "verify", "it", exits=1)
        assert "the plan was changed after it was signed" in checked
        runs[-1].team.author.delete("Intent", "it")
    for run in runs[:-1]:
        assert "its plan" in run.stalls("Failed", "OutcomeUnknown")
    eventually(lambda: runs[-1].events() == ["PlanLost", "Deleted"])
    for run in runs:
        assert (data(run.team, "b"), "planted" in str(run.lines())) == (None, False)


def test_losing_the_key_keeps_old_plans_and_records_good(api, cli):
    team, system = Team(api), api.within(names.SYSTEM_NAMESPACE)
    run = gated(team)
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
    run = gated(team)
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


def test_a_policy_that_only_warns_is_not_in_force(api):
    run = gated(Team(api))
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
