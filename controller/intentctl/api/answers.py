"""Typed answers, which decisions and open questions both ask for."""

from typing import Annotated, Any, Literal

import orjson
from pydantic import Field

from intentctl.api.base import Id, Model, Text

MAX_ANSWER = 4096

_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
}


class Prompt(Model):
    """A value that a person supplies."""

    id: Id
    """Names the answer in expressions."""
    question: Text
    """What the person is asked."""
    type: Literal["string", "integer", "number", "boolean"] | None = None
    """The answer's type. Default string."""
    choices: list[Annotated[str, Field(max_length=256)]] | None = Field(
        default=None, min_length=1, max_length=50
    )
    """If given, the answer must be one of these."""

    def read(self, text: str) -> Any:
        """The value that this text stands for. Text that fits no type stays text."""
        try:
            return text if self.type in (None, "string") else orjson.loads(text)
        except orjson.JSONDecodeError:
            return text

    def fault(self, value: Any) -> str | None:
        """Why a value is no answer."""
        kind = self.type or "string"
        if type(value) not in _TYPES[kind]:
            return f"{self.id} must be of type {kind}"
        if isinstance(value, str) and (len(value) > MAX_ANSWER or "\0" in value):
            return f"{self.id} has at most {MAX_ANSWER} characters, and no NUL"
        if self.choices and value not in map(self.read, self.choices):
            return f"{self.id} must be one of {', '.join(self.choices)}"
        return None
