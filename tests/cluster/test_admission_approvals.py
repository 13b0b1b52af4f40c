"""A vote's identity comes from the API server."""

import pytest
import yaml

from tests.support import Team, approval, refused

POLICY = "'intentctl-approvals'"
DIGEST = f"sha256:{'a' * 64}"


def vote(username=None, groups=(), intent="web"):
    approver = {"approver": {"username": username, "groups": groups}} if username else {}
    return approval(intent, "go", DIGEST, **approver) | {"metadata": {"name": "vote"}}


def test_a_true_identity_is_accepted_with_any_of_its_groups(each_team):
    stored = each_team.second_approver.create(vote("on-call", ["sre"]))
    assert stored["spec"]["approver"] == {"username": "on-call", "groups": ["sre"]}


@pytest.mark.parametrize(
    "forged", [vote("on-call"), vote("release-manager", ["sre"])], ids=["name", "group"]
)
def test_a_forged_identity_is_refused(each_shared_team, forged):
    with refused(POLICY, "spec.approver must be the caller"):
        each_shared_team.approver.create(forged)


def test_approve_is_needed_on_the_very_intent(each_team):
    voter = each_team.admin.as_user("voter")
    each_team.grant(voter, ["create"], ["approvals"], groups=["intentctl.dev"])
    each_team.grant(voter, ["approve"], ["intents"], groups=["intentctl.dev"], names=["docs"])
    with refused(POLICY, "lacks the verb approve on the Intent web"):
        voter.create(vote("voter"))
    voter.create(vote("voter", intent="docs"))


def test_a_service_account_cannot_vote_whatever_its_rights(each_team):
    agent = each_team.agent
    each_team.grant(agent, ["*"], ["*"], groups=["intentctl.dev"])
    for body in (vote(), vote(agent.user)):
        with refused(POLICY, "service accounts cannot approve"):
            agent.create(body)


def test_a_vote_cannot_be_edited_but_can_be_labelled_and_withdrawn(each_team):
    each_team.approver.create(vote("release-manager"))
    for edit in ({"verdict": "Reject"}, {"approver": {"groups": ["sre"]}}, {"comment": "x"}):
        with refused("cannot be edited"):
            each_team.admin.patch("Approval", "vote", {"spec": edit})
    for edit in ({"extra": 1}, {"approver": {"extra": 1}}):
        with refused():
            each_team.admin.patch("Approval", "vote", {"spec": edit})
    each_team.admin.patch("Approval", "vote", {"metadata": {"labels": {"a": "b"}}})
    each_team.approver.delete("Approval", "vote")


@pytest.mark.parametrize("verb", [["apply"], ["apply", "--server-side"], ["replace"]], ids=" ".join)
def test_the_approver_is_filled_in_and_kept(bare_team, verb):
    voter = bare_team.second_approver
    bare_team.grant(voter, ["patch"], ["approvals"], groups=["intentctl.dev"])
    voter.kubectl(*(["create"] if verb == ["replace"] else verb), "-f", "-", stdin=vote())
    stored = voter.get("Approval", "vote")
    groups = ["release-managers", "sre", "system:authenticated"]
    assert stored["spec"]["approver"] == {"username": "on-call", "groups": groups}
    bare_team.admin.kubectl(*verb, "-f", "-", stdin=vote())
    assert voter.get("Approval", "vote") == stored


def test_without_mutating_policies_the_refusal_gives_the_line_to_add(old_api):
    voter, body = Team(old_api).approver, vote()
    with refused(POLICY) as refusal:
        voter.create(body)
    body["spec"] |= yaml.safe_load(refusal.value.message.partition("under spec: ")[2])
    groups = ["release-managers", "system:authenticated"]
    assert voter.create(body)["spec"]["approver"] == {"username": voter.user, "groups": groups}
