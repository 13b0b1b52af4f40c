"""Non-goals, constraints and decisions, compiled from an Intent or a policy."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import orjson
from pydantic import ValidationError

from intentctl.api import names
from intentctl.api.answers import Prompt
from intentctl.api.base import Json, explain, seconds
from intentctl.api.claims import Proposers
from intentctl.api.intent import IntentSpec
from intentctl.api.plan import Provenance
from intentctl.api.policy import IntentPolicySpec
from intentctl.api.rules import Constraint, Evidence, IntentDecision, Option, PolicyDecision
from intentctl.api.status import Problem, ProblemError, Reason
from intentctl.compiler import cel
from intentctl.compiler.actions import RISKS, Action
from intentctl.compiler.fans import review_id
from intentctl.compiler.graph import Graph, goal_of, unique
from intentctl.compiler.hashing import digest
from intentctl.compiler.ordering import downstream
from intentctl.compiler.people import unanswered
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
    consequences: str = ""
    timeout: float | None = None
    holds: bool = False
    """Whether its timeout blocks the run instead of failing it."""
    options: tuple[Option, ...] = field(default=(), hash=False)
    answers: tuple[Prompt, ...] = field(default=(), hash=False)

    @classmethod
    def built_in(cls, id: str, question: str, definition: str, **parts: Any) -> "Decision":
        """One that nobody wrote: by default, one approver who is no author passes it for a day."""
        return replace(cls(id, question, (), (names.ANYONE,), 1, 86400, False, definition), **parts)


@dataclass(frozen=True, slots=True)
class Reservation:
    """A decision, and the actions that it reserves: by goal, by rule or by object."""

    decision: Decision
    goals: frozenset[str] = frozenset()
    match: cel.Expression | None = None
    targets: frozenset[str] = frozenset()
    evidence: tuple[tuple[Evidence, cel.Expression], ...] = ()
    written: Json = field(default_factory=dict)
    spared: frozenset[str] | None = None
    """If given, it also reserves every write that is not of these goals."""

    def names(self, action: Action) -> bool:
        """Whether it reserves an action without its rule. A Recipe's tasks are `<goal>.<child>`."""
        own = goal_of(action.goal)
        goal = own.partition(".")[0]
        proposed = self.spared is not None and goal not in self.spared and action.verb != "get"
        by_goal = goal in self.goals or own in self.goals
        return by_goal or proposed or action.target.key in self.targets


@dataclass(frozen=True, slots=True)
class Prohibition:
    """An action breaks it unless `test` gives `allowed_if`."""

    reason: Reason
    label: str
    test: cel.Expression
    allowed_if: bool
    id: str = ""
    constraint: Constraint | None = None
    goals: frozenset[str] | None = None
    """The goals that it is limited to."""

    @property
    def weight(self) -> int:
        """What breaking it counts for, if it is soft; 0 if breaking it refuses the action."""
        soft = self.constraint if self.constraint and self.constraint.strength == "Soft" else None
        return (soft.weight or 1) if soft else 0

    def provenance(self, authors: tuple[str, ...], *, kept: bool) -> Provenance:
        """No rule passes as a person's own words unless a person is among those who wrote it."""
        assert self.constraint
        agents = [author.startswith(names.SERVICE_ACCOUNT_PREFIX) for author in authors]
        source: str | None = self.constraint.source
        if "/" in self.id:
            source = source or "OrganizationPolicy"
        elif not source:
            source = "Inferred" if any(agents) else "UserExplicit"
        elif source != "Inferred" and any(agents):
            source = f"{source}, as a service account {'claims' if all(agents) else 'may claim'}"
        return Provenance(id=self.id, source=source, strength=self.constraint.strength, kept=kept)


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

    def reservation(self, decision: str) -> Reservation | None:
        return next((r for r in self.reservations if r.decision.id == decision), None)


def intent_rules(spec: IntentSpec, graph: Graph) -> Rules:
    rules = _compile(spec, "")
    assumed = tuple(
        Prohibition(
            Reason.RISK_EXCEEDED,
            f"the rule that nothing irreversible rests on an assumption (answer {question.id})",
            cel.parse("action.reversible", "rule", trusted=True),
            allowed_if=True,
            goals=frozenset(downstream(graph.tasks.values(), {cel.QUESTION + question.id})),
        )
        for question in unanswered(spec)
        if question.assume
    )
    reservations = rules.reservations
    if not all(goal.outcome for goal in spec.goals):
        # A proposer could put any task under any goal, so the label must not decide.
        closed = frozenset(goal.id for goal in spec.goals if goal.outcome)
        reservations = tuple(
            replace(r, goals=r.goals & closed, spared=closed) if r.goals else r
            for r in reservations
        )
    panels = ((task.id, task.fan.proposers) for task in graph.tasks.values() if task.fan)
    reservations += tuple(_review(goal, asked) for goal, asked in panels if asked)
    return Rules(rules.prohibitions + assumed, reservations)


