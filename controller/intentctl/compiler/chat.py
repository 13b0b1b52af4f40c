"""A chat completion: the request, and the proposal in its answer. The caller does the sending."""

from typing import Any

import orjson
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from intentctl.api.base import Json, explain
from intentctl.api.connectors import Chat
from intentctl.compiler.hashing import digest

PATH = "chat/completions"
_MAX_RECORDED = 24 << 10


class UnusableError(Exception):
    """The answer holds no proposal."""


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Function(_Part):
    name: str
    arguments: str


class _ToolCall(_Part):
    function: _Function


class _Message(_Part):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[_ToolCall] | None = None


class _Choice(_Part):
    message: _Message
    finish_reason: str | None = None


class _Usage(_Part):
    prompt_tokens: int | None = Field(default=None, ge=0, lt=2**53)
    completion_tokens: int | None = Field(default=None, ge=0, lt=2**53)
    total_tokens: int | None = Field(default=None, ge=0, lt=2**53)


class Completion(_Part):
    choices: list[_Choice] = Field(min_length=1)
    id: str | None = None
    model: str | None = None
    system_fingerprint: str | None = None
    usage: _Usage | None = None

    @classmethod
    def read(cls, text: bytes) -> "Completion":
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            why = explain(error, "answer")
            raise UnusableError(f"its answer is no chat completion: {why}") from None

    def served(self) -> Json:
        """What the server says that it ran, and what that took."""
        said = {"id": self.id, "model": self.model, "fingerprint": self.system_fingerprint}
        said["finishReason"] = self.choices[0].finish_reason
        usage = {"usage": self.usage.model_dump(exclude_none=True)} if self.usage else {}
        return {
            "served": {name: _recorded(text, 256) for name, text in said.items() if text}
        } | usage

    def proposal(self, chat: Chat, schema: Json | None) -> Json:
        """The outputs. Checking them against the schema is left to the caller."""
        message, ending = self.choices[0].message, self.choices[0].finish_reason
        if ending == "length":
            raise UnusableError("its answer was cut off at the token limit")
        if message.refusal or ending == "content_filter":
            raise UnusableError(f"the model refused: {message.refusal or 'a content filter'}")
        calls = [_call(chat, call.function) for call in message.tool_calls or ()]
        if not (calls or message.content):
            raise UnusableError("its answer is empty")
        if schema and not calls:
            return _object(message.content or "", "its answer")
        return {"text": message.content or ""} | ({"toolCalls": calls} if chat.tools else {})


def request(chat: Chat, inputs: Json, schema: Json | None) -> Json:
    """The inputs are a message of their own, as JSON. Nothing is put into the prompt."""
    body: Json = {
        "model": chat.model,
        "temperature": chat.temperature,
        "messages": [
            {"role": "system", "content": chat.prompt_contract},
            {"role": "user", "content": orjson.dumps(inputs).decode()},
        ],
    }
    if chat.max_tokens:
        body["max_tokens"] = chat.max_tokens
    if chat.tools:
        body["tools"] = [{"type": "function", "function": tool.dump()} for tool in chat.tools]
    if schema:
        form = {"name": "outputs", "schema": schema, "strict": _closed(schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": form}
    return body


def provenance(chat: Chat) -> Json:
    """What was asked, for the ledger."""
    asked = chat.dump()
    asked.setdefault("tools", [])
    names = "model", "modelVersion", "promptContract", "temperature", "maxTokens", "tools"
    recorded = {name: _recorded(asked[name], _MAX_RECORDED) for name in names if name in asked}
    return {"authority": "ai_proposal"} | recorded


def _recorded(value: Any, limit: int) -> Any:
    """Evidence that is too large is dropped whole, and the mark of a proposal with it."""
    return value if len(orjson.dumps(value)) <= limit else digest(value)


def _closed(node: Any) -> bool:
    """Strict servers refuse a schema in which an object has optional or unlisted properties."""
    if isinstance(node, list):
        return all(map(_closed, node))
    if not isinstance(node, dict):
        return True
    if node.get("type") == "object" and (
        node.get("additionalProperties") is not False
        or any(name not in node.get("required", ()) for name in node.get("properties", ()))
    ):
        return False
    return all(map(_closed, node.values()))


def _call(chat: Chat, function: _Function) -> Json:
    if all(tool.name != function.name for tool in chat.tools or ()):
        raise UnusableError(f"it proposes a tool that it was not offered: {function.name}")
    return {"name": function.name, "arguments": _object(function.arguments, "a tool's arguments")}


def _object(text: str, what: str) -> Json:
    try:
        value = orjson.loads(text)
        orjson.dumps(value)  # it reads deeper nesting than it writes
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        value = None
    if not isinstance(value, dict):
        raise UnusableError(f"{what} must be a JSON object")
    return value
