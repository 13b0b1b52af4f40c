"""What the controller would find wrong in an object that the API server has accepted."""

import re
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.api.status import AWAITED, Problem, ProblemError, Reason
from intentctl.client.contracts import compile_contract
from intentctl.client.lines import Path, steps
from intentctl.compiler.compile import parse_spec
from intentctl.compiler.goals import Expressions, task_of
from intentctl.compiler.graph import unknown
from intentctl.engine.sources import Sources
from intentctl.governance.rules import policy_rules
from intentctl.language.controlled.phrases import faults_of
from intentctl.runtime.catalogue import offer_of
from intentctl.runtime.sandbox import bounded, confined

_LISTS = {
    "goal": "goals",
    "non-goal": "nonGoals",
    "constraint": "constraints",
    "decision": "reservedDecisions",
    "invariant": "invariants",
    "question": "openQuestions",
    "subject": "affectedSubjects",
}
_PLACE = re.compile(rf"({'|'.join(_LISTS)}) (?:[^ /:]+/)?([-\w]+)([^ :]*)(?:: ([^ :]+))?")
_GIVEN, _USE = "parameters-given", "recipe-used"


class Flaw(NamedTuple):
    path: Path
    message: str
    certain: bool = True


def placed_in_spec(message: str, spec: Json) -> Flaw:
    """The compiler's messages begin with the part of the spec that they are about."""
    cycle = re.match(r"goals wait for each other in a cycle: ([-\w]+)", message)
    if found := _PLACE.match(f"goal {cycle[1]}: dependsOn" if cycle else message):
        noun, name, child, field = found.groups()
        ids = [item.get("id") for item in spec.get(_LISTS[noun]) or ()]
        if name in ids:
            last = len(ids) - 1 - ids[::-1].index(name)
            return Flaw(("spec", _LISTS[noun], last, *steps("" if child else field or "")), message)
    return Flaw(steps(message.partition(":")[0]) if message[:5] == "spec." else ("spec",), message)


def intent(
    name: str, namespace: str, spec: Json, sources: Sources, capabilities: Collection[str]
) -> Iterator[Flaw]:
    """The compiler stops at its first fault, so each goal is also tried alone."""
    try:
        problems = bounded(_goals_alone, namespace, spec)
    except ProblemError as error:
        problems = [error.problem]
    problems.append(compile_contract(name, namespace, spec, sources).problem)
    yield from (placed_in_spec(message, spec) for message in _certain(problems))
    yield from _outcomes(spec, sources, capabilities)


def _goals_alone(namespace: str, spec: Json) -> list[Problem | None]:
    problems: list[Problem | None] = []
    for goal in parse_spec(spec).goals:
        try:
            task_of(goal, namespace, Expressions())
        except ProblemError as error:
            problems.append(error.problem)
    return problems


def _certain(problems: list[Problem | None]) -> list[str]:
    """A proposal, a bundle or a version of a Recipe, may be in the cluster."""
    return list(
        dict.fromkeys(
            problem.message
            for problem in problems
            if problem and problem.reason not in AWAITED
            if not (problem.reason is Reason.NO_CAPABILITY and "@" in problem.message)
        )
    )


def _outcomes(spec: Json, sources: Sources, capabilities: Collection[str]) -> Iterator[Flaw]:
    offered = [recipe["spec"] for recipe in sources.recipes]
    known = {*outcomes.INPUTS, *capabilities, *(r["provides"] for r in offered)}
    known |= {f"{r['provides']}@{r['version']}" for r in offered}
    for index, goal in enumerate(spec.get("goals", ())):
        others = enumerate(goal.get("alternatives") or ())
        for at, way in [((), goal), *((("alternatives", n), other) for n, other in others)]:
            if (outcome := way.get("outcome")) and outcome not in {*known, *outcomes.INTERNAL}:
                misspelt = bool(get_close_matches(outcome.lower(), outcomes.INPUTS, cutoff=0.9))
                fault = f"goal {goal['id']}: {unknown(outcome, known, 'outcome')}"
                fault += " (unless the cluster has a Recipe or Capability for it)" * (not misspelt)
                yield Flaw(("spec", "goals", index, *at, "outcome"), fault, misspelt)


def recipe(
    namespace: str, spec: Json, sources: Sources, capabilities: Collection[str]
) -> Iterator[Flaw]:
    """Compiles a use of it whose parameters come from an earlier goal, and so could be anything;
    then one that takes the defaults."""
    parameters = spec.get("parameters", ())
    problems = []
    for given in (parameters, [p for p in parameters if p.get("default") is None]):
        inputs = {p["name"]: f"${{{{ goals['{_GIVEN}'].outputs.value }}}}" for p in given}
        goals: list[Json] = [{"id": _GIVEN, "outcome": outcomes.COMPUTED}]
        goals += [
            {"id": _USE, "outcome": f"{spec['provides']}@{spec['version']}", "inputs": inputs}
        ]
        use = {"authorization": {"serviceAccountName": "any"}, "goals": goals}
        problems.append(compile_contract("any", namespace, use, sources).problem)
    for message in _certain(problems)[:1]:
        own = re.sub(rf"^goal {_USE}: (Recipe \S+ \S+: )?|{_USE}\.", "", message)
        yield placed_in_spec(own, spec)
    for index, fault in faults_of(spec):
        yield Flaw(("spec", "phrases", index, "text"), fault)
    yield from _outcomes(spec, sources, capabilities)


def policy(name: str, spec: Json) -> list[Flaw]:
    return _confined(_policy, name, spec)


def capability(manifest: Json) -> list[Flaw]:
    return _confined(_capability, manifest)


def _confined(check: Callable[..., Iterator[Flaw]], *arguments: object) -> list[Flaw]:
    """The controller trusts an administrator's expressions, but a file may be anyone's."""
    try:
        return confined(_listed, check, *arguments)
    except ProblemError as error:
        return [Flaw(("spec",), str(error))]


def _listed(check: Callable[..., Iterator[Flaw]], *arguments: object) -> list[Flaw]:
    return list(check(*arguments))


def _policy(name: str, spec: Json) -> Iterator[Flaw]:
    if broken := policy_rules(name, spec).broken:
        fault = broken.message.partition(": ")[2].removesuffix("; have it mended")
        yield placed_in_spec(fault, spec)


def _capability(manifest: Json) -> Iterator[Flaw]:
    if isinstance(offer := offer_of(manifest), str):
        yield placed_in_spec(offer.removeprefix("it is broken: "), manifest["spec"])
    elif not offer.spec.verify:
        yield Flaw(("spec",), "it has no spec.verify, so it is never chosen", certain=False)
