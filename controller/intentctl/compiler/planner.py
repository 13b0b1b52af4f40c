"""The planner: which capabilities fit a task's types, and what each would cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import inf

from intentctl.api.base import Json, seconds
from intentctl.api.policy import IntentPolicySpec
from intentctl.api.rules import Budget, Preferences
from intentctl.compiler import cel, schemas
from intentctl.compiler.actions import RISKS, Action
from intentctl.compiler.goals import expressions_in
from intentctl.compiler.graph import Graph, Task
from intentctl.compiler.offers import Offer
from intentctl.compiler.templates import Template

Catalogue = Mapping[str, Sequence[Offer]]
"""The offers for each outcome."""

Option = tuple[str, float, frozenset[str]]
"""A permitted capability's name, score and effects."""

MOST_TASKS_TOGETHER, MOST_PLANS = 32, 1024
DEFAULT_ESCALATIONS = 2

_WEIGHTS = {"cost": 1.0, "risk": 1.0, "latency": 0.01, "irreversibility": 2.0}
_WEIGHTS |= {"verifiability": 0.5, "permissions": 0.1}


@dataclass(frozen=True, slots=True)
class Link:
    """One task reads a field of another's outputs; as the whole of `input`, if that is given."""

    producer: str
    field: str
    consumer: str
    input: str | None


def links(graph: Graph) -> list[Link]:
    return [
        Link(producer, field, task.id, name if alone and _is_one_expression(value) else None)
        for task in graph.tasks.values()
        for name, value in task.template.items()
        for expression in expressions_in(value)
        for producer, field, alone in cel.fields_read(expression)
        if not (producer in graph.tasks and graph.tasks[producer].fan)
    ]


def _is_one_expression(value: object) -> bool:
    return isinstance(value, Template) and len(value.parts) == 1


def misfit(
    offer: Offer,
    task: Task,
    inputs: Json | None,
    graph: Graph,
    chain: list[Link],
    all_of: Catalogue,
) -> str | None:
    """Why an offer cannot do a task, before anyone's rights are considered.

    `inputs` is None while expressions in them wait for earlier tasks. Their values are not
    checked here, as that can be costly.
    """
    spec = offer.spec
    if not (spec.verify or offer.built_in):
        return "it has no validator"
    if inputs is None and (fault := schemas.missing(spec.input_schema, task.template)):
        return fault

    def others(name: str) -> Sequence[Offer]:
        return all_of.get(graph.tasks[name].outcome, ()) if name in graph.tasks else ()

    for link in chain:
        if link.producer == task.id:
            if not schemas.declares(spec.output_schema, link.field):
                return f"goal {link.consumer} reads outputs.{link.field}, which it does not give"
            pairs = [(offer, consumer) for consumer in others(link.consumer)]
        elif link.consumer == task.id and inputs is None:
            pairs = [(producer, offer) for producer in others(link.producer)]
        else:
            continue
        if link.input and pairs and not any(_chains(link, *pair) for pair in pairs):
            source = f"goal {link.producer}'s outputs.{link.field}"
            return f"the type of {source} does not fit goal {link.consumer}'s inputs.{link.input}"
    return None


def _chains(link: Link, producer: Offer, consumer: Offer) -> bool:
    given = schemas.types(producer.spec.output_schema, link.field)
    taken = schemas.types(consumer.spec.input_schema, link.input or "")
    return not (given and taken) or not given.isdisjoint(taken)


def budget(own: Budget | None, policies: Sequence[IntentPolicySpec]) -> tuple[float, int]:
    """The most that a run may spend, and how often a task may escalate."""
    own, ceilings = own or Budget(), [policy.budget for policy in policies if policy.budget]
    costs = [each.cost for each in (own, *ceilings) if each.cost is not None]
    escalations = [DEFAULT_ESCALATIONS if own.escalations is None else own.escalations]
    escalations += [each.escalations for each in ceilings if each.escalations is not None]
    return min(costs, default=inf), min(escalations)


def weights(own: Preferences | None, policies: Sequence[IntentPolicySpec]) -> dict[str, float]:
    """An Intent may raise a weight that a policy sets, but not lower it."""
    chosen = _WEIGHTS | (own.dump() if own else {})
    for floor in (policy.preferences for policy in policies if policy.preferences):
        chosen |= {name: max(chosen[name], value) for name, value in floor.dump().items()}
    return chosen


def score(action: Action, weight: Mapping[str, float]) -> float:
    """Lower is better."""
    assert action.offer
    spec = action.offer.spec
    measures = {
        "cost": spec.cost,
        "risk": RISKS.index(action.risk),
        "latency": seconds(spec.latency),
        "irreversibility": not action.reversible,
        "verifiability": -(min(len(spec.verify), 3) + bool(spec.output_schema)) / 4,
        "permissions": len(action.effects) + len(action.rights),
    }
    return round(sum(weight[name] * value for name, value in measures.items()), 6)


@lru_cache(256)
def leanest(tasks: tuple[tuple[Option, ...], ...], weight: float) -> tuple[str, ...]:
    """A capability for each task, with the lowest score in all if a shared effect counts once."""

    def total(plan: tuple[Option, ...]) -> float:
        held = [effect for _, _, effects in plan for effect in effects]
        return round(sum(score for _, score, _ in plan) - weight * (len(held) - len(set(held))), 6)

    return tuple(name for name, _, _ in min(product(*tasks), key=total))
