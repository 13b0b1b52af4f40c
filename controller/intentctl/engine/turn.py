"""One turn of the engine: a private draft of its state, and the commands that it has issued."""

from dataclasses import dataclass, field, replace
from math import inf
from typing import Any

from intentctl.api.base import Json
from intentctl.api.status import Problem
from intentctl.compiler.actions import Target
from intentctl.compiler.certificate import bindings
from intentctl.compiler.graph import Graph, Task
from intentctl.engine.messages import Command, Facts, Finding
from intentctl.engine.state import NOT_STARTED, Progress, Run, State
from intentctl.engine.transitions import OPEN, Move, after
from intentctl.engine.wish import Wish
from intentctl.governance import votes
from intentctl.governance.asks import Ask
from intentctl.governance.ledger import CONTROLLER, Entry

WHOLE_RUN = ""
"""The key in `Memory.jobs` of a survey, an undo or an audit."""


@dataclass(slots=True)
class Memory:
    """What the engine knows besides its durable state. A crash loses it, and loses nothing."""

    work: Graph | None = None
    """The current run's tasks; None until the first turn."""
    open: dict[str, Task] = field(default_factory=dict)
    findings: dict[str, Finding] = field(default_factory=dict)
    jobs: dict[str, float] = field(default_factory=dict)
    """When each command in flight was issued, by task."""
    barrier: int = 0
    """Rises whenever the state must be durable before the next effect."""
    epoch: int | None = None
    """The policies under which the last survey was made; None if a survey is due."""
    due_at: float = inf
    """When the next survey, audit or try at an undo is due."""
    rested_at: float = 0
    """A busy object causes no survey or audit before this."""
    setbacks: int = 0
    hiccup: Problem | None = None
    """The latest passing trouble with the run as a whole."""
    changed: frozenset[str] = frozenset()
    recheck: dict[str, float] = field(default_factory=dict)
    """When each waiting task should look at its objects again."""
    polls: dict[str, float] = field(default_factory=dict)
    """When each open call is next looked up."""
    kept: frozenset[Target] | None = None
    drifted: dict[str, list[str]] = field(default_factory=dict)
    editors: tuple[str, ...] = ()
    guarded: frozenset[Target] = frozenset()
    asking: int = 0
    """How many of its decisions wait for people."""
    held: bool = False
    """Whether a decision waits for room to be asked."""
    short: bool = False
    """Whether, in the latest turn, a call was held for its cost."""
    uncertified: bool = False
    """Whether the run has gained tasks since its certificate was issued."""
    lacks_evidence: bool = False
    """Whether a decision will be asked once some task has finished."""
    watched: frozenset[Target] = frozenset()
    wake_at: float = inf


@dataclass(frozen=True, slots=True)
class Machine:
    state: State = field(default_factory=State)
    memory: Memory = field(default_factory=Memory)


def backoff(attempts: int, longest: float) -> float:
    return min(0.1 * 2.0 ** min(attempts, 20), longest)


def authors(wish: Wish, run: Run) -> tuple[str, ...]:
    """Those of the run are kept, in case the annotation is lost while admission is off."""
    return tuple(dict.fromkeys((*run.authors, *wish.authors)))


def tally(wish: Wish, run: Run, facts: Facts, ask: Ask) -> votes.Tally:
    return votes.count(ask, facts.votes, authors(wish, run), facts.now, facts.trusted_since)


