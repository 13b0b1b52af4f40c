"""The outcomes that an Intent in one namespace can name, whatever provides them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.api.recipe import Phrase, RecipeSpec
from intentctl.api.status import ProblemError
from intentctl.compiler.cookbook import Cookbook
from intentctl.compiler.offers import Offer

UNPROVIDED = "nothing provides it"
_DEEPEST = 50
# What each does, and the verbs of its actions.
_BUILT_IN = {
    outcomes.APPLIED: ("Applies manifests, and keeps them true.", "create", "update"),
    outcomes.PATCHED: ("Changes a few fields of existing objects, once.", "update"),
    outcomes.DELETED: ("Deletes objects, by name or by selector.", "delete"),
    outcomes.EVICTED: ("Evicts pods, within their disruption budgets.", "delete"),
    outcomes.OBSERVED: ("Reads objects, and waits until the goal's success holds.", "get"),
    outcomes.JOB: ("Runs a container once, as a Job.", "run"),
    outcomes.VERIFIED: ("Gives each claim of earlier goals a state, from independent checks.",),
    outcomes.COMPUTED: ("Computes values from the outputs of earlier goals.",),
}


@dataclass(frozen=True, slots=True)
class Outcome:
    name: str
    provider: Literal["builtin", "recipe", "capability"]
    description: str
    inputs: Json
    """A JSON Schema."""
    phrases: tuple[Phrase, ...] = ()
    keywords: tuple[str, ...] = ()
    verbs: frozenset[str] = frozenset()
    """Those that its actions may have. Only a plan says which they do have."""
    irreversible: bool = False
    """Whether it may be, by what it declares."""
    needs: frozenset[str] = frozenset()
    """The outcomes of Capabilities that it comes down to."""
    fault: str = ""
    """Why nobody can use it."""


@dataclass(frozen=True, slots=True)
class Menu:
    namespace: str
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    recipes: tuple[Json, ...] = ()
    """As `Sources` takes them."""
    offers: Mapping[str, Sequence[Offer]] = field(default_factory=dict)


def menu(
    namespace: str,
    recipes: Iterable[Json] = (),
    offers: Mapping[str, Sequence[Offer]] | None = None,
) -> Menu:
    """As in the compiler, what is built in comes first, then Recipes, then Capabilities."""
    made = Menu(namespace, {}, tuple(recipes), offers or {})
    book, known = Cookbook(namespace, made.recipes), made.outcomes

    def describe(name: str, depth: int = 0) -> Outcome:
        if name not in known:
            known[name] = Outcome(name, "recipe", "", {}, fault="it is made of itself")
            try:
                if name in _BUILT_IN:
                    known[name] = _built_in(name)
                elif depth < _DEEPEST and (chosen := book.find(name, "it")):
                    parts = (goal.outcome for goal in chosen.spec.goals)
                    known[name] = _recipe(chosen.spec, [describe(p, depth + 1) for p in parts])
                else:
                    known[name] = _capability(name, made.offers.get(name, ()))
            except ProblemError as error:
                known[name] = Outcome(name, "recipe", "", {}, fault=str(error))
        return known[name]

    provided = [*_BUILT_IN, *(str(r["spec"].get("provides")) for r in made.recipes), *made.offers]
    listed = {name: describe(name) for name in provided}
    return Menu(namespace, listed, made.recipes, made.offers)


@cache
def _built_in(name: str) -> Outcome:
    description, *verbs = _BUILT_IN[name]
    schema = outcomes.INPUTS[name].model_json_schema(by_alias=True)
    final = name in (outcomes.JOB, outcomes.EVICTED)
    return Outcome(name, "builtin", description, schema, verbs=frozenset(verbs), irreversible=final)


def _recipe(spec: RecipeSpec, parts: list[Outcome]) -> Outcome:
    properties = {p.name: {"type": p.type} | p.dump() for p in spec.parameters}
    schema = {
        "type": "object",
        "properties": {
            n: {k: v for k, v in p.items() if k != "name"} for n, p in properties.items()
        },
        "required": [p.name for p in spec.parameters if p.default is None],
        "additionalProperties": False,
    }
    return Outcome(
        spec.provides,
        "recipe",
        spec.description or "",
        schema,
        tuple(spec.phrases or ()),
        tuple(spec.keywords or ()),
        frozenset().union(*(part.verbs for part in parts)),
        any(part.irreversible for part in parts) or any(g.irreversible for g in spec.goals),
        frozenset().union(*(part.needs for part in parts)),
        next((f"{part.name}: {part.fault}"[:500] for part in parts if part.fault), ""),
    )


def _capability(name: str, offers: Sequence[Offer]) -> Outcome:
    if not offers:
        return Outcome(name, "capability", "", {}, fault=UNPROVIDED)
    checked = [offer for offer in offers if offer.spec.verify]
    first = (checked or offers)[0].spec
    return Outcome(
        name,
        "capability",
        first.description or "",
        first.input_schema or {"type": "object"},
        keywords=tuple(word for offer in offers for word in offer.spec.keywords or ()),
        verbs=frozenset("run" if offer.spec.executor.job else "call" for offer in offers),
        irreversible=not all(offer.reversible for offer in offers),
        needs=frozenset({name}),
        fault="" if checked else "no Capability that provides it has a validator",
    )
