"""When the old Records of a recurring Intent are deleted."""

from itertools import pairwise

from intentctl.runtime.retention import due


def trimmed(kept, runs):
    return [run for before, run in pairwise([0, *runs]) if due(kept, run, before)]


def test_each_quarter_more_than_is_kept_is_trimmed_and_nothing_without_a_policy():
    assert trimmed(100, range(1, 176)) == [125, 150, 175]
    assert trimmed(2, range(1, 6)) == [3, 4, 5]
    assert trimmed(0, range(1, 176)) == []


def test_a_busy_controller_that_looks_only_at_some_runs_still_trims():
    assert trimmed(100, range(3, 180, 5)) == [103, 128, 153, 178]
