"""Fits a proposal's tasks to an Intent's open goals: those that name no outcome.

Which goal a task supports is only its proposer's claim. So goal-scoped decisions are made to cover
every write, and a goal's success is checked on objects that are read again after its tasks.
"""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import ValidationError

from intentctl.api import outcomes
from intentctl.api.base import Json, explain, seconds
from intentctl.api.intent import Goal, IntentSpec
from intentctl.api.proposal import Proposal, ProposedTask
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler.cel import CHOICE
from intentctl.compiler.cookbook import Cookbook
from intentctl.compiler.expansion import Expansion, Parts, acts, changed, expand, inherit, widened
from intentctl.compiler.goals import listed
from intentctl.compiler.graph import Graph, unique, unknown
from intentctl.compiler.ordering import downstream
from intentctl.compiler.scoping import reads

MAX_COST = 200_000

_NAMES = (
    ".outputs.?objects.orValue([]).map(o, {'apiVersion': o.apiVersion, 'kind': o.kind, 'metadata':"
    " {'name': o.metadata.name, 'namespace': o.metadata.?namespace.orValue('')}})"
)
_SOMETHING = "size(objects) > 0"


def open_goals(spec: IntentSpec) -> dict[str, Goal]:
    found = {goal.id: goal for goal in spec.goals if not goal.outcome}
    if fanned := next(
        (goal.id for goal in found.values() if goal.for_each or goal.proposers or goal.promotes),
        None,
    ):
        raise _refuse(f"goal {fanned}: forEach, proposers and promotes need an outcome")
    for goal in found.values():
        if not goal.description or goal.inputs or goal.alternatives:
            fault = "give it an outcome; one left open has a description, and no inputs"
            raise ProblemError(Reason.INVALID_SPEC, f"goal {goal.id}: {fault}")
    return found


def outline(spec: IntentSpec) -> IntentSpec:
    """The spec with a stand-in for each open goal, so that the rest of it can be checked."""
    standing = {"outcome": outcomes.OBSERVED, "inputs": {"objects": []}}
    return changed(spec, goals=[g if g.outcome else changed(g, **standing) for g in spec.goals])


def _refuse(why: str) -> ProblemError:
    return ProblemError(Reason.INVALID_SPEC, why)


def bound(stored: Json, spec: IntentSpec, uid: str, revision: str) -> Proposal:
    """The proposal in a TaskGraph's spec, if it was made for exactly this Intent."""
    try:
        proposal = Proposal.parse(stored.get("proposal"))
    except ValidationError as error:
        raise _refuse(explain(error, "spec.proposal")) from None
    account = spec.account
    if proposal.intent_uid != uid:
        raise _refuse(f"it is for another Intent of this name; the uid is now {uid}")
    if stored.get("intentHash") != revision:
        raise _refuse(f"it is for another revision; the intentHash is now {revision}")
    if proposal.service_account_name != account:  # admission checked `use` on the one it names
        raise _refuse(f"it must name the Intent's service account, {account}")
    if not proposal.proposer:
        raise _refuse("it names no proposer")
    return proposal


def fitted(spec: IntentSpec, proposal: Proposal, name: str, book: Cookbook) -> Expansion:
    """Raises ProblemError with the reason if the proposal does not cover the Intent."""
    goals, tasks = open_goals(spec), proposal.tasks
    _check_support(spec, goals, tasks)
    proposed = [_as_goal(task, [goals[goal] for goal in task.supports]) for task in tasks]
    expansion = expand(changed(spec, goals=[*proposed, *outline(spec).goals]), book)
    flat = {goal.id: goal for goal in expansion.spec.goals}
    under = {task.id: (task.id, *expansion.parts.get(task.id, ())) for task in tasks}
    parts = {
        goal: tuple(part for task in tasks if goal in task.supports for part in under[task.id])
        for goal in goals
    }
    for decision in spec.reserved_decisions:
        for goal in decision.goals or ():
            if goal in goals and not any(_writes(flat[part]) for part in parts[goal]):
                fault = f"no task that supports {goal} changes anything for its owners to decide"
                raise _refuse(f"decision {decision.id} is not kept: {fault}")
    flat |= {goal: _closing(flat[goal], [flat[part] for part in parts[goal]]) for goal in goals}
    writes = [part for below in under.values() for part in below if _writes(flat[part])]
    flat |= {check.id: check for check in _second_checks(spec, flat, parts, writes)}
    decisions = [
        changed(d, goals=[*(goal for goal in d.goals if goal not in goals), *writes])
        if d.goals
        else d
        for d in expansion.spec.reserved_decisions
    ]
    whole = changed(expansion.spec, goals=list(flat.values()), reserved_decisions=decisions)
    return replace(
        expansion,
        spec=widened(whole, parts),
        parts={**expansion.parts, **parts},
        origins=expansion.origins | dict.fromkeys(goals, f"by TaskGraph {name}"),
    )


