"""Answers as people type and paste them."""

import pytest

from intentctl.api.answers import Prompt
from intentctl.api.status import PendingDecision
from intentctl.cli import prompts
from intentctl.client import answering
from intentctl.client.answering import pairs, typed
from intentctl.client.errors import ClientError
from tests.support import applied, config_map
from tests.support.runs import decision, submit

PROMPTS = [
    Prompt(id="count", question="?", type="integer"),
    Prompt(id="notify", question="?", type="boolean"),
    Prompt(id="city", question="?", choices=["Zürich", "a", "A"]),
    Prompt(id="note", question="?"),
]


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["note=a=b\r", " ", "count = 3 "], {"note": "a=b", "count": 3}),
        (["NOTIFY=True"], {"notify": True}),
        (["city=zu\u0308rich"], {"city": "Zürich"}),
        (["city=A", "note=True"], {"city": "A", "note": "True"}),
    ],
)
def test_an_ordinary_spelling_gives_the_value(written, values):
    assert typed(PROMPTS, pairs(written)) == values


@pytest.mark.parametrize(
    ("written", "why"),
    [
        (["count=1", "count=2"], "count is answered twice"),
        (["count=1", "Count=2"], "count is answered twice"),
        (["count=1,200"], "must be of type integer; it was given '1,200'"),
        (["note=caf\udce9"], "note is not UTF-8"),
    ],
)
def test_a_doubtful_one_is_refused(written, why):
    with pytest.raises(ClientError, match=why):
        typed(PROMPTS, pairs(written))


def test_a_choice_that_the_decision_does_not_take_casts_no_vote(team, cli):
    run = submit(team, applied("a", config_map("a")), reservedDecisions=[decision("go", "a")])
    approve = team.approver, "approve", "it", "--digest", run.asks()["digest"]
    assert "takes no --option" in cli(*approve, "--option", "few", exits=1)
    assert "takes no --answer" in cli(*approve, "--answer", "count=1", exits=1)
    assert not team.admin.list("Approval")


def test_a_quantity_is_never_taken_for_another():
    size = Prompt(id="size", question="How much?", choices=["500m", "none"])
    assert answering.value_of(size, "None") == "none"
    with pytest.raises(ClientError, match="it was given '500M'"):
        answering.value_of(size, "500M")


def test_each_decision_gets_its_own_answers():
    pending = [
        PendingDecision.model_construct(id=name, answers=[Prompt(id=name, question="Which?")])
        for name in "ab"
    ]
    prompts.check_wanted(pending, None, given := {"a": "1", "B": "2"})
    stated = [prompts.choice(one, None, given)["answers"] for one in pending]
    assert stated == [{"a": "1"}, {"b": "2"}]
    with pytest.raises(ClientError, match="question"):
        prompts.check_wanted(pending, None, {"c": "3"})
