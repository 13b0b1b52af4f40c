"""The evaluation has all its rows, its guards still fit the source, and its page lists them."""

import re

import pytest

from evaluation.oracle import fewest_effects
from evaluation.rows import GROUPS, ROWS
from tests.support.checkout import ROOT

PAGE = ROOT / "docs/evaluation.md"


def test_the_page_lists_every_row_with_its_guard():
    assert [len(rows) for rows in GROUPS.values()] == [12, 10, 10]
    lines = [re.split(r" ?\| ?", line)[1:-1] for line in PAGE.read_text().splitlines()]
    results = [cells[:2] for cells in lines if cells and cells[0] in GROUPS]
    assert results == [[group, row.title] for group, rows in GROUPS.items() for row in rows]
    methods = [(cells[0], cells[-1]) for cells in lines if cells and cells[0].startswith("`")]
    assert methods == [(f"`{row.name}`", row.guard.off) for row in ROWS]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_a_guard_can_be_taken_out_of_the_source(row):
    assert row.guard.old != row.guard.new
    compile(row.guard.removed(), row.guard.file, "exec")


def test_the_oracle_sees_what_two_tasks_can_share():
    first, second = [frozenset("a"), frozenset("bc")], [frozenset("bc"), frozenset("de")]
    assert fewest_effects([first, second]) == frozenset("bc")
