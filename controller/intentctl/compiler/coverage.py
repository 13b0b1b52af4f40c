"""The TaskGraph resource: the graph as people see it, with its coverage proof."""

from intentctl.api.graph import Coverage, Covered, TaskGraphSpec, TaskNode
from intentctl.api.intent import IntentSpec
from intentctl.api.outcomes import PURE
from intentctl.compiler.cel import CHOICE
from intentctl.compiler.expansion import Expansion, Parts
from intentctl.compiler.graph import DECIDED, Graph
from intentctl.compiler.invariants import LAST_CHECK

EVERY_ACTING_TASK = "*"


def prove(spec: IntentSpec, graph: Graph, under: Parts | None = None) -> Coverage:
    """Derived from the graph, so that a goal or guard lost in compilation shows as uncovered."""
    acting = {task.id for task in graph.tasks.values() if task.outcome not in (*PURE, DECIDED)}
    asks = {task.id for task in graph.tasks.values() if task.outcome not in PURE}
    judged = [EVERY_ACTING_TASK] if acting else []
    checks = {task.id: {c.source for c in task.success} for task in graph.tasks.values()}
    supporters = {goal.id: [goal.id] * (goal.id in graph.tasks) for goal in spec.goals}
    for task in graph.tasks.values():
        for end in task.serves:
            supporters[end].append(task.id)
    for goal, below in (under or {}).items():
        supporters[goal] += [task for task in below if task in graph.tasks]
    parts = {
        "goals": list(supporters.items()),
        "nonGoals": [(rule.id, judged) for rule in spec.non_goals],
        "constraints": [(rule.id, judged) for rule in spec.constraints],
        "decisions": [
            (
                d.id,
                judged if d.match else [t for t in (*(d.goals or ()), CHOICE + d.id) if t in asks],
            )
            for d in spec.reserved_decisions
        ],
        "invariants": [(rule.id, [EVERY_ACTING_TASK, LAST_CHECK]) for rule in spec.invariants],
        "success": [
            (f"{goal.id}[{index}]", [goal.id] if source in checks.get(goal.id, ()) else [])
            for goal in spec.goals
            for index, source in enumerate(goal.success)
        ],
    }
    uncovered = [f"{part}/{name}" for part, rows in parts.items() for name, by in rows if not by]
    # A means that succeeds does not show that its end was reached.
    uncovered += [
        f"success/{goal}"
        for goal, by in supporters.items()
        if by[1:] and goal not in acting and not checks[goal] and goal not in (under or {})
    ]
    covered = {part: [Covered(id=name, by=by) for name, by in rows] for part, rows in parts.items()}
    return Coverage.model_validate(covered | {"uncovered": uncovered})


def task_graph(name: str, revision: str, expansion: Expansion, graph: Graph) -> TaskGraphSpec:
    spec = expansion.spec
    subjects = [(subject.id, set(subject.goals or ())) for subject in spec.affected_subjects]
    nodes = [
        TaskNode(
            id=task.id,
            outcome=task.outcome,
            depends_on=list(task.needs),
            affects=[who for who, goals in subjects if task.id in goals or not goals] or None,
            serves=list(task.serves) or None,
            expanded=expansion.origins.get(task.id),
            definition=task.definition,
        )
        for task in graph.tasks.values()
    ]
    return TaskGraphSpec(
        intent=name, intent_hash=revision, tasks=nodes, coverage=prove(spec, graph, expansion.parts)
    )
