"""forEach: a goal whose tasks are known only once another has given a list.

The goal's own task is a pattern, which never runs. A listing task, `goal(items)`, names one
generation of children, `goal[key]`. The next generation is listed when all of the last has ended,
so what is admitted depends on no timing. The graph follows from the listings' results alone.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import cel, templates
from intentctl.compiler.graph import DECIDED, Fan, Graph, Task, goal_of
from intentctl.compiler.hashing import digest
from intentctl.compiler.people import computed

MOST_CANDIDATES = 50_000
_LEFT_LISTED = 100
_PLAIN_KEY = re.compile(r"[-a-zA-Z0-9_]{1,40}")

Listings = Mapping[str, Json]
"""The outputs of finished tasks, by id."""


def listing_id(goal: str, depth: int) -> str:
    return f"{goal}(items{f' {depth}' * bool(depth)})"


def positions_id(goal: str) -> str:
    """Holds the comparison of a goal's proposers while they diverge."""
    return f"{goal}(positions)"


def review_id(goal: str) -> str:
    return f"{cel.CHOICE}review.{goal}"


def generations(goal: str, outputs: Listings) -> Iterator[Json]:
    depth = 0
    while (listed := outputs.get(listing_id(goal, depth))) is not None:
        yield listed
        depth += 1


def _child_id(goal: str, key: Any) -> str:
    text = templates.as_text(key)
    if not _PLAIN_KEY.fullmatch(text):
        text = f"{re.sub('[^a-zA-Z0-9]+', '-', text).strip('-')[-24:]}~{digest(text)[-12:]}"
    return f"{goal}[{text}]"


def listing(task: Task, outputs: Listings) -> Json:
    """The next generation: without what has been seen, the most pressing first, within budget."""
    assert task.lists
    goal, (fan, depth) = goal_of(task.id), task.lists
    known = cel.results({read: outputs[read] for read in fan.reads})
    earlier = [listed.get("children", ()) for listed in generations(goal, outputs)][:depth]
    seen = {child["id"] for children in earlier for child in children}
    room, found, duplicates = fan.most - len(seen), list[Json](), 0

    def value(name: str, expression: cel.Expression, **values: Any) -> Any:
        template = templates.Template(f"goal {goal}: forEach.{name}", (expression,))
        return templates.filled({"": template}, known | values)[""]

    def offered() -> Iterator[tuple[str, Any]]:
        if not depth:
            yield "", value("items", fan.items)
        for parent in earlier[-1] if depth and fan.more else ():
            if fan.more and (own := outputs.get(parent["id"])):
                yield parent["id"], value("more", fan.more, item=parent["item"], outputs=own)

    for parent, items in offered():
        if not isinstance(items, list):
            raise _wrong(goal, "more" if depth else "items", "a list", items)
        if len(found) + duplicates + len(items) > MOST_CANDIDATES:
            fault = f"goal {goal}: forEach considers at most {MOST_CANDIDATES} items at each depth"
            raise ProblemError(Reason.LIMIT_EXCEEDED, fault)
        for item in items:
            name = _child_id(goal, value("key", fan.key, item=item) if fan.key else item)
            if name in seen:
                duplicates += 1
                continue
            seen.add(name)
            priority = value("priority", fan.priority, item=item) if fan.priority else 0
            if type(priority) not in (int, float):
                raise _wrong(goal, "priority", "a number", priority)
            found.append({"id": name, "item": item, "parent": parent, "priority": priority})
    found.sort(key=lambda child: -child["priority"])
    if not depth and len(found) > room:
        fault = f"it has {len(found)} items, and forEach.max is {fan.most}; none has run"
        raise ProblemError(Reason.LIMIT_EXCEEDED, f"goal {goal}: {fault}")
    room, why = (0, "maxDepth") if depth > fan.deepest else (room, "max")
    left = [child | {"why": why} for child in found[room : room + _LEFT_LISTED]]
    counts = {"leftCount": len(found[room:]), "duplicates": duplicates}
    return {"children": found[:room], "left": left} | counts


def _wrong(goal: str, field: str, wanted: str, given: Any) -> ProblemError:
    fault = f"forEach.{field} must give {wanted}, but gave {type(given).__name__}"
    return ProblemError(Reason.INVALID_SPEC, f"goal {goal}: {fault}")


def first_listing(pattern: Task, fan: Fan) -> Task:
    listing = Task(listing_id(pattern.id, 0), outcomes.COMPUTED, needs=pattern.needs)
    return replace(listing, reads=fan.reads, when=pattern.when, lists=(fan, 0))


def grown(graph: Graph, outputs: Listings) -> Graph:
    """The graph with the children that have been listed so far, each before its goal."""
    if not any(task.fan for task in graph.tasks.values()):
        return graph
    tasks: dict[str, Task] = {}
    for task in graph.tasks.values():
        if task.fan:
            brood = {child.id: child for child in _brood(task, task.fan, outputs)}
            tasks |= brood
            task = replace(task, needs=(*task.needs, *brood))
        tasks[task.id] = task
    return replace(graph, tasks=tasks)


def _brood(pattern: Task, fan: Fan, outputs: Listings) -> Iterator[Task]:
    goal, waves, earlier = pattern.id, 0, list[str]()
    first = listing_id(goal, 0)
    needs = tuple(need for need in pattern.needs if need != first)
    for depth, listed in enumerate(generations(goal, outputs)):
        children, gate, at, sizes = listed.get("children", []), needs, 0, iter(fan.waves)
        earlier.append(listing_id(goal, depth))
        while at < len(children):
            size = next(sizes, fan.waves[-1] if fan.waves else len(children))
            wave, at = children[at : at + size], at + size
            for child in wave:
                yield replace(
                    pattern,
                    id=child["id"],
                    definition=digest([pattern.definition, child["item"]]),
                    needs=gate,
                    names=(),
                    serves=(),
                    fan=None,
                    bound_to=child["item"] if fan.proposers else "",
                    item=(child["item"],),
                    parent=child["parent"] or first,
                )
            if at < len(children):
                name = f"{goal}(wave {(waves := waves + 1)})"
                yield computed(name, {}, needs=tuple(child["id"] for child in wave))
                gate = *needs, name
        if fan.more and (ids := tuple(child["id"] for child in children)):
            yield Task(
                listing_id(goal, depth + 1),
                outcomes.COMPUTED,
                needs=ids,
                reads=(*fan.reads, *earlier, *ids),
                lists=(fan, depth + 1),
            )
    if fan.proposers and (positions := outputs.get(positions_id(goal))):
        yield Task(review_id(goal), DECIDED, review=positions)
