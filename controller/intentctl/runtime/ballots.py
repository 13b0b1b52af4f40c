"""The Approvals of each Intent."""

import asyncio
import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from pydantic import ValidationError

from intentctl.api import names
from intentctl.api.approval import ApprovalSpec
from intentctl.api.base import Json, moment
from intentctl.cluster.connection import METADATA, Connection
from intentctl.cluster.sharing import Shared, together
from intentctl.compiler.hashing import canonical
from intentctl.governance import signed
from intentctl.governance.box import Box
from intentctl.governance.votes import Vote
from intentctl.runtime.policies import Policies

Key = tuple[str, str]
"""An Intent's namespace and name."""

_REJECTION_LINGERS = 300
_WATCH_PROVEN_FOR = 1.5  # timestamps are rounded down to a second


class Ballots:
    def __init__(
        self, connection: Connection, policies: Policies, changed: Callable[[Key], None]
    ) -> None:
        self._connection, self._policies, self._changed = connection, policies, changed
        self._boxes: dict[Key, Box] = {}
        self._uid: Shared[Key, str | None] = Shared(self._read_uid)
        self._list: Shared[str, list[Json]] = Shared(
            lambda namespace: connection.items(names.path("approvals", namespace))
        )
        self._heard: dict[str, float] = {}

    def heard(self, approval: Json) -> None:
        """The watch has delivered this, and so all that came before its creation. It may be late
        with what came after."""
        meta = approval["metadata"]  # a namespace may have a watch of its own
        created = min(moment(meta["creationTimestamp"]), time.time())
        self._heard[meta["namespace"]] = max(self._heard.get(meta["namespace"], 0), created)

    def of(self, key: Key) -> tuple[Vote, ...]:
        if not (box := self._boxes.get(key)):
            return ()
        roster, labels = self._policies.roster, self._policies.labels.get(key[0])
        return tuple(roster.identify(v, key[0], labels) for v in box.votes(roster.keys.keys()))

    def saw(self, approval: Json, *, deleted: bool = False) -> None:
        meta = approval["metadata"]
        key = meta["namespace"], approval.get("spec", {}).get("intent", "")
        box = self._boxes.get(key) or Box()
        if not (vote := box.get(meta["uid"])):  # so a signature is verified once
            if not (vote := _vote(approval)):
                return
            self._boxes[key] = box
            box.add(vote)
            self._changed(key)
        if deleted or ("deletionTimestamp" in meta and self._stands(box, vote)):
            self.deleted(key, vote.uid)
        elif "deletionTimestamp" in meta and not vote.fault:  # a finalizer holds it
            box.remove(vote.uid)
            box.add(replace(vote, signed=None, fault="withdrawn: it is being deleted"))
            self._changed(key)

    def known(self) -> dict[str, Key]:
        return {uid: key for key, box in self._boxes.items() for uid in box.uids}

    def _stands(self, box: Box, vote: Vote) -> bool:
        return not vote.approves and box.matters(vote, self._policies.roster.keys)

    def deleted(self, key: Key, uid: str) -> None:
        if (box := self._boxes.get(key)) and (vote := box.get(uid)) and self._stands(box, vote):
            # A rejection stays until the Intent has surely stored it.
            asyncio.get_running_loop().call_later(_REJECTION_LINGERS, self._forget, key, uid)
        else:
            self._forget(key, uid)

    def _forget(self, key: Key, uid: str) -> None:
        if (box := self._boxes.get(key)) and box.remove(uid):
            if not box:
                del self._boxes[key]
                self._heard.pop(key[0], None)
            self._changed(key)

    async def _read_uid(self, key: Key) -> str | None:
        found = await self._connection.find(names.path("approvals", *key), accept=METADATA)
        meta = found["metadata"] if found else {}
        return None if "deletionTimestamp" in meta else meta.get("uid")

    async def confirm(self, key: Key, digests: Iterable[str]) -> None:
        """Forget approvals that have been withdrawn, which a watch can be late to say, or miss."""
        wanted = set(digests)
        if (
            time.time() > self._heard.get(key[0], 0) + _WATCH_PROVEN_FOR
        ):  # it may owe us a rejection
            for approval in await self._list(key[0]):
                self.saw(approval)
        if (box := self._boxes.get(key)) and box.has_signed:
            await self._policies.read()
        read: set[str] = set()
        while votes := [  # a copy may take the place of a signed vote that is gone
            vote
            for vote in self.of(key)
            if vote.approves and vote.digest in wanted and not vote.fault and vote.uid not in read
        ]:
            present = await together(self._uid((key[0], vote.approval)) for vote in votes)
            for vote, uid in zip(votes, present, strict=True):
                read.add(vote.uid)
                if uid != vote.uid:
                    self._forget(key, vote.uid)


def _vote(approval: Json) -> Vote | None:
    meta = approval["metadata"]
    try:
        spec = ApprovalSpec.parse(approval.get("spec"))
        chosen = {"option": spec.option, "answers": spec.answers}
        choice = canonical({name: value for name, value in chosen.items() if value}).decode()
    except (ValidationError, TypeError):  # the second for answers that are nested too deeply
        return None  # it names no change that could be approved
    approver = spec.approver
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
        choice=choice,
    )
    return signed.checked(vote, approval) if spec.signature else vote
