"""A typed function: its schemas, its arguments and outputs, and what it may use and raise."""

import inspect
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, get_type_hints

from pydantic import ConfigDict, Field, TypeAdapter, create_model

from intentctl.api.base import Json
from intentctl.api.invocation import Failure, Request


class Failed(Exception):
    """Raise it to promise that the call has left no effect. A retryable one may be run again."""

    def __init__(
        self, code: str, message: str = "", *, retryable: bool = False, details: Json | None = None
    ) -> None:
        super().__init__(code, message)
        self.failure = Failure(
            code=code, message=message, retryable=retryable, details=details or {}
        )


class Cancelled(Exception):
    """Raise it once `Call.cancelled` is set, to promise that the call has left no effect."""


@dataclass
class Call:
    """Given to the parameter that is annotated with this class, if there is one."""

    request: Request
    progress: str = ""
    """Set it to say what the function is doing."""
    cancelled: threading.Event = field(default_factory=threading.Event)
    """Set when the controller asks for the call to stop."""


class Function:
    def __init__(self, body: Callable[..., Any]) -> None:
        self.body = body
        self.is_async = inspect.iscoroutinefunction(body)
        hints = get_type_hints(body, include_extras=True)
        parameters = inspect.signature(body).parameters
        for name in (*parameters, "return"):
            if name not in hints:
                raise TypeError(f"{body.__name__}: {name} needs a type annotation")
        for name, p in parameters.items():
            if p.kind not in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY):
                raise TypeError(f"{body.__name__}: {name} cannot be passed by name")
        self._given_the_call = [name for name in parameters if hints[name] is Call]
        # Under its own name, a parameter such as `schema` would clash with BaseModel's attributes.
        fields: dict[str, Any] = {
            f"in_{name}": (
                Annotated[hints[name], Field(alias=name)],
                ... if p.default is p.empty else p.default,
            )
            for name, p in parameters.items()
            if name not in self._given_the_call
        }
        self._inputs = create_model("Inputs", __config__=ConfigDict(extra="forbid"), **fields)
        self.input_schema = self._inputs.model_json_schema()

        returns = hints["return"]
        self._returned: TypeAdapter[Any] = TypeAdapter(returns)
        self.output_schema = self._returned.json_schema(mode="serialization")
        self._wrapped = self.output_schema.get("type") != "object"
        if self._wrapped:
            outputs = create_model("Outputs", result=(returns, ...))
            self.output_schema = outputs.model_json_schema(mode="serialization")

    def arguments(self, call: Call) -> dict[str, Any]:
        """Raises ValidationError."""
        inputs = self._inputs.model_validate(call.request.parameters)
        given = {name.removeprefix("in_"): value for name, value in inputs}
        return given | dict.fromkeys(self._given_the_call, call)

    def outputs(self, returned: Any) -> Json:
        """Raises ValidationError."""
        checked = self._returned.validate_python(returned, by_name=True)
        value = self._returned.dump_python(checked, mode="json", by_alias=True)
        return {"result": value} if self._wrapped else dict(value)
