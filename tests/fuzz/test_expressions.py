"""Expressions and the small notations of a spec: any input gives a result or a refusal."""

import json
import random
from contextlib import suppress

from hypothesis import example
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

from intentctl.api.answers import Prompt
from intentctl.api.base import Duration, seconds
from intentctl.api.schedule import Schedule
from intentctl.api.status import ProblemError
from intentctl.client.lines import spelt, steps
from intentctl.cluster.quantities import same_quantity
from intentctl.compiler import cel, fields, templates
from intentctl.compiler.hashing import canonical
from intentctl.compiler.ownership import Shape
from intentctl.compiler.scoping import renamed
from intentctl.compiler.timetable import timetable
from tests.support import expressions
from tests.support.fuzzing import chances, fuzz, mangled, values, words

SOURCES = [
    "goals.a.outputs.list.all(x, x > 0 && has(goals['b-c'].outputs.text)) // note",
    "{'k': [1u, 2.5, b'\\xff', null], r\"\\a\": '''}}'''}",
    "goals.a.outputs.?none.orValue(timestamp('2030-01-01T00:00:00Z') + duration('1h'))",
    "goals['b-c'].outputs.text.split('').map(c, c.replace('e', '%s'.format([1]))).join()",
    "goals['b-c'].outputs.text.substring(1, 3).matches('^e+') ? type(1) : 1.0 / 0.0",
    "{1: optional.of(1), true: b'a'}",
    "'\\u00e9'.charAt(0) + string(b'\\xc3\\xa9')",
]
CEL = [
    "goals",
    ".a",
    "'''",
    '"""',
    "r'",
    "//",
    "}}",
    "${{",
    "$${{",
    "-1",
    "9" * 18,
    "\\x",
    "\\ud800",
]
OUTPUTS = {"a": {"list": [1, 2]}, "b-c": {"text": "text"}}
TEMPLATES = [f"{lead}${{{{ {source}\n}}}}" for source in SOURCES for lead in ("a ", "")]
STEPS = 5e7


def gives_json(text):
    """A refusal must say where the fault is."""
    try:
        resolved = templates.resolve(templates.parse({"x": text}, "inputs")[0], OUTPUTS)
    except ProblemError as refusal:
        assert str(refusal).startswith("inputs.x: ")
        return False
    assert json.loads(canonical(resolved)) == resolved
    return True


def calls(chance):
    source = chance.choice(["%s", "{dyn(%s): 1}"]) % expressions.expression(chance)
    return f"${{{{ {source} }}}}"


def test_the_inputs_that_are_fuzzed_are_not_all_refused():
    assert sum(map(gives_json, TEMPLATES)) >= len(TEMPLATES) / 2
    assert sum(gives_json(calls(random.Random(seed))) for seed in range(50)) >= 5


@fuzz(mangled(TEMPLATES, CEL))
def test_a_template_gives_json(text):
    gives_json(text)


@fuzz(chances.map(calls))
def test_any_calls_give_json(text):
    gives_json(text)


@example(SOURCES[0])
@fuzz(mangled(SOURCES, CEL))
def test_an_expression_within_its_estimate_ends_and_reads_only_the_tasks_it_names(source):
    with cel.allowance(STEPS**2):
        try:
            expression = cel.parse(source, "input")
            named = cel.tasks_named(expression)
            whole = cel.Scope(cel.results(OUTPUTS)).value(expression)
        except (cel.CelError, cel.TooCostlyError):
            assert source != SOURCES[0]
            return
        part = cel.results({task: OUTPUTS[task] for task in named & OUTPUTS.keys()})
        assert type(cel.Scope(part).value(expression)) is type(whole)
        assert renamed(source, "goals", "goals") == source


PARTS = st.tuples(st.integers(0, 999_999), st.sampled_from(["ms", "s", "m", "h"]))


@example([(1, "h"), (2, "m"), (3, "s"), (4, "ms")])
@fuzz(st.lists(PARTS, min_size=1, max_size=4))
def test_a_duration_is_the_sum_of_its_parts(parts):
    milliseconds = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000}
    text = TypeAdapter(Duration).validate_python("".join(f"{n}{unit}" for n, unit in parts))
    assert round(seconds(text) * 1000) == sum(n * milliseconds[unit] for n, unit in parts)


CRONS = ["*/5 1-3 * jan mon", "0 0 29 2 *", "0 0 L * 5#2", "0,30 2 LW * 5L", "1 1 1 1 1"]
ZONES = ["Asia/Taipei", "America/New_York"]


@example(CRONS[1], ZONES[1])
@fuzz(mangled(CRONS, "0179L#W*/-,"), st.sampled_from(ZONES) | mangled(ZONES, ["..", ".tab"]))
def test_a_schedule_moves_forward(cron, zone):
    for written in ({"cron": cron}, {"cron": CRONS[0], "timeZone": zone}):
        try:
            table = timetable(Schedule.parse(written))
        except (ValidationError, ProblemError):
            assert written["cron"] not in CRONS or written.get("timeZone", ZONES[0]) not in ZONES
        else:
            assert table.after(1.9e9) > 1.9e9


@fuzz(mangled(["500m", "1.5Gi", "1e3", "NaN"], ["e999999", "Ki", "E", "s", "inf"]) | values)
def test_a_quantity_compares_the_same_both_ways(value):
    assert same_quantity(value, "500m") == same_quantity("0.5", value)


@fuzz(st.sampled_from(["string", "integer", "number", "boolean"]), words | values.map(json.dumps))
def test_an_answer_has_its_type_or_a_fault(kind, text):
    prompt = Prompt(id="a", question="?", type=kind)
    if not prompt.fault(value := prompt.read(text)):
        assert value == (text if kind == "string" else json.loads(text))


@fuzz(st.lists(st.integers(0, 99) | st.text("ab-1", min_size=1), max_size=5))
def test_a_path_is_read_back(path):
    assert steps(spelt(("spec", *path))) == ("spec", *path)


@fuzz(st.lists(words | st.integers(0, 9), min_size=1, max_size=4, unique=True), values)
def test_managed_fields_find_each_item_by_its_key(names, value):
    listed = {f"k:{json.dumps({'name': name})}": {".": {}, "f:name": {}} for name in names}
    entry = {"manager": "a", "operation": "Apply", "fieldsV1": {"f:items": listed}}
    live = {"metadata": {"managedFields": [entry]}, "items": [{"name": n} for n in names]}
    shape = Shape.of(live)
    assert list(shape.field("items").items(("name",))) == [(name,) for name in names]
    assert fields.owned_by(live, shape) == {"items": live["items"]}
    with suppress(fields.MissingKeyError):
        assert "metadata" in fields.merge(live, {"items": [{"name": value}]}, shape)
