"""What depends on something, and what changing or revoking it cannot take back."""

from pydantic import Field

from intentctl.api.base import Model
from intentctl.client.knowledge import nodes
from intentctl.client.knowledge.answers import Answer, Gaps, query
from intentctl.client.knowledge.dossiers import Dossier, dossier, objects_of
from intentctl.client.knowledge.nodes import SHARED, NodeId, Relation, object_id
from intentctl.client.knowledge.tasks import part_of, tasks_of
from intentctl.client.knowledge.users import User, users_of
from intentctl.client.session import Session
from intentctl.client.words import clipped
from intentctl.compiler.graph import goal_of
from intentctl.compiler.ordering import downstream
from intentctl.engine.steps import undo_order

_CONSEQUENCES: dict[tuple[str, Relation], str] = {
    ("object", "keeps"): "it puts back the fields that it applied, if they are changed",
    ("object", "touches"): "it reads or writes it in a run, and does not repair it",
    ("capability", "uses"): "its plan is bound to it; calls not yet sent are judged again",
    ("recipe", "uses"): "its run keeps the version that it pinned; a change reaches only a new run",
}


class Dependent(Model):
    node: str
    state: str | None
    relation: Relation
    on: str
    why: str


class Impact(Answer):
    node: str
    namespace: str
    """Only this namespace's Intents were searched."""
    dependents: list[Dependent]
    """The tasks that wait for it, and the Intents that use it or share its objects."""
    objects: list[str] = Field(default_factory=list)
    """Those that it, and the tasks that wait for it, touch."""
    decisions: list[str] = Field(default_factory=list)
    """Those that a change may put to people again."""
    subjects: list[str] = Field(default_factory=list)
    """Whom the Intent says that it affects."""
    undoable: list[str] | None = None
    """The writes that a revocation would take back, in that order. Like `irreversible`, it is
    given for an Intent or a part of one, if the caller can read its plan."""
    irreversible: list[str] | None = None
    """What a revocation would leave, and what cannot be undone once it runs."""


@query
async def impact(session: Session, node: str, limit: int = 50) -> Impact:
    """Before changing or revoking something, see what depends on it, which Intents keep the same
    objects, and what cannot be undone.

    `node` is an Intent's name, goal:INTENT/ID, task:INTENT/ID,
    object:KIND[.GROUP]/[NAMESPACE/]NAME (such as object:Deployment.apps/shop/web),
    capability:NAME or recipe:NAMESPACE/NAME. Nothing is changed.
    """
    root = nodes.parse(node, ("intent", "goal", "task", "object", "capability", "recipe"))
    gaps = Gaps(limit)
    if root.kind not in SHARED:
        return gaps.close(await _of_part(session, root, gaps))
    users = (await users_of(session, [root], gaps))[root]
    users = gaps.first("dependents", sorted(users, key=lambda user: user.relation))
    dependents = [_dependent(user, root) for user in users]
    return gaps.close(Impact(node=str(root), namespace=session.namespace, dependents=dependents))


def _dependent(user: User, on: NodeId) -> Dependent:
    why = _CONSEQUENCES[on.kind, user.relation]
    node = f"intent:{user.name}"
    return Dependent(node=node, state=user.phase, relation=user.relation, on=str(on), why=why)


async def _of_part(session: Session, root: NodeId, gaps: Gaps) -> Impact:
    about = await dossier(session, root.intent, gaps)
    tasks = about.contract.graph.tasks
    own = {id for id in tasks if not root.local or part_of(id, root.local)}
    if root.local and not own and root.local not in about.goals:
        raise nodes.absent(root, [str(about.id(root.kind, id)) for id in tasks], gaps.unread)
    reached = downstream(tasks.values(), own)
    progress = {task.id: task for task in tasks_of(about)}
    dependents = [
        Dependent(
            node=str(about.id("task", id)),
            state=progress[id].state if id in progress else None,
            relation="needs",
            on=str(about.id("task", next(need for need in task.needs if need in reached))),
            why="it reads the outputs" if reached.intersection(task.reads) else "it comes after",
        )
        for id, task in tasks.items()
        if id in reached and id not in own
    ]
    touched = await objects_of(session, about)
    place = {id: number for number, id in enumerate(tasks)}
    in_order = sorted(
        (id for id in touched if goal_of(id) in reached), key=lambda id: place[goal_of(id)]
    )
    objects = list({object_id(o): None for id in in_order for o in touched[id]})
    sharing: list[Dependent] = []
    with gaps.reading("the other Intents, which may share its objects"):
        shared = await users_of(session, objects, gaps, but=about.name)
        sharing = [_dependent(user, one) for one, users in shared.items() for user in users]
    goals = set(filter(None, map(about.goal_of, reached)))
    decisions = {
        d for id, task in progress.items() if goal_of(id) in reached for d in task.decisions
    }
    decisions |= {r.decision.id for r in about.contract.rules.reservations if r.goals & goals}
    scope = reached if root.local else None
    undoable, irreversible = _undo(about, scope)
    return Impact(
        node=str(root),
        namespace=session.namespace,
        dependents=gaps.first("dependents", sharing + dependents),
        objects=gaps.first("objects", map(str, objects)),
        decisions=gaps.first(
            "decisions", (str(about.id("decision", d)) for d in sorted(decisions))
        ),
        subjects=gaps.first(
            "subjects",
            (s.id for s in about.contract.subjects if not s.goals or reached.intersection(s.goals)),
        ),
        undoable=None if about.plan_hidden else gaps.first("undoable", undoable),
        irreversible=None if about.plan_hidden else gaps.first("irreversible", irreversible),
    )


def _undo(about: Dossier, tasks: set[str] | None) -> tuple[list[str], list[str]]:
    """By the engine's own order of undoing. With `tasks`, only what concerns those."""
    state = about.state
    base = state.run.base if state.run else 0
    steps = {key: step for key, step in state.steps.items() if step.run > base and step.effects}
    order, remains = undo_order(steps, judged=True)
    concerned = {key: s for key, s in steps.items() if tasks is None or goal_of(s.task) in tasks}
    done = {undo.action: undo for step in concerned.values() for undo in step.happened}
    writes = {f"{undo.verb} {undo.target}" for undo in done.values()}
    undoable = [
        f"{undo.verb} {undo.target}"
        for key in order
        if key in concerned
        for undo in steps[key].happened
        if undo.reversible
    ]
    left = [line for line in remains if line.partition(": ")[0] in writes]
    coming = {
        f"{shown.title}: once approved, it cannot be undone": None
        for ask in state.asks.values()
        for shown in ask.actions
        if not shown.reversible and shown.action not in done
        if tasks is None or goal_of(shown.task) in tasks
    }
    return undoable, [clipped(line) for line in (*left, *coming)]
