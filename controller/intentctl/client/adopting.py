"""Makes one reading of an Intent's utterance its spec. That is an edit, by the caller."""

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.draft import Candidate, Drafts
from intentctl.api.status import Suggestions
from intentctl.client.errors import ClientError
from intentctl.client.intents import EDITOR, Written, as_author, current_status
from intentctl.client.session import Session
from intentctl.cluster.connection import JSON_PATCH, ApiError
from intentctl.compiler.graph import unknown

_DEFAULTS = {
    "lifecycle": "Continuous",
    "desiredState": "Active",
    "termination": {"onFailure": "Compensate"},
}
"""The server fills these in, so they are not known to be the author's."""


def drafts_of(intent: Json) -> Drafts:
    name = intent["metadata"]["name"]
    if intent["spec"].get("goals"):
        raise ClientError(f"Intent {name} has goals already; edit it to change them")
    if not (stored := current_status(intent).get("drafts")):
        raise ClientError(f"Intent {name} has no candidates yet; see: intentctl status {name}")
    drafts = Suggestions.parse(stored)
    if not drafts.candidates:
        raise ClientError(f"Intent {name} has no candidate: {'; '.join(drafts.notes or ())}")
    return drafts


def _with(written: Json, candidate: Candidate) -> Json:
    """The two are never merged: the author's file, applied again, would take back its field and
    leave the candidate's goals with no guard."""
    own = {field: value for field, value in written.items() if _DEFAULTS.get(field) != value}
    if shared := [f for f in own.keys() & candidate.spec.keys() if own[f] != candidate.spec[f]]:
        raise ClientError(
            f"the Intent and the candidate both set spec.{min(shared)}; take it out of the Intent,"
            " or write the candidate into its file. -o json prints the candidates"
        )
    return written | candidate.spec


async def adopt(session: Session, name: str, candidate: str, account: str | None) -> Written:
    stored = await session.intent(name)
    known = {each.id: each for each in drafts_of(stored).candidates}
    if candidate not in known:
        raise ClientError(f"{unknown(candidate, known, 'candidate')} (it has {', '.join(known)})")
    spec, meta = _with(stored["spec"], known[candidate]), stored["metadata"]
    named = stored["spec"].get("authorization", {}).get("serviceAccountName")
    if named and account not in (None, named):
        raise ClientError(f"Intent {name} names service account {named}; edit it to change that")
    if account:
        spec["authorization"] = {"serviceAccountName": account}
    elif not named:
        raise ClientError(f"Intent {name} names no service account; add --service-account")

    async def write(authors: str) -> Json:
        patch = [
            {"op": "test", "path": "/metadata/uid", "value": meta["uid"]},
            {"op": "test", "path": "/metadata/generation", "value": meta["generation"]},
            {"op": "replace", "path": "/spec", "value": spec},
            {
                "op": "add",
                "path": f"/metadata/annotations/{names.AUTHORS.replace('/', '~1')}",
                "value": authors,
            },
        ]
        path = session.path("intents", name)
        return await session.connection.call(
            "PATCH", path, patch, kind=JSON_PATCH, fieldManager=EDITOR
        )

    try:
        await as_author(session, stored, write)
    except ApiError as error:
        if error.status == 422 and not error.causes:
            raise ClientError(f"Intent {name} has just changed; look at it again") from None
        raise
    return Written(name, session.namespace, "adopted")
