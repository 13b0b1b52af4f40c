"""Answers and adoptions that are refused unless the Intent is still as the caller saw it."""

from collections.abc import Mapping

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client import adopting, answering
from intentctl.client.intents import EDITOR, Seen, Written, as_author
from intentctl.client.session import Session
from intentctl.cluster.connection import MERGE, ApiError


class _Checking(Session):
    def __init__(self, session: Session, seen: Seen) -> None:
        super().__init__(session.connection, session.namespace, session.system)
        self._seen = seen

    async def intent(self, name: str) -> Json:
        self._seen.check(stored := await super().intent(name))
        return stored


async def adopt(
    session: Session, name: str, candidate: str, account: str | None, seen: Seen
) -> Written:
    """An adoption is conditional on the Intent that it read, so checking that read is enough."""
    return await adopting.adopt(_Checking(session, seen), name, candidate, account)


async def answer(session: Session, name: str, given: Mapping[str, str], seen: Seen) -> Written:
    stored = await _Checking(session, seen).intent(name)
    values = answering.typed(answering.questions(stored), given)

    async def write(authors: str) -> Json:
        meta = {"annotations": {names.AUTHORS: authors}}
        meta |= {"resourceVersion": stored["metadata"]["resourceVersion"]}
        body = {"metadata": meta, "spec": {"answers": values}}
        path = session.path("intents", name)
        return await session.connection.call("PATCH", path, body, kind=MERGE, fieldManager=EDITOR)

    try:
        await as_author(session, stored, write)
    except ApiError as error:
        if error.status != 409:
            raise
        return await answer(session, name, given, seen)  # perhaps only its status has moved
    return Written(name, session.namespace, "answered")
