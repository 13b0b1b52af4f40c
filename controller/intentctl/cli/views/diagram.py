"""An Intent's tasks as Mermaid or DOT. Users' text is only ever inside a quoted, escaped label."""

import re
import textwrap
from typing import NamedTuple

from intentctl.client.knowledge.outlines import Outline
from intentctl.client.looks import look_of
from intentctl.client.words import clipped, printable

MERMAID_EDGES, MERMAID_CHARACTERS = 500, 50_000
"""What Mermaid draws unless it is set up for more."""

_INK = "#1b2029"
_COLOURS = {
    "red": ("#fdecec", "#b3252b"),
    "yellow": ("#fdf3d8", "#835400"),
    "cyan": ("#eaeefd", "#3452cc"),
    "green": ("#e6f6ea", "#17692f"),
    "magenta": ("#f3ecfd", "#7c42c4"),
    "dim": ("#f1f3f6", "#5a6473"),
}
# Even inside quotes, Mermaid takes `direction TB` for a statement and `www.` for a link.
_NOT_MERMAID = re.compile(r"[^\w .,?/-]|_|(?<=direction) |(?<=www)\.", re.IGNORECASE)
# It finds formulas, icons and its own placeholders after decoding, so a word joiner splits them.
_DECODED = re.compile(r"\$(?=\$)|:(?=fa-)|\ufb02(?=°)|¶(?=ß)")


class _Node(NamedTuple):
    id: str
    lines: list[str]
    colour: str
    is_decision: bool


class _Edge(NamedTuple):
    source: str
    target: str
    reserves: bool


def _parts(outline: Outline) -> tuple[list[_Node], list[_Edge]]:
    tasks = {task.id: f"t{number}" for number, task in enumerate(outline.tasks)}
    gates = {gate.id: f"d{number}" for number, gate in enumerate(outline.decisions)}
    nodes, edges = [], list[_Edge]()
    for task in outline.tasks:
        look = look_of(task.state)
        lines = [task.id, task.outcome, *[f"{look.mark} {look.word}"] * bool(outline.run)]
        nodes.append(_Node(tasks[task.id], list(map(printable, lines)), look.colour, False))
        edges += [_Edge(tasks[need], tasks[task.id], False) for need in task.needs if need in tasks]
        edges += [_Edge(gates[name], tasks[task.id], True) for name in task.decisions]
    for gate in outline.decisions:
        title = printable(f"decision {gate.id}{', pending' * gate.pending}")
        lines = [title, *filter(None, [printable(clipped(gate.question, 120))])]
        nodes.append(_Node(gates[gate.id], lines, "yellow" if gate.pending else "dim", True))
    return nodes, edges


def fits_mermaid(outline: Outline, text: str) -> bool:
    return len(_parts(outline)[1]) <= MERMAID_EDGES and len(text) <= MERMAID_CHARACTERS


def mermaid(outline: Outline) -> str:
    nodes, edges = _parts(outline)
    lines = ["flowchart LR"]
    for node in nodes:
        label = "<br>".join(map(_escaped, node.lines))
        shape = f'{{{{"{label}"}}}}' if node.is_decision else f'("{label}")'
        lines.append(f"  {node.id}{shape}:::{node.colour}")
    lines += [f"  {e.source} {'-.->' if e.reserves else '-->'} {e.target}" for e in edges]
    for colour in dict.fromkeys(node.colour for node in nodes):
        fill, stroke = _COLOURS[colour]
        lines.append(f"  classDef {colour} fill:{fill},stroke:{stroke},color:{_INK}")
    return "\n".join(lines)


def _escaped(text: str) -> str:
    split = _DECODED.sub("\\g<0>\N{WORD JOINER}", text)
    return _NOT_MERMAID.sub(lambda found: f"#{ord(found[0])};", split)


def dot(outline: Outline) -> str:
    nodes, edges = _parts(outline)
    lines = [
        "digraph {",
        "  rankdir=LR",
        f'  node [shape=box style="rounded,filled" fontname=Helvetica fontcolor="{_INK}"]',
    ]
    for node in nodes:
        rows = (row for line in node.lines for row in textwrap.wrap(line, 40))
        label, (fill, stroke) = "\\n".join(map(_quoted, rows)), _COLOURS[node.colour]
        shape = " shape=hexagon style=filled" * node.is_decision
        lines.append(f'  {node.id} [label="{label}" fillcolor="{fill}" color="{stroke}"{shape}]')
    lines += [f"  {e.source} -> {e.target}{' [style=dashed]' * e.reserves}" for e in edges]
    return "\n".join([*lines, "}"])


def _quoted(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
