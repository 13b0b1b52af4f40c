"""One Intent with its plan, compiled as its latest run saw it."""

from dataclasses import dataclass
from functools import cached_property

from intentctl.api.base import Json
from intentctl.client import histories, keys, recipes
from intentctl.client.errors import ClientError
from intentctl.client.knowledge.answers import Gaps
from intentctl.client.knowledge.nodes import Identity, Kind, NodeId, identity_of, node_id
from intentctl.client.session import Session
from intentctl.client.statuses import current_status
from intentctl.cluster.discovery import Discovery
from intentctl.cluster.sharing import together
from intentctl.compiler.fans import grown
from intentctl.compiler.graph import Graph, goal_of, revision
from intentctl.compiler.manifests import group_of
from intentctl.engine.state import Run, State
from intentctl.engine.wish import Contract
from intentctl.engine.work import Outputs, work_of
from intentctl.governance.history import History
from intentctl.governance.proofs import faults
from intentctl.governance.verification import Fault, flaws

UNBOUND = "(none)"


@dataclass(frozen=True)
class Dossier:
    intent: Json
    contract: Contract
    state: State
    plan_hidden: bool

    @property
    def name(self) -> str:
        return str(self.intent["metadata"]["name"])

    @property
    def status(self) -> Json:
        return current_status(self.intent)

    @property
    def run(self) -> Run | None:
        """The latest run, if it is of the spec as it now is."""
        run = self.state.run
        return run if run and self.contract.made(run.revision, run.basis) else None

    @cached_property
    def work(self) -> Graph:
        """The tasks of that run, or else those that the spec compiles to."""
        return (
            work_of(self.contract, self.run, self.state.results)
            if self.run
            else self.contract.graph
        )

    @cached_property
    def goals(self) -> dict[str, Json]:
        return {goal["id"]: goal for goal in self.intent["spec"].get("goals", ())}

    def goal_of(self, task: str) -> str | None:
        """None for a task that the controller added."""
        return goal if (goal := goal_of(task).partition(".")[0]) in self.goals else None

    def id(self, kind: Kind, *parts: object) -> NodeId:
        return node_id(kind, self.name, *parts)


async def dossier(session: Session, name: str, gaps: Gaps) -> Dossier:
    intent = await session.intent(name)
    plan = await session.plan(intent)
    state = plan[1] if plan else State()
    forbidden = not plan and not await session.may("get", "capabilityplans", name)
    lost = not plan and bool(intent.get("status", {}).get("run"))
    if forbidden:
        gaps.unread.append(f"the plan of Intent {name}, with its tasks' states: no right to read")
    elif lost:
        gaps.unread.append(f"the plan of Intent {name}: it is missing or damaged")
    if state.run and state.run.revision == revision(intent["spec"]):
        contract = recipes.pinned(intent, state)
    else:
        contract = await recipes.contract(session, intent, state, gaps.unread)
    if contract.problem:
        gaps.unread.append(f"the tasks of Intent {name}: {contract.problem.message}")
    return Dossier(intent, contract, state, forbidden or lost)


async def objects_of(session: Session, about: Dossier) -> dict[str, list[Identity]]:
    """By task: the objects that it was seen to touch, or else those that it names."""
    graph, results = grown(about.contract.graph, Outputs(about.state.results)), about.state.results
    seen = {id: results[id].targets for id in graph.tasks if about.run and id in results}
    named = {id: task.names for id, task in graph.tasks.items() if id not in seen}
    versions = list({name.api_version for names in named.values() for name in names})
    listings = await together(map(Discovery(session.connection).kinds, versions))
    namespaced = {key: scoped for key, (_, scoped) in graph.kinds.items()} | {
        (group_of(version), kind): resource["namespaced"]
        for version, kinds in zip(versions, listings, strict=True)
        for kind, resource in kinds.items()
    }
    return {id: [identity_of(t) for t in targets] for id, targets in seen.items()} | {
        id: [
            (n.group, n.kind, n.namespace * namespaced.get((n.group, n.kind), True), n.name)
            for n in names
        ]
        for id, names in named.items()
    }


async def history_of(session: Session, name: str, intent: Json | None) -> History | None:
    """That of this very Intent; with none, that of the last one which had the name."""
    for cached in (True, False):
        found = await histories.in_cluster(session, name, cached=cached)
        own = [h for h in found if not intent or h.intent_uid == intent["metadata"]["uid"]]
        if own and not flaws(own[-1]):  # a flaw may be only the cache's delay
            break
    return own[-1] if own else None


async def checked(session: Session, history: History, gaps: Gaps) -> tuple[list[Fault], bool]:
    """A history's faults, and whether its signatures could be checked."""
    try:
        with gaps.reading("the controller's public keys, so no signature was checked"):
            return faults(history, await keys.published(session, session.system)), True
    except ClientError as error:
        gaps.unread.append(f"no signature was checked: {error}")
    return flaws(history), False


def capabilities_of(state: State) -> dict[str, str]:
    """By task. A plan does not bind a task that was carried over; its step may still tell."""
    chosen = {
        task: candidate.capability
        for task, candidates in state.candidates.items()
        for candidate in candidates
        if candidate.verdict == "chosen"
    }
    called = {
        step.task: undo.target.name
        for step in sorted(state.steps.values(), key=lambda step: step.run)
        for undo in step.happened
        if undo.verb == "call"
    }
    return (
        called
        | chosen
        | {
            task: binding.capability.partition("@")[0]
            for binding in state.plan.bindings
            for task in binding.tasks
            if binding.capability != UNBOUND
        }
    )
