"""Counts what the ledger has committed. Every label has a small, fixed set of values."""

from collections.abc import Iterable
from itertools import product

from prometheus_client import Counter, Histogram, disable_created_metrics

from intentctl.api.status import Reason
from intentctl.engine.state import Cause, State
from intentctl.engine.transitions import Move
from intentctl.governance import ledger
from intentctl.governance.ledger import Entry

RUN_ENDS: dict[str, str] = {
    move: move.removeprefix("Run")
    for move in (Move.SUCCEED, Move.FAIL, Move.REVOKE, Move.SUPERSEDE)
}
_TASK_ENDS = Move.FINISH, Move.CARRY, Move.SKIP, Move.BREAK, Move.GIVE_UP, Move.CANCEL, Move.REVERT
_DECISION_ENDS = {
    "Approved": "Approved",
    "Rejected": "Rejected",
    "DecisionTimedOut": "TimedOut",
    "DecisionVoided": "Voided",
}
_CALL_ENDS = {
    "Answered": "Succeeded",
    "Refuted": "Refuted",
    "CallFailed": "Failed",
    "OutcomeUnknown": "Unknown",
}
_OPERATIONS = "Survey", "Prepare", "Dispatch", "Check", "Revert", "Audit", "Invoke", "Commit"
_MOST_CAPABILITIES = 50
_OTHERS = "(other)"

_MACHINE_TIME = 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60
_HUMAN_TIME = 10, 60, 300, 900, 3600, 4 * 3600, 86400, 3 * 86400

disable_created_metrics()  # type: ignore[no-untyped-call]


def _counter(name: str, text: str, **labels: Iterable[str]) -> Counter:
    """Each series starts at 0, or Prometheus would miss its first increase."""
    counter = Counter(f"intentctl_{name}", text, list(labels))
    for values in product(*labels.values()) if labels else ():
        counter.labels(*values)
    return counter


def _histograms(
    name: str, text: str, buckets: Iterable[float], label: str, values: Iterable[str]
) -> dict[str, Histogram]:
    histogram = Histogram(f"intentctl_{name}", text, [label], buckets=list(buckets))
    return {value: histogram.labels(value) for value in values}


_runs = _counter("runs", "Runs that have ended.", outcome=RUN_ENDS.values(), cause=Cause)
_failures = _counter("run_failures", "Failed runs, by why.", reason=Reason)
_tasks = _counter(
    "tasks", "Tasks that have ended.", outcome=[move.removeprefix("Task") for move in _TASK_ENDS]
)
_calls = _counter("calls", "Tries at calling a capability.", outcome=_CALL_ENDS.values())
_cost = _counter("cost", "What calls have cost, in the unit of budgets.", capability=[_OTHERS])
_tokens = _counter("model_tokens", "Tokens that models report.", kind=["prompt", "completion"])
_decisions = _counter("decisions", "Decisions that have closed.", outcome=_DECISION_ENDS.values())
_remains = _counter("runs_with_remains", "Failed or revoked runs that left changes in place.")
INTERNAL_ERRORS = _counter(
    "internal_errors", "Operations that failed on a fault in the controller."
)

_run_seconds = _histograms(
    "run_duration_seconds",
    "From the start of a run to its end, waiting for people included.",
    (0.025, 0.05, 0.1, 0.25, 1, 2.5, *_HUMAN_TIME),
    "outcome",
    RUN_ENDS.values(),
)
_wait_seconds = _histograms(
    "decision_wait_seconds",
    "How long a decision was open.",
    _HUMAN_TIME,
    "outcome",
    _DECISION_ENDS.values(),
)
OPERATION_SECONDS = _histograms(
    "operation_duration_seconds",
    "How long the controller's own operations take.",
    _MACHINE_TIME,
    "operation",
    _OPERATIONS,
)

_PLAIN: dict[str, Counter] = {
    **{move: _tasks.labels(move.removeprefix("Task")) for move in _TASK_ENDS},
    **{event: _calls.labels(outcome) for event, outcome in _CALL_ENDS.items()},
    Move.BACK_OFF: _counter("task_retries", "Times that a task was put off, to be tried again."),
    "Escalated": _counter("escalations", "Times that a task moved on to another capability."),
    "DecisionOpened": _counter("decisions_opened", "Decisions that were put to people."),
    ledger.LOST: _counter("plans_lost", "Plans that were missing, forged or unreadable."),
}
_capabilities: set[str] = set()


class Meter:
    """Follows the commits of one Intent."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._start = (state.run.started_at, str(state.run.cause)) if state.run else None
        self._closed: set[str] = set()
        """An approval is recorded once for each task that uses it, and counted once."""

    def committed(self, state: State, entries: list[Entry]) -> None:
        paid = {call.invocation for call in self._state.calls.values()}
        for entry in entries:
            event = entry.event
            if counter := _PLAIN.get(event):
                counter.inc()
            if event == ledger.STARTED:
                self._start, self._closed = (entry.at, str(entry.cause)), set()
            elif event in RUN_ENDS:
                self._run_ended(entry, state)
            elif event in _DECISION_ENDS:
                self._decision_closed(entry)
            elif event in _CALL_ENDS and (usage := entry.evidence.get("usage")):
                for kind in ("prompt", "completion"):
                    _tokens.labels(kind).inc(usage.get(f"{kind}_tokens", 0))
            elif event == "Invoked" and entry.evidence["invocation"] not in paid:
                paid.add(entry.evidence["invocation"])
                _spend(entry.cause, entry.evidence["cost"])
        self._state = state

    def _run_ended(self, entry: Entry, state: State) -> None:
        outcome = RUN_ENDS[entry.event]
        if self._start:  # a run whose plan was lost has none
            _runs.labels(outcome, self._start[1]).inc()
            _run_seconds[outcome].observe(max(entry.at - self._start[0], 0))
        if entry.evidence.get("remains") and entry.event != Move.SUCCEED:
            _remains.inc()
        runs = (run for run in (state.run, self._state.run) if run and run.number == entry.run)
        if entry.event == Move.FAIL and (run := next(runs, None)) and run.failure:
            _failures.labels(run.failure.reason).inc()

    def _decision_closed(self, entry: Entry) -> None:
        digest, outcome = entry.evidence["digest"], _DECISION_ENDS[entry.event]
        if entry.event == "Approved":
            if digest in self._closed:
                return
            self._closed.add(digest)
        _decisions.labels(outcome).inc()
        ask = self._state.asks.get(entry.cause) or self._state.attestations.get(entry.cause)
        if ask and ask.digest == digest:
            _wait_seconds[outcome].observe(max(entry.at - ask.since, 0))


def _spend(capability: str, cost: float) -> None:
    """Administrators name capabilities, and nothing limits how many there are."""
    if cost:
        if len(_capabilities) < _MOST_CAPABILITIES:
            _capabilities.add(capability)
        _cost.labels(capability if capability in _capabilities else _OTHERS).inc(cost)
