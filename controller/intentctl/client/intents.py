"""Edits of a stored Intent: pause, resume, retry and revoke, and what every edit shares."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from typing import Literal

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.status import Phase
from intentctl.client.errors import ClientError
from intentctl.client.session import Session
from intentctl.client.statuses import current_status
from intentctl.cluster.connection import JSON_PATCH, ApiError
from intentctl.engine.wish import annotation

EDITOR = "intentctl-edit"


@dataclass(frozen=True, slots=True)
class Written:
    name: str
    namespace: str
    result: Literal[
        "created",
        "configured",
        "unchanged",
        "paused",
        "resumed",
        "retried",
        "revoked",
        "answered",
        "adopted",
    ]
    warnings: tuple[str, ...] = ()


class StaleError(ClientError):
    """The Intent is no longer as the caller saw it."""


@dataclass(frozen=True, slots=True)
class Seen:
    """The Intent as the caller saw it. A write that is given this is refused for any other."""

    uid: str
    generation: int
    retry: str | None = None
    """A hash of the retry annotation, which leaves the generation alone and may be too long for
    a form. None: any."""

    @classmethod
    def of(cls, intent: Json) -> "Seen":
        meta = intent["metadata"]
        retry = sha256(annotation(intent, names.RETRY).encode()).hexdigest()[:12]
        return cls(meta["uid"], meta["generation"], retry)

    def check(self, intent: Json) -> None:
        now, name = Seen.of(intent), intent["metadata"]["name"]
        if now.uid != self.uid:
            raise StaleError(f"Intent {name} was deleted and made again since you saw it")
        if now.generation != self.generation:
            moved = f"generation {self.generation}, now {now.generation}"
            raise StaleError(f"Intent {name} has changed since you saw it ({moved})")
        if self.retry not in (None, now.retry):
            raise StaleError(f"Intent {name} has been retried since you saw it")


async def as_author(
    session: Session, stored: Json | None, write: Callable[[str], Awaitable[Json]]
) -> Json:
    """Write with the authors annotation that admission wants, on clusters that do not fill it in.

    Admission holds the rule, and accepts only a right value: the caller alone after a success,
    the same authors for a change that is no revision, or else the caller put last among them.
    """
    caller = (await session.caller()).username
    earlier = names.split_authors(annotation(stored, names.AUTHORS)) if stored else ()
    afresh = not stored or current_status(stored).get("phase") == Phase.SUCCEEDED
    everyone = (*(name for name in earlier if name != caller), caller)
    *first, last = dict.fromkeys([(caller,)] * afresh + [earlier] * bool(stored) + [everyone])
    for authors in first:
        try:
            return await write(names.join_authors(authors))
        except ApiError as error:
            if error.status != 403:
                raise
    return await write(names.join_authors(last))


async def pause(session: Session, name: str, seen: Seen | None = None) -> Written:
    changed = await _desire(session, name, "Paused", seen)
    return Written(name, session.namespace, "paused" if changed else "unchanged")


async def resume(session: Session, name: str, seen: Seen | None = None) -> Written:
    changed = await _desire(session, name, "Active", seen)
    return Written(name, session.namespace, "resumed" if changed else "unchanged")


async def as_seen(session: Session, name: str, seen: Seen | None) -> Json:
    stored = await session.intent(name)
    if seen:
        seen.check(stored)
    return stored


def op(verb: str, path: str, value: object) -> Json:
    return {"op": verb, "path": path, "value": value}


def _note(key: str) -> str:
    return f"/metadata/annotations/{key.replace('/', '~1')}"


async def _edit(session: Session, stored: Json, seen: Seen | None, *changes: Json) -> Json:
    """One JSON patch, whose tests the API server applies in the same write."""
    meta = stored["metadata"]
    patch = [] if meta.get("annotations") else [op("add", "/metadata/annotations", {})]
    if seen:
        patch += [
            op("test", "/metadata/uid", seen.uid),
            op("test", "/metadata/generation", seen.generation),
        ]
        if seen.retry is not None:  # a test for null passes where the key is absent
            held = meta.get("annotations", {}).get(names.RETRY)
            patch.append(op("test", _note(names.RETRY), held))
    path = session.path("intents", meta["name"])
    try:
        return await session.connection.call(
            "PATCH", path, [*patch, *changes], kind=JSON_PATCH, fieldManager=EDITOR
        )
    except ApiError as error:
        if seen and not error.passing:  # a failed test does not say which it was
            await as_seen(session, meta["name"], seen)
        raise


async def _desire(session: Session, name: str, wanted: str, seen: Seen | None) -> bool:
    stored = await as_seen(session, name, seen)
    if (state := stored["spec"]["desiredState"]) == "Revoked":
        advice = "to run it again, set spec.desiredState to Active with kubectl"
        raise ClientError(f"Intent {name} is revoked, so it cannot be paused or resumed; {advice}")
    if state == wanted:
        return False
    field = "/spec/desiredState"
    try:
        await _edit(session, stored, seen, op("test", field, state), op("replace", field, wanted))
    except ApiError:
        if (await session.intent(name))["spec"]["desiredState"] == state:
            raise
        return await _desire(session, name, wanted, seen)
    return True


async def edit_as_author(session: Session, stored: Json, seen: Seen | None, *ops: Json) -> None:
    async def write(authors: str) -> Json:
        return await _edit(session, stored, seen, *ops, op("add", _note(names.AUTHORS), authors))

    await as_author(session, stored, write)


async def retry(session: Session, name: str, seen: Seen | None = None) -> Written:
    stored, token = await as_seen(session, name, seen), datetime.now(UTC).isoformat()
    await edit_as_author(session, stored, seen, op("add", _note(names.RETRY), token))
    paused = stored["spec"]["desiredState"] == "Paused"
    return Written(name, session.namespace, "retried", ("it is still paused",) * paused)


async def revoke(session: Session, name: str, seen: Seen | None = None) -> Written:
    stored = await as_seen(session, name, seen)
    if stored["spec"]["desiredState"] == "Revoked":
        return Written(name, session.namespace, "unchanged")
    same = op("test", "/metadata/uid", stored["metadata"]["uid"])
    await edit_as_author(
        session, stored, seen, same, op("replace", "/spec/desiredState", "Revoked")
    )
    return Written(name, session.namespace, "revoked")
