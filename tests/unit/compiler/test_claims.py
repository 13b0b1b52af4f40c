import pytest

from intentctl.api.claims import Proposers
from intentctl.compiler.claims import assessed
from intentctl.compiler.opinions import compared

MAKER, OTHER = {"capability": "maker", "model": "m"}, {"capability": "other"}


def states(findings, verifier=OTHER, value=1, rival=()):
    claim = {"id": "c", "value": 1, "evidence": [{"source": "a"}, {"source": "b"}]}
    checks = [
        {"claim": "c", "value": value, "source": s, "finding": f} for s, f in findings.items()
    ]
    made = [("x", MAKER, {"claims": [claim, *rival]})]
    return [c["state"] for c in assessed(made, [("v", verifier, {"checks": checks})])["claims"]]


BOTH = {"a": "supports", "b": "supports"}


@pytest.mark.parametrize(
    ("findings", "state"),
    [
        (BOTH, "verified"),
        ({"a": "supports"}, "partially_verified"),
        ({"a": "supports", "b": "gone"}, "partially_verified"),
        (BOTH | {"elsewhere": "contradicts"}, "conflicted"),
        ({"a": "supports", "b": "changed"}, "stale"),
        ({"elsewhere": "supports"}, "unverified"),
        ({"a": "gone", "b": "gone"}, "removed"),
    ],
)
def test_the_six_states(findings, state):
    assert states(findings) == [state]


@pytest.mark.parametrize("verifier", [MAKER, {}, OTHER | {"model": "M"}, OTHER | {"basis": ["m"]}])
def test_only_an_independent_capability_verifies(verifier):
    assert states(BOTH, verifier) == ["unverified"]


def test_a_check_is_of_one_value_and_two_values_conflict():
    assert states(BOTH, value=2) == ["unverified"]
    assert states(BOTH, rival=[{"id": "c", "value": 2}]) == ["conflicted", "conflicted"]


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        ({"a": "changed", "b": "gone"}, ["stale", "unverified"]),
        ({"a": "gone", "b": "gone"}, ["removed", "unverified"]),
        ({"a": "changed"}, ["conflicted", "conflicted"]),
        ({"a": "gone", "b": "gone", "elsewhere": "supports"}, ["conflicted", "conflicted"]),
    ],
)
def test_a_value_that_no_source_gives_any_more_disputes_no_other(findings, expected):
    rival = [{"id": "c", "value": 2}]
    assert states(findings, rival=rival) == expected
    assert states(findings, MAKER, rival=rival) == ["conflicted", "conflicted"]


def verdict(answers, **fields):
    asked = {"capabilities": ["a", "b"], "compare": "w", "reviewers": {"users": ["u"]}, **fields}
    given = [
        ({"capability": str(n), "basis": list(b)}, {"w": w}) for n, (b, w) in enumerate(answers)
    ]
    return compared(Proposers.parse(asked), given)["verdict"]


def test_a_chain_of_shared_sources_is_one_voice():
    assert verdict([("a", 1), ("b", 1), ("ab", 1)]) == "Unresolved"


def test_numbers_agree_within_the_tolerance_and_a_split_voice_counts_for_neither():
    weights = [("a", {"x": 0.5, "y": 0.5}), ("b", {"x": 0.6, "y": 0.4})]
    assert [verdict(weights, tolerance=t) for t in (0.1, 0.3)] == ["Divergence", "Consensus"]
    assert verdict([("a", 1), ("b", 1), ("b", 2)], quorum=2) == "Divergence"
    assert verdict([("a", True), ("b", 1)]) == "Divergence"


def test_a_copy_by_the_author_can_be_refuted_but_not_verified():
    claim = {"id": "c", "value": 1, "evidence": [{"source": "a"}]}

    def state(finding):
        checks = [{"claim": "c", "value": 1, "source": "a", "finding": finding}]
        found = assessed([("copy", {}, {"claims": [claim]})], [("v", MAKER, {"checks": checks})])
        return found["claims"][0]["state"]

    assert (state("supports"), state("changed")) == ("unverified", "stale")
