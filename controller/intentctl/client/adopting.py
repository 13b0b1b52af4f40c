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
    """What the author wrote stands. A candidate only adds to it."""
    spec = candidate.spec | written
    for field, added in candidate.spec.items():
        if isinstance(added, list) and (own := written.get(field)):
            taken = {item["id"] for item in own}
            if clash := next((i["id"] for i in added if i["id"] in taken and i not in own), None):
                raise ClientError(f"spec.{field} has an id {clash} too; rename it, then adopt")
            spec[field] = [*own, *(item for item in added if item not in own)]
    # The server fills in these defaults, so they are not known to be the author's.
    for field, default in (
        ("lifecycle", "Continuous"),
        ("termination", {"onFailure": "Compensate"}),
    ):
        if written.get(field) == default and field in candidate.spec:
            spec[field] = candidate.spec[field]
    return spec


async def adopt(session: Session, name: str, candidate: str, account: str | None) -> Written:
    stored = await session.intent(name)
    known = {each.id: each for each in drafts_of(stored).candidates}
    if candidate not in known:
        raise ClientError(f"{unknown(candidate, known, 'candidate')} (it has {', '.join(known)})")
    spec, meta = _with(stored["spec"], known[candidate]), stored["metadata"]
    if account:
        spec["authorization"] = {"serviceAccountName": account}
    elif "authorization" not in stored["spec"]:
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
