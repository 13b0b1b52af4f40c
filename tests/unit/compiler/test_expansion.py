"""Recipes expand to plain goals, within budgets, and parameters stay data."""

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from intentctl.compiler import templates
from intentctl.compiler.graph import resolve_inputs
from intentctl.compiler.success import applies, unmet
from intentctl.engine.sources import Sources
from intentctl.engine.wish import compile_contract
from tests.support import applied, config_map, intent
from tests.support.checkout import ROOT
from tests.support.fuzzing import EXAMPLES
from tests.support.recipes import recipe
from tests.support.runs import decision
from tests.support.world import computed, goal

seeded = settings(derandomize=True, max_examples=max(50, EXAMPLES), deadline=None, database=None)
PAIR = recipe(
    "pair",
    applied("a", config_map("${{ params.name }}-a", n="${{ string(params.n + 1) }}")),
    applied("b", config_map("b", a="${{ goals.a.outputs.objects[0].data.n }}")),
    takes=["name", {"name": "n", "type": "integer", "default": 1}],
    outputs={"objects": "${{ goals.b.outputs.objects }}"},
)
USE = goal("g", "pair", {"name": "x"})


def compiled(goals, recipes=(PAIR,), shared=(), **spec):
    found = [("shop", r) for r in recipes] + [("system", r) for r in shared]
    listed = ({"namespace": n, "name": r["metadata"]["name"], "spec": r["spec"]} for n, r in found)
    stored = intent("it", *goals, **spec)["spec"]
    return compile_contract("it", "shop", stored, Sources(tuple(listed)))


def evaluated(contract):
    """The outputs of a graph of computed tasks."""
    assert contract.problem is None
    outputs = {}
    for name, task in contract.graph.tasks.items():
        earlier = {read: outputs[read] for read in task.reads}
        if applies(task, earlier):
            outputs[name] = resolve_inputs(task, "shop", earlier).options.model_extra
            assert unmet(task, outputs[name], earlier) is None
        else:
            outputs[name] = {}
    return outputs


def test_children_are_known_at_planning_and_listed_under_their_goal():
    contract = compiled([USE])
    tasks = contract.graph.tasks
    assert {name: task.needs for name, task in tasks.items()} == {
        "g.a": (),
        "g.b": ("g.a",),
        "g": ("g.a", "g.b"),
    }
    assert list(tasks["g.a"].inputs.objects.values()) == [config_map("x-a", n="2")]
    coverage = contract.published.coverage
    assert coverage.goals[-1].by == ["g", "g.a", "g.b"]
    assert coverage.uncovered == []


def test_what_a_goal_says_passes_down_through_every_level():
    outer = recipe("outer", goal("in", "pair", {"name": "x"}))
    said = {"keep": True, "irreversible": True, "timeout": "7s", "priority": 3, "wait": True}
    contract = compiled(
        [computed("first", {}), goal("g", "outer", {}, dependsOn=["first"], when="1 > 2", **said)],
        [outer, PAIR],
        reservedDecisions=[decision("go", "g")],
        openQuestions=[{"id": "q", "question": "?", "blocks": ["g"]}],
        affectedSubjects=[{"id": "users", "goals": ["g"]}],
    )
    for task in map(contract.graph.tasks.get, ("g.in.a", "g.in.b")):
        assert task.keep and task.irreversible and task.wait
        assert (task.timeout, task.priority) == (7, 3)
        assert {"first", "question/q"} <= set(task.needs)
        assert not applies(task, {})
        assert task.id in contract.subjects[0].goals
    assert contract.published.coverage.decisions[0].by == ["g.in.a", "g.in.b"]


