"""What an Intent asks for right now: its stored form, compiled."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any

from intentctl.api import names
from intentctl.api.answers import Prompt
from intentctl.api.base import Json, seconds
from intentctl.api.graph import TaskGraphSpec
from intentctl.api.intent import IntentSpec, Subject
from intentctl.api.outcomes import is_call
from intentctl.api.proposal import ProposalStatus, Refusal
from intentctl.api.rules import Budget, Preferences
from intentctl.api.status import Problem, ProblemError, Reason
from intentctl.compiler import people, proposals
from intentctl.compiler.bundles import Bundles, Wanted, among
from intentctl.compiler.compile import compile_graph, parse_spec
from intentctl.compiler.cookbook import Cookbook
from intentctl.compiler.coverage import task_graph
from intentctl.compiler.expansion import Expansion, changed, expand
from intentctl.compiler.graph import Graph, revision
from intentctl.compiler.hashing import digest
from intentctl.compiler.invariants import Invariant, compile_invariants
from intentctl.compiler.timetable import Timetable, timetable
from intentctl.engine.sources import NO_SOURCES, PROPOSAL, Sources, foreign_outcomes, object_names
from intentctl.governance.rules import Rules, intent_rules

_DISTRUSTED = (
    "it was written while the admission policies were not known to be in force, so its proposer"
    " is unchecked"
)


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
    pins: dict[str, Json] = field(default_factory=dict)
    """The Recipes, the proposal and the bundles that it was compiled from."""
    basis: str = ""
    """Tells apart the contracts of one revision. Empty if the spec alone decides."""
    origins: dict[str, str] = field(default_factory=dict)
    """What each expanded goal was expanded by."""
    proposal: ProposalStatus | None = None
    timetable: Timetable | None = None
    utterance: str = ""
    """Set only if there are no goals yet."""
    lacks: Wanted | None = None
    """The first bundle that has still to be read. The spec is sound apart from that."""
    retry_at: float = inf
    """When that bundle is next looked for."""

    def made(self, revision: str, basis: str) -> bool:
        """Whether a run with these was planned from this very contract."""
        return (revision, basis) == (self.revision, self.basis)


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
    only_proposed: str = ""
    """The one among its authors who made its proposal, and wrote none of its spec."""
    object_names: str | None = None

    def writers(self, authors: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(author for author in authors if author != self.only_proposed)


def compile_contract(
    name: str, namespace: str, stored: Any, sources: Sources = NO_SOURCES
) -> Contract:
    """A stored spec may break today's schema, so any content gives a Contract."""
    hashed = revision(stored if isinstance(stored, dict) else {})
    spec, book = None, Cookbook(namespace, sources.recipes)

    def compiled(spec: IntentSpec, expansion: Expansion) -> Contract:
        return _compiled(name, namespace, hashed, spec, expansion, Bundles(sources.bundles))

    try:
        spec = parse_spec(stored)
        if not spec.goals:
            return _undrafted(name, namespace, hashed, spec)
        if not (unplanned := list(proposals.open_goals(spec))):
            return _whole(compiled(spec, expand(spec, book)))
        # Its own faults come first.
        outlined = compiled(spec, expand(proposals.outline(spec), book))
    except ProblemError as error:
        outside = foreign_outcomes(stored) or sources.bundles
        return _stuck(hashed, error.problem, spec if outside else None)
    standing = ProposalStatus(intent_hash=hashed, open_goals=unplanned)
    for offer in sources.proposals:
        try:
            if not offer["trusted"]:
                raise ProblemError(Reason.ADMISSION_NOT_ENFORCED, _DISTRUSTED)
            proposal = proposals.bound(offer["spec"], spec, sources.uid, hashed)
            expansion = proposals.fitted(spec, proposal, offer["name"], book)
            contract = compiled(spec, expansion)
            proposals.check_choices(outlined.graph, contract.graph, expansion.spec)
        except ProblemError as error:
            refusal = Refusal(name=offer["name"], why=str(error)[:1000])
            standing = changed(standing, refused=[*(standing.refused or ()), refusal])
        else:
            pins = contract.pins | {PROPOSAL: offer}
            standing = changed(standing, accepted=offer["name"], proposer=proposal.proposer)
            basis = digest({key: pins[key] for key in pins.keys() - among(pins)})
            return _whole(replace(contract, pins=pins, basis=basis, proposal=standing))
    return replace(_stuck(hashed, _awaiting(name, namespace, standing), spec), proposal=standing)