def check_choices(outlined: Graph, graph: Graph, spec: IntentSpec) -> None:
    """Refuses a proposal that puts a choice before work that the author's graph has it wait for.

    What waits for a write that the decision covers comes after it under any proposal.
    """
    for decision in spec.reserved_decisions:
        if (name := CHOICE + decision.id) not in outlined.tasks:
            continue
        if lost := set(outlined.tasks[name].needs) - set(graph.tasks[name].needs):
            lost &= downstream(graph.tasks.values(), {name})
            lost -= downstream(graph.tasks.values(), set(decision.goals or ()))
        if lost:
            fault = f"it is asked after {min(lost)}, so no task before that may wait for it"
            raise _refuse(f"decision {decision.id} is not kept: {fault}")


def _second_checks(
    spec: IntentSpec, flat: dict[str, Goal], parts: Parts, writes: list[str]
) -> list[Goal]:
    """Another goal's task may overwrite what a goal checked, so it is checked after all writes.

    A goal that the author put before another is a stage, which the later one may undo.
    """
    stages = {need for goal in spec.goals for need in goal.depends_on}
    stages |= {goal.id for goal in spec.goals if goal.serves}
    every = set(writes)
    exposed = [
        flat[name]
        for name in sorted(parts.keys() - stages)
        if flat[name].outcome == outcomes.OBSERVED and not every.issubset(parts[name])
    ]
    if len(exposed) * len(writes) > MAX_COST:
        raise _too_costly(f"checking {len(exposed)} goals again after {len(writes)} writes")
    checks = []
    for goal in exposed:
        needs = [goal.id, *writes]
        if any(reads(source, "decisions") for source in (goal.when or "", *goal.success)):
            # A choice waits for what its readers need directly, which must not be every write.
            gate = Goal(id="writes", outcome=outcomes.COMPUTED)
            checks.append(changed(gate, id=f"{goal.id}.(writes)", depends_on=needs))
            needs = [checks[-1].id]
        checks.append(changed(goal, id=f"{goal.id}.(again)", depends_on=needs, serves=None))
    return checks


def _too_costly(what: str) -> ProblemError:
    message = f"{what} costs more than {MAX_COST}; use fewer tasks or supports, or split the Intent"
    return ProblemError(Reason.LIMIT_EXCEEDED, message)


def _lists_nothing(task: ProposedTask) -> bool:
    """An empty list still acts if it prunes."""
    model, inputs = outcomes.INPUTS.get(task.outcome), task.inputs
    if not (model and "objects" in model.model_fields and isinstance(inputs.get("objects"), list)):
        return False
    return not (listed(inputs) or inputs.get("prune"))


def _writes(goal: Goal) -> bool:
    return acts(goal) and (goal.outcome != outcomes.OBSERVED or bool(goal.alternatives))


def _check_support(spec: IntentSpec, goals: dict[str, Goal], tasks: list[ProposedTask]) -> None:
    unique("task", tasks)
    taken = {goal.id for goal in spec.goals}
    for task in tasks:
        if task.id in taken:
            raise _refuse(f"task {task.id}: a goal of the Intent has this id")
        for goal in task.supports:
            if goal not in goals:
                raise _refuse(f"task {task.id}: supports: {unknown(goal, goals, 'open goal')}")
        if _lists_nothing(task):
            raise _refuse(f"task {task.id}: objects is empty, so it reads and changes nothing")
    cost = {
        name: 20 + len(goal.depends_on) + len(goal.serves or ()) + len(goal.when or "")
        for name, goal in goals.items()
    }
    if sum(cost[goal] for task in tasks for goal in task.supports) > MAX_COST:
        raise _too_costly("binding the tasks to the goals that they support")
    supported = {
        goal for task in tasks if task.outcome not in outcomes.PURE for goal in task.supports
    }
    if missing := [goal for goal in goals if goal not in supported]:
        raise _refuse(f"no task that reads or changes anything supports {', '.join(missing[:10])}")


def _as_goal(task: ProposedTask, supported: Sequence[Goal]) -> Goal:
    """It is bound by each goal that it supports, and spared the undo only if all of them are."""
    goal = Goal(**task.model_dump(exclude={"supports"}))
    for end in supported:
        before = [need for need in end.depends_on if need not in task.supports]
        goal = inherit(goal, changed(end, depends_on=before))
    timeouts = [end.timeout for end in supported if end.timeout]
    return changed(
        goal,
        keep=all(end.keep for end in supported),
        timeout=min(timeouts, key=seconds, default=task.timeout),
    )


def _closing(goal: Goal, parts: list[Goal]) -> Goal:
    """What stands for an open goal. No value that a task computed can reach its success."""
    needs = [*goal.depends_on, *(part.id for part in parts)]
    if not (goal.success or goal.wait):
        return changed(goal, outcome=outcomes.COMPUTED, inputs={}, depends_on=needs)
    lists = [
        {"kind": "List", "items": f"${{{{ goals['{part.id}']{_NAMES} }}}}"}
        for part in parts
        if all(way.outcome in outcomes.LIVE for way in (part, *(part.alternatives or ())))
    ]
    read = any(reads(check, "objects", "outputs") for check in goal.success)
    about_objects = read or bool(goal.wait)
    if about_objects and not lists:
        how = "its success reads" if read else "it waits for"
        fault = f"{how} objects, and no task that supports it applies or reads any"
        raise _refuse(f"goal {goal.id}: {fault}")
    success = [*goal.success, *[_SOMETHING] * about_objects]
    return changed(goal, inputs={"objects": lists}, depends_on=needs, success=success)
