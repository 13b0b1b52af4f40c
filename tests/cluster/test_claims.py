"""Nothing canonical changes on a claim that no independent verifier has supported."""

import json
import threading

import pytest

from tests.support import applied, config_map, eventually
from tests.support.operators import completed, failed
from tests.support.runs import data, decision, settle, submit
from tests.support.world import writes

CLAIMS = [
    {"id": "price", "value": "9", "evidence": [{"source": "/a", "excerpt": "9 euros"}]},
    {"id": "rumour", "value": "free", "evidence": []},
]
CHECKS = [{"claim": "price", "value": "9", "source": "/a", "finding": "supports"}]


def pipeline(team, tools, read="goals.assess.outputs.verified", basis=("one", "two")):
    tools.offer("x", tools.operator(lambda _: completed(claims=CLAIMS)), "x", basis=[basis[0]])
    tools.offer("v", tools.operator(lambda _: completed(checks=CHECKS)), "v", basis=[basis[1]])
    named = {"producers": ["extract"], "verifiers": ["check"]}
    catalogue = config_map("catalogue") | {"data": f"${{{{ {read} }}}}"}
    return submit(
        team,
        tools.goal("extract", "x"),
        tools.goal("check", "v", dependsOn=["extract"]),
        {"id": "assess", "outcome": "claims.verified", "inputs": named},
        applied("publish", catalogue, promotes="assess"),
    )


def test_a_promotion_waits_for_the_policys_vote_and_is_recorded(team, tools, enact):
    claimed = "action.claims.exists(c, c.id == k && c.value == action.object.data[k])"
    backed = f"action.object.data.all(k, {claimed})"
    policy = enact(
        reservedDecisions=[decision("publish", match="size(action.claims) > 0")],
        constraints=[{"id": "backed", "rule": f"action.name != 'catalogue' || {backed}"}],
    )
    run = pipeline(team, tools)
    ask = run.asks()
    assert ('"unverified","rumour"' in ask["evidence"][0]["value"], writes(team)) == (True, [])
    run.vote(ask)
    run.reaches("Succeeded")
    assert data(team, "catalogue") == {"price": "9"}
    (entry,) = (e for e in map(json.loads, run.lines()) if e["event"] == "Promoted")
    said, (claim,) = entry["evidence"], entry["evidence"]["claims"]
    assert (said["policy"], said["reviewers"]) == ([f"{policy}/publish"], ["release-manager"])
    assert "9" in json.dumps([field["after"] for field in said["changes"][0]["fields"]])
    assert (claim["evidence"], claim["verifiers"][0]["basis"]) == (CLAIMS[0]["evidence"], ["two"])

    direct = submit(team, applied("a", config_map("catalogue", rumour="free")), name="direct")
    assert "backed" in direct.stalls("Blocked", "ConstraintViolated")


def test_a_verifier_that_shares_the_producers_basis_verifies_nothing(team, tools):
    run = pipeline(team, tools, basis=("Big-Model", "big-model"))
    assert "verified no claim" in run.stalls("Failed", "InsufficientEvidence")
    assert writes(team) == []


@pytest.mark.parametrize(
    "read",
    ["{'a': goals.extract.outputs.claims[1].value}", "{'a': goals.assess.outputs.claims[1].value}"],
)
def test_a_promotion_cannot_read_past_the_verification(team, tools, read):
    assert "reads more of" in pipeline(team, tools, read).stalls("Blocked", "InvalidSpec")


def panel(team, tools, answers, **fields):
    names = [
        tools.offer(
            f"p{n}",
            tools.operator(lambda _, a=answer: completed(cause=a) if a else failed("NO")),
            basis=[basis],
        )
        for n, (basis, answer) in enumerate(answers)
    ]
    asked = {"capabilities": names, "compare": "cause", "reviewers": {"groups": ["sre"]}, **fields}
    said = "goals.ask.outputs"
    note = config_map(
        "note",
        verdict=f"${{{{ {said}.verdict }}}}",
        value=f"=${{{{ {said}.value }}}}",
        dissent=f"=${{{{ {said}.dissent.map(p, p.value) }}}}",
    )
    return submit(team, tools.goal("ask", proposers=asked), applied("note", note))


@pytest.mark.parametrize(
    ("answers", "fields", "expected"),
    [
        ([("a", "dns"), ("b", "dns"), ("c", None)], {}, ["Consensus", "=dns", "=[]"]),
        (
            [("a", "dns"), ("b", "dns"), ("c", "disk")],
            {"quorum": 2},
            ["Consensus", "=dns", '=["disk"]'],
        ),
        ([("a", "dns"), ("a", "dns"), ("a", "dns")], {}, ["Unresolved", "=null", '=["dns"]']),
    ],
    ids=["agreed", "dissent-is-kept", "one-model-is-one-voice"],
)
def test_proposers_that_need_no_review(team, tools, answers, fields, expected):
    panel(team, tools, answers, **fields).reaches("Succeeded")
    assert [data(team, "note")[key] for key in ("verdict", "value", "dissent")] == expected


def test_divergence_opens_a_review_and_a_person_chooses(team, tools, cli):
    run = panel(team, tools, [("a", "dns"), ("a", "dns"), ("c", "disk")], quorum=2)
    ask = run.asks("review.ask")
    assert [option["id"] for option in ask["options"]] == ["p1", "p2", "unresolved"]
    assert "owner" in run.ignores(run.vote(ask, option="p1"))
    settle(team)
    assert writes(team) == []
    cli(team.second_approver, "approve", "it", "--digest", ask["digest"], "--option", "p2")
    run.reaches("Succeeded")
    assert data(team, "note") == {"verdict": "Divergence", "value": "=disk", "dissent": '=["dns"]'}


def test_an_edit_cannot_take_a_review_from_its_reviewers(team, tools):
    answers = [("a", "dns"), ("b", "disk")]
    first = panel(team, tools, answers).asks("review.ask")
    spec = team.admin.get("Intent", "it")["spec"]
    spec["goals"][0]["proposers"]["reviewers"] = {"groups": ["release-managers"]}
    ask = submit(team, *spec["goals"]).asks(other_than=first)
    assert (ask["id"], ask["owners"]["groups"]) == ("review.ask.amendment", ["sre"])


def test_an_edit_during_a_call_does_not_inherit_the_verifiers_name(team, tools):
    go = threading.Event()
    verifier = tools.operator(lambda _: go.wait(30) and completed(checks=[]))
    tools.offer("x", tools.operator(lambda _: completed(claims=CLAIMS)), "x")
    tools.offer("v", verifier, "v")
    named = {"producers": ["extract"], "verifiers": ["check"]}
    rest = (
        tools.goal("extract", "x"),
        {"id": "assess", "outcome": "claims.verified", "inputs": named},
        applied("publish", config_map("catalogue"), promotes="assess"),
    )
    submit(team, tools.goal("check", "v"), *rest)
    eventually(lambda: verifier.calls)
    run = submit(
        team, {"id": "check", "outcome": "value.computed", "inputs": {"checks": CHECKS}}, *rest
    )
    run.reaches("Pending")
    go.set()
    eventually(lambda: "verified no claim" in str(run.status))
    assert writes(team) == []
