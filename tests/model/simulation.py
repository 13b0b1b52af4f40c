"""The pure core, driven by hand: every command waits until a test lets it happen.

The world is a few named values. Nothing here stands in for the API server's behaviour, which
tests/cluster covers; it gives the engine, the judge and the codec every order of events.
"""

from dataclasses import dataclass, replace
from itertools import count

import orjson

from intentctl.compiler.actions import Action, Preview, Target
from intentctl.compiler.graph import DECIDED
from intentctl.engine import codec, messages
from intentctl.engine.machine import advance, halted
from intentctl.engine.questions import question
from intentctl.engine.state import State
from intentctl.engine.turn import Machine, authors
from intentctl.engine.wish import Wish, compile_contract
from intentctl.engine.work import RESTORED, UNDO_PREFIX, carries, kept
from intentctl.governance import ledger
from intentctl.governance.judge import Court, judge
from intentctl.governance.rules import policy_rules


@dataclass(frozen=True)
class Write:
    goal: str
    name: str
    before: str | None
    after: str | None
    run: int
    judged: bool


def target(name):
    return Target("v1", "ConfigMap", "configmaps", "shop", name)


def value(live):
    return live["data"]["v"] if live else None


class Simulation:
    def __init__(self, spec, on_write):
        self.now, self.epoch, self.serial = 1000.0, 0, count(1)
        self.world, self.policy, self.votes, self.cached_votes = {}, {}, [], []
        self.on_write = on_write
        self.machine, self.jobs, self.events = Machine(), [], []
        self.stored, self.committed, self.barrier = {}, State(), 0
        self.history, self.uncommitted = [], []
        self.gates = {}  # by run, the decision as it was written when it was asked
        self.wish = Wish("it", "shop", "uid", 0, None, authors=("author",))
        self.edit(spec)

    def edit(self, spec, by="author"):
        self.spec = spec
        names = tuple(dict.fromkeys((*self.wish.authors, by)))
        self.ask_for(contract=compile_contract("it", "shop", spec), authors=names)

    def ask_for(self, **changes):
        self.wish = replace(self.wish, generation=self.wish.generation + 1, **changes)

    def enact(self, policy):
        self.policy, self.epoch = policy, self.epoch + 1

    def put(self, name, new):
        if new is None:
            self.world.pop(name, None)
            return None
        uid = self.world[name]["metadata"]["uid"] if name in self.world else next(self.serial)
        meta = {"name": name, "uid": str(uid), "resourceVersion": str(next(self.serial))}
        self.world[name] = {"metadata": meta, "data": {"v": new}}
        return self.world[name]

    @property
    def facts(self):
        return messages.Facts(self.now, self.epoch, votes=tuple(self.cached_votes))

    def turn(self, *events):
        self.now += 0.001
        self.machine, commands = advance(self.wish, self.machine, events, self.facts)
        for command in commands:
            if isinstance(command, ledger.Entry):
                self.uncommitted.append(command)
                if command.event == "DecisionOpened":
                    self.gates[command.run] = self.spec.get("reservedDecisions", [None])[0]
            elif not isinstance(command, messages.Watch):
                self.jobs.append((command, self.wish, self.machine))

    def deliver(self, index=0):
        self.turn(self.events.pop(index))

    def commit(self):
        state = self.machine.state
        self.stored |= orjson.loads(codec.join(dict(codec.changes(self.committed, state))))
        self.committed, self.barrier = state, self.machine.memory.barrier
        self.history += self.uncommitted
        self.uncommitted = []

    def crash(self):
        restored = codec.decode(self.stored, self.committed.plan)
        assert restored == self.committed
        self.committed, self.barrier, self.uncommitted = restored, 0, []
        self.machine, self.jobs, self.events = Machine(restored), [], []
        self.cached_votes = list(self.votes)

    def work(self, index=0):
        """Carry out one command. Its event waits to be delivered."""
        job, wish, machine = self.jobs.pop(index)
        if getattr(job, "barrier", 0) > self.barrier:
            self.commit()
        self.events.append(getattr(self, f"_{type(job).__name__.lower()}")(job, wish, machine))

    def settle(self, limit=500):
        self.turn()
        for _ in range(limit):
            if self.events:
                self.deliver()
            elif self.jobs:
                self.work()
            else:
                return
        raise AssertionError("the engine never comes to rest")

    def _action(self, goal, name, new):
        live = self.world.get(name)
        if value(live) == new:
            return None
        verb = "delete" if new is None else "update" if live else "create"
        request = {} if new is None else {"metadata": {"name": name}, "data": {"v": new}}
        parts = {"present": value(live), "old": live or {}, "new": request}
        return Action(goal, "test", verb, "apply", target(name), request, **parts)

    def _reversals(self, step):
        """Like the real undo, this takes back only what is still as the step left it."""
        for undo in step.happened:
            name = undo.target.name
            if undo.verb == "create" and name in self.world:
                yield self._action(step.task, name, None)
            elif undo.verb == "update" and value(self.world.get(name)) == undo.after["data"]["v"]:
                yield self._action(step.task, name, undo.before["data"]["v"])

    def _preview(self, state, task):
        if task.outcome == RESTORED:
            step = state.steps[task.id.removeprefix(UNDO_PREFIX)]
            actions = tuple(self._reversals(step))[-1:]
            return Preview(actions, tuple(action.target for action in actions), values={})
        if carries(state, task, task.inputs.hash):
            return Preview(inputs=task.inputs.hash)
        wanted = {name.name: value(manifest) for name, manifest in task.inputs.objects.items()}
        written = state.progress(task.id).written
        actions = (
            self._action(task.id, n, v) for n, v in wanted.items() if target(n).key not in written
        )
        seen = {target(name).key: self.world[name] for name in wanted if name in self.world}
        targets = tuple(map(target, wanted))
        return Preview(tuple(filter(None, actions)), targets, seen, inputs=task.inputs.hash)

    def _inspect(self, name, ready, wish, machine):
        task = machine.memory.work.tasks[name]
        if task.outcome == DECIDED:
            return question(wish.contract, machine.state, task, self.epoch, ready=ready)
        preview = self._preview(machine.state, task)
        rules = wish.contract.rules, policy_rules("policy", self.policy)
        court = Court("it", "shop", "deployer", authors(wish, machine.state.run), rules, {})
        verdicts = [judge(court, action) for action in preview.actions]
        for verdict in verdicts:
            if verdict.denial:
                return verdict.denial
        actions = tuple(
            replace(action, decisions=tuple(decision.id for decision in verdict.decisions))
            for action, verdict in zip(preview.actions, verdicts, strict=True)
        )
        decisions = {d.id: d for verdict in verdicts for d in verdict.decisions}
        return messages.Finding(replace(preview, actions=actions), decisions, self.epoch, ready)

    def _survey(self, job, wish, machine):
        found = {
            name: self._inspect(name, ready, wish, machine) for name, ready in job.tasks.items()
        }
        findings = {name: f for name, f in found.items() if isinstance(f, messages.Finding)}
        return messages.Surveyed(
            findings, next((f for n, f in found.items() if n not in findings), None)
        )

    def _prepare(self, job, wish, machine):
        if job.confirm:
            self.cached_votes = [v for v in self.cached_votes if v in self.votes or not v.approves]
        return messages.Prepared(
            job.task, self._inspect(job.task, True, wish, machine), job.confirm
        )

    def _send(self, action, run, judged):
        name = action.target.name
        live, new = self.world.get(name), value(action.request)
        self.on_write(Write(action.goal, name, value(live), new, run, judged))
        return self.put(name, new) or live

    def _dispatch(self, job, wish, machine):
        late = job.epoch != self.epoch or self.now >= job.valid_until
        if late or halted(self.wish, self.machine, self.facts):
            return messages.Performed(job.task)
        current = [a for a in job.actions if self.world.get(a.target.name, {}) == a.old]
        results = {a.target.key: self._send(a, machine.state.run.number, True) for a in current}
        done = tuple(action.undo(results[action.target.key]) for action in current)
        return messages.Performed(job.task, done, results, conflicted=len(done) < len(job.actions))

    def _check(self, job, wish, machine):
        return messages.Checked(job.task, waiting="its success is false")

    def _revert(self, job, wish, machine):
        step = machine.state.steps[job.step]
        for action in list(self._reversals(step))[-1:]:
            self._send(action, step.run, False)
        return messages.Reverted(job.step)

    def _audit(self, job, wish, machine):
        held = kept(wish.contract.graph, "shop", machine.state.results).values()
        moved = [k for k in held if value(self.world.get(k.target.name)) != value(k.manifest)]
        return messages.Audited(
            {k.task: [str(k.target)] for k in moved}, frozenset(k.target for k in held)
        )
