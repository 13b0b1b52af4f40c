"""Non-goals, constraints and decisions, compiled from an Intent or a policy."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from intentctl.api.base import explain, seconds
from intentctl.api.intent import IntentSpec
from intentctl.api.outcomes import COMPUTED
from intentctl.api.policy import IntentPolicySpec
from intentctl.api.rules import IntentDecision, PolicyDecision
from intentctl.api.status import Problem, ProblemError, Reason
from intentctl.compiler import cel
from intentctl.compiler.graph import Graph, unknown
from intentctl.compiler.hashing import digest
from intentctl.governance import sshsig


@dataclass(frozen=True, slots=True)
class Decision:
    """A reserved decision, as a vote is counted against it."""

    id: str
    question: str
    users: tuple[str, ...]
    groups: tuple[str, ...]
    quorum: int
    valid_for: float
    allow_self_approval: bool
    definition: str
    """The hash of all that its author wrote."""


@dataclass(frozen=True, slots=True)
class Reservation:
    decision: Decision
    goals: frozenset[str]
    match: cel.Expression | None


@dataclass(frozen=True, slots=True)
class Prohibition:
    """A non-goal or a constraint. It refuses an action unless `test` gives `allowed_if`."""

    reason: Reason
    label: str
    test: cel.Expression
    allowed_if: bool


@dataclass(frozen=True, slots=True)
class Rules:
    prohibitions: tuple[Prohibition, ...] = ()
    reservations: tuple[Reservation, ...] = ()
    scope: IntentPolicySpec | None = None
    broken: Problem | None = None
    """A policy that cannot be compiled refuses everything that it might have covered."""

    def applies(self, namespace: str, labels: Mapping[str, str]) -> bool:
        if not self.scope or not (self.scope.namespaces or self.scope.namespace_selector):
            return True
        selector = self.scope.namespace_selector
        selected = bool(namespace and selector and selector.matches(labels))
        return selected or namespace in (self.scope.namespaces or ())


def intent_rules(spec: IntentSpec, graph: Graph) -> Rules:
    for decision in spec.reserved_decisions:
        for goal in decision.goals or ():
            if goal not in graph.tasks:
                fault = unknown(goal, graph.tasks, "goal")
            elif graph.tasks[goal].outcome == COMPUTED:
                fault = f"{goal} has no action to decide on; name the goals that use its result"
            else:
                continue
            raise ProblemError(Reason.INVALID_SPEC, f"decision {decision.id}: goals: {fault}")
    return _compile(spec, "")


def policy_rules(name: str, stored: Any) -> Rules:
    spec = None
    try:
        spec = IntentPolicySpec.parse(stored)
        _check_keys(spec)
        return _compile(spec, f"{name}/")
    except ValidationError as error:
        fault = explain(error, "spec")
    except ProblemError as error:
        fault = str(error)
    message = f"IntentPolicy {name} is broken, so it refuses everything: {fault}; have it mended"
    return Rules(scope=spec, broken=Problem(Reason.INVALID_POLICY, message))


def _check_keys(spec: IntentPolicySpec) -> None:
    for person in spec.approvers:
        for number, line in enumerate(person.keys):
            try:
                sshsig.public_key(line)
            except sshsig.SshError as error:
                place = f"approver {person.username}: keys[{number}]"
                raise ProblemError(Reason.INVALID_SPEC, f"{place}: {error}") from None


def _compile(spec: IntentSpec | IntentPolicySpec, prefix: str) -> Rules:
    policy = spec if isinstance(spec, IntentPolicySpec) else None
    seen: set[str] = set()

    def place(what: str, name: str) -> str:
        if (label := f"{what} {prefix}{name}") in seen:
            raise ProblemError(Reason.INVALID_SPEC, f"{label}: two have this id")
        seen.add(label)
        return label

    def parse(source: str, label: str) -> cel.Expression:
        try:
            return cel.parse(source, "rule", trusted=policy is not None)
        except cel.CelError as error:
            raise ProblemError(Reason.INVALID_SPEC, f"{label}: {error}") from None

    def reserve(written: IntentDecision | PolicyDecision) -> Reservation:
        label = place("decision", written.id)
        decision = Decision(
            prefix + written.id,
            written.question,
            tuple(written.owners.users),
            tuple(written.owners.groups),
            written.quorum,
            seconds(written.valid_for),
            written.allow_self_approval,
            definition=digest([prefix, written.dump()]),
        )
        goals = written.goals if isinstance(written, IntentDecision) else None
        match = parse(written.match, label) if written.match else None
        return Reservation(decision, frozenset(goals or ()), match)

    prohibitions = []
    for non_goal in spec.non_goals:
        label = place("non-goal", non_goal.id)
        test, said = parse(non_goal.match, label), non_goal.description or non_goal.match
        prohibitions.append(Prohibition(Reason.NON_GOAL_VIOLATED, f"{label} ({said})", test, False))
    for constraint in spec.constraints:
        label = place("constraint", constraint.id)
        test, said = parse(constraint.rule, label), constraint.description or constraint.rule
        label = f"{label} ({said}; source {constraint.source})"
        prohibitions.append(Prohibition(Reason.CONSTRAINT_VIOLATED, label, test, True))
    return Rules(tuple(prohibitions), tuple(map(reserve, spec.reserved_decisions)), policy)
