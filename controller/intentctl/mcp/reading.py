"""Turns what an agent sent into one Intent, or refuses it."""

from itertools import islice

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.intent import Intent
from intentctl.api.status import Reason
from intentctl.client import conformance, dialect, menus
from intentctl.client.errors import ClientError
from intentctl.client.files import checked_size
from intentctl.client.session import Session
from intentctl.compiler import manifests
from intentctl.language.controlled import parse
from intentctl.mcp.refusals import BAD_ARGUMENT, RefusedError, refusal


async def intent_from(
    session: Session,
    manifest: Json | str | None,
    text: str | None,
    name: str | None,
    account: str | None,
) -> Json:
    if manifest is not None and (text, name, account) == (None, None, None):
        return _checked(manifest)
    if manifest is not None or not (text and name and account):
        either = "give either manifest alone, or text with name and service_account"
        raise RefusedError(refusal(BAD_ARGUMENT, either))
    spec = parse(text, await menus.read_menu(session, []))
    spec |= {"source": {"utterance": text}, "authorization": {"serviceAccountName": account}}
    head = {"apiVersion": names.API_VERSION, "kind": "Intent", "metadata": {"name": name}}
    return _checked(head | {"spec": spec})


def _invalid(message: str, *path: str) -> RefusedError:
    return RefusedError(refusal(Reason.INVALID_SPEC, message, path))


def _checked(given: Json | str) -> Json:
    try:
        text = given.removeprefix("\ufeff") if isinstance(given, str) else None
        found = [given] if text is None else [d for _, d in dialect.load(text, "manifest")]
    except ClientError as error:
        raise _invalid(str(error)) from None
    if len(found) != 1 or not isinstance(manifest := found[0], dict):
        raise _invalid("the manifest must be one Intent, and nothing else")
    for field, wanted in ("kind", "Intent"), ("apiVersion", names.API_VERSION):
        if manifest.get(field) != wanted:
            advice = "other objects go in a goal's inputs.objects"
            raise _invalid(f"{field} must be {wanted}; {advice}", field)
    if not isinstance(manifest.get("metadata"), dict):
        raise _invalid("it needs a map with a name", "metadata")
    manifest = conformance.stored(Intent, manifests.content(manifest))
    try:
        checked_size(manifest, "the Intent")
    except ClientError as error:
        raise RefusedError(refusal(Reason.LIMIT_EXCEEDED, str(error))) from None
    if faults := list(islice(conformance.faults(Intent, manifest), 20)):
        raise RefusedError(*(refusal(Reason.INVALID_SPEC, why, path) for path, why in faults))
    return manifest
