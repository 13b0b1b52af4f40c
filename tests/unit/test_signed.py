"""From delivered Approvals to a tally, with the controller's own cache in between."""

import asyncio
import time
from dataclasses import replace
from math import inf
from types import SimpleNamespace

import pytest

from intentctl.api.base import timestamp
from intentctl.governance import signed, sshsig
from intentctl.governance.asks import Ask
from intentctl.governance.rules import Decision, policy_rules
from intentctl.governance.votes import count
from intentctl.runtime.ballots import Ballots
from tests.support.keys import Key, renamed

ASKED = {"id": "go", "digest": f"sha256:{'a' * 64}"}
DECISION = Decision("go", "Go?", (), ("release-managers",), 1, 3600, False, "")


class Poll:
    def __init__(self, *policies, labels=None):
        self.facts = SimpleNamespace(labels={} if labels is None else {"shop": labels})
        self.ballots = Ballots(None, self.facts, lambda _: None)
        self.enact(*policies)

    def enact(self, *policies):
        self.facts.roster = signed.Roster(policy_rules("p", spec) for spec in policies)

    def deliver(self, body, namespace="shop", **meta):
        meta |= {"namespace": namespace, "uid": body["metadata"]["name"]}
        meta |= body["metadata"] | {"creationTimestamp": timestamp(time.time())}
        self.ballots.saw(stored := body | {"metadata": meta})
        return stored

    def tally(self, namespace="shop", intent="it", trusted_since=0):
        ask, votes = Ask(DECISION, ASKED["digest"], 0, ()), self.ballots.of((namespace, intent))
        return count(ask, votes, ["author"], time.time(), trusted_since)

    def why(self, **where):
        tally = self.tally(**where)
        assert (tally.granted_until, tally.rejection) == (-inf, None)
        return tally.ignored[0][1]


@pytest.fixture
def key(tmp_path):
    return Key(tmp_path)


@pytest.fixture
def poll(key):
    return Poll({"approvers": [key.listed()]})


def test_the_message_has_a_line_for_each_stated_field():
    spec = {"verdict": "Approve", "comment": 'é\nintent: "x"', "more": {"b": [2.0], "a": 0.5}}
    assert signed.message("shop", spec | {"signature": "s", "deliverer": "d"}).decode() == (
        'namespace: "shop"\ncomment: "é\\nintent: \\"x\\""\nmore: {"a":0.5,"b":[2]}\n'
        'verdict: "Approve"\n'
    )


def test_it_counts_as_the_keys_person_whatever_it_says_and_whether_or_not_admission_ran(poll, key):
    poll.deliver(renamed(key.approval("shop", ASKED), deliverer="on-call"))
    assert [vote.user for vote in poll.tally(trusted_since=inf).counted] == ["release-manager"]


@pytest.mark.parametrize(
    "change",
    [
        {"verdict": "Reject"},
        {"comment": "added"},
        {"option": "full"},
        {"answers": {"ticket": 1}},
        {"signedAt": "2020-01-01T00:00:00Z"},
        {"signedAt": "2020-13-45T00:00:00Z"},
        {"signedAt": None},
        {"intent": "other"},
        {"approver": {"username": "on-call", "groups": ["release-managers"]}},
        {"signature": "junk"},
    ],
    ids=str,
)
def test_a_changed_field_breaks_the_signature(poll, key, change):
    poll.deliver(renamed(key.approval("shop", ASKED), **change))
    assert "bad signature" in poll.why(intent=change.get("intent", "it"))


def test_a_signature_is_bound_to_its_namespace_decision_and_digest(poll, key):
    poll.deliver(key.approval("other", ASKED))
    poll.deliver(renamed(key.approval("shop", ASKED | {"id": "other"}), decision="go"))
    older = key.approval("shop", ASKED | {"digest": f"sha256:{'b' * 64}"})
    poll.deliver(renamed(older, digest=ASKED["digest"]))
    assert [why[:13] for _, why in poll.tally().ignored] == ["bad signature"] * 3


@pytest.mark.parametrize(("age", "why"), [(3601, "expired"), (-900, "in the future")])
def test_a_new_delivery_does_not_help_an_old_or_a_postdated_vote(poll, key, age, why):
    poll.deliver(key.approval("shop", ASKED, age=age))
    assert why in poll.why()


