"""Chooses the Recipe for an outcome, and checks a goal's inputs against its parameters."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import ValidationError

from intentctl.api.base import Json, explain
from intentctl.api.intent import Goal
from intentctl.api.outcomes import INPUTS
from intentctl.api.recipe import VERSION, RecipeSpec
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import templates
from intentctl.compiler.graph import unknown
from intentctl.compiler.hashing import canonical

# Each JSON type, in Python and in CEL.
_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "string"),
    "integer": ((int,), "int"),
    "number": ((int, float), "int, double"),
    "boolean": ((bool,), "bool"),
    "array": ((list,), "list"),
    "object": ((dict,), "map"),
}


@dataclass(frozen=True, slots=True)
class Arguments:
    written: Json
    """Every parameter, as inputs are written."""
    known: Json
    """The values that wait for no other goal."""
    checks: list[str]
    """CEL over `outputs`, for the types of the rest."""


@dataclass(frozen=True, slots=True)
class Chosen:
    key: str
    """Its namespace and name."""
    stored: Json
    spec: RecipeSpec
    size: int

    def __str__(self) -> str:
        return f"Recipe {self.key} {self.spec.version}"

    def arguments(self, goal: Goal) -> Arguments:
        place, declared = f"goal {goal.id}", {p.name: p for p in self.spec.parameters}

        def wrong(fault: str) -> ProblemError:
            return ProblemError(Reason.INVALID_SPEC, f"{place}: {self}: {fault}")

        if len(declared) < len(self.spec.parameters):
            raise wrong("two parameters have one name")
        for name in goal.inputs.keys() - declared:
            raise wrong(f"{unknown(name, declared, 'parameter')} (it takes {', '.join(declared)})")
        found = Arguments({}, {}, [])
        for name, parameter in declared.items():
            given = goal.inputs.get(name)
            found.written[name] = templates.escape(parameter.default) if given is None else given
            if found.written[name] is None:
                raise wrong(f"parameter {name} is required; give it in inputs")
            values, waits = templates.parse({name: found.written[name]}, f"{place}: inputs")
            types, in_cel = _TYPES[parameter.type]
            if waits:
                found.checks.append(f"type(outputs['{name}']) in [{in_cel}]")
            elif type(values[name]) in types:
                found.known[name] = values[name]
            else:
                whose = "the default of " * (given is None)
                raise wrong(f"{whose}parameter {name} must be of type {parameter.type}")
        return found


class Cookbook:
    """The Recipes that one Intent can see: those of its namespace, then the controller's."""

    def __init__(self, namespace: str, recipes: Iterable[Json]) -> None:
        self._namespace = namespace
        self._offers: dict[str, list[Json]] = {}
        self._chosen: dict[str, Chosen | None] = {}
        for recipe in recipes:
            if re.fullmatch(VERSION, str(recipe["spec"].get("version"))):
                self._offers.setdefault(str(recipe["spec"].get("provides")), []).append(recipe)

    def find(self, outcome: str, place: str) -> Chosen | None:
        if outcome in INPUTS:
            return None
        if outcome not in self._chosen:
            self._chosen[outcome] = self._choose(outcome, place)
        return self._chosen[outcome]

    def _rank(self, recipe: Json) -> tuple[int, ...]:
        local = recipe["namespace"] == self._namespace
        return local, *map(int, recipe["spec"]["version"].split("."))

    def _choose(self, outcome: str, place: str) -> Chosen | None:
        provides, named, version = outcome.partition("@")
        offers = [] if provides in INPUTS else self._offers.get(provides, [])
        fitting = [r for r in offers if not named or r["spec"]["version"] == version]
        if not fitting and named:
            versions = ", ".join(sorted({r["spec"]["version"] for r in offers})) or "none"
            message = f"{place}: no Recipe provides {outcome!r}; its versions are: {versions}"
            raise ProblemError(Reason.NO_CAPABILITY, message)
        if not fitting:
            return None
        highest = max(map(self._rank, fitting))
        best, *rivals = (recipe for recipe in fitting if self._rank(recipe) == highest)
        key = f"{best['namespace']}/{best['name']}"
        if rivals:
            fault = f"Recipes {key} and {rivals[0]['name']} provide the same version of {provides}"
            raise ProblemError(Reason.INVALID_SPEC, f"{place}: {fault}; have one removed")
        try:
            return Chosen(key, best, RecipeSpec.parse(best["spec"]), len(canonical(best)))
        except ValidationError as error:
            message = f"{place}: Recipe {key}: {explain(error, 'spec')}"
            raise ProblemError(Reason.INVALID_SPEC, message) from None
