"""Answers an Intent's open questions. That is an edit, so the caller becomes an author."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from intentctl.api import names
from intentctl.api.answers import Prompt
from intentctl.api.base import Json
from intentctl.api.intent import OpenQuestion
from intentctl.client.errors import ClientError
from intentctl.client.intents import EDITOR, Seen, Written, as_author, as_seen
from intentctl.client.session import Session
from intentctl.client.words import clipped
from intentctl.cluster.connection import MERGE, ApiError
from intentctl.compiler.graph import unknown


def pairs(written: Iterable[str]) -> dict[str, str]:
    """Answers written as ID=VALUE, without the space around either part."""
    found: dict[str, str] = {}
    for item in filter(str.strip, written):
        name, equals, value = (part.strip() for part in item.partition("="))
        if not equals:
            raise ClientError(f"an answer is written ID=VALUE, and {item!r} is not")
        if name in found:
            raise ClientError(f"{name} is answered twice; give each ID once")
        found[name] = value
    return found


def meant(text: str, offered: Iterable[str]) -> str:
    """The one on offer that the text spells, in any letter case or Unicode form; else the text."""

    def plain(word: str) -> str:
        return unicodedata.normalize("NFKC", word).strip().casefold()

    alike = {word for word in offered if plain(word) == plain(text)}
    return alike.pop() if len(alike) == 1 else text


def value_of(prompt: Prompt, text: str) -> Any:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise ClientError(f"the answer to {prompt.id} is not UTF-8") from None
    offered = ("true", "false") if prompt.type == "boolean" else prompt.choices or ()
    words = (word for word in offered if not any(map(str.isdigit, word)))  # 500M is not 500m
    value = prompt.read(meant(text, words))
    if fault := prompt.fault(value):
        raise ClientError(f"{fault}; it was given {clipped(text, 60)!r}")
    return value


def typed(prompts: Iterable[Prompt], given: Mapping[str, str]) -> Json:
    """Text from a person, as the values that the prompts ask for."""
    known, values = {prompt.id: prompt for prompt in prompts}, {}
    for written, text in given.items():
        if (name := meant(written, known)) not in known:
            raise ClientError(unknown(name, known, "question"))
        if name in values:
            raise ClientError(f"{name} is answered twice; give each ID once")
        values[name] = value_of(known[name], text)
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
