"""Finds histories in a cluster, an export or an archive, and prunes them from a cluster."""

from pathlib import Path

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client import bulk, given
from intentctl.client.archive import Archive, parse
from intentctl.client.errors import ClientError
from intentctl.client.session import Session
from intentctl.cluster.connection import METADATA, METADATA_LIST
from intentctl.governance.history import Export, History, Stored, merged, prunable, tail_of
from intentctl.runtime import records

_RECORDS_A_PAGE = 50


async def names_in(session: Session, *, everywhere: bool) -> list[tuple[str, str]]:
    """The namespace and name of each Intent that has a history."""
    scope = "" if everywhere else session.namespace
    return sorted(
        {
            (item["metadata"]["namespace"], item["metadata"]["labels"][names.INTENT_LABEL])
            for plural in ("records", "capabilityplans")
            for item in await session.connection.items(
                names.path(plural, scope), accept=METADATA_LIST, labelSelector=names.INTENT_LABEL
            )
        }
    )


async def in_cluster(session: Session, name: str, *, cached: bool = False) -> list[History]:
    """The history of each Intent that has had this name, as of one commit.

    The plan is read first: all that it has trimmed or names is in Records by then. Records that go
    past it are left out only if the plan has moved on too, or an old plan could hide them.
    `cached` is far quicker among many Records, but may lack the latest.
    """
    connection, path = session.connection, session.path("capabilityplans", name)
    selector = f"{names.INTENT_LABEL}={name},{names.HOLDS_LABEL}!=state"

    source: Json = {"resourceVersion": "0"} if cached else {}

    def part(uid: str, **content: object) -> History:
        about = {"namespace": session.namespace, "intent": name, "intentUid": uid, "records": []}
        return History.parse(about | content)

    while True:
        plan = await connection.find(path)
        listed = await connection.items(
            session.path("records"), limit=_RECORDS_A_PAGE, labelSelector=selector, **source
        )
        now = await connection.find(path, accept=METADATA)
        found = [
            part(
                item["metadata"]["labels"].get(names.UID_LABEL, ""), records=[records.stored(item)]
            )
            for item in listed
        ]
        if not plan:
            if not now:
                # Evidence is written before the first commit, which may be on its way.
                return [h for h in merged(found) if h.lines or not await _is_live(session, h)]
            continue
        uid, tail = plan["spec"]["intentUid"], tail_of(plan)
        if _version(now) != _version(plan):
            if not now or now["metadata"]["uid"] != plan["metadata"]["uid"]:
                continue
            found = [h for h in found if h.intent_uid != uid or h.records[0].end <= tail.end]
        return merged([*found, part(uid, tail=tail)])


def _version(item: Json | None) -> str | None:
    return item["metadata"]["resourceVersion"] if item else None


def in_file(source: str, namespace: str | None, name: str | None) -> list[History]:
    """From an export or an archive."""
    if "://" in source or (source != "-" and Path(source).is_dir()):
        return Archive(source).read(namespace, name)
    listed = parse(Export, given.content(source, bulk.MOST_BYTES), given.name_of(source)).histories
    return merged(
        h for h in listed if namespace in (None, h.namespace) and name in (None, h.intent)
    )


def with_uid(found: list[History], uid: str | None) -> list[History]:
    chosen = [history for history in found if history.intent_uid.startswith(uid or "")]
    if not chosen:
        known = ", ".join(history.intent_uid for history in found)
        raise ClientError(f"no history has a uid that begins with {uid}; there are: {known}")
    return chosen


async def _is_live(session: Session, history: History) -> bool:
    path = names.path("intents", history.namespace, history.intent)
    intent = await session.connection.find(path, accept=METADATA)
    return bool(intent and intent["metadata"]["uid"] == history.intent_uid)


async def spare(session: Session, history: History) -> list[Stored]:
    """The Records that may be pruned."""
    return prunable(history, live=await _is_live(session, history))


async def remove(session: Session, history: History, doomed: list[Stored]) -> None:
    """Oldest first, so that an interruption leaves no hole."""
    for record in doomed:
        path = names.path("records", history.namespace, record.name)
        await records.remove(session.connection, path)
