"""The TaskGraph resource: the graph as people see it, with its coverage proof."""

from intentctl.api.graph import Coverage, Covered, TaskGraphSpec, TaskNode
from intentctl.api.intent import IntentSpec
from intentctl.api.outcomes import COMPUTED
from intentctl.compiler.graph import Graph

EVERY_ACTING_TASK = "*"


def prove(spec: IntentSpec, graph: Graph) -> Coverage:
    """Derived from the graph, so that a goal or guard lost in compilation shows as uncovered."""
    acting = {task.id for task in graph.tasks.values() if task.outcome != COMPUTED}
    judged = [EVERY_ACTING_TASK] if acting else []
    checks = {task.id: {c.source for c in task.success} for task in graph.tasks.values()}
    parts = {
        "goals": [(g.id, [g.id] if g.id in graph.tasks else []) for g in spec.goals],
        "nonGoals": [(rule.id, judged) for rule in spec.non_goals],
        "constraints": [(rule.id, judged) for rule in spec.constraints],
        "decisions": [
            (d.id, judged if d.match else [goal for goal in d.goals or () if goal in acting])
            for d in spec.reserved_decisions
        ],
        "success": [
            (f"{goal.id}[{index}]", [goal.id] if source in checks.get(goal.id, ()) else [])
            for goal in spec.goals
            for index, source in enumerate(goal.success)
        ],
    }
    uncovered = [f"{part}/{name}" for part, rows in parts.items() for name, by in rows if not by]
    covered = {part: [Covered(id=name, by=by) for name, by in rows] for part, rows in parts.items()}
    return Coverage.model_validate(covered | {"uncovered": uncovered})


def task_graph(name: str, revision: str, spec: IntentSpec, graph: Graph) -> TaskGraphSpec:
    nodes = [
        TaskNode(id=t.id, outcome=t.outcome, depends_on=list(t.needs), definition=t.definition)
        for t in graph.tasks.values()
    ]
    return TaskGraphSpec(
        intent=name, intent_hash=revision, tasks=nodes, coverage=prove(spec, graph)
    )
