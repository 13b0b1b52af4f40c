"""What every answer shares: it is bounded, and it says what it leaves out."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from pydantic import Field

from intentctl.api.base import Json, Model
from intentctl.client.errors import ClientError
from intentctl.client.session import Session, in_plain_words
from intentctl.client.words import LONGEST_TEXT, clipped
from intentctl.cluster.connection import ApiError
from intentctl.compiler.hashing import canonical

MAX_LIMIT = 2000
_MOST_UNREAD = 20

T = TypeVar("T")
P = ParamSpec("P")


class Answer(Model):
    unread: list[str] = Field(default_factory=list)
    """What could not be read, and why. The answer says nothing about these."""
    cut: dict[str, int] = Field(default_factory=dict)
    """For each list that was cut at the limit, how many items are left out."""


class Gaps:
    """Collects what one answer leaves out."""

    def __init__(self, limit: int = MAX_LIMIT) -> None:
        self.limit = within("limit", limit, 1, MAX_LIMIT)
        self.unread: list[str] = []
        self._cut: dict[str, int] = {}

    def first(self, field: str, items: Iterable[T], times: int = 1) -> list[T]:
        listed, most = list(items), self.limit * times
        if len(listed) > most:
            self._cut[field] = len(listed) - most
        return listed[:most]

    def last(self, field: str, items: list[T]) -> list[T]:
        return self.first(field, reversed(items))[::-1]

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        """Leaves the block, with a note, if the caller may not read something in it."""
        try:
            yield
        except ApiError as error:
            if error.status != 403:
                raise
            self.unread.append(f"{what}: no right to read")

    def close(self, answer: "A") -> "A":
        unread = list(map(clipped, dict.fromkeys(self.unread)))
        if len(unread) > _MOST_UNREAD:
            self._cut["unread"] = len(unread) - _MOST_UNREAD
        return answer.model_copy(update={"unread": unread[:_MOST_UNREAD], "cut": self._cut})


A = TypeVar("A", bound=Answer)


def within(name: str, value: int, least: int, most: int) -> int:
    if not least <= value <= most:
        raise ClientError(f"{name} is {value}; it must be from {least} to {most}")
    return value


def compact(value: Any, most: int = LONGEST_TEXT) -> Any:
    """A small value as it is; a large one as the start of its JSON, ending in `…`."""
    text = canonical(value).decode()
    return value if len(text) <= most else clipped(value if isinstance(value, str) else text, most)


def compact_parts(parts: Json) -> Json:
    return {key: compact(part) for key, part in parts.items()}


def query(
    function: Callable[Concatenate[Session, P], Awaitable[T]],
) -> Callable[Concatenate[Session, P], Coroutine[Any, Any, T]]:
    """Makes each refusal by the API server a ClientError."""

    @wraps(function)
    async def explained(session: Session, /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return await function(session, *args, **kwargs)
        except ApiError as error:
            raise ClientError(in_plain_words(error, session.server)) from None

    return explained