def _review(goal: str, asked: Proposers) -> Reservation:
    """It reserves no action by itself. Once it has been asked, a change to how the proposers are
    compared counts as another match, and so needs its owners' leave."""
    question = f"The proposers diverge on {asked.compare}. Which position stands?"
    written = IntentDecision(id="review", question=question, owners=asked.reviewers, match="false")
    decision = replace(
        _reservation(written, "").decision, id=review_id(goal).removeprefix(cel.CHOICE)
    )
    how = digest(asked.model_dump(exclude={"reviewers"}))
    return Reservation(decision, written=written.dump() | {"match": how})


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
    """A policy's names begin with `prefix`, and its expressions are trusted."""
    unique("non-goal", spec.non_goals)
    unique("constraint", spec.constraints)
    unique("decision", spec.reserved_decisions)
    return Rules(
        (*_prohibitions(spec, prefix), *_limits(spec, prefix)),
        tuple(_reservation(written, prefix) for written in spec.reserved_decisions),
        spec if isinstance(spec, IntentPolicySpec) else None,
    )


def _parse(source: str, language: cel.Language, label: str, prefix: str) -> cel.Expression:
    try:
        expression = cel.parse(source, language, trusted=bool(prefix))
        if language == "input":
            cel.tasks_named(expression)
    except cel.CelError as error:
        raise ProblemError(Reason.INVALID_SPEC, f"{label}: {error}") from None
    return expression


def _prohibitions(spec: IntentSpec | IntentPolicySpec, prefix: str) -> Iterator[Prohibition]:
    for non_goal in spec.non_goals:
        label, said = f"non-goal {prefix}{non_goal.id}", non_goal.description or non_goal.match
        test = _parse(non_goal.match, "rule", label, prefix)
        yield Prohibition(Reason.NON_GOAL_VIOLATED, f"{label} ({said})", test, allowed_if=False)
    for rule in spec.constraints:
        label, said = f"constraint {prefix}{rule.id}", rule.description or rule.rule
        test = _parse(rule.rule, "rule", label, prefix)
        named = f"{label} ({said})"
        yield Prohibition(Reason.CONSTRAINT_VIOLATED, named, test, True, prefix + rule.id, rule)


def _limits(spec: IntentSpec | IntentPolicySpec, prefix: str) -> Iterator[Prohibition]:
    """Effects and the risk ceiling are short ways to write constraints."""
    whose = f"policy {prefix[:-1]}" if prefix else "the Intent"

    def limit(reason: Reason, what: str, rule: str) -> Prohibition:
        test = cel.parse(rule, "rule", trusted=True)
        return Prohibition(reason, f"{what} of {whose}", test, allowed_if=True)

    def matching(patterns: list[str]) -> str:
        wild = (p.replace(":write", ":*").replace("*", ".*") for p in patterns)
        return f"effect.matches('^({'|'.join(wild)})$')"

    if spec.effects and (allowed := spec.effects.allowed) is not None:
        rule = f"action.effects.all(effect, {matching(allowed)})"
        yield limit(Reason.EFFECT_DENIED, f"the allowed effects ({', '.join(allowed)})", rule)
    for denied in (spec.effects.denied or ()) if spec.effects else ():
        rule = f"!action.effects.exists(effect, {matching([denied])})"
        yield limit(Reason.EFFECT_DENIED, f"the denied effect {denied}", rule)
    if spec.risk:
        levels = orjson.dumps(RISKS[: RISKS.index(spec.risk.ceiling) + 1]).decode()
        ceiling = f"the risk ceiling {spec.risk.ceiling}"
        yield limit(Reason.RISK_EXCEEDED, ceiling, f"action.risk in {levels}")


def _reservation(written: IntentDecision | PolicyDecision, prefix: str) -> Reservation:
    label, own = (
        f"decision {prefix}{written.id}",
        written if isinstance(written, IntentDecision) else None,
    )
    if written.on_timeout and not written.timeout:
        raise ProblemError(Reason.INVALID_SPEC, f"{label}: onTimeout needs a timeout")
    decision = Decision(
        prefix + written.id,
        written.question,
        tuple(written.owners.users),
        tuple(written.owners.groups),
        written.quorum,
        seconds(written.valid_for),
        written.allow_self_approval,
        definition=digest([prefix, written.dump()]),
        consequences=written.consequences or "",
        timeout=seconds(written.timeout) if written.timeout else None,
        holds=written.on_timeout == "Hold",
        options=tuple(own.options or ()) if own else (),
        answers=tuple(own.answers or ()) if own else (),
    )
    return Reservation(
        decision,
        frozenset(own.goals or ()) if own else frozenset(),
        _parse(written.match, "rule", label, prefix) if written.match else None,
        evidence=tuple(
            (item, _parse(item.value, "input", f"{label}: evidence {item.id}", prefix))
            for item in written.evidence or ()
        ),
        written=written.dump(),
    )
