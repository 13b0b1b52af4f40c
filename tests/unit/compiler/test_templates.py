import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentctl.api.status import ProblemError
from intentctl.compiler import templates

seeded = settings(derandomize=True, database=None, deadline=None)
texts = st.lists(st.sampled_from(["$", "{", "}", "${{", "}}", " 1 ", "'", "é"])).map("".join)
values = st.recursive(
    texts | st.booleans() | st.none() | st.integers(-(2**63), 2**63 - 1),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)


def resolved(value, **outputs):
    parsed, _ = templates.parse({"v": value}, "inputs")
    return templates.resolve(parsed, {"a": outputs})["v"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("${{ 1 + 1 }}", 2),
        (" ${{ 1 + 1 }}", " 2"),
        ("${{ true }}${{ null }}", "truenull"),
        ("${{ {'a': {'b': [1.5]}} }}", {"a": {"b": [1.5]}}),
        ("${{ '}}' }}", "}}"),
        ("$${{ 1 }} ${{ 2 }}", "${{ 1 }} 2"),
        ("${HOME} {{ x }} $$", "${HOME} {{ x }} $$"),
    ],
)
def test_text_resolves(text, expected):
    assert resolved(text) == expected


@seeded
@given(values)
def test_an_escaped_value_stands_for_itself(value):
    assert resolved(templates.escape(value)) == value


@seeded
@given(values)
def test_an_output_arrives_unchanged(value):
    assert resolved("${{ goals.a.outputs.v }}", v=value) == value


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("${{ 1 }", "is not closed"),
        ("${{ github.sha }}", "write $${{ for the literal text"),
        ("${{ goals.a.outputs.absent }}", "absent"),
        ("${{ [1 / 0] }}", "divide by zero"),
        ("${{ {'a': [0.0 / 0.0]} }}", "NaN"),
        ("${{ b'a' }}", "not JSON"),
        ("${{ { {1: 1}: 1 } }}", "map key"),
    ],
)
def test_a_fault_names_its_place(text, words):
    with pytest.raises(ProblemError) as refusal:
        resolved([text])
    assert str(refusal.value).startswith("inputs.v[0]: ") and words in str(refusal.value)


def test_the_size_of_all_results_together_is_bounded():
    with pytest.raises(ProblemError, match="at most 2 MiB"):
        resolved(["${{ goals.a.outputs.v }}"] * 3, v="x" * 800_000)


def test_nesting_is_bounded():
    value = []
    for _ in range(5000):
        value = [value]
    with pytest.raises(ProblemError, match="at most 100 levels"):
        resolved(value)
