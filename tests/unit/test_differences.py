"""Diffs, and what they may cost."""

from difflib import unified_diff
from functools import partial
from random import Random

from intentctl.client.differences import Budget, lines
from intentctl.compiler.actions import Target
from intentctl.compiler.fields import Change
from intentctl.console import folding
from intentctl.governance.asks import Shown
from intentctl.workbook import text

CHANGE = Change("data.k", list(range(20)), [*range(19), 99])
TARGET = Target("v1", "ConfigMap", "configmaps", "shop", "it")
ACTIONS = [Shown("a", "id", "update it", "update", TARGET, (CHANGE,), True, "")] * 5


def test_within_the_budget_it_is_a_unified_diff():
    random = Random(0)
    for _ in range(100):
        sides = [random.choices(range(9), k=random.randint(2, 30)) for _ in range(2)]
        spelt = ([f"- {n}" for n in side] for side in sides)
        assert lines(Change("", *sides)) == list(unified_diff(*spelt, lineterm=""))[2:]


def test_repeated_lines_cost_more_and_past_the_budget_nothing_is_left_out():
    assert len(lines(CHANGE, Budget(100))) == 6
    repetitive = Change("", [1] * 20, [1] * 19 + [2])
    assert lines(repetitive, Budget(100)) == ["-- 1"] * 20 + ["+- 1"] * 19 + ["+- 2"]


def test_the_actions_of_a_page_or_a_cell_share_one_budget(monkeypatch):
    monkeypatch.setattr(folding, "Budget", partial(Budget, 100))
    for diffs in (folding.fitted(ACTIONS), folding.unfolded(ACTIONS, None)):
        assert [len(diff.lines) for diff in diffs] == [7, 7, 41, 41, 41]
    assert text.change(ACTIONS, Budget(100)).count("@ @") == 2
