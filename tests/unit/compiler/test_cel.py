import pytest

from intentctl.compiler import cel

ALLOWANCE = 5e7


def holds(source, **outputs):
    with cel.allowance(ALLOWANCE):
        return cel.Scope({"outputs": outputs}).holds(cel.parse(source, "success"))


def test_true_and_false_are_plain_booleans():
    assert (holds("outputs.v == 1", v=1), holds("outputs.v == 1", v=2)) == (True, False)


@pytest.mark.parametrize("source", ["outputs.absent", "outputs.v", "1 / 0 == 1", "'text'", "x"])
def test_an_error_or_another_type_is_never_true(source):
    with pytest.raises(cel.CelError):
        holds(source, v="true")


@pytest.mark.parametrize("value", ["staging\0prod", "\\\0", {"key\0": 1}])
def test_a_nul_in_the_input_is_refused(value):
    with pytest.raises(cel.CelError, match="NUL"):
        holds("outputs.v == 'staging'", v=value)


def test_text_that_only_spells_a_nul_is_read():
    assert holds("size(outputs.v) == 6", v="\\u0000")


def test_a_misspelt_field_of_an_action_does_not_compile():
    with pytest.raises(cel.CelError, match="undeclared reference"):
        cel.parse("action.vreb == 'delete'", "rule")


@pytest.mark.parametrize(
    "source",
    [
        "'aaaa'" + ".replace('a', 'aaaa')" * 6 + " == ''",
        "[1, 2].all(a, [1, 2].all(b, [1, 2].all(c, [1, 2].all(d, true))))",
        "size([1]" + ".map(x, {x: x})" * 6 + ") > 0",
        "'aaaa'" + ".replace // hidden\n('a', 'aaaa')" * 6 + " == ''",
        r"'a'.matches('\\pL{400}')",
        r"'a'.matches('a\x7b400}')",
        "'a'.matches('a' + outputs.v)",
    ],
)
def test_what_may_explode_is_not_even_compiled_within_an_allowance(source):
    with cel.allowance(ALLOWANCE), pytest.raises(cel.TooCostlyError):
        cel.parse(source, "success")


def test_the_charge_grows_with_the_input():
    source = r"outputs.v.matches('^a+\\.?$')"
    assert holds(source, v="a" * 10)
    with pytest.raises(cel.TooCostlyError):
        holds(source, v="a" * 100_000)


def test_cheap_expressions_use_an_allowance_up_together():
    with cel.allowance(1000), pytest.raises(cel.TooCostlyError):
        for _ in range(100):
            cel.parse("1 + 1 == 2", "success")


def test_goals_in_strings_comments_and_fields_are_not_references():
    source = "goals.a.outputs.goals == 'goals.b' && goals[\"c-d\"].outputs.v // goals.e"
    assert cel.tasks_named(cel.parse(source, "success")) == {"a", "c-d"}


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("{'a': goals.a.?outputs}", "orValue"),
        ("[[optional.none()]]", "orValue"),
        ("goals.a.?outputs", "orValue"),
        (r"{'%s'.format([b'\xff']): 1}", "bytes literal"),
    ],
)
def test_a_result_that_would_crash_the_library_is_an_error(source, said):
    with pytest.raises(cel.CelError, match=said):
        cel.Scope(cel.results({"a": {}})).value(cel.parse(source, "input"))
