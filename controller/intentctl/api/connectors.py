"""The ways in which a Capability is reached."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from intentctl.api.answers import Prompt
from intentctl.api.base import Duration, Json, Model, Name, Text
from intentctl.api.job import Job
from intentctl.api.rules import Owners

Url = Annotated[str, Field(pattern=r"^https?://[^\s/@?#]+(/[^\s#]*)?$", max_length=2048)]


class Credential(Model):
    """A value in a Secret in the controller's namespace. It is read when a call is sent."""

    secret: Name
    """The Secret, which must have the label intentctl.dev/credential=true."""
    key: str = Field(min_length=1, max_length=253)
    """The key in it."""
    header: str | None = Field(default=None, pattern=r"^[-A-Za-z0-9]+$", max_length=64)
    """The header that carries it as it is. By default it is sent as a bearer token."""


class Endpoint(Model):
    """An address. No Intent can change it, and no redirect is followed."""

    url: Url
    """Where requests go."""
    credential: Credential | None = None
    """What the controller proves itself with."""
    timeout: Duration | None = None
    """How long one request may take. Default 30s."""


class Rest(Model):
    """A plain request, for a service that does not speak the operator protocol."""

    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
    """The HTTP method."""
    path: str | None = Field(default=None, pattern=r"^/[^\s?#]*$", max_length=1024)
    """Added to the URL. `{name}` or `{name.field}` stands for that input, as one path segment.
    The other inputs are the query of a GET or DELETE, and otherwise the JSON body."""


class Http(Endpoint):
    """An operator that speaks the protocol, or a plain REST service."""

    rest: Rest | None = None
    """Makes it a plain request, whose outputs are `status` and `body`."""


class Mcp(Endpoint):
    """One tool of an MCP server, over streamable HTTP. The timeout is for the whole session."""

    tool: str = Field(min_length=1, max_length=256)
    """The tool's name. The inputs are its arguments."""


class ChatTool(Model):
    """A function that the model may propose to call. The controller never calls it."""

    name: str = Field(pattern=r"^[-_a-zA-Z0-9]+$", max_length=64)
    """Its name."""
    description: Text | None = None
    """What it does, for the model to read."""
    parameters: Json | None = None
    """A JSON Schema of its arguments."""


class Chat(Endpoint):
    """An OpenAI-compatible server. Requests go to /chat/completions under the URL."""

    model: str = Field(min_length=1, max_length=256)
    """The model to ask for."""
    model_version: str = Field(min_length=1, max_length=256)
    """Which version you expect. It is recorded beside what the server says that it ran."""
    prompt_contract: str = Field(min_length=1, max_length=16384)
    """The system prompt, sent as it is. The inputs follow in a message of their own, as JSON."""
    temperature: float = Field(default=0, ge=0, le=2)
    """The sampling temperature."""
    max_tokens: int | None = Field(default=None, ge=1, le=1_000_000)
    """The most tokens in an answer. One that is cut off fails."""
    tools: list[ChatTool] | None = Field(default=None, max_length=64)
    """What it may propose to call. Such proposals come back as `outputs.toolCalls`."""


class Human(Model):
    """A person does the step, and attests to it with an Approval."""

    instructions: Text
    """What to do. The inputs are shown beside it."""
    owners: Owners
    """Who may attest."""
    answers: list[Prompt] | None = Field(default=None, max_length=20)
    """What they report. These and `attestedBy` are the outputs."""


class Executor(Model):
    """Exactly one way of acting."""

    http: Http | None = None
    """An HTTP request."""
    mcp: Mcp | None = None
    """A tool of an MCP server."""
    model: Chat | None = None
    """A language model, whose output is a proposal."""
    human: Human | None = None
    """A person."""
    job: Job | None = None
    """A Job in the Intent's namespace."""

    @property
    def kind(self) -> str:
        return next(name for name in type(self).model_fields if getattr(self, name))

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        if sum(bool(getattr(self, name)) for name in type(self).model_fields) != 1:
            raise ValueError(f"give exactly one of {', '.join(type(self).model_fields)}")
        return self
