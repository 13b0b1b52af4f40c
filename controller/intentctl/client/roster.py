"""The Intents that the caller can see, as small rows: read once, or kept current by a watch."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import NoReturn

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.status import PendingDecision, Phase
from intentctl.client.session import Session, in_plain_words
from intentctl.client.statuses import authors_of, current_status
from intentctl.cluster.connection import ApiError

_LONGEST_WORDS = 300
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 5.0

Key = tuple[str, str]
"""A namespace and a name."""


@dataclass(frozen=True, slots=True)
class Row:
    namespace: str
    name: str
    uid: str
    generation: int
    phase: Phase
    """Pending until the controller has seen the Intent as it now is."""
    seen: bool
    reason: str
    summary: str
    run: int | None
    progress: str
    desired_state: str
    authors: tuple[str, ...]
    utterance: str
    """The start of the author's own words."""
    created_at: str
    changed_at: str
    """When it was created, or a condition last changed."""
    pending: tuple[PendingDecision, ...]
    waiting: Json | None
    """While it has pending decisions: the Intent with its status, but without its goals."""


def row_of(intent: Json) -> Row:
    meta, spec, status = intent["metadata"], intent["spec"], current_status(intent)
    conditions = status.get("conditions", ())
    pending = tuple(map(PendingDecision.parse, status.get("pendingDecisions", ())))
    created = meta["creationTimestamp"]
    return Row(
        namespace=meta["namespace"],
        name=meta["name"],
        uid=meta["uid"],
        generation=meta["generation"],
        phase=Phase(status.get("phase", Phase.PENDING)),
        seen=bool(status),
        reason=next((c["reason"] for c in conditions if c["type"] == "Ready"), ""),
        summary=status.get("summary", ""),
        run=status.get("run"),
        progress=status.get("progress", ""),
        desired_state=spec["desiredState"],
        authors=authors_of(intent),
        utterance=spec.get("source", {}).get("utterance", "")[:_LONGEST_WORDS],
        created_at=created,
        changed_at=max([created, *(c["lastTransitionTime"] for c in conditions)]),
        pending=pending,
        waiting=_without_goals(intent) if pending else None,
    )


def _without_goals(intent: Json) -> Json:
    meta = {k: v for k, v in intent["metadata"].items() if k != "managedFields"}
    notes = meta.get("annotations", {})
    meta["annotations"] = {k: v for k, v in notes.items() if k.startswith(names.GROUP)}
    spec = {k: v for k, v in intent["spec"].items() if k != "goals"}
    return intent | {"metadata": meta, "spec": spec}


def matching(rows: Iterable[Row], words: str) -> list[Row]:
    """Those with every word somewhere in their name, summary, authors or utterance."""
    if not (wanted := words.casefold().split()):
        return list(rows)

    def text(row: Row) -> str:
        name = f"{row.namespace}/{row.name}"
        return " ".join((name, row.reason, row.summary, row.utterance, *row.authors)).casefold()

    return [row for row in rows for said in [text(row)] if all(w in said for w in wanted)]


class Roster:
    def __init__(self, session: Session, *, everywhere: bool = True) -> None:
        self._session, self._wide = session, everywhere
        self.rows: dict[Key, Row] = {}
        self.scope = ""
        """The one namespace that the rows are from; empty for the whole cluster."""
        self.loaded = False
        """Whether a whole list has ever been read."""
        self.stale = ""
        """Why the rows may be out of date or absent; empty while they are current."""
        self.forbidden = False
        self.version = 0
        """Goes up whenever anything above changes."""
        self._moved = asyncio.Event()

    async def changed(self, since: int) -> int:
        """Waits until `version` is another, and returns it."""
        while self.version == since:
            await self._moved.wait()
        return self.version

    async def settled(self, seconds: float | None = None) -> None:
        """Waits, at most so long, for the first list or the first failure."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.changed(0)

    async def read(self, *, cached: bool = False) -> str:
        """Lists once: the whole cluster if the caller may, or else their namespace. Returns the
        resource version."""
        if self._wide:
            try:
                return await self._list("", cached)
            except ApiError as error:
                if error.status != 403:
                    raise
        return await self._list(self._session.namespace, cached)

    async def follow(self) -> NoReturn:
        """Keeps the rows current until it is cancelled."""
        pause = _FIRST_PAUSE
        while True:
            listed = False
            try:
                version, listed = await self.read(cached=not self.loaded), True
                while True:
                    version, pause = await self._watch(version), _FIRST_PAUSE
                    await asyncio.sleep(pause)
            except ApiError as error:
                if listed and error.status == 403:  # one who may list and not watch lists again
                    pause = _LONGEST_PAUSE
                elif error.status != 410:
                    self._fail(error)
            except (LookupError, ValueError):
                self._doubt("an Intent has a form that this version of intentctl cannot read")
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    async def _list(self, scope: str, cached: bool) -> str:
        rows: dict[Key, Row] = {}
        # The server's cache is several times quicker, and the watch that follows catches up.
        source: Json = {"resourceVersion": "0"} if cached else {}
        async for page in self._session.connection.pages(names.path("intents", scope), **source):
            rows |= {(row.namespace, row.name): row for row in map(row_of, page["items"] or ())}
        if (rows, scope, True, "") != (self.rows, self.scope, self.loaded, self.stale):
            self.rows, self.scope, self.loaded = rows, scope, True
            self.stale, self.forbidden = "", False
            self._announce()
        return str(page["metadata"]["resourceVersion"])

    async def _watch(self, version: str) -> str:
        path = names.path("intents", self.scope)
        async for kind, intent in self._session.connection.watch(path, version):
            meta = intent["metadata"]
            version = meta["resourceVersion"]
            if kind == "DELETED":
                self.rows.pop((meta["namespace"], meta["name"]), None)
                self._announce()
            elif kind != "BOOKMARK":
                row = row_of(intent)
                self.rows[row.namespace, row.name] = row
                self._announce()
        return version

    def _fail(self, error: ApiError) -> None:
        self.forbidden = error.status == 403
        server = self._session.server
        why = in_plain_words(error, server) if error.status else f"there is no answer from {server}"
        if self.forbidden:
            self.rows, self.scope = {}, self._session.namespace
            why = f"you may not list Intents in namespace {self.scope}"
        self._doubt(why)

    def _doubt(self, why: str) -> None:
        if why != self.stale:
            self.stale = why
            self._announce()

    def _announce(self) -> None:
        self.version += 1
        self._moved.set()
        self._moved = asyncio.Event()


@asynccontextmanager
async def following(session: Session, *, everywhere: bool = True) -> AsyncIterator[Roster]:
    """A roster that is kept current. It is empty at first: see `settled`."""
    roster = Roster(session, everywhere=everywhere)
    watch = asyncio.create_task(roster.follow())
    try:
        yield roster
    finally:
        watch.cancel()
        await asyncio.wait([watch])
