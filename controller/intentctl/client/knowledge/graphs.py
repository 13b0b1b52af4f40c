"""Builds the nodes and edges of one Intent."""

from collections import defaultdict

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.client.knowledge.dossiers import Dossier
from intentctl.client.knowledge.guards import Guard, guards_in
from intentctl.client.knowledge.nodes import (
    Identity,
    NodeId,
    Relation,
    identity_of,
    node_id,
    object_id,
    parse,
)
from intentctl.client.knowledge.tasks import tasks_of
from intentctl.client.reading import readable
from intentctl.client.statuses import current_status
from intentctl.client.words import clipped
from intentctl.compiler.actions import Target
from intentctl.compiler.graph import goal_of
from intentctl.compiler.hashing import canonical
from intentctl.governance import ledger
from intentctl.governance.history import History
from intentctl.runtime.standing import keeps

_LABEL = 120


class Graph:
    def __init__(self) -> None:
        self.nodes: dict[NodeId, tuple[str | None, str | None]] = {}
        """Each node's label and state."""
        self.edges: dict[tuple[NodeId, Relation, NodeId], None] = {}
        self.around: dict[NodeId, list[NodeId]] = defaultdict(list)

    def add(self, node: NodeId, label: str | None = None, state: str | None = None) -> NodeId:
        old = self.nodes.get(node, (None, None))
        self.nodes[node] = clipped(label, _LABEL) if label else old[0], state or old[1]
        return node

    def link(self, source: NodeId, relation: Relation, target: NodeId) -> None:
        self.edges[self.add(source), relation, self.add(target)] = None
        self.around[source].append(target)
        self.around[target].append(source)

    def add_intent(self, intent: Json) -> NodeId:
        status, spec = current_status(intent), intent["spec"]
        node = node_id("intent", intent["metadata"]["name"])
        self.add(node, status.get("summary"), status.get("phase"))
        if earlier := spec.get("supersedes"):
            self.link(node, "supersedes", node_id("intent", earlier))
        return node

    def add_guard(self, guard: Guard, intent: NodeId) -> None:
        node = self.add(parse(guard.node), guard.says or canonical(guard.terms).decode())
        self.link(node, "guards", intent)

    def add_plan(self, about: Dossier, objects: dict[str, list[Identity]]) -> None:
        intent = self.add_intent(about.intent)
        for name, goal in about.goals.items():
            label = goal.get("description") or goal.get("outcome")
            self.link(intent, "has", self.add(about.id("goal", name), label))
        for name, goal in about.goals.items():
            for need in filter(about.goals.__contains__, goal.get("dependsOn", ())):
                self.link(about.id("goal", name), "needs", about.id("goal", need))
        for guard in guards_in(about.intent["spec"], intent):
            self.add_guard(guard, intent)
        for decision in about.intent["spec"].get("reservedDecisions", ()):
            for name in filter(about.goals.__contains__, decision.get("goals", ())):
                self.link(about.id("decision", decision["id"]), "reserves", about.id("goal", name))
        self._add_tasks(about, intent)
        kept = keeps(about.intent)
        for name, identities in objects.items():
            task = about.contract.graph.tasks[goal_of(name)]
            node = about.id("task", name)
            if name not in about.work.tasks:  # the latest run is a repair or a revocation
                self.add(node, task.outcome)
                owner = about.goal_of(name)
                self.link(about.id("goal", owner) if owner else intent, "has", node)
            for identity in identities:
                self.link(node, "touches", object_id(identity))
                applies = kept and task.outcome == outcomes.APPLIED
                self.link(intent, "keeps" if applies else "touches", object_id(identity))
        for key, pin in about.contract.pins.items():
            if key == f"{pin.get('namespace')}/{pin.get('name')}":
                version = f"{pin['spec']['provides']} {pin['spec']['version']}"
                self.link(intent, "uses", self.add(node_id("recipe", key), version))
                for name, origin in about.contract.origins.items():
                    if f" Recipe {key} " in origin:
                        self.link(about.id("task", name), "uses", node_id("recipe", key))
        self._add_actions(about, intent)

    def _add_tasks(self, about: Dossier, intent: NodeId) -> None:
        for task in tasks_of(about):
            node = self.add(about.id("task", task.id), task.outcome, task.state)
            self.link(about.id("goal", task.goal) if task.goal else intent, "has", node)
            if task.id == task.goal:
                self.add(about.id("goal", task.id), state=task.state)
            for need in task.needs:
                self.link(node, "needs", about.id("task", need))
            if task.capability:
                self.link(node, "uses", node_id("capability", task.capability))
                self.link(intent, "uses", node_id("capability", task.capability))
            for decision in task.decisions:
                self.link(about.id("decision", decision), "reserves", node)

    def _add_actions(self, about: Dossier, intent: NodeId) -> None:
        def action(task: str, id: str, title: str, target: Target, state: str) -> NodeId:
            node = self.add(about.id("action", ledger.short(id)), title, state)
            self.link(about.id("task", task), "performs", node)
            if target.kind:
                self.link(node, "touches", object_id(identity_of(target)))
            return node

        state = about.state
        for name, ask in (state.asks | state.attestations).items():
            decision = self.add(about.id("decision", name), ask.decision.question)
            self.link(decision, "guards", intent)
            for shown in ask.actions:
                node = action(shown.task, shown.action, shown.line(), shown.target, "Reserved")
                self.link(decision, "reserves", node)
        for step in state.steps.values():
            for undo in step.happened:
                title = f"{undo.verb} {undo.target}"
                node = action(step.task, undo.action, title, undo.target, "Performed")
                for passed in step.decisions:
                    decision = self.add(about.id("decision", passed.id), passed.question)
                    self.link(decision, "guards", intent)
                    self.link(decision, "reserves", node)
        for pending in about.status.get("pendingDecisions", ()):
            decision = self.add(about.id("decision", pending["id"]), pending["question"], "Pending")
            self.link(decision, "guards", intent)
            for field, standing in (("votes", "Counted"), ("ignoredVotes", "Ignored")):
                for vote in pending.get(field, ()):
                    label = ": ".join(filter(None, (vote["user"], vote.get("why"))))
                    node = self.add(about.id("vote", vote["approval"]), label, standing)
                    self.link(node, "votesOn", decision)

    def add_history(self, history: History) -> None:
        name = history.intent
        intent = node_id("intent", name)
        with readable(history):
            for entry in history.bare.values():
                run, event = node_id("run", name, entry["run"]), entry["event"]
                if event in ledger.ANCHORS:
                    self.link(intent, "has", self.add(run, entry["cause"], "Open"))
                elif ledger.ends_run(entry):
                    self.link(intent, "has", self.add(run, state=event.removeprefix("Run")))
                elif event in ("Approved", "Rejected"):
                    self._add_verdict(name, entry)
            for record in history.sealed:
                label = f"entries {record.first} to {record.end - 1}"
                node = self.add(node_id("record", name, record.name), label)
                places = history.bare.keys() & range(record.first, record.end)
                for number in sorted({history.bare[place]["run"] for place in places}):
                    self.link(node, "seals", node_id("run", name, number))

    def _add_verdict(self, name: str, entry: Json) -> None:
        decision = node_id("decision", name, entry["cause"])
        if self.nodes.get(decision, (None, None))[1] != "Pending":
            self.add(decision, state=entry["event"])
        self.link(node_id("run", name, entry["run"]), "asks", decision)
        for vote in entry["evidence"].get("votes", ()):
            node = self.add(node_id("vote", name, vote["approval"]), vote["user"], entry["event"])
            self.link(node, "votesOn", decision)
