"""Counts the calls that are open, so that each Intent's engine can keep to the limits."""

from collections import Counter
from collections.abc import Callable

from intentctl.runtime.ballots import Key


class Slots:
    def __init__(self, wake: Callable[[Key], None]) -> None:
        self._wake = wake
        self._held: dict[Key, Counter[str]] = {}
        self._interested: dict[Key, None] = {}

    def elsewhere(self, intent: Key) -> Counter[str]:
        """The calls of other Intents by capability, and under "" those of its namespace. It is
        woken when one of them ends."""
        counts: Counter[str] = Counter()
        for key, held in self._held.items():
            if key != intent:
                counts.update(held)
                counts[""] += held.total() * (key[0] == intent[0])
        if counts:
            self._interested[intent] = None
        return counts

    def hold(self, intent: Key, capabilities: list[str]) -> None:
        if not (capabilities or intent in self._held):
            return
        freed = self._held.pop(intent, Counter()) - Counter(capabilities)
        if capabilities:
            self._held[intent] = Counter(capabilities)
        if freed:
            waiting, self._interested = self._interested, {}
            for key in waiting:
                self._wake(key)
