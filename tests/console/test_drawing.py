"""The picture of an Intent's tasks."""

import re
from importlib.resources import files
from itertools import combinations
from xml.etree import ElementTree

import pytest

from intentctl.client.looks import LOOKS
from intentctl.console.drawing import HEIGHT, WIDTH, layout
from intentctl.console.rendering import templates
from intentctl.engine.transitions import Status
from tests.support.shapes import DIAMOND, deep, fan_in, graph, layered, tangled, wide


def drawn(tasks, *href):
    return str(templates.get_template("graph.html").module.task_graph(layout(tasks), *href))


def ends(path):
    """Where a path starts and stops. Its last step may be relative."""
    numbers = list(map(int, re.findall(r"-?\d+", path.removesuffix("h6").removesuffix("v6"))))
    x, y = numbers[-2] + 6 * path.endswith("h6"), numbers[-1] + 6 * path.endswith("v6")
    return tuple(numbers[:2]), (x, y)


def touches(box, point):
    return box.x - 1 <= point[0] <= box.x + WIDTH + 1 and -1 <= point[1] - box.y <= HEIGHT + 1


def arrows(drawing):
    found = set()
    for box in drawing.boxes:
        for start, end in map(ends, box.arrows):
            assert touches(box, end)
            (source,) = (other for other in drawing.boxes if touches(other, start))
            found.add((source.tasks[0].id, box.tasks[0].id))
    return found


SMALL = {
    "one": wide(1),
    "no links": wide(9),
    "diamond": DIAMOND,
    "parts": wide(3) | DIAMOND | {"x": ["t1"]},
    "downward": tangled(9, 2),
    "broad": fan_in(30),
    "tangled": tangled(40),
}
LARGE = {
    "wide": wide(500),
    "deep": deep(500),
    "fan-in": fan_in(500),
    "random": tangled(500),
    "layers": layered(10, 40, 3),
}


@pytest.mark.parametrize("shape", SMALL)
def test_a_small_graph_has_an_arrow_for_each_link_and_no_other(shape):
    needs = SMALL[shape]
    assert arrows(layout(graph(needs))) == {(need, task) for task in needs for need in needs[task]}


@pytest.mark.parametrize("shape", SMALL | LARGE)
def test_each_task_is_in_one_box_and_boxes_do_not_overlap(shape):
    needs = (SMALL | LARGE)[shape]
    drawing = layout(graph(needs))
    boxes = drawing.boxes
    assert sorted(task.id for box in boxes for task in box.tasks) == sorted(needs)
    assert all(0 < b.x < drawing.width - WIDTH and 0 < b.y < drawing.height - HEIGHT for b in boxes)
    assert all(abs(a.x - b.x) > WIDTH or abs(a.y - b.y) > HEIGHT for a, b in combinations(boxes, 2))
    assert any(box.x < 900 and box.y < 400 for box in boxes)  # something is seen with no scrolling


def test_a_change_of_state_moves_nothing():
    before, after = (layout(graph(tangled(60), {"t7": state})) for state in ("Running", "Done"))
    assert [(b.x, b.y) for b in before.boxes] == [(b.x, b.y) for b in after.boxes]


def test_folding_hides_no_failure_and_no_decision():
    drawing = layout(graph(fan_in(500), {"t77": "Broken"}, {"t9": ["go"]}))
    sizes = {box.tasks[0].id: len(box.tasks) for box in drawing.boxes}
    assert sizes == {"t0": 498, "t9": 1, "t77": 1, "end": 1}
    assert arrows(drawing) == {("t0", "end"), ("t9", "end"), ("t77", "end")}


def test_only_implied_links_are_left_out():
    needs = {f"t{n}": [f"t{m}" for m in range(n)] for n in range(60)}
    drawing = layout(graph(needs))
    assert arrows(drawing) == {(f"t{n}", f"t{n + 1}") for n in range(59)}
    assert "imply" in drawing.notes[0]


def test_a_graph_too_tangled_for_arrows_is_set_in_stages():
    needs = tangled(2000, 30)
    drawing = layout(graph(needs))
    tops = {task.id: box.y for box in drawing.boxes for task in box.tasks}
    assert all(tops[need] < tops[task] for task in needs for need in needs[task])
    assert not any(box.arrows for box in drawing.boxes)
    assert "too many links" in drawing.notes[0]


def test_every_state_has_a_mark_and_a_word():
    assert set(LOOKS) == set(Status)
    said = drawn(graph(wide(2), {"t0": "AwaitingApproval", "t1": "Unknown"}))
    assert ">?</text>" in said
    assert ">awaiting approval</text>" in said
    assert ">state unknown</text>" in said


def test_names_stay_text_and_links_go_where_the_caller_says():
    name = '"><script>alert(1)</script>&'
    figure = ElementTree.fromstring(drawn(graph({name: [], "b": [name]}), "/it?task="))
    assert not [e for e in figure.iter() if e.tag in ("script", "style") or "style" in e.attrib]
    first, second = figure.findall(".//g/a")
    assert first.find("title").text.splitlines()[0] == f"{name}: done"
    assert second.find("title").text.splitlines()[-1] == f"Needs {name}"
    assert first.get("href").startswith("/it?task=%22%3E")


def test_no_tasks():
    assert "no tasks" in drawn(graph({}))


def test_long_names_fit_and_the_keyboard_reaches_each_task(browser):
    names = ["W" * 63, "数据库迁移任务第一阶段准备工作完成", *wide(9)]
    page = browser.new_page()
    page.set_content(drawn(graph({name: names[:n][-1:] for n, name in enumerate(names)})))
    static = files("intentctl.console") / "static"
    for sheet in ("console", "graph"):
        page.add_style_tag(path=f"{static}/{sheet}.css")
    rights = "texts => texts.map(text => text.getBBox().x + text.getBBox().width)"
    assert max(page.locator("svg text").evaluate_all(rights)) < WIDTH
    page.keyboard.press("Tab")
    for name in names:
        page.keyboard.press("Tab")
        assert page.locator(":focus title").text_content().startswith(f"{name}: done")
    assert page.locator(".graph-view").evaluate("view => view.scrollTop") > 0