@pytest.mark.parametrize(
    ("outcome", "local", "taken"),
    [("v", [], "10.0.0"), ("v", ["1.0.0"], "1.0.0"), ("v@9.0.0", ["1.0.0"], "9.0.0")],
)
def test_the_own_namespace_comes_first_then_the_highest_version(outcome, local, taken):
    def versions(*numbers):
        return [recipe("v", computed("c", {}), version=n, outputs={"v": n}) for n in numbers]

    goals = [goal("g", outcome, {})]
    contract = compiled(goals, versions(*local), versions("9.0.0", "10.0.0"))
    assert evaluated(contract)["g"] == {"v": taken}
    again = Sources.pinned(contract.pins, "")
    assert compile_contract("it", "shop", intent("it", *goals)["spec"], again) == contract


def test_a_recipe_never_replaces_a_built_in_outcome():
    contract = compiled([computed("g", {})], [recipe("value.computed", applied("a"))])
    assert (list(contract.graph.tasks), contract.pins) == (["g"], {})


def ladder(levels, width, **inputs):
    """Each Recipe uses the next so many times."""
    rungs = [
        recipe(f"r{n}", *(goal(f"c{c}", f"r{n + 1}", {}) for c in range(width)))
        for n in range(levels)
    ]
    return [*rungs, recipe(f"r{levels}", computed("c", inputs))]


R0 = goal("g", "r0", {})


