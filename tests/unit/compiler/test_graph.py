import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from intentctl.api.status import ProblemError
from intentctl.compiler.compile import compile_graph, parse_spec
from intentctl.compiler.graph import revision
from tests.support import applied, config_map, intent, manifest
from tests.support.world import computed, goal, observed, patched


def compiled(*goals):
    return compile_graph(parse_spec(intent("it", *goals)["spec"]), "home")


def order(notation):
    """`b:a` is a goal b that needs a."""
    rows = (word.partition(":") for word in notation.split())
    return "".join(compiled(*(computed(n, {}, dependsOn=[*needs]) for n, _, needs in rows)).tasks)


@pytest.mark.parametrize(
    ("notation", "expected"),
    [("c a b", "cab"), ("a:b b c", "bac"), ("d:bc c:a b:a a", "acbd"), ("a:c b c", "bca")],
)
def test_the_authors_order_breaks_ties(notation, expected):
    assert order(notation) == expected


@settings(derandomize=True, database=None, deadline=None)
@given(st.permutations("abcdefg"), st.sets(st.tuples(*[st.sampled_from("abcdefg")] * 2)))
def test_each_task_is_the_authors_first_whose_needs_are_met(written, pairs):
    needs = {name: {a for a, b in pairs if a < b == name} for name in written}
    found = order(" ".join(f"{name}:{''.join(sorted(needs[name]))}" for name in written))
    assert sorted(found) == sorted(written)
    for at, name in enumerate(found):
        done = set(found[:at])
        assert name == next(n for n in written if n not in done and needs[n] <= done)


def test_three_hundred_tasks_with_every_possible_edge_compile():
    names = [f"g{n}" for n in range(300)]
    goals = [applied(name, config_map("a"), dependsOn=names[:n]) for n, name in enumerate(names)]
    graph = compiled(*reversed(goals))
    assert [*graph.tasks] == names
    assert (len(graph.tasks["g299"].needs), graph.tasks["g299"].follows) == (299, ("g298",))


def test_expressions_add_edges():
    reader = computed("c", {"v": "${{ goals['a-1'].outputs }}"}, success=["goals.b.outputs == {}"])
    assert compiled(reader, computed("a-1", {}), computed("b", {})).tasks["c"].needs == ("a-1", "b")


def test_a_task_follows_the_last_writer_of_its_object_and_no_reader():
    graph = compiled(
        applied("a", config_map("x")),
        observed("b", config_map("x"), dependsOn=["a"]),
        patched("c", config_map("x"), dependsOn=["b"]),
    )
    assert [task.follows for task in graph.tasks.values()] == [(), ("a",), ("a",)]


@pytest.mark.parametrize(
    ("goals", "words"),
    [
        ([computed("a", {}, dependsOn=["a"])], "cycle: a -> a"),
        ([computed("a", {}), computed("a", {})], "goal a: two goals"),
        ([computed("a", {"v": "${{ goals.b }}"})], "goal a: an expression: there is no goal 'b'"),
        ([computed("a", {"v": "${{ size(goals) }}"})], "goal a: inputs.v: name the goal outright"),
        ([applied("a", config_map("x")), applied("b", config_map("x"))], "a and b both apply"),
        ([applied("a", config_map("x"), config_map("x", v="1"))], "objects[1]: ConfigMap x is"),
        ([applied("a", {"kind": "ConfigMap"})], "objects[0]: an object needs apiVersion"),
        ([applied("a", manifest("v1/../v1", "Secret", "x"))], "not a valid apiVersion"),
        ([applied("a", manifest("v1", "Secret", "x", data={"k": "dg=="}))], "a Secret's values"),
        ([goal("a", "objects.applied", {"object": "${{ [] }}"})], "did you mean 'objects'"),
        ([goal("a", "pods.evicted", {"objects": [config_map("x")]})], "only v1 Pods"),
        ([computed("a", {"v": ["${{ 1 }}"] * 10_001})], "at most 10000 expressions"),
    ],
)
def test_a_fault_is_refused_with_its_place(goals, words):
    with pytest.raises(ProblemError) as refusal:
        compiled(*goals)
    assert words in str(refusal.value)


def test_pausing_is_not_a_revision_and_an_edit_is():
    spec = intent("it", computed("a", {}))["spec"]
    assert revision(spec | {"desiredState": "Paused"}) == revision(spec)
    assert revision(spec | {"lifecycle": "Once"}) != revision(spec)
