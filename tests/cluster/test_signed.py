"""A signed Approval counts as the person whose key it is, whoever delivers it."""

import json

import pytest

from tests.support import applied, approval, config_map, policy, refused
from tests.support.keys import NAMESPACE, Key, renamed, ssh_keygen
from tests.support.runs import data, gated, submit

ASKED = {"id": "go", "digest": f"sha256:{'a' * 64}"}


@pytest.fixture
def key(tmp_path):
    return Key(tmp_path)


def test_a_delivered_vote_runs_and_the_ledger_alone_proves_it(team, enact, key, tmp_path):
    enact(approvers=[key.listed()])
    run, gitops = gated(team), team.deliverer()
    gitops.apply(key.approval(team.namespace, run.asks(), comment="gut ✓\n<ok>"), "flux")
    run.reaches("Succeeded")
    (entry,) = [e for e in map(json.loads, run.lines()) if e["event"] == "Approved"]
    proof = entry["evidence"]["votes"][0]["signed"]
    assert (entry["actor"], proof["key"]) == ("release-manager", key.fingerprint)
    assert (proof["deliverer"], proof["manager"]) == (gitops.user, "flux")
    (tmp_path / "sig").write_text(proof["signature"])
    (tmp_path / "allowed").write_text(f"release-manager {key.public}")
    check = (
        "-f",
        tmp_path / "allowed",
        "-I",
        entry["actor"],
        "-n",
        NAMESPACE,
        "-s",
        tmp_path / "sig",
    )
    assert "Good" in ssh_keygen("-Y", "verify", *check, stdin=proof["message"].encode())


def test_an_owner_who_delivers_junk_has_not_voted(team, key):
    run = gated(team)
    unlisted = key.approval(team.namespace, run.asks())
    assert "unlisted key" in run.ignores(team.approver.create(unlisted))
    forged = renamed(unlisted, verdict="Reject")
    assert "bad signature" in run.ignores(team.approver.create(forged))
    assert (run.asks()["votes"], data(team, "it")) == ([], None)


def test_a_person_counts_once_and_only_while_their_key_is_listed(team, enact, key):
    listing, run = enact(approvers=[key.listed()]), gated(team, quorum=2)
    direct = run.vote()
    run.asks(where=lambda ask: ask["votes"])
    signed = team.deliverer().create(key.approval(team.namespace, run.asks(), age=5))
    assert "already counted" in run.ignores(signed)
    team.approver.delete("Approval", direct["metadata"]["name"])
    run.asks(where=lambda ask: ask["votes"] and not ask["ignoredVotes"])
    team.admin.patch("IntentPolicy", listing, {"spec": {"approvers": []}})
    run.vote(by=team.second_approver)
    assert "unlisted key" in run.ignores(signed)
    assert data(team, "it") is None
    enact(approvers=[key.listed()])
    run.reaches("Succeeded")


def test_a_signed_rejection_stands_when_it_is_pruned(team, enact, key):
    enact(approvers=[key.listed()])
    run, gitops = gated(team), team.deliverer()
    rejection = gitops.create(key.approval(team.namespace, run.asks(), "Reject", comment="no"))
    gitops.delete("Approval", rejection["metadata"]["name"])
    assert "release-manager rejected decision go: no" in run.stalls("Failed", "Rejected")


def test_a_listed_person_decides_for_the_default_policy(team, enact, key):
    enact(approvers=[key.listed("on-call", groups=[])])
    run = submit(team, applied("a", config_map("a")), by=team.agent)
    team.deliverer().create(key.approval(team.namespace, run.asks("intentctl-default/agent-write")))
    run.reaches("Succeeded")


@pytest.mark.parametrize("how", [["apply"], ["apply", "--server-side"]], ids=" ".join)
def test_gitops_can_reapply_for_free_label_replace_and_prune(each_team, key, how):
    gitops, body = each_team.deliverer(), key.approval(each_team.namespace, ASKED)
    name = body["metadata"]["name"]
    gitops.kubectl(*how, "-f", "-", stdin=body)
    stored = gitops.get("Approval", name)
    gitops.kubectl(*how, "-f", "-", stdin=body)
    assert gitops.get("Approval", name) == stored
    body["metadata"]["labels"] = {"app.kubernetes.io/instance": "votes"}
    gitops.kubectl(*how, "-f", "-", stdin=body)
    each_team.admin.kubectl("replace", "-f", "-", stdin=body)
    assert gitops.get("Approval", name)["spec"] == stored["spec"]
    gitops.delete("Approval", name)


def test_a_deliverer_can_name_nobody_else_and_cannot_vote(each_team, key):
    gitops, body = each_team.deliverer(), key.approval(each_team.namespace, ASKED)
    unsigned = approval("it", "go", ASKED["digest"], approver={"username": gitops.user})
    for forged, why in (
        (renamed(body, deliverer="on-call"), "spec.deliverer must be the caller"),
        (renamed(body, approver={"username": "on-call"}), "a signed Approval has no approver"),
        (renamed(body, signedAt=None), "go together"),
        (renamed(body, signature=""), "spec.signature"),
        (renamed(body, signature="x" * 5000), "spec.signature"),
        (renamed(body, answers={"a": [[]]}), "spec.answers holds at most"),
        (renamed(body, answers={"a": "x" * 5000}), "spec.answers holds at most"),
        (renamed(unsigned), "service accounts cannot approve"),
    ):
        with refused(why):
            gitops.create(forged)
    gitops.create(renamed(body, deliverer=gitops.user, answers={"a": "", "b": 0.5, "c": True}))


def test_a_policy_cannot_list_a_service_account_or_what_is_no_key(each_team, key):
    for person, why in (
        (key.listed(each_team.agent.user), "a service account cannot be an approver"),
        (key.listed() | {"keys": [key.fingerprint]}, "spec.approvers[0].keys[0]"),
    ):
        with refused(why):
            each_team.admin.create(policy("people", approvers=[person]), dryRun="All")
