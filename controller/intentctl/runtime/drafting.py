"""A sentence to candidate Intents. It writes nothing, and grants nothing."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from intentctl.api.base import Json
from intentctl.api.draft import Drafts
from intentctl.api.status import ProblemError
from intentctl.compiler.chat import UnusableError
from intentctl.compiler.hashing import canonical
from intentctl.language import controlled, drafting, readings, recognition
from intentctl.language.comparing import Profile
from intentctl.language.menu import Menu
from intentctl.runtime.models import Ask

Run = Callable[..., Awaitable[Any]]
"""Calls a function with arguments, as a Sandbox does."""

MAX_SENTENCE = 16384
MAX_DRAFTS = 96 << 10
SECOND_OPINION_SECONDS = 5.0
_LONGEST_NOTE = 400


async def _here(function: Callable[..., Any], *arguments: Any) -> Any:
    return function(*arguments)


async def draft(
    sentence: str, menu: Menu, *, strong: Ask | None, cheap: Ask | None = None, run: Run = _here
) -> Drafts:
    """A bad answer raises nothing: `notes` says what was wrong with it."""
    if not sentence.strip() or len(sentence) > MAX_SENTENCE:
        return Drafts(notes=[f"a request has from 1 to {MAX_SENTENCE} characters"])
    job = _Drafting(sentence, menu, run, [])
    try:
        if (ablest := strong or cheap) and not controlled.looks_controlled(sentence):
            drafts = await job.by_model(ablest, cheap)
        else:
            drafts = await run(drafting.parsed, sentence, menu)
    except ProblemError as error:
        drafts = Drafts(notes=[str(error)])
    if len(canonical(drafts.dump())) > MAX_DRAFTS:
        drafts = Drafts(notes=[f"the candidates are over the limit of {MAX_DRAFTS >> 10} KiB"])
    notes = [note[:_LONGEST_NOTE] for note in (*job.notes, *(drafts.notes or ()))]
    return drafts.model_copy(update={"notes": list(dict.fromkeys(notes))[:10] or None})


@dataclass(frozen=True, slots=True)
class _Drafting:
    sentence: str
    menu: Menu
    run: Run
    notes: list[str]

    async def by_model(self, strong: Ask, cheap: Ask | None) -> Drafts:
        offered = readings.narrowed(self.menu)
        seen = await self._recognised(offered, cheap)
        kept = await self.run(controlled.prohibitions, self.sentence, self.menu)
        inputs = {"outcomes": recognition.shown(seen, offered), "request": self.sentence}
        question = readings.PROMPT, inputs, readings.schema(seen.outcomes, offered)
        found: list[Profile] = []
        if cheap and cheap is not strong and seen.model == "cheap":
            found = await self._read("the cheap model", cheap, question, kept)
        if not (found := found or await self._read("the model", strong, question, kept)):
            return Drafts()
        drafts: Drafts = await self.run(drafting.compared, found, self.sentence, self.menu)
        gated = any(each.irreversible or "reservedDecisions" in each.spec for each in found)
        return drafts.model_copy(update={"approval_predicted": seen.approval or gated})

    async def _recognised(self, offered: Menu, cheap: Ask | None) -> recognition.Recognition:
        seen = recognition.recognise(self.sentence, offered)
        if seen.sure or not cheap:
            return seen
        try:
            async with asyncio.timeout(SECOND_OPINION_SECONDS):
                answer = await cheap(*recognition.second_opinion(self.sentence, offered))
        except (TimeoutError, UnusableError):
            answer = None
        return recognition.widened(seen, answer, offered)

    async def _read(
        self, who: str, ask: Ask, question: tuple[str, Json, Json], kept: Json
    ) -> list[Profile]:
        try:
            given = (await ask(*question)).get("readings")
        except UnusableError as error:
            self.notes.append(f"{who} gave no reading: {error}")
            return []
        if not (given and isinstance(given, list)):
            why = "it found no outcome that fits" if given == [] else "its answer lists none"
            self.notes.append(f"{who} gave no reading: {why}")
            return []
        if len(given) > readings.MAX_READINGS:
            self.notes.append(f"only the first {readings.MAX_READINGS} readings were considered")
        found = []
        for number, one in enumerate(given[: readings.MAX_READINGS], 1):
            try:
                found.append(await self.run(drafting.read, one, self.sentence, kept, self.menu))
            except ProblemError as error:
                self.notes.append(f"{who}'s reading {number} was refused: {error}")
        return found