def test_a_backdated_vote_does_not_get_past_a_timeout(poll, key):
    poll.deliver(key.approval("shop", ASKED, age=60))
    ask = replace(Ask(DECISION, ASKED["digest"], 0, ()), closes_at=time.time() - 30)
    tally = count(ask, poll.ballots.of(("shop", "it")), [], time.time(), 0)
    assert "timed out" in tally.ignored[0][1]


def test_answers_too_deep_to_write_out_are_no_vote(poll, key):
    deep = []
    for _ in range(300):
        deep = [deep]
    poll.deliver(renamed(key.approval("shop", ASKED), answers={"a": deep}))
    assert poll.ballots.of(("shop", "it")) == ()


def test_a_fast_clock_does_not_lengthen_a_vote(poll, key):
    poll.deliver(key.approval("shop", ASKED, age=-200))
    assert 0 < poll.tally().granted_until <= time.time() + DECISION.valid_for


@pytest.mark.parametrize(
    ("person", "why"),
    [
        ({"username": "author"}, "an author cannot"),
        ({"username": "system:serviceaccount:a:b"}, "only a person"),
        ({"groups": []}, "not among the owners"),
    ],
)
def test_a_listed_person_is_held_to_the_usual_rules(key, person, why):
    poll = Poll({"approvers": [key.listed(**person)]})
    poll.deliver(key.approval("shop", ASKED))
    assert why in poll.why()


def test_only_a_sound_policy_that_is_known_to_cover_the_namespace_lists_a_key(poll, key):
    listing = {"approvers": [key.listed()]}
    unlabelled = {"matchExpressions": [{"key": "env", "operator": "DoesNotExist"}]}
    poll.deliver(key.approval("shop", ASKED))
    for more in (
        {"namespaces": ["other"]},
        {"nonGoals": [{"id": "broken", "match": "("}]},
        {"namespaceSelector": unlabelled},
    ):
        poll.enact(listing | more)
        assert poll.why() == f"unlisted key: no IntentPolicy for shop lists {key.fingerprint}"
    poll.facts.labels["shop"] = {}
    assert poll.tally().counted


def test_a_key_listed_for_two_people_anywhere_counts_for_neither(poll, key):
    poll.deliver(key.approval("shop", ASKED))
    other = {"namespaces": ["other"], "approvers": [key.listed("on-call")]}
    poll.enact({"approvers": [key.listed()]}, other)
    assert "two people" in poll.why()


def test_a_malformed_key_is_named(key):
    person = key.listed() | {"keys": [key.public, key.public[:40]]}
    message = policy_rules("p", {"approvers": [person]}).broken.message
    assert "approver release-manager: keys[1]: it is cut short" in message


def test_junk_neither_rejects_nor_crowds_out_nor_is_verified_twice(
    poll, key, tmp_path, monkeypatch
):
    real, verified = sshsig.verify, []
    monkeypatch.setattr(sshsig, "verify", lambda *given: verified.append(1) or real(*given))
    vote, stranger = key.approval("shop", ASKED), Key(tmp_path).approval("shop", ASKED, "Reject")
    stored = [poll.deliver(key.approval("shop", ASKED, age=4000))]
    for _ in range(100):
        stored += map(poll.deliver, [renamed(vote), renamed(vote, verdict="Reject")])
        stored += [poll.deliver(renamed(stranger))]
        stored += [poll.deliver(renamed(vote), deletionTimestamp="2020-01-01T00:00:00Z")]
    for approval in stored:
        poll.ballots.saw(approval)
    tally = poll.tally()
    assert (len(tally.counted), tally.rejection, len(verified)) == (1, None, len(stored))
    assert len(poll.ballots.of(("shop", "it"))) == 12
    assert "expired" in tally.ignored[0][1]
    for approval in stored:
        poll.ballots.saw(approval, deleted=True)
    assert poll.ballots.of(("shop", "it")) == ()


def test_of_deleted_rejections_one_real_one_is_kept(poll, key):
    async def delete_copies():
        rejection = key.approval("shop", ASKED, "Reject")
        for stored in [poll.deliver(renamed(rejection)) for _ in range(5)]:
            poll.ballots.saw(stored, deleted=True)

    asyncio.run(delete_copies())
    assert poll.ballots.of(("shop", "it")) == (poll.tally().rejection,)
