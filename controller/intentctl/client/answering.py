"""Answers an Intent's open questions. That is an edit, so the caller becomes an author."""

from collections.abc import Iterable, Mapping

from intentctl.api import names
from intentctl.api.answers import Prompt
from intentctl.api.base import Json
from intentctl.api.intent import OpenQuestion
from intentctl.client.errors import ClientError
from intentctl.client.intents import EDITOR, Seen, Written, as_author, as_seen
from intentctl.client.session import Session
from intentctl.cluster.connection import MERGE, ApiError
from intentctl.compiler.graph import unknown


def typed(prompts: Iterable[Prompt], given: Mapping[str, str]) -> Json:
    """Text from a person, as the values that the prompts ask for."""
    known, values = {prompt.id: prompt for prompt in prompts}, {}
    for name, text in given.items():
        if name not in known:
            raise ClientError(unknown(name, known, "question"))
        values[name] = known[name].read(text)
        if fault := known[name].fault(values[name]):
            raise ClientError(fault)
    return values


def questions(intent: Json) -> list[OpenQuestion]:
    return [OpenQuestion.parse(written) for written in intent["spec"].get("openQuestions", ())]


async def unanswered(session: Session, name: str) -> list[OpenQuestion]:
    intent = await session.intent(name)
    return [q for q in questions(intent) if q.id not in intent["spec"].get("answers", {})]


async def answer(
    session: Session, name: str, given: Mapping[str, str], seen: Seen | None = None
) -> Written:
    stored = await as_seen(session, name, seen)
    values = typed(questions(stored), given)
    # A merge leaves others' answers alone, and can be conditional only on the whole object.
    same = {"resourceVersion": stored["metadata"]["resourceVersion"]} if seen else {}

    async def write(authors: str) -> Json:
        meta = same | {"annotations": {names.AUTHORS: authors}}
        body, path = {"metadata": meta, "spec": {"answers": values}}, session.path("intents", name)
        return await session.connection.call("PATCH", path, body, kind=MERGE, fieldManager=EDITOR)

    try:
        await as_author(session, stored, write)
    except ApiError as error:
        if error.status != 409 or not seen:
            raise
        return await answer(session, name, given, seen)  # perhaps only its status has moved
    return Written(name, session.namespace, "answered")
