"""Asks a model for drafts, through the client that the `model` executor uses."""

from collections.abc import Awaitable, Callable

import aiohttp
from yarl import URL

from intentctl.api.base import Json
from intentctl.api.connectors import Chat
from intentctl.compiler.chat import UnusableError
from intentctl.compiler.hashing import canonical
from intentctl.engine.messages import Reply
from intentctl.executors.connectors.model import complete
from intentctl.governance.writes import HIDDEN

Ask = Callable[[str, Json, Json], Awaitable[Json]]
"""Takes a system prompt, inputs and the answer's schema. Raises UnusableError."""

MAX_TOKENS = 2048
_SHORTEST_KEY = 8  # local servers take any word for a key, and an answer may well hold that word


def asker(
    http: aiohttp.ClientSession, url: str, model: str, key: str = "", timeout: str = "60s"
) -> Ask:
    """Raises ValueError, which does not repeat the key, if an argument is malformed."""
    if not (key.isascii() and key.isprintable()):
        raise ValueError("the key has a character that no HTTP header can carry")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    endpoint = Chat(
        url=url,
        model=model,
        model_version="any",
        prompt_contract="none yet",
        max_tokens=MAX_TOKENS,
        timeout=timeout,
    )
    URL(url)  # fails now, and not when it is first asked

    async def ask(system: str, inputs: Json, schema: Json) -> Json:
        prompted = endpoint.model_copy(update={"prompt_contract": system})
        answer = await complete(http, headers, prompted, inputs, schema)
        if answer.reply is not Reply.DONE:
            raise UnusableError(answer.message.replace(key, HIDDEN) if key else answer.message)
        if len(key) >= _SHORTEST_KEY and canonical(key)[1:-1] in canonical(answer.outputs):
            raise UnusableError("its answer holds the key")
        return answer.outputs

    return ask
