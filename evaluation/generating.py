"""Random Intents, each with what it means in plain Python. Nothing here asks the product."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from evaluation.trial import Trial
from intentctl.api.base import Json
from tests.support import applied, config_map
from tests.support.runs import Run
from tests.support.world import deleted, given, observed, patched

VERBS = {
    "create": "create",
    "apply": "update",
    "patch": "update",
    "delete": "delete",
    "read": "get",
}
"""For each kind of step, what it does to its objects."""
WRITING = "create", "apply", "patch", "delete"
OLD = {"v": "old"}


@dataclass
class Step:
    id: str
    kind: str
    names: list[str]
    value: str
    after: list[str]

    @property
    def verb(self) -> str:
        return VERBS[self.kind]

    @property
    def effects(self) -> set[tuple[str, str]]:
        return {(self.verb, name) for name in self.names if self.kind != "read"}

    def leaves(self) -> Json | None:
        return {"delete": None, "read": OLD}.get(self.kind, {"v": self.value})

    def goal(self) -> Json:
        write = {"patch": patched, "delete": deleted, "read": observed}.get(self.kind, applied)
        data = {} if self.kind in ("delete", "read") else {"v": self.value}
        goal = write(self.id, *(config_map(n, **data) for n in self.names), dependsOn=self.after)
        return given(goal, takeOwnership=True) if self.kind == "apply" else goal


@dataclass
class Rule:
    """One test of an action, written twice."""

    cel: str
    matches: Callable[[str, str], bool]


@dataclass
class Case:
    name: str
    steps: list[Step]
    spec: Json = field(default_factory=dict)

    @property
    def names(self) -> set[str]:
        return {name for step in self.steps for name in step.names}

    @property
    def effects(self) -> set[tuple[str, str]]:
        return {effect for step in self.steps for effect in step.effects}

    def seen(self, t: Trial) -> set[tuple[str, str]]:
        return {(verb, name) for verb, name in t.effects() if name.startswith(f"{self.name}-")}

    def submit(self, t: Trial, *more: Json) -> Run:
        for step in self.steps:
            for name in step.names if step.kind != "create" else ():
                t.admin.create(config_map(name, **OLD))
        goals = (step.goal() for step in self.steps)
        return t.submit(self.name, *goals, *more, **{"lifecycle": "Once"} | self.spec)


def case(random: Random, name: str, kinds: tuple[str, ...] = tuple(VERBS)) -> Case:
    """One to four steps in a random graph, on one or two objects each. The first one writes."""
    steps: list[Step] = []
    for n in range(random.randint(1, 4)):
        kind = random.choice([kind for kind in kinds if n or kind in WRITING])
        names = [f"{name}-{n}{letter}" for letter in "ab"[: random.randint(1, 2)]]
        after = [step.id for step in steps if random.random() < 0.5]
        steps.append(Step(f"s{n}", kind, names, str(random.randrange(1000)), after))
    return Case(name, steps)


def cases(t: Trial, kinds: tuple[str, ...] = tuple(VERBS)) -> list[Case]:
    return [case(t.random, f"c{n}", kinds) for n in range(t.cases)]


def rule(random: Random, about: Case, *, bites: bool) -> Rule:
    """A rule that matches one of the case's writes, or none of them."""
    names = sorted({*about.names, "other"})
    while True:
        verb, name = random.choice(["create", "update", "delete"]), random.choice(names)
        found = random.choice(_rules(verb, name))
        if any(found.matches(*effect) for effect in about.effects) == bites:
            return found


def _rules(verb: str, name: str) -> list[Rule]:
    does, ends = f"action.verb == '{verb}'", f"action.name.endsWith('{name[-1]}')"
    return [
        Rule(does, lambda v, _: v == verb),
        Rule(f"action.verb != 'get' && action.name == '{name}'", lambda _, n: n == name),
        Rule(f"{does} && {ends}", lambda v, n: v == verb and n[-1] == name[-1]),
    ]
