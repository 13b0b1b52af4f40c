"""Answers an Intent's open questions. That is an edit, so the caller becomes an author."""

from collections.abc import Iterable, Mapping

from intentctl.api import names
from intentctl.api.answers import Prompt
from intentctl.api.base import Json
from intentctl.api.intent import OpenQuestion
from intentctl.client.errors import ClientError
from intentctl.client.intents import EDITOR, Written, as_author
from intentctl.client.session import Session
from intentctl.cluster.connection import MERGE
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


async def answer(session: Session, name: str, given: Mapping[str, str]) -> Written:
    stored = await session.intent(name)
    values = typed(questions(stored), given)

    async def write(authors: str) -> Json:
        body = {"metadata": {"annotations": {names.AUTHORS: authors}}, "spec": {"answers": values}}
        path = session.path("intents", name)
        return await session.connection.call("PATCH", path, body, kind=MERGE, fieldManager=EDITOR)

    await as_author(session, stored, write)
    return Written(name, session.namespace, "answered")
