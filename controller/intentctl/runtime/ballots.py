"""The Approvals of each Intent."""

import asyncio
import time
from collections.abc import Callable, Iterable

from pydantic import ValidationError

from intentctl.api import names
from intentctl.api.approval import ApprovalSpec
from intentctl.api.base import Json, moment
from intentctl.cluster.connection import METADATA, Connection
from intentctl.cluster.sharing import Shared, together
from intentctl.governance.votes import Vote

Key = tuple[str, str]
"""An Intent's namespace and name."""

_REJECTION_LINGERS = 300
_WATCH_PROVEN_FOR = 1.0


class Ballots:
    def __init__(self, connection: Connection, changed: Callable[[Key], None]) -> None:
        self._connection, self._changed = connection, changed
        self._votes: dict[Key, dict[str, Vote]] = {}
        self._uid: Shared[Key, str | None] = Shared(self._read_uid)
        self._list: Shared[str, list[Json]] = Shared(
            lambda namespace: connection.items(names.path("approvals", namespace))
        )
        self._heard_at = 0.0

    def heard(self) -> None:
        """The watch has just delivered an event, and so all that came before it."""
        self._heard_at = time.monotonic()

    def of(self, key: Key) -> tuple[Vote, ...]:
        return tuple(self._votes.get(key, {}).values())

    def saw(self, approval: Json, *, deleted: bool = False) -> None:
        meta = approval["metadata"]
        try:
            spec = ApprovalSpec.parse(approval.get("spec"))
        except ValidationError:
            return  # it names no change that could be approved
        key, approver = (meta["namespace"], spec.intent), spec.approver
        vote = Vote(
            meta["name"],
            meta["uid"],
            spec.decision,
            spec.digest,
            spec.verdict == "Approve",
            approver.username if approver else "",
            tuple(approver.groups) if approver else (),
            moment(meta["creationTimestamp"]),
            spec.comment or "",
        )
        gone = deleted or "deletionTimestamp" in meta
        if gone and vote.approves:
            self._forget(key, vote.uid)
            return
        if gone:  # a rejection stands, so it stays until the Intent has surely stored it
            asyncio.get_running_loop().call_later(_REJECTION_LINGERS, self._forget, key, vote.uid)
        if self._votes.setdefault(key, {}).setdefault(vote.uid, vote) is vote:
            self._changed(key)

    def _forget(self, key: Key, uid: str) -> None:
        if self._votes.get(key, {}).pop(uid, None):
            if not self._votes[key]:
                del self._votes[key]
            self._changed(key)

    async def _read_uid(self, key: Key) -> str | None:
        found = await self._connection.find(names.path("approvals", *key), accept=METADATA)
        meta = found["metadata"] if found else {}
        return None if "deletionTimestamp" in meta else meta.get("uid")

    async def confirm(self, key: Key, digests: Iterable[str]) -> None:
        """Forget approvals that have been withdrawn, which a watch can be late to say, or miss."""
        wanted = set(digests)
        if time.monotonic() > self._heard_at + _WATCH_PROVEN_FOR:  # it may owe us a rejection
            for approval in await self._list(key[0]):
                self.saw(approval)
        votes = [vote for vote in self.of(key) if vote.approves and vote.digest in wanted]
        present = await together(self._uid((key[0], vote.approval)) for vote in votes)
        for vote, uid in zip(votes, present, strict=True):
            if uid != vote.uid:
                self._forget(key, vote.uid)
