"""What an approver is told of the undo."""

import pytest

from intentctl.client.decisions import undoing
from intentctl.governance.asks import Shown


@pytest.mark.parametrize(
    ("one", "several"),
    [
        ("it is deleted", "each is deleted"),
        ("it is left as it is", "each is left as it is"),
        ("its compensation is called", "each one's compensation is called"),
        ("these fields are put back", "these fields are put back"),
    ],
)
def test_the_sentence_agrees_with_the_number_of_objects(one, several):
    a, b = (Shown("task", name, "", "create", name, (), True, one) for name in "ab")
    assert undoing([a, a]) == {one: ["a"]}
    assert undoing([a, b]) == {several: ["a", "b"]}