class Turn:
    def __init__(self, wish: Wish, machine: Machine, facts: Facts) -> None:
        self.wish, self.facts, self.now = wish, facts, facts.now
        state, memory = machine.state, machine.memory
        self.maybe_run, self.plan = state.run, state.plan
        self.tasks, self.asks = state.tasks.copy(), state.asks.copy()
        self.results, self.applied = state.results.copy(), state.applied.copy()
        self.owed, self.calls, self.made = state.owed.copy(), state.calls.copy(), state.made.copy()
        self.steps, self.candidates = state.steps.copy(), state.candidates.copy()
        self.pins = state.pins
        self.memory = replace(
            memory,
            open=memory.open.copy(),
            findings=memory.findings.copy(),
            jobs=memory.jobs.copy(),
            recheck=memory.recheck.copy(),
            polls=memory.polls.copy(),
            wake_at=inf,
            short=False,
        )
        self.commands: list[Command] = []
        self.just_read: set[str] = set()
        """Tasks whose findings arrived in this turn."""
        self._tallies: dict[str, votes.Tally] = {}

    @property
    def run(self) -> Run:
        assert self.maybe_run
        return self.maybe_run

    @property
    def state(self) -> State:
        parts = self.tasks, self.asks, self.steps, self.results, self.applied, self.owed
        more = self.calls, self.made, self.candidates, self.pins
        return State(self.maybe_run, self.plan, *parts, *more)

    @property
    def work(self) -> Graph:
        assert self.memory.work
        return self.memory.work

    def progress(self, task: str) -> Progress:
        return self.tasks.get(task, NOT_STARTED)

    def task(self, name: str) -> Task:
        """A task, as the alternative that it has started on."""
        return self.work.tasks[name].way(self.progress(name).way or 0)

    def ready(self, task: Task) -> bool:
        """A pattern never is: its children run in its place."""
        return not task.fan and self.memory.open.keys().isdisjoint(task.needs)

    def tally(self, ask: Ask) -> votes.Tally:
        if ask.digest not in self._tallies:
            self._tallies[ask.digest] = tally(self.wish, self.run, self.facts, ask)
        return self._tallies[ask.digest]

    def issue(self, key: str, job: Command) -> None:
        self.memory.jobs[key] = self.now
        self.commands.append(job)

    def due(self, moment: float) -> bool:
        """Whether a moment has come. If not, the engine asks to be woken for it."""
        if moment > self.now:
            self.memory.wake_at = min(self.memory.wake_at, moment)
        return moment <= self.now

    def note(
        self,
        event: str,
        cause: str = "",
        task: str = "",
        actor: str = CONTROLLER,
        evidence: Json | None = None,
    ) -> None:
        run = self.run
        self.commands.append(
            Entry(self.now, run.number, event, cause, task, actor, evidence or {}, run.revision)
        )

    def update_run(self, **changes: Any) -> None:
        self.maybe_run = replace(self.run, **changes)

    def move_run(
        self, move: Move, cause: str = "", evidence: Json | None = None, **changes: Any
    ) -> None:
        self.update_run(stage=after(self.run.stage, move), **changes)
        self.note(move, cause, evidence=evidence)

    def update(self, task: str, **changes: Any) -> None:
        self.tasks[task] = replace(self.progress(task), **changes)

    def move(
        self, task: str, move: Move, note: str = "", evidence: Json | None = None, **changes: Any
    ) -> None:
        status = after(self.progress(task).status, move)
        self.update(task, status=status, note=note[:1000], **changes)
        self.note(move, note[:1000], task, evidence=evidence)
        if status not in OPEN:
            self.memory.open.pop(task, None)
            self.memory.recheck.pop(task, None)
            if self.memory.lacks_evidence:
                self.memory.epoch = None

    def fail(self, problem: Problem) -> None:
        """Start nothing more. The first failure is the one that the run reports."""
        if not self.run.failure:
            self.move_run(Move.STOP, problem.message, failure=problem, blocked=None)

    def block(self, problem: Problem | None) -> None:
        if problem != self.run.blocked:
            self.note(*(("Blocked", problem.message) if problem else ("Unblocked", "")))
            self.update_run(blocked=problem)
            self.restart_clocks()

    def bind(self) -> None:
        previews = {name: finding.preview for name, finding in self.memory.findings.items()}
        self.plan = replace(self.plan, bindings=tuple(bindings(self.work, previews)))

    def restart_clocks(self) -> None:
        """Time spent paused or blocked is time spent waiting for people."""
        for task in self.memory.open:
            if self.progress(task).since:
                self.update(task, since=self.now)

    def set_back(self, longest: float) -> None:
        self.memory.setbacks += 1
        self.memory.due_at = self.now + backoff(self.memory.setbacks, longest)
