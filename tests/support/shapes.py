"""Task graphs of awkward shapes."""

import random

from intentctl.client.knowledge.tasks import TaskNode


def graph(needs, states=(), decisions=()):
    """`needs` maps each task to those before it. A task with no state given is done."""
    return [
        TaskNode(
            id=name,
            goal=name,
            outcome="objects.applied",
            needs=list(before),
            state=dict(states).get(name, "Done"),
            note="",
            capability=None,
            decisions=dict(decisions).get(name, []),
        )
        for name, before in needs.items()
    ]


DIAMOND = {"a": [], "b": ["a"], "c": ["a"], "d": ["a", "b", "c"]}


def wide(size):
    return {f"t{n}": [] for n in range(size)}


def deep(size):
    return {f"t{n}": [f"t{n - 1}"] * (n > 0) for n in range(size)}


def fan_in(size):
    return wide(size) | {"end": list(wide(size))}


def tangled(size, most=3):
    pick = random.Random(size)
    return {
        f"t{n}": [f"t{m}" for m in pick.sample(range(n), min(n, pick.randint(1, most)))]
        for n in range(size)
    }


def layered(layers, breadth, each):
    pick = random.Random(layers)
    return {
        f"t{row}-{n}": [f"t{row - 1}-{m}" for m in pick.sample(range(breadth), each * (row > 0))]
        for row in range(layers)
        for n in range(breadth)
    }
