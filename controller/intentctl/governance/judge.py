"""The one judge. Every action passes through `judge`, at planning and again before dispatch."""

from collections.abc import Mapping
from dataclasses import dataclass

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.status import Problem, Reason
from intentctl.compiler import cel
from intentctl.compiler.actions import Action, Target
from intentctl.compiler.graph import goal_of
from intentctl.governance.rules import Decision, Prohibition, Rules


@dataclass(frozen=True, slots=True)
class Court:
    """All that a verdict depends on, besides the action."""

    name: str
    namespace: str
    account: str
    authors: tuple[str, ...]
    rules: tuple[Rules, ...]
    """The Intent's own, and those of every policy."""
    labels: Mapping[str, Mapping[str, str]]
    """The labels of the Intent's namespace and of the actions'."""

    def covering(self, action: Action) -> list[Rules]:
        places = [
            (n, self.labels.get(n, {})) for n in (self.namespace, namespace_of(action.target))
        ]
        return [rules for rules in self.rules if any(rules.applies(*place) for place in places)]


@dataclass(frozen=True, slots=True)
class Verdict:
    """Deny, reserve for `decisions`, or, with neither, allow."""

    denial: Problem | None = None
    decisions: tuple[Decision, ...] = ()
    objections: tuple[Prohibition, ...] = ()
    """The soft constraints that it breaks."""
    incomplete: bool = False
    """A rule needs the object, which the action does not carry yet. This is not a permission."""


def namespace_of(target: Target) -> str:
    """The namespace whose policies cover a target. A Namespace is covered by its own."""
    return target.name if (target.group, target.kind) == ("", "Namespace") else target.namespace


def judge(court: Court, action: Action) -> Verdict:
    if action.verb != "get" and _is_ours(action.target):
        fault = "no step may change Intent Controller's own objects; remove it from the goal"
        return _deny(Reason.CONSTRAINT_VIOLATED, action, f"is refused: {fault}")
    facts = _facts(court, action)
    scope = cel.Scope(facts)
    incomplete = False

    def outcome(test: cel.Expression) -> bool | str | None:
        """The test's answer; its error as text; or None if it may only lack the object."""
        nonlocal incomplete
        try:
            return scope.holds(test)
        except cel.CelError as error:
            if all(name in facts for name in test.variables):
                return str(error)
            incomplete = True
            return None

    decisions, objections = [], []
    for rules in court.covering(action):
        if rules.broken:
            return Verdict(denial=rules.broken)
        for rule in rules.prohibitions:
            limited = rule.goals is not None and goal_of(action.goal) not in rule.goals
            if limited or (answer := outcome(rule.test)) in (None, rule.allowed_if):
                continue
            if rule.weight:
                objections.append(rule)
            elif isinstance(answer, str):
                return _deny(rule.reason, action, _erred(rule.label, answer))
            else:
                fault = f"violates {rule.label}; change the goal, or have the rule changed"
                return _deny(rule.reason, action, fault)
        for reserved in rules.reservations:
            named = reserved.names(action)
            answer = named or (outcome(reserved.match) if reserved.match else False)
            if isinstance(answer, str):
                label = f"decision {reserved.decision.id}"
                return _deny(Reason.CONSTRAINT_VIOLATED, action, _erred(label, answer))
            if answer:
                decisions.append(reserved.decision)
    return Verdict(None, tuple(decisions), tuple(objections), incomplete)


def _deny(reason: Reason, action: Action, fault: str) -> Verdict:
    return Verdict(denial=Problem(reason, f"goal {action.goal}: {action} {fault}"))


def _erred(label: str, error: str) -> str:
    return f"is refused, as {label} erred: {error}; guard fields that may be absent with has()"


def _is_ours(target: Target) -> bool:
    if target.group == "apiextensions.k8s.io":
        return target.name.endswith(f".{names.GROUP}")
    if target.group == "admissionregistration.k8s.io":
        return target.name.startswith("intentctl-")
    return target.group == names.GROUP


def _facts(court: Court, action: Action) -> Json:
    target = action.target
    facts = {
        "action.verb": action.verb,
        "action.group": target.group,
        "action.kind": target.kind,
        "action.subresource": action.subresource,
        "action.namespace": target.namespace,
        "action.name": target.name,
        "action.capability": action.capability,
        "action.effects": action.effects,
        "action.claims": list(action.claims),
        "action.risk": action.risk,
        "action.reversible": action.reversible,
        "action.namespaceLabels": court.labels.get(target.namespace, {}),
        "action.object": action.new,
        "action.oldObject": action.old,
        "intent.name": court.name,
        "intent.namespace": court.namespace,
        "intent.serviceAccountName": court.account,
        "intent.authors": list(court.authors),
    }
    return {name: value for name, value in facts.items() if value is not None}