@pytest.mark.parametrize(
    ("used", "recipes", "words"),
    [
        (goal("g", "pair", {}), [PAIR], "goal g: Recipe shop/pair-1.0.0 1.0.0: parameter name is"),
        (goal("g", "pair", {"nmae": "x"}), [PAIR], "no parameter 'nmae'; did you mean 'name'"),
        (goal("g", "pair", {"name": "x", "n": True}), [PAIR], "n must be of type integer"),
        (goal("g", "pair@2.0.0", {}), [PAIR], "its versions are: 1.0.0"),
        (USE, [PAIR, recipe("pair", applied("a"), name="twin")], "the same version"),
        (USE | {"alternatives": [{"outcome": "value.computed"}]}, [PAIR], "an alternative"),
        (R0 | {"success": ["objects.all(o, false)"]}, ladder(0, 0), "success reads objects"),
        (R0, [recipe("r0", computed("c", {"v": "${{ goals.g }}"}))], "there is no goal 'g'"),
        (R0, [recipe("r0", computed("c", {"v": "${{ answers.a }}"}))], "cannot read answers"),
        (R0, [recipe("r0", computed("c", {"v": "${{ params.p }}"}))], "no parameter 'p'"),
        (R0, [recipe("r0", {"id": "c"})], "needs an outcome"),
        (R0, [*ladder(1, 1)[:1], recipe("r1", R0)], "cycle: shop/r0-1.0.0 -> shop/r1-1.0.0"),
        (R0, ladder(8, 1), "at most 8 deep"),
        (R0, ladder(7, 100), "at most 2000 goals"),
        (R0, ladder(2, 10, text="x" * 50_000), "at most 4 MiB"),
        (R0, ladder(2, 10, values=["${{ 1 }}"] * 101), "at most 10000 expressions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(used, recipes, words):
    assert words in compiled([used], recipes).problem.message


def test_the_type_of_a_late_parameter_is_checked_before_any_child_starts():
    late = goal("g", "pair", {"name": "x", "n": "${{ goals.first.outputs.n }}"})
    tasks = compiled([computed("first", {"n": "one"}), late]).graph.tasks
    holder = tasks["g.(params)"]
    assert holder.id in tasks["g.a"].needs and holder.id in tasks["g.b"].needs
    assert unmet(holder, {"n": 1}, {}) is None
    with pytest.raises(Exception, match=r"outputs\['n'\]\) in \[int\]"):
        unmet(holder, {"n": "one"}, {})


def test_a_goals_success_reads_the_recipes_objects():
    task = compiled([USE | {"success": ["objects.all(o, o.ok)"]}]).graph.tasks["g"]
    assert unmet(task, {"objects": [{"ok": True}]}, {}) is None
    with pytest.raises(Exception, match="is false"):
        unmet(task, {"objects": [{"ok": False}]}, {})


FRAGMENTS = [
    "$",
    "{",
    "${",
    "${{",
    "$${{",
    "}}",
    " 1+1 ",
    "'",
    '"',
    "\\",
    "\n",
    "goals.a",
    "//",
    "é",
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=5).map("".join)


@seeded
@given(texts, texts, st.booleans(), st.booleans())
def test_a_parameter_is_data_at_any_depth_whether_it_is_known_early_or_late(p, q, late, nested):
    inner = recipe(
        "inner",
        computed("a", {"n": 7}),
        computed(
            "b",
            {
                "whole": "${{ [params.p] }}",
                "joined": "${{ params.p }}${{ params['q'] }}",
                "mixed": "${{ params.p }}${{ params.q }}${{ goals.a.outputs.n }}${{ params.q }}",
                "inside": "${{ params.p + string(goals['a'].outputs.n) + 'params.p goals.a' }}",
            },
            success=["outputs.whole[0] == params.p && has(params.q) // goals.none"],
        ),
        takes=["p", "q"],
        outputs={"all": "${{ goals.b.outputs }}"},
    )
    passing = goal("in", "inner", {"p": "${{ params.p }}", "q": "${{ params.q }}"})
    outer = recipe(
        "outer", passing, takes=["p", "q"], outputs={"all": "${{ goals['in'].outputs.all }}"}
    )
    inputs = {"p": "${{ goals.a.outputs.p }}" if late else templates.escape(p)}
    goals = [
        computed("a", {"p": templates.escape(p), "n": 0}),
        goal("g", "outer" if nested else "inner", inputs | {"q": templates.escape(q)}),
    ]
    assert evaluated(compiled(goals, [inner, outer]))["g"]["all"] == {
        "whole": [p],
        "joined": p + q,
        "mixed": f"{p}{q}7{q}",
        "inside": f"{p}7params.p goals.a",
    }


@seeded
@given(st.lists(st.lists(st.booleans(), min_size=1, max_size=3), min_size=1, max_size=4))
def test_every_action_of_any_tree_is_decided_on_and_comes_before_its_goal(levels):
    def child(level, number, deeper):
        if deeper and level + 1 < len(levels):
            return goal(f"c{number}", f"r{level + 1}", {})
        return applied(f"c{number}")

    recipes = [
        recipe(f"r{level}", *(child(level, *row) for row in enumerate(children)))
        for level, children in enumerate(levels)
    ]
    contract = compiled([R0], recipes, reservedDecisions=[decision("go", "g")])
    tasks = contract.graph.tasks
    acting = {name for name, task in tasks.items() if task.outcome == "objects.applied"}
    assert set(contract.published.coverage.decisions[0].by) == acting
    assert all(name in tasks[name.rpartition(".")[0]].needs for name in tasks if name != "g")


def test_a_means_keeps_its_ends_condition_whatever_the_parts_read():
    chosen = "decisions.go.option == 'yes'"
    steps = recipe("steps", computed("a", {"ok": True}), applied("b", when="goals.a.outputs.ok"))
    go = {"id": "go", "question": "?", "owners": {"groups": ["owners"]}}
    tasks = compiled(
        [applied("prep", config_map("prep"), serves=["g"]), goal("g", "steps", {}, when=chosen)],
        [steps],
        reservedDecisions=[go | {"options": [{"id": "yes"}, {"id": "no"}]}],
    ).graph.tasks
    assert [[c.source for c in group] for group in tasks["prep"].when] == [[chosen]]
    assert all("prep" in tasks[name].needs for name in ("g", "g.a", "g.b"))


def test_another_migration_takes_another_backup():
    path = ROOT / "charts/intent-controller/recipes/backup-then-migrate.yaml"
    shipped = yaml.safe_load(path.read_text())

    def backup(**edited):
        inputs = {"image": "db:1", "backup": ["dump"], "migrate": ["up", "1"]} | edited
        contract = compiled([goal("db", "database.migrated", inputs)], [shipped])
        return contract.graph.tasks["db.backup"].definition

    assert backup(migrate=["up", "2"]) != backup()
    assert backup(restore=["load"]) == backup()
