import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentctl.compiler import fields
from intentctl.compiler.ownership import UNKNOWN, Shape
from tests.support.fuzzing import EXAMPLES

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=max(80, EXAMPLES))
keys, leaves = st.sampled_from("abc"), st.sampled_from(["x", "y", 2, ["x"], ["y", "x"]])
items = st.lists(
    st.fixed_dictionaries({"name": keys}, optional={"v": leaves}),
    unique_by=lambda item: item["name"],
)


def maps(values):
    nested = st.recursive(values, lambda inner: st.dictionaries(keys, inner), max_leaves=6)
    return st.dictionaries(keys, nested)


objects, patches = maps(leaves | items), maps(leaves | items | st.none())


def rfc_7386(target, patch):
    if not isinstance(patch, dict):
        return patch
    target = target if isinstance(target, dict) else {}
    merged = target | {key: rfc_7386(target.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if value is not None}


def reverted(live, before, after):
    left = []
    return fields.revert(live, *fields.difference(before, after), UNKNOWN, left), left


def named(names):
    return {"list": [{"name": name} for name in names]}


@seeded
@given(objects, objects)
def test_a_merge_patch_turns_one_object_into_the_other(before, after):
    assert rfc_7386(before, fields.merge_patch(before, after)) == after
    assert (fields.changes(before, after) == []) == (before == after)


@seeded
@given(objects, patches)
def test_revert_undoes_merge_and_both_can_be_repeated(before, patch):
    after = fields.merge(before, patch, UNKNOWN)
    assert fields.merge(after, patch, UNKNOWN) == after
    assert reverted(after, before, after) == (before, [])
    assert reverted(before, before, after) == (before, [])


@seeded
@given(items, items, st.integers(0, 3))
def test_revert_restores_a_list_around_an_item_that_another_added(before, after, at):
    theirs = {"name": "theirs"}
    live = {"list": [*after[:at], theirs, *after[at:]]}
    result, left = reverted(live, {"list": before}, {"list": after})
    assert theirs in result["list"] and left == []
    assert [item for item in result["list"] if item != theirs] == before


def test_revert_keeps_an_order_that_another_has_chosen_since():
    assert reverted(named("ca"), named("abc"), named("ac")) == (named("cab"), [])


def test_revert_leaves_and_names_what_another_has_changed():
    before, after = {"a": 1, "b.c": 1, "list": []}, {"a": 2, "b.c": 2} | named("n")
    live = {"a": 2, "b.c": 3, "list": [{"name": "n", "v": 1}]}
    assert reverted(live, before, after) == (live | {"a": 1}, ['["b.c"]', "list[n]"])


PORTS = Shape([{'k:{"port":53,"protocol":"TCP"}': {"f:to": {}}}])
TCP, UDP = ({"port": 53, "protocol": protocol, "to": 1} for protocol in ("TCP", "UDP"))


def test_a_list_merges_by_all_of_its_keys_with_their_defaults():
    assert fields.merge([UDP, TCP], [{"port": 53, "to": 2}], PORTS) == [UDP, TCP | {"to": 2}]
    with pytest.raises(fields.MissingKeyError):
        fields.merge([TCP], [{"to": 2}], PORTS)


def test_the_present_state_is_only_what_a_request_names_or_a_manager_owns():
    assert fields.named_by([UDP, TCP], [{"port": 53, "to": 2}], PORTS) == [{"port": 53, "to": 1}]
    assert fields.owned_by([UDP, TCP], PORTS) == [{"to": 1}]


def test_an_atomic_map_is_present_as_a_whole():
    live = {"selector": {"a": "1", "b": "1"}, "other": 1}
    present = fields.named_by(live, {"selector": {"a": "2"}}, Shape([{"f:selector": {}}]))
    assert present == {"selector": live["selector"]}
