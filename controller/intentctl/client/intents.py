"""What an author does to an Intent: apply, pause, resume, retry and revoke."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.intent import IntentSpec
from intentctl.api.status import Phase
from intentctl.client.errors import ClientError
from intentctl.client.session import Session
from intentctl.cluster.connection import APPLY, JSON_PATCH, ApiError
from intentctl.compiler import manifests
from intentctl.compiler.graph import revision
from intentctl.engine.wish import annotation
from intentctl.governance.authorship import LONGEST_REASON, binding

APPLIER = "intentctl"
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
    """The retry annotation, which leaves the generation alone. Empty: absent. None: any."""

    @classmethod
    def of(cls, intent: Json) -> "Seen":
        meta = intent["metadata"]
        return cls(meta["uid"], meta["generation"], annotation(intent, names.RETRY))

    def check(self, intent: Json) -> None:
        now, name = Seen.of(intent), intent["metadata"]["name"]
        if now.uid != self.uid:
            raise StaleError(f"Intent {name} was deleted and made again since you saw it")
        if now.generation != self.generation:
            moved = f"generation {self.generation}, now {now.generation}"
            raise StaleError(f"Intent {name} has changed since you saw it ({moved})")
        if self.retry not in (None, now.retry):
            raise StaleError(f"Intent {name} has been retried since you saw it")


def current_status(intent: Json) -> Json:
    """The status; empty while it describes an older spec or an older retry."""
    status: Json = intent.get("status", {})
    seen = status.get("observedGeneration") == intent["metadata"]["generation"]
    # A revision that is held back has no run, and so no retry, until its obstacle is gone.
    retried = annotation(intent, names.RETRY) in ("", status.get("retry"))
    held = status.get("phase") == Phase.BLOCKED and "progress" not in status
    return status if seen and (retried or held) else {}


def authors_of(intent: Json) -> tuple[str, ...]:
    """Those who wrote its spec, and whoever made the proposal that it follows."""
    proposer = current_status(intent).get("proposal", {}).get("proposer")
    written = names.split_authors(annotation(intent, names.AUTHORS))
    return tuple(dict.fromkeys((*written, proposer))) if proposer else written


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


def _respecting_a_stop(manifest: Json, stored: Json | None) -> Json:
    """Active in a file does not lift a pause or a revocation that came from somewhere else."""
    if not stored or manifest["spec"].get("desiredState") != "Active":
        return manifest
    if stored["spec"]["desiredState"] == "Active" or any(
        entry["manager"] == APPLIER and "f:desiredState" in entry["fieldsV1"].get("f:spec", {})
        for entry in stored["metadata"].get("managedFields", ())
    ):
        return manifest
    return manifest | {"spec": {k: v for k, v in manifest["spec"].items() if k != "desiredState"}}


async def submit(session: Session, manifest: Json, stored: Json | None, *, dry_run: bool) -> Json:
    """Server-side apply. Returns the Intent as it is, or would be, stored."""
    manifest = _respecting_a_stop(manifest, stored)
    meta = manifest["metadata"] | {"namespace": session.namespace}
    query: Json = {"fieldManager": APPLIER, "force": "true", "fieldValidation": "Strict"}
    query |= {"dryRun": "All"} if dry_run else {}

    async def write(authors: str) -> Json:
        annotations = (meta.get("annotations") or {}) | {names.AUTHORS: authors}
        body = manifest | {"metadata": meta | {"annotations": annotations}}
        path = session.path("intents", meta["name"])
        return await session.connection.call("PATCH", path, body, kind=APPLY, **query)

    return await as_author(session, stored, write)


def _annotated(manifest: Json, notes: dict[str, str]) -> Json:
    meta = manifest["metadata"]
    return manifest | {"metadata": meta | {"annotations": (meta.get("annotations") or {}) | notes}}


def _reason_notes(reason: str | None, stored: Json | None, revised: str) -> dict[str, str]:
    """A reason stays for as long as its revision does, and no longer."""
    if not stored or revision(stored["spec"]) != revised:
        bound = {names.CHANGE_CAUSE_FOR: binding(reason or "", revised)}
        return {names.CHANGE_CAUSE: reason} | bound if reason else {}
    kept = {key: annotation(stored, key) for key in (names.CHANGE_CAUSE, names.CHANGE_CAUSE_FOR)}
    return (
        kept if kept[names.CHANGE_CAUSE_FOR] == binding(kept[names.CHANGE_CAUSE], revised) else {}
    )


async def apply(session: Session, manifest: Json, reason: str | None = None) -> Written:
    if len(reason or "") > LONGEST_REASON:
        raise ClientError(f"a reason has at most {LONGEST_REASON} characters")
    session, name = session.home(manifest), manifest["metadata"]["name"]
    stored = await session.connection.find(session.path("intents", name))
    unheard: tuple[str, ...] = ()
    if stored or reason:
        result = await submit(session, manifest, stored, dry_run=True)
        notes = _reason_notes(reason, stored, revision(result["spec"]))
        manifest, result = _annotated(manifest, notes), _annotated(result, notes)
        if reason and notes.get(names.CHANGE_CAUSE) != reason:
            unheard = ("the spec has not changed, so the reason is not recorded",)
        if stored and manifests.content(result) == manifests.content(stored):
            return Written(name, session.namespace, "unchanged", _kept(manifest, result) + unheard)
    result = await submit(session, manifest, stored, dry_run=False)
    verb: Literal["configured", "created"] = "configured" if stored else "created"
    return Written(name, session.namespace, verb, _kept(manifest, result) + unheard)


def _kept(manifest: Json, result: Json) -> tuple[str, ...]:
    """Where the stored spec says more than the file."""
    spec = result["spec"]
    found = [
        f"spec.{field.alias} is not in the file, but stays because another tool set it"
        for field in IntentSpec.model_fields.values()
        if field.default_factory is list and spec.get(str(field.alias))
        if field.alias not in manifest["spec"]
    ]
    if spec["desiredState"] not in ("Active", manifest["spec"].get("desiredState")):
        found.append(f"it stays {spec['desiredState']}, as that was not set by this file")
    return tuple(found)


async def pause(session: Session, name: str, seen: Seen | None = None) -> Written:
    changed = await _desire(session, name, "Paused", seen)
    return Written(name, session.namespace, "paused" if changed else "unchanged")


async def resume(session: Session, name: str, seen: Seen | None = None) -> Written:
    changed = await _desire(session, name, "Active", seen)
    return Written(name, session.namespace, "resumed" if changed else "unchanged")


async def _read(session: Session, name: str, seen: Seen | None) -> Json:
    stored = await session.intent(name)
    if seen:
        seen.check(stored)
    return stored


def _op(op: str, path: str, value: object) -> Json:
    return {"op": op, "path": path, "value": value}


def _note(key: str) -> str:
    return f"/metadata/annotations/{key.replace('/', '~1')}"


async def _edit(session: Session, stored: Json, seen: Seen | None, *changes: Json) -> Json:
    """One JSON patch, whose tests the API server applies in the same write."""
    meta = stored["metadata"]
    patch = [] if meta.get("annotations") else [_op("add", "/metadata/annotations", {})]
    if seen:
        patch += [
            _op("test", "/metadata/uid", seen.uid),
            _op("test", "/metadata/generation", seen.generation),
        ]
        if seen.retry is not None:  # a test for null passes where the key is absent
            held = meta.get("annotations", {}).get(names.RETRY)
            patch.append(_op("test", _note(names.RETRY), held))
    path = session.path("intents", meta["name"])
    try:
        return await session.connection.call(
            "PATCH", path, [*patch, *changes], kind=JSON_PATCH, fieldManager=EDITOR
        )
    except ApiError as error:
        if seen and not error.passing:  # a failed test does not say which it was
            await _read(session, meta["name"], seen)
        raise


async def _desire(session: Session, name: str, wanted: str, seen: Seen | None) -> bool:
    stored = await _read(session, name, seen)
    if (state := stored["spec"]["desiredState"]) == "Revoked":
        advice = "to run it again, set spec.desiredState to Active with kubectl"
        raise ClientError(f"Intent {name} is revoked, so it cannot be paused or resumed; {advice}")
    if state == wanted:
        return False
    field = "/spec/desiredState"
    try:
        await _edit(session, stored, seen, _op("test", field, state), _op("replace", field, wanted))
    except ApiError:
        if (await session.intent(name))["spec"]["desiredState"] == state:
            raise
        return await _desire(session, name, wanted, seen)
    return True


async def _edit_as_author(session: Session, stored: Json, seen: Seen | None, *ops: Json) -> None:
    async def write(authors: str) -> Json:
        return await _edit(session, stored, seen, *ops, _op("add", _note(names.AUTHORS), authors))

    await as_author(session, stored, write)


async def retry(session: Session, name: str, seen: Seen | None = None) -> Written:
    stored, token = await _read(session, name, seen), datetime.now(UTC).isoformat()
    await _edit_as_author(session, stored, seen, _op("add", _note(names.RETRY), token))
    paused = stored["spec"]["desiredState"] == "Paused"
    return Written(name, session.namespace, "retried", ("it is still paused",) * paused)


async def revoke(session: Session, name: str, seen: Seen | None = None) -> Written:
    stored = await _read(session, name, seen)
    if stored["spec"]["desiredState"] == "Revoked":
        return Written(name, session.namespace, "unchanged")
    same = _op("test", "/metadata/uid", stored["metadata"]["uid"])
    await _edit_as_author(
        session, stored, seen, same, _op("replace", "/spec/desiredState", "Revoked")
    )
    return Written(name, session.namespace, "revoked")
