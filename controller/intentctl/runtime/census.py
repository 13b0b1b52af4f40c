"""Gauges of what waits, counted at each scrape from the Intents that have a runner.

They rest on stored state, so they are right after a restart. A standby has no runners, and its
gauges are 0.
"""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Protocol

from prometheus_client import REGISTRY
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from intentctl.api.base import Json, moment
from intentctl.api.status import Phase, Reason
from intentctl.engine.turn import tally
from intentctl.runtime.snapshot import Snapshot

_UNFINISHED = [p for p in Phase if p not in (Phase.SUCCEEDED, Phase.FAILED, Phase.REVOKED)]


class Counted(Protocol):
    status: Json
    committed: Snapshot | None

    @property
    def uncommitted_since(self) -> float | None: ...

    @property
    def unsealed(self) -> int: ...


COUNTED: set[Counted] = set()


def _stale_votes(snapshot: Snapshot, now: float) -> Iterator[str]:
    """Why each vote that was cast in this run, on a decision still open, has lost its worth."""
    wish, state, facts = snapshot.wish, snapshot.machine.state, snapshot.facts
    for ask in state.asks.values():
        assert state.run
        for vote, _ in tally(wish, state.run, facts, ask).ignored:
            if vote.fault or vote.arrived_at < int(state.run.started_at):
                continue
            if vote.digest != ask.digest:
                yield "Changed"
            elif now >= vote.cast_at + ask.decision.valid_for:
                yield "Expired"


def _gauge(name: str, text: str, value: float) -> Metric:
    return GaugeMetricFamily(f"intentctl_{name}", text, value)


def _split(name: str, text: str, label: str, values: Iterable[str], counts: Counter[str]) -> Metric:
    family = GaugeMetricFamily(f"intentctl_{name}", text, labels=[label])
    for value in values:
        family.add_metric([value], counts[value])
    return family


class _Census(Collector):
    def collect(self) -> Iterator[Metric]:
        now, unsealed = time.time(), 0
        phases, reasons, stale = Counter[str](), Counter[str](), Counter[str]()
        asked_at: list[str] = []
        uncommitted_since = now
        for intent in list(COUNTED):
            status = intent.status
            phases[status.get("phase", Phase.PENDING)] += 1
            if status.get("phase") == Phase.BLOCKED:
                reasons[status["conditions"][0]["reason"]] += 1
            pending = status.get("pendingDecisions", ())
            asked_at += (decision["since"] for decision in pending)
            if intent.committed and any(decision.get("ignoredVotes") for decision in pending):
                stale.update(_stale_votes(intent.committed, now))
            uncommitted_since = min(uncommitted_since, intent.uncommitted_since or now)
            unsealed += intent.unsealed
        age = max(now - moment(min(asked_at)), 0) if asked_at else 0
        yield _split("unfinished_intents", "Intents under way.", "phase", _UNFINISHED, phases)
        yield _split("blocked_intents", "Blocked Intents, by why.", "reason", Reason, reasons)
        yield _gauge("pending_decisions", "Decisions that wait for people.", len(asked_at))
        yield _gauge("oldest_pending_decision_seconds", "The longest wait among them.", age)
        text = "Votes on pending decisions that no longer count."
        yield _split("stale_votes", text, "reason", ["Changed", "Expired"], stale)
        yield _gauge("unsealed_entries", "Ledger entries that are in no Record yet.", unsealed)
        text = "The age of the oldest ledger entry that is not stored yet."
        yield _gauge("commit_lag_seconds", text, now - uncommitted_since)


REGISTRY.register(_Census())
