"""Creates or updates an Intent from a manifest, by server-side apply."""

from typing import Literal

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.intent import IntentSpec
from intentctl.client.errors import ClientError
from intentctl.client.intents import Written, as_author
from intentctl.client.session import Session
from intentctl.cluster.connection import APPLY
from intentctl.compiler import manifests
from intentctl.compiler.graph import revision
from intentctl.engine.wish import annotation
from intentctl.governance.authorship import LONGEST_REASON, binding

APPLIER = "intentctl"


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
