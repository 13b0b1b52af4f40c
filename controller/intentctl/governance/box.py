"""The votes on one Intent.

Any deliverer can add junk, or copies of a real vote, without limit. So what is handed on to be
counted grows only with what people have cast or signed.
"""

from collections.abc import Container, Set
from dataclasses import replace
from itertools import islice

from intentctl.governance.votes import Vote

_EXPLAINED = 10


class Box:
    def __init__(self) -> None:
        self._direct: dict[str, Vote] = {}
        self._delivered: dict[str, Vote] = {}
        self._signed: dict[str, dict[str, dict[str, Vote]]] = {}
        """Deliveries with a good signature: by key, then by message, then by uid."""

    def __bool__(self) -> bool:
        return bool(self._direct or self._delivered)

    @property
    def has_signed(self) -> bool:
        return bool(self._signed)

    @property
    def uids(self) -> list[str]:
        return [*self._direct, *self._delivered]

    def get(self, uid: str) -> Vote | None:
        return self._direct.get(uid) or self._delivered.get(uid)

    def add(self, vote: Vote) -> None:
        (self._delivered if vote.signed or vote.fault else self._direct)[vote.uid] = vote
        if proof := vote.signed:
            self._signed.setdefault(proof.key, {}).setdefault(proof.message, {})[vote.uid] = vote

    def remove(self, uid: str) -> bool:
        vote = self._direct.pop(uid, None) or self._delivered.pop(uid, None)
        if vote and (proof := vote.signed):
            messages = self._signed[proof.key]
            del messages[proof.message][uid]
            if not messages[proof.message]:
                del messages[proof.message]
            if not messages:
                del self._signed[proof.key]
        return vote is not None

    def matters(self, vote: Vote, listed: Container[str]) -> bool:
        """Whether the count could differ without this vote."""
        if proof := vote.signed:
            return proof.key in listed and len(self._signed[proof.key][proof.message]) == 1
        return not vote.fault

    def votes(self, listed: Set[str]) -> list[Vote]:
        """Each direct vote, one delivery of each message that a listed key has signed, and the
        latest other deliveries, so that they can say why they are ignored."""
        found = dict(self._direct)
        for key in self._signed.keys() & listed:
            found.update(next(iter(copies.items())) for copies in self._signed[key].values())
        for vote in islice(reversed(self._delivered.values()), _EXPLAINED):
            if vote.signed and vote.signed.key in listed:
                vote = replace(vote, fault="a copy of a vote that was already delivered")
            found.setdefault(vote.uid, vote)
        return list(found.values())