def _compiled(
    name: str, namespace: str, hashed: str, spec: IntentSpec, expansion: Expansion, bundles: Bundles
) -> Contract:
    """Rules come from the spec as it was written, so no Recipe or proposal changes a decision."""
    graph = compile_graph(expansion.spec, namespace, bundles)
    rules = intent_rules(spec, graph)
    invariants = compile_invariants(spec, namespace)
    if spec.supersedes == name:
        raise ProblemError(Reason.INVALID_SPEC, "spec.supersedes: an Intent cannot name itself")
    deadline = spec.termination.deadline
    return Contract(
        hashed,
        graph=graph,
        rules=rules,
        published=task_graph(name, hashed, expansion, graph),
        account=spec.account,
        deadline=seconds(deadline) if deadline else None,
        compensates=spec.termination.on_failure == "Compensate",
        continuous=spec.lifecycle == "Continuous",
        invariants=invariants,
        timetable=timetable(spec.schedule) if spec.schedule else None,
        subjects=tuple(expansion.spec.affected_subjects),
        assumptions=people.assumptions(spec),
        questions=people.prompts(spec),
        preferences=spec.preferences,
        budget=spec.budget,
        calls=any(is_call(way.outcome) for t in graph.tasks.values() for way in (t, *t.others)),
        supersedes=spec.supersedes or "",
        pins=expansion.recipes | bundles.used,
        basis=digest(expansion.recipes) if expansion.recipes else "",
        origins=expansion.origins,
        lacks=next(iter(bundles.lacking), None),
    )


def _whole(contract: Contract) -> Contract:
    """A graph in which a bundle counts as empty must never run."""
    if not contract.lacks:
        return contract
    return without_bundle(contract, ProblemError(Reason.AWAITING_BUNDLE, "it has not been read"))


def without_bundle(contract: Contract, error: ProblemError, retry_at: float = inf) -> Contract:
    """Its rules are kept for a revocation, and its pins so that no bundle is read twice."""
    assert contract.lacks
    goal, bundle = contract.lacks
    place = "" if str(error).startswith("goal ") else f"goal {goal}: bundle {bundle.digest[:19]}: "
    problem = Problem(error.problem.reason, f"{place}{error}")
    stuck = replace(contract, problem=problem, graph=Graph(), published=None, invariants=())
    return replace(stuck, basis=digest(problem.message), retry_at=retry_at)


def _stuck(hashed: str, problem: Problem, spec: IntentSpec | None) -> Contract:
    """`spec` is given if the fault may lie outside it. Its rules are then kept, as a revocation
    needs no more, and must not wait for a Recipe or a proposal."""
    contract = Contract(hashed, problem, basis=digest(problem.message) if spec else "")
    with suppress(ProblemError):
        if spec:
            account = spec.account
            return replace(contract, rules=intent_rules(spec, Graph()), account=account)
    return contract


def _undrafted(name: str, namespace: str, hashed: str, spec: IntentSpec) -> Contract:
    assert spec.source
    message = f"it has no goals yet; run: intentctl adopt {name} -n {namespace}"
    return Contract(
        hashed,
        Problem(Reason.AWAITING_ADOPTION, message),
        rules=intent_rules(spec, Graph()),
        account=spec.account,
        budget=spec.budget,
        utterance=spec.source.utterance,
    )


def _awaiting(name: str, namespace: str, standing: ProposalStatus) -> Problem:
    goals, refused = ", ".join(standing.open_goals[:5]), standing.refused
    last = f"{refused[0].name} was refused: {refused[0].why}; it " if refused else ""
    message = (
        f"goal {goals}: {last}waits for a proposal for intentHash {standing.intent_hash};"
        f" run: intentctl propose {name} -n {namespace} -f FILE"
    )
    return Problem(Reason.AWAITING_PROPOSAL, message)


def annotation(intent: Json, key: str) -> str:
    return str((intent["metadata"].get("annotations") or {}).get(key, ""))


def wish_of(intent: Json, contract: Contract, *, doubted: bool = False) -> Wish:
    meta, desired = intent["metadata"], (intent.get("spec") or {}).get("desiredState", "Active")
    authors = names.split_authors(annotation(intent, names.AUTHORS))
    proposer = (contract.proposal and contract.proposal.proposer) or ""
    outsider = "" if proposer in authors else proposer
    if desired == "Revoked" and contract.problem and contract.account:
        contract = replace(contract, problem=None)
    return Wish(
        meta["name"],
        meta["namespace"],
        meta.get("uid", ""),
        meta.get("generation", 0),
        contract,
        desired=desired,
        retry=annotation(intent, names.RETRY),
        authors=(*authors, outsider) if outsider else authors,
        only_proposed=outsider,
        doubted=doubted,
        object_names=object_names(intent.get("spec"), meta["namespace"]),
    )
