"""Drafts for the caller's namespace, with the models that the caller names."""

from dataclasses import dataclass, field

import aiohttp
from pydantic import ValidationError

from intentctl.api import names
from intentctl.api.base import Json, explain
from intentctl.api.draft import Candidate, Drafts
from intentctl.client.errors import ClientError
from intentctl.client.menus import read_menu
from intentctl.client.session import Session
from intentctl.language.drafting import adopted
from intentctl.runtime.drafting import draft
from intentctl.runtime.models import Ask, asker


@dataclass(frozen=True, slots=True)
class Models:
    url: str | None
    strong: str | None
    cheap: str | None
    timeout: str
    key: str = field(repr=False)

    def __post_init__(self) -> None:
        if bool(self.url) != bool(self.strong or self.cheap):
            raise ClientError("a model needs both --model-url and --model; neither has a default")

    def ask(self, http: aiohttp.ClientSession, model: str | None) -> Ask | None:
        if not (self.url and model):
            return None
        try:
            return asker(http, self.url, model, self.key, self.timeout)
        except ValidationError as error:
            raise ClientError(explain(error, "model")) from None
        except ValueError as error:
            raise ClientError(f"model: {error}") from None


async def drafts_for(session: Session, sentence: str, models: Models, unread: list[str]) -> Drafts:
    async with aiohttp.ClientSession() as http:
        strong, cheap = models.ask(http, models.strong), models.ask(http, models.cheap)
        return await draft(sentence, await read_menu(session, unread), strong=strong, cheap=cheap)


def intent_of(
    candidate: Candidate, sentence: str, account: str, name: str | None, namespace: str
) -> Json:
    return {
        "apiVersion": names.API_VERSION,
        "kind": "Intent",
        "metadata": {"name": name or f"draft-{candidate.id}", "namespace": namespace},
        "spec": adopted(candidate, sentence, account),
    }
