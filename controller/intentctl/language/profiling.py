"""Compiles a drafted spec, and says what it may do. It needs no cluster, so it says the most."""

from collections.abc import Iterator
from typing import Any, get_args

from intentctl.api import outcomes
from intentctl.api.base import Json, RiskLevel
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler.actions import (
    CAPABILITY_PREFIX,
    RISKS,
    Action,
    Method,
    Target,
    Verb,
    call_of,
)
from intentctl.compiler.graph import Task
from intentctl.compiler.hashing import canonical
from intentctl.engine.sources import Sources
from intentctl.engine.wish import compile_contract
from intentctl.governance.judge import Court, judge
from intentctl.governance.rules import Rules
from intentctl.language.comparing import Profile
from intentctl.language.menu import Menu

_MOST_PERMISSIONS = 40
_BREACHES = Reason.NON_GOAL_VIOLATED, Reason.CONSTRAINT_VIOLATED
_STILL_OPEN = Reason.AWAITING_PROPOSAL, Reason.AWAITING_BUNDLE
_POWERFUL = {"Namespace", "Node", "PersistentVolume", "Secret", "ServiceAccount"}
_GOVERNING = {"rbac.authorization", "admissionregistration", "apiextensions", "apiregistration"}


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict) and (value or not path):
        for key, item in value.items():
            yield from leaves(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and value:
        for number, item in enumerate(value):
            yield from leaves(item, f"{path}[{number}]")
    else:
        yield path, value


def profile(spec: Json, menu: Menu, *, judged: bool = False) -> Profile:
    """Raises ProblemError if the compiler refuses the spec or, if `judged`, its own rules do."""
    whole = spec | {"authorization": {"serviceAccountName": "any"}}
    contract = compile_contract("draft", menu.namespace, whole, Sources(menu.recipes))
    if contract.problem and contract.problem.reason in _STILL_OPEN:
        return Profile(spec, (), {}, ("not known yet",), "High", True, ("its steps are not known",))
    if contract.problem:
        raise ProblemError(contract.problem.reason, contract.problem.message)
    tasks = [way for task in contract.graph.tasks.values() for way in (task, *task.others)]
    acting = [task for task in tasks if task.outcome not in (*outcomes.PURE, outcomes.DECIDED)]
    for task in acting if judged else ():
        _judge(task, contract.rules, menu)
    risk = RISKS[max((RISKS.index(_risk(task, menu)) for task in acting), default=0)]
    final = any(_irreversible(task, menu) for task in acting)
    hazards = ["it may not be possible to undo"] * final
    hazards += [hazard for task in acting for hazard in _hazards(task, menu)]
    permissions = sorted({line[:200] for task in acting for line in _permissions(task, menu)})
    if (more := len(permissions) - _MOST_PERMISSIONS) > 0:
        permissions[_MOST_PERMISSIONS:] = [f"and {more} more"]
    return Profile(
        spec,
        tuple(goal["outcome"] for goal in spec["goals"]),
        {
            f"{goal['id']}.{path}": canonical(value).decode()
            for goal in spec["goals"]
            for path, value in leaves(goal.get("inputs", {}))
        },
        tuple(permissions),
        risk,
        final,
        tuple(dict.fromkeys(hazards)),
    )


def _verbs(task: Task, menu: Menu) -> frozenset[str]:
    if task.outcome not in menu.outcomes:
        raise ProblemError(Reason.NO_CAPABILITY, f"goal {task.id}: nothing provides {task.outcome}")
    return menu.outcomes[task.outcome].verbs


def _irreversible(task: Task, menu: Menu) -> bool:
    if (verbs := _verbs(task, menu)) == {"get"}:
        return False
    declared = task.irreversible or menu.outcomes[task.outcome].irreversible
    return declared or "delete" in verbs or any(name.kind == "Secret" for name in task.names)


def _risk(task: Task, menu: Menu) -> RiskLevel:
    if _irreversible(task, menu):
        return "High"
    if task.outcome not in outcomes.INPUTS:
        calls = (call_of(task.id, offer, None) for offer in menu.offers.get(task.outcome, ()))
        return max((call.risk for call in calls), key=RISKS.index, default="High")
    return "None" if task.outcome == outcomes.OBSERVED else "Medium"


def _hazards(task: Task, menu: Menu) -> Iterator[str]:
    if "delete" in (verbs := _verbs(task, menu)):
        yield "it deletes"
    for name in task.names if verbs != {"get"} else ():
        if name.kind in _POWERFUL or name.group.removesuffix(".k8s.io") in _GOVERNING:
            yield f"it changes a {name.kind[:63]}"
        elif name.namespace != menu.namespace:
            yield f"it reaches outside {menu.namespace}"


def _judge(task: Task, rules: Rules, menu: Menu) -> None:
    """Refuses a task that breaks the spec's own rules, whichever of its verbs it comes to use."""
    court = Court("draft", menu.namespace, "any", (), (rules,), {})
    for name in task.names if task.settled else ():
        target = Target(name.api_version, name.kind, "", name.namespace, name.name)
        method: Method = "evict" if task.outcome == outcomes.EVICTED else "apply"
        way = CAPABILITY_PREFIX + task.outcome
        verbs = [verb for verb in get_args(Verb) if verb in _verbs(task, menu)]
        actions = (Action(task.id, way, verb, method, target, old=None) for verb in verbs)
        denials = [judge(court, action).denial for action in actions]
        if denials[0] and all(denial and denial.reason in _BREACHES for denial in denials):
            raise ProblemError(denials[0].reason, denials[0].message.partition("; ")[0])


def _permissions(task: Task, menu: Menu) -> Iterator[str]:
    verbs = " or ".join(sorted(_verbs(task, menu)))
    if task.outcome not in outcomes.INPUTS:
        for offer in menu.offers.get(task.outcome, ()):
            yield f"use Capability {offer.name}"
            yield from offer.spec.effects
    elif not task.names:
        yield "run a Job" if task.outcome == outcomes.JOB else f"{verbs} objects found later"
    for name in task.names:
        elsewhere = f" in {name.namespace}" if name.namespace not in ("", menu.namespace) else ""
        yield f"{verbs} {name.kind} {name.name}{elsewhere}"
