"""What a connector is. To add one: a field of `api.connectors.Executor`, a subclass, and a line
in `registry`."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import aiohttp

from intentctl.api.base import Json
from intentctl.api.connectors import Credential
from intentctl.compiler.actions import Action
from intentctl.compiler.offers import Offer
from intentctl.engine.messages import Answer, Reply
from intentctl.executors.world import World

MAX_ANSWER = 16 << 20


@dataclass(frozen=True, slots=True)
class Errand:
    """One call, and all that a connector may use for it."""

    invocation: str
    offer: Offer
    inputs: Json
    namespace: str
    intent: str
    world: World
    """The cluster, as the Intent's service account."""
    http: aiohttp.ClientSession
    secret: Callable[[Credential], Awaitable[str]]
    """Raises ProblemError. What it returns is blanked out of the answer."""
    progress: Callable[[str], None]
    require_lease: Callable[[], None]
    """Raises ProblemError. `http` asks it itself; a connector that sends otherwise must."""
    refs: tuple[str, ...] = ()
    """The digests of the stored outputs that were put into `inputs`."""
    intent_uid: str = ""
    deadline: float = 0
    handle: str = ""
    """What an earlier answer asked to have kept."""

    async def headers(self, credential: Credential | None) -> dict[str, str]:
        if not credential:
            return {}
        value = await self.secret(credential)
        return (
            {credential.header: value}
            if credential.header
            else {"Authorization": f"Bearer {value}"}
        )


class Connector(ABC):
    """Answers FAILED only where the call is known to have left no effect, or else sets `doubtful`.
    Where it may have been received and no result came, the answer is UNKNOWN."""

    def shape(self, action: Action, namespace: str) -> Action:
        """The call as rules and RBAC must see it, where it is more than a request outwards."""
        return action

    @abstractmethod
    async def start(self, errand: Errand) -> Answer: ...

    async def proceed(self, errand: Errand) -> Answer:
        """Follows an answer with a handle, once that is durable."""
        return await self.lookup(errand)

    async def lookup(self, errand: Errand) -> Answer:
        """What became of a call. One that never arrived is a retryable failure."""
        return Answer(
            Reply.UNKNOWN, "the controller stopped during the call, which cannot be looked up"
        )

    async def cancel(self, errand: Errand) -> Answer:
        return await self.lookup(errand)

    async def release(self, errand: Errand) -> Answer:
        """Remove what the call keeps in the cluster. Its result is durable by now."""
        return Answer(Reply.DONE)
