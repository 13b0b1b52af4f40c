"""An Intent's tasks with the decisions over them, from the cluster or from a manifest."""

from collections.abc import Sequence

from intentctl.api.base import Json, Model
from intentctl.client import bundles, recipes
from intentctl.client.contracts import compile_contract
from intentctl.client.errors import ClientError
from intentctl.client.knowledge.answers import Answer, Gaps, query
from intentctl.client.knowledge.dossiers import Dossier, dossier
from intentctl.client.knowledge.tasks import TaskNode, tasks_of
from intentctl.client.session import Session
from intentctl.engine.sources import foreign_outcomes
from intentctl.engine.state import State
from intentctl.engine.wish import Contract


class Gate(Model):
    id: str
    question: str
    pending: bool
    """Whether it is being asked now."""


class Outline(Answer):
    intent: str
    namespace: str
    phase: str | None
    run: int | None
    """None until a run of the present spec has begun."""
    tasks: list[TaskNode]
    """Each after those that it needs. Its decisions include those that name its goal, and have
    yet to be asked."""
    decisions: list[Gate]


@query
async def task_graph(session: Session, intent: str) -> Outline:
    """Every task of an Intent's latest run, with what it needs and how far it has come."""
    gaps = Gaps()
    return _outline(await dossier(session, intent, gaps), gaps)


def written(manifest: Json, namespace: str | None) -> Outline | None:
    """None if it cannot be compiled without the cluster's Recipes, or without its bundles."""
    meta = manifest["metadata"]
    own = meta.get("namespace") or namespace or "default"
    if namespace not in (None, own):
        raise ClientError(f"Intent {meta['name']} names namespace {own}, not {namespace}")
    if foreign_outcomes(manifest["spec"]):
        return None
    contract = compile_contract(meta["name"], own, manifest["spec"])
    return None if contract.lacks else _unrun(_placed(manifest, own), contract, Gaps())


async def expanded(session: Session, manifest: Json, parts: Sequence[Json]) -> Outline:
    session, gaps = session.home(manifest), Gaps()
    intent = _placed(manifest, session.namespace)
    contract = await recipes.contract(session, intent, State(), gaps.unread)
    contract, _ = await bundles.complete(session, intent, State(), contract, parts)
    return _unrun(intent, contract, gaps)


def _placed(manifest: Json, namespace: str) -> Json:
    meta = {"name": manifest["metadata"]["name"], "namespace": namespace, "generation": 1}
    return {"metadata": meta, "spec": manifest["spec"]}


def _unrun(intent: Json, contract: Contract, gaps: Gaps) -> Outline:
    return _outline(Dossier(intent, contract, State(), plan_hidden=False), gaps)


def _outline(about: Dossier, gaps: Gaps) -> Outline:
    tasks = tasks_of(about)
    if about.contract.problem and not tasks:
        raise ClientError(f"Intent {about.name} has no tasks: {about.contract.problem.message}")
    own = about.intent["spec"].get("reservedDecisions") or ()
    asked = {each["id"]: each["question"] for each in about.status.get("pendingDecisions", ())}
    questions = {d.id: d.question for step in about.state.steps.values() for d in step.decisions}
    questions |= {each["id"]: each["question"] for each in own} | asked
    for each in own:
        goals = set(each.get("goals") or ())
        for place, task in enumerate(tasks):
            if task.goal in goals and each["id"] not in task.decisions:
                tasks[place] = task.model_copy(update={"decisions": [*task.decisions, each["id"]]})
    names = [*(each["id"] for each in own), *asked, *(d for task in tasks for d in task.decisions)]
    return gaps.close(
        Outline(
            intent=about.name,
            namespace=about.intent["metadata"]["namespace"],
            phase=about.status.get("phase"),
            run=about.run.number if about.run else None,
            tasks=tasks,
            decisions=[
                Gate(id=name, question=questions.get(name, ""), pending=name in asked)
                for name in dict.fromkeys(names)
            ],
        )
    )
