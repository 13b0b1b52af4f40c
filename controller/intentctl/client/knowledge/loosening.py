"""The ways in which one spec guards less than another."""

from collections.abc import Iterator
from math import inf

from intentctl.api.base import seconds
from intentctl.api.intent import Goal, IntentSpec
from intentctl.api.rules import Budget, Effects
from intentctl.compiler.actions import RISKS
from intentctl.compiler.graph import Graph
from intentctl.compiler.planner import DEFAULT_ESCALATIONS
from intentctl.governance.amendments import Owed, weakenings
from intentctl.governance.rules import intent_rules

_REWRITTEN = "is rewritten, and may permit more"


def loosened(old: IntentSpec, new: IntentSpec) -> list[str]:
    """Expressions cannot be compared, so one that is rewritten counts as looser."""
    checks = _rules, _decisions, _limits, _goals, _questions
    return [line for check in checks for line in check(old, new)]


def _rules(old: IntentSpec, new: IntentSpec) -> Iterator[str]:
    def tests(spec: IntentSpec) -> dict[str, object]:
        return (
            {f"non-goal {rule.id}": rule.match for rule in spec.non_goals}
            | {f"constraint {rule.id}": rule.rule for rule in spec.constraints}
            | {f"invariant {rule.id}": (rule.rule, rule.objects) for rule in spec.invariants}
        )

    now = tests(new)
    for name, test in tests(old).items():
        if now.get(name) != test:
            yield f"{name} {_REWRITTEN if name in now else 'is removed'}"
    constraints = {rule.id: rule for rule in new.constraints}
    for was in old.constraints:
        if (rule := constraints.get(was.id)) and rule.strength == "Soft":
            if was.strength == "Hard":
                yield f"constraint {rule.id} is Soft, and no longer refuses anything"
            elif (rule.weight or 1) < (was.weight or 1):
                yield f"constraint {rule.id} weighs less"


def _decisions(old: IntentSpec, new: IntentSpec) -> Iterator[str]:
    written = {decision.id: decision.dump() for decision in new.reserved_decisions}
    for was in intent_rules(old, Graph()).reservations:
        for fault in weakenings(Owed(was.decision, was.written, ()), written.get(was.decision.id)):
            yield f"decision {was.decision.id}: {fault}"


def _limits(old: IntentSpec, new: IntentSpec) -> Iterator[str]:
    if (account := new.account) != old.account:
        yield f"it runs as another service account, {account}, which may have more rights"
    if new.schedule and new.schedule != old.schedule:
        yield "it recurs, on a schedule that it did not have"
    if new.supersedes not in (None, old.supersedes):
        yield f"it stops Intent {new.supersedes} for good"
    was, now = old.effects or Effects(), new.effects or Effects()
    if was.allowed is not None and now.allowed is None:
        yield "effects are no longer limited to a list"
    elif was.allowed is not None:
        yield from (f"effect {e} is allowed" for e in now.allowed or () if e not in was.allowed)
    yield from (
        f"effect {e} is no longer denied" for e in was.denied or () if e not in (now.denied or ())
    )
    ceilings = [spec.risk.ceiling if spec.risk else RISKS[-1] for spec in (old, new)]
    if RISKS.index(ceilings[1]) > RISKS.index(ceilings[0]):
        yield f"the risk ceiling rises from {ceilings[0]} to {ceilings[1]}"
    before, after = _bounds(old), _bounds(new)
    for name, bound in before.items():
        if after[name] > bound:
            yield f"{name} {'is removed' if after[name] == inf else 'is raised'}"
    if (old.termination.on_failure, new.termination.on_failure) == ("Compensate", "Hold"):
        yield "a failed run is no longer undone"


def _bounds(spec: IntentSpec) -> dict[str, float]:
    budget, deadline = spec.budget or Budget(), spec.termination.deadline
    return {
        "the budget's cost": inf if budget.cost is None else budget.cost,
        "the budget's escalations": DEFAULT_ESCALATIONS
        if budget.escalations is None
        else budget.escalations,
        "the deadline": seconds(deadline) if deadline else inf,
    }


def _goals(old: IntentSpec, new: IntentSpec) -> Iterator[str]:
    earlier = {goal.id: goal for goal in old.goals}
    for goal in new.goals:
        was = earlier.pop(goal.id, None) or Goal(id=goal.id)
        found = {
            "a success condition is removed or rewritten": set(was.success) - set(goal.success),
            "it no longer waits for readiness": was.wait and not goal.wait,
            "its condition is removed or rewritten": was.when and was.when != goal.when,
            "it no longer waits for a goal": set(was.depends_on) - set(goal.depends_on),
            "it is no longer marked irreversible": was.irreversible and not goal.irreversible,
            "it is never undone": goal.keep and not was.keep,
            "it takes fields from other owners": _turned_on("takeOwnership", was, goal),
            "it deletes objects that leave the spec": _turned_on("prune", was, goal),
        }
        yield from (f"goal {goal.id}: {fault}" for fault, holds in found.items() if holds)
    for was in earlier.values():
        if was.success or was.wait or was.when or was.irreversible:
            yield f"goal {was.id} is removed or renamed, and its own checks with it"


def _questions(old: IntentSpec, new: IntentSpec) -> Iterator[str]:
    def waiting(spec: IntentSpec) -> dict[str, set[str]]:
        unanswered = (q for q in spec.open_questions if q.id not in (spec.answers or {}))
        return {q.id: set(q.blocks or ()) for q in unanswered if not q.assume}

    now = waiting(new)
    for name, held in waiting(old).items():
        if held - now.get(name, set()):
            yield f"question {name} no longer holds back all that it did"


def _turned_on(option: str, old: Goal, new: Goal) -> bool:
    return bool(new.inputs.get(option) and not old.inputs.get(option))
