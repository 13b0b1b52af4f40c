"""Makes one reading of an Intent's utterance its spec. That is an edit, by the caller."""

from intentctl.api.base import Json
from intentctl.api.draft import Candidate, Drafts
from intentctl.api.status import Suggestions
from intentctl.client.errors import ClientError
from intentctl.client.intents import Seen, Written, as_seen, edit_as_author, op
from intentctl.client.session import Session
from intentctl.client.statuses import current_status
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


async def adopt(
    session: Session, name: str, candidate: str, account: str | None, seen: Seen | None = None
) -> Written:
    stored = await as_seen(session, name, seen)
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

    read = Seen(meta["uid"], meta["generation"])
    await edit_as_author(session, stored, seen or read, op("replace", "/spec", spec))
    return Written(name, session.namespace, "adopted")
