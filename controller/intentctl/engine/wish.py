"""What an Intent asks for right now: its stored form, compiled."""

from dataclasses import dataclass, field
from typing import Any

from intentctl.api import names
from intentctl.api.answers import Prompt
from intentctl.api.base import Json, seconds
from intentctl.api.graph import TaskGraphSpec
from intentctl.api.intent import Subject
from intentctl.api.outcomes import is_call
from intentctl.api.rules import Budget, Preferences
from intentctl.api.status import Problem, ProblemError, Reason
from intentctl.compiler import people
from intentctl.compiler.compile import compile_graph, parse_spec
from intentctl.compiler.coverage import task_graph
from intentctl.compiler.graph import Graph, revision
from intentctl.compiler.invariants import Invariant, compile_invariants
from intentctl.governance.rules import Rules, intent_rules


@dataclass(frozen=True, slots=True)
class Contract:
    """One revision of a spec, compiled. If that failed, `problem` says why and it is empty."""

    revision: str
    problem: Problem | None = None
    graph: Graph = field(default_factory=Graph)
    rules: Rules = field(default_factory=Rules)
    published: TaskGraphSpec | None = None
    account: str = ""
    deadline: float | None = None
    compensates: bool = True
    continuous: bool = False
    invariants: tuple[Invariant, ...] = ()
    subjects: tuple[Subject, ...] = ()
    assumptions: tuple[str, ...] = ()
    questions: tuple[Prompt, ...] = ()
    supersedes: str = ""
    preferences: Preferences | None = None
    budget: Budget | None = None
    calls: bool = False
    """Whether any of its tasks is bound to a capability."""


@dataclass(frozen=True, slots=True)
class Wish:
    name: str
    namespace: str
    uid: str
    generation: int
    contract: Contract
    desired: str = "Active"
    retry: str = ""
    authors: tuple[str, ...] = ()
    doubted: bool = False
    """It was written while admission was not known to check who wrote it."""


def compile_contract(name: str, namespace: str, stored: Any) -> Contract:
    """A stored spec may break today's schema, so any content gives a Contract."""
    hashed = revision(stored if isinstance(stored, dict) else {})
    try:
        spec = parse_spec(stored)
        graph = compile_graph(spec, namespace)
        rules = intent_rules(spec, graph)
        invariants = compile_invariants(spec, namespace)
        if spec.supersedes == name:
            raise ProblemError(Reason.INVALID_SPEC, "spec.supersedes: an Intent cannot name itself")
    except ProblemError as error:
        return Contract(hashed, error.problem)
    deadline = spec.termination.deadline
    return Contract(
        hashed,
        graph=graph,
        rules=rules,
        published=task_graph(name, hashed, spec, graph),
        account=spec.authorization.service_account_name,
        deadline=seconds(deadline) if deadline else None,
        compensates=spec.termination.on_failure == "Compensate",
        continuous=spec.lifecycle == "Continuous",
        invariants=invariants,
        subjects=tuple(spec.affected_subjects),
        assumptions=people.assumptions(spec),
        questions=people.prompts(spec),
        preferences=spec.preferences,
        budget=spec.budget,
        calls=any(is_call(way.outcome) for t in graph.tasks.values() for way in (t, *t.others)),
        supersedes=spec.supersedes or "",
    )


def annotation(intent: Json, key: str) -> str:
    return str((intent["metadata"].get("annotations") or {}).get(key, ""))


def wish_of(intent: Json, contract: Contract, *, doubted: bool = False) -> Wish:
    meta = intent["metadata"]
    return Wish(
        meta["name"],
        meta["namespace"],
        meta.get("uid", ""),
        meta.get("generation", 0),
        contract,
        desired=(intent.get("spec") or {}).get("desiredState", "Active"),
        retry=annotation(intent, names.RETRY),
        authors=names.split_authors(annotation(intent, names.AUTHORS)),
        doubted=doubted,
    )
