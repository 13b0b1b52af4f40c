"""Lays out an Intent's tasks for templates/graph.html.

A small graph is drawn whole. In a large one, links that others imply are left out and tasks that
are alike share a box. If it is still too tangled, the tasks are set in stages with no arrows.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import fast_sugiyama
from rich.cells import cell_len, chop_cells

from intentctl.client.knowledge.tasks import TaskNode
from intentctl.client.looks import LOOKS, Look, look_of

WIDTH, HEIGHT = 208, 48
_SMALL = 40
MOST_PIECES = 6000
"""Of arrows, counting one for each stage crossed. The layout's time grows faster than this."""
_FEW_PIECES = 1000
_ALIKE = 12
_COLUMNS, _BROAD = 4, 10
_BEND = 0.1
_MARGIN, _BESIDE, _ACROSS, _DOWN = 12, 16, 56, 36
_NAME_CELLS, _DETAIL_CELLS = 21, 25

Point = tuple[float, float]


@dataclass
class Box:
    tasks: list[TaskNode]
    """Several if they have the same state, decisions and neighbours."""
    needs: list[int] = field(default_factory=list)
    x: int = 0
    y: int = 0
    arrows: list[str] = field(default_factory=list)
    """The SVG path from each box that it needs."""

    @property
    def look(self) -> Look:
        return look_of(self.tasks[0].state)

    @property
    def name(self) -> str:
        return _fitted(self.tasks[0].id, _NAME_CELLS)

    @property
    def detail(self) -> str:
        more = f"+{len(self.tasks) - 1} more, " if len(self.tasks) > 1 else ""
        return _fitted(more + self.look.word, _DETAIL_CELLS)


@dataclass
class Drawing:
    boxes: list[Box]
    """Each after those that it needs, which is also the keyboard's order."""
    width: int
    height: int
    counts: list[tuple[Look, int, int]]
    """For each state, how many tasks are in it, and the first box that shows it."""
    notes: list[str]
    """What the picture leaves out."""
    box_width: int = WIDTH
    box_height: int = HEIGHT


def layout(tasks: list[TaskNode]) -> Drawing:
    boxes, notes = _boxes(tasks), []
    if len(boxes) > _SMALL or _pieces(boxes) > _FEW_PIECES:
        implied, before = _drop_implied(boxes), len(boxes)
        boxes = _folded(boxes)
        if len(boxes) < before:
            notes.append("Tasks with the same state and the same neighbours share a box.")
        if implied:
            notes.append("A link that other links imply is not drawn.")
    if (pieces := _pieces(boxes)) > MOST_PIECES:
        notes = ["There are too many links to draw. Each task needs only tasks in earlier groups."]
        corner = _in_stages(boxes)
    else:
        corner = _with_arrows(boxes, thorough=pieces <= _FEW_PIECES)
    states = Counter(look_of(task.state) for task in tasks)
    first = {box.look: place for place, box in reversed(list(enumerate(boxes)))}
    order = *LOOKS.values(), look_of("")
    counts = [(look, states[look], first[look]) for look in order if look in states]
    return Drawing(boxes, round(corner[0]) + _MARGIN, round(corner[1]) + _MARGIN, counts, notes)


def _fitted(text: str, cells: int) -> str:
    """Cut in the middle, because generated names differ at the end."""
    if cell_len(text) <= cells:
        return text
    half = (cells - 1) // 2
    return f"{chop_cells(text, half)[0]}…{chop_cells(text[::-1], half)[0][::-1]}"


def _boxes(tasks: list[TaskNode]) -> list[Box]:
    boxes, places = [], dict[str, int]()
    for place, task in enumerate(tasks):
        before = *task.needs, task.parent or ""
        boxes.append(Box([task], sorted({places[need] for need in before if need in places})))
        places[task.id] = place
    return boxes


def _stages(boxes: list[Box]) -> list[int]:
    stages: list[int] = []
    for box in boxes:
        stages.append(max((stages[need] + 1 for need in box.needs), default=0))
    return stages


def _pieces(boxes: list[Box]) -> int:
    stages = _stages(boxes)
    return sum(stages[at] - stages[need] for at, box in enumerate(boxes) for need in box.needs)


def _drop_implied(boxes: list[Box]) -> int:
    """The transitive reduction, with each box's ancestors as the bits of a number."""
    ancestors, dropped = list[int](), 0
    for box in boxes:
        reached, direct = 0, []
        for need in reversed(box.needs):
            if not reached >> need & 1:
                direct.append(need)
                reached |= ancestors[need] | 1 << need
        dropped += len(box.needs) - len(direct)
        box.needs = direct[::-1]
        ancestors.append(reached)
    return dropped


def _folded(boxes: list[Box]) -> list[Box]:
    needed_by, alike = defaultdict(list), defaultdict(list)
    for place, box in enumerate(boxes):
        for need in box.needs:
            needed_by[need].append(place)
    for place, box in enumerate(boxes):
        task = box.tasks[0]
        neighbours = tuple(box.needs), tuple(needed_by[place])
        alike[task.state, tuple(task.decisions), neighbours].append(place)
    gone = set()
    for first, *others in alike.values():
        if len(others) + 1 >= _ALIKE:
            boxes[first].tasks += [boxes[other].tasks[0] for other in others]
            gone.update(others)
    kept = {old: new for new, old in enumerate(p for p in range(len(boxes)) if p not in gone)}
    return [Box(boxes[old].tasks, [kept[n] for n in boxes[old].needs if n in kept]) for old in kept]


