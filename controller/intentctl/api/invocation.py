"""The operator protocol: what the controller and an operator say to each other over HTTP."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import models_json_schema

from intentctl.api.base import Json

STREAM = "application/x-ndjson"
UNKNOWN_INVOCATION = "UNKNOWN_INVOCATION"


class _Message(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, defer_build=True)


class Request(_Message):
    """POSTed to the Capability's URL."""

    invocation_id: str
    """The same for every try of one call."""
    operator_id: str
    """The Capability's name."""
    operator_version: str
    workspace_id: str
    """The Intent's namespace."""
    input_refs: list[str] = Field(default_factory=list)
    """The digests of the stored outputs that are among the parameters."""
    parameters: Json = Field(default_factory=dict)
    policy_ref: str = ""
    """The Intent on whose authority the call is made, as namespace/name."""
    capability_refs: list[str] = Field(default_factory=list)
    """The effects that the call was judged to have."""


class Failure(_Message):
    code: str
    message: str = ""
    retryable: bool = False
    details: Json = Field(default_factory=dict)


class Result(_Message):
    """The answer to a request, to GET URL/<invocation_id>, and to DELETE of that."""

    invocation_id: str
    status: Literal[
        "pending",
        "running",
        "completed",
        "completed_with_unknowns",
        "blocked",
        "failed",
        "cancelled",
        "partial",
    ]
    """`failed` and `cancelled` promise that no effect is left. `partial` is a line of a stream."""
    outputs: Json = Field(default_factory=dict)
    progress: str = ""
    """What it is doing, or waiting for."""
    output_refs: list[str] = Field(default_factory=list)
    semantic_delta_ref: str | None = None
    evidence_refs: list[str] = Field(default_factory=list)
    unknown_refs: list[str] = Field(default_factory=list)
    conflict_refs: list[str] = Field(default_factory=list)
    metrics: dict[str, Any] = Field(default_factory=dict)
    error: Failure | None = None


def schema() -> Json:
    """The protocol as one JSON Schema, with each message under `$defs`."""
    messages, whole = models_json_schema([(Request, "validation"), (Result, "validation")])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": "Generated from controller/intentctl/api by `make crds`. Do not edit.",
        "title": "The operator protocol",
        "anyOf": list(messages.values()),
        **whole,
    }
