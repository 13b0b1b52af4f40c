"""Tells a watch event that is news from one that has been overtaken, or is being replayed."""

from collections.abc import Set
from math import inf

from intentctl.api.base import Json, version


class Order:
    """The newest version of each Intent, kept while it rests and for a while after it is gone."""

    def __init__(self) -> None:
        self._newest: dict[str, float] = {}
        self._absent: Set[str] = set()

    def admits(self, intent: Json, *, live: bool) -> bool:
        """A read or a listing is always believed, as a restored etcd lowers the versions."""
        uid = intent["metadata"]["uid"]
        if live and version(intent) < self._newest.get(uid, 0):
            return False
        self._newest[uid] = version(intent)
        return True

    def missed(self, listed: Json) -> bool:
        return version(listed) > self._newest.get(listed["metadata"]["uid"], 0)

    def forget(self, intent: Json) -> None:
        self._newest.pop(intent["metadata"]["uid"], None)

    def gone(self, intent: Json) -> None:
        self._newest[intent["metadata"]["uid"]] = inf

    def sweep(self, existing: Set[str]) -> None:
        """Forgets the Intents that the last sweep did not find either."""
        for uid in self._absent - existing:
            self._newest.pop(uid, None)
        self._absent = self._newest.keys() - existing