def _in_stages(boxes: list[Box]) -> Point:
    stages = defaultdict(list)
    for box, number in zip(boxes, _stages(boxes), strict=True):
        stages[number].append(box)
    right, bottom = 0.0, float(_MARGIN - _DOWN)
    for stage in stages.values():
        corner = _in_rows(stage, bottom + _DOWN)
        right, bottom = max(right, corner[0]), corner[1]
    return right, bottom


def _in_rows(boxes: list[Box], top: float) -> Point:
    for place, box in enumerate(boxes):
        row, column = divmod(place, _COLUMNS)
        box.x = _MARGIN + column * (WIDTH + _BESIDE)
        box.y = round(top) + row * (HEIGHT + _BESIDE)
    return max(box.x for box in boxes) + WIDTH, boxes[-1].y + HEIGHT


def _with_arrows(boxes: list[Box], thorough: bool) -> Point:
    """Each connected part below the last, and then the tasks that have no link."""
    links = [(need, place) for place, box in enumerate(boxes) for need in box.needs]
    right, bottom = 0.0, float(_MARGIN - _DOWN)
    for places, edges in _parts(links, thorough):
        corner = _place(boxes, places, edges, bottom + _DOWN)
        right, bottom = max(right, corner[0]), corner[1]
    linked = {place for link in links for place in link}
    if loose := [box for place, box in enumerate(boxes) if place not in linked]:
        corner = _in_rows(loose, bottom + _DOWN)
        right, bottom = max(right, corner[0]), corner[1]
    return right, max(bottom, 0)


def _parts(
    links: list[tuple[int, int]], thorough: bool
) -> Iterator[tuple[dict[int, Point], list[tuple[int, int]]]]:
    """Each node's stage and its place in it. A bend in an arrow is a node with a negative id."""
    if not links:
        return
    # The library numbers bends from the count of nodes, so ours must have no gaps.
    nodes = sorted({node for link in links for node in link})
    numbers = {node: number for number, node in enumerate(nodes)}
    parts = fast_sugiyama.from_edges(
        [(numbers[source], numbers[target]) for source, target in links],
        vertex_spacing=1,
        dummy_vertices=True,
        dummy_size=0.25,
        ranking_type="up",  # the default, network simplex, takes minutes on some large graphs
        transpose=thorough,
    )

    def own(node: int | str) -> int:
        return nodes[int(node)] if int(node) < len(nodes) else -int(node)

    for positions, _, _, edges in parts:
        first = max(y for _, (_, y) in positions)
        places = {own(node): (first - y, x) for node, (x, y) in positions}
        yield _tidied(places), [(own(source), own(target)) for source, target in edges or ()]


def _tidied(places: dict[int, Point]) -> dict[int, Point]:
    """Mirrored if that is nearer the author's order. A broad graph is packed against one side,
    or the corner that is seen first would be empty."""
    breadth = max(beside for _, beside in places.values())
    tasks = sorted((stage, node, beside) for node, (stage, beside) in places.items() if node >= 0)
    if sum(1 if a[2] > b[2] else -1 for a, b in pairwise(tasks) if a[0] == b[0]) > 0:
        places = {node: (stage, breadth - beside) for node, (stage, beside) in places.items()}
    if breadth < _BROAD:
        return places
    packed, filled = {}, defaultdict[float, float](float)
    for node in sorted(places, key=places.__getitem__):
        stage, room = places[node][0], 1 if node >= 0 else _BEND
        packed[node] = stage, filled[stage] + (room - 1) / 2
        filled[stage] += room
    return packed


def _place(
    boxes: list[Box], places: dict[int, Point], edges: list[tuple[int, int]], top: float
) -> Point:
    """Stages run left to right, or downward if only that fits a page's width."""
    stages, breadth = (max(place[axis] for place in places.values()) + 1 for axis in (0, 1))
    downward = stages > _COLUMNS >= breadth

    def corner(node: int) -> Point:
        stage, beside = places[node]
        if downward:
            return _MARGIN + beside * (WIDTH + _BESIDE), top + stage * (HEIGHT + _DOWN)
        return _MARGIN + stage * (WIDTH + _ACROSS), top + beside * (HEIGHT + _BESIDE)

    def ports(node: int) -> tuple[Point, Point]:
        x, y = corner(node)
        if downward:
            return (x + WIDTH / 2, y), (x + WIDTH / 2, y + HEIGHT)
        return (x, y + HEIGHT / 2), (x + WIDTH, y + HEIGHT / 2)

    after = {source: target for source, target in edges if source < 0}
    for source, target in edges:
        if source >= 0:
            points = [ports(source)[1]]
            while target < 0:
                points += ports(target)
                target = after[target]
            boxes[target].arrows.append(_path([*points, ports(target)[0]], downward))
    for node in places:
        if node >= 0:
            boxes[node].x, boxes[node].y = map(round, corner(node))
    xs, ys = zip(*map(corner, places), strict=True)
    return max(xs) + WIDTH, max(ys) + HEIGHT


def _path(points: list[Point], downward: bool) -> str:
    """Curves between stages, and runs straight through them."""
    whole = [(round(x), round(y)) for x, y in points]
    path = "M{} {}".format(*whole[0])
    for (x0, y0), (x1, y1) in pairwise(whole):
        if x0 == x1 or y0 == y1:
            path += f"L{x1} {y1}"
        elif downward:
            path += f"C{x0} {y0 + 20} {x1} {y1 - 26} {x1} {y1 - 6}v6"
        else:
            path += f"C{x0 + 28} {y0} {x1 - 34} {y1} {x1 - 6} {y1}h6"
    return path
