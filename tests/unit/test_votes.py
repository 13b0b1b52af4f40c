from dataclasses import replace
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentctl.governance.asks import Ask
from intentctl.governance.rules import Decision
from intentctl.governance.votes import Vote, count

DECISION = Decision("go", "Go?", ("owner",), ("sre",), 1, 60, False, "definition")
ASK = Ask(DECISION, "digest", 0, ())
VOTE = Vote("name", "uid", "go", "digest", True, "owner", (), cast_at=100)


def tally(*votes, quorum=1, now=110, authors=("author",)):
    ask = replace(ASK, decision=replace(DECISION, quorum=quorum))
    return count(ask, votes, authors, now, trusted_since=50)


def test_silence_is_never_consent():
    assert tally().granted_until == -inf


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"user": "other"}, "owners"),
        ({"user": "system:serviceaccount:a:b", "groups": ("sre",)}, "person"),
        ({"user": "", "groups": ("sre",)}, "person"),
        ({"user": "author", "groups": ("sre",)}, "author"),
        ({"digest": "older"}, "another digest"),
        ({"digest": "older", "approves": False}, "another digest"),
        ({"cast_at": 50}, "expired"),
        ({"cast_at": 49}, "admission"),
    ],
)
def test_a_vote_that_does_not_count_says_why(changes, why):
    counted = tally(replace(VOTE, **changes))
    assert (counted.granted_until, counted.rejection) == (-inf, None)
    assert why in counted.ignored[0][1]


def test_a_grant_lasts_until_its_quorum_would_lapse():
    votes = [replace(VOTE, user=f"p{at}", groups=("sre",), cast_at=at) for at in (70, 90, 100)]
    assert tally(*votes, quorum=2).granted_until == 150


def test_one_rejection_outweighs_a_quorum_and_never_expires():
    rejection = replace(VOTE, user="other", groups=("sre",), approves=False, cast_at=50)
    counted = tally(VOTE, rejection)
    assert (counted.rejection, counted.granted_until) == (rejection, -inf)


@settings(derandomize=True)
@given(st.lists(st.sampled_from("abc")), st.integers(1, 3), st.randoms())
def test_the_quorum_counts_people_in_any_order(people, quorum, random):
    votes = [replace(VOTE, approval=str(n), user=p, groups=("sre",)) for n, p in enumerate(people)]
    before = tally(*votes, quorum=quorum)
    random.shuffle(votes)
    assert tally(*votes, quorum=quorum) == before
    assert (before.granted_until > 110) == (len(set(people)) >= quorum)
