"""What all resource models share."""

import ast
import inspect
import re
import sys
from datetime import UTC, datetime
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, GetJsonSchemaHandler, ValidationError
from pydantic.alias_generators import to_camel

Json = dict[str, Any]

Id = Annotated[str, Field(pattern=r"^[a-zA-Z0-9]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$", max_length=63)]
Name = Annotated[str, Field(pattern=r"^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$", max_length=253)]
Keywords = Annotated[list[Annotated[str, Field(min_length=1, max_length=64)]], Field(max_length=32)]
Text = Annotated[str, Field(max_length=4096)]
Cel = Annotated[str, Field(min_length=1, max_length=4096)]
Digest = Annotated[str, Field(pattern=r"^sha256:[0-9a-f]{64}$", max_length=71)]
Duration = Annotated[str, Field(pattern=r"^([0-9]{1,6}(ms|s|m|h))+$", max_length=32)]
RiskLevel = Literal["None", "Low", "Medium", "High"]

_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


def seconds(duration: str) -> float:
    return sum(int(n) * _UNITS[unit] for n, unit in re.findall(r"(\d+)(ms|s|m|h)", duration))


def timestamp(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def moment(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()


def version(item: Json) -> int:
    """Orders the writes to one kind of object, until etcd is restored."""
    return int(item["metadata"]["resourceVersion"])


def explain(error: ValidationError, root: str) -> str:
    """One line that names each faulty place, as a path from `root`."""
    faults = []
    for fault in error.errors(include_input=False)[:5]:
        place = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"])
        what = "unknown field" if fault["type"] == "extra_forbidden" else fault["msg"]
        faults.append(f"{root}{place}: {what.removeprefix('Value error, ')}".lstrip("."))
    return "; ".join(faults)


@cache
def _field_docstrings(module: str) -> dict[str, dict[str, str]]:
    """By the name of the class, and of the field."""
    found: dict[str, dict[str, str]] = {}
    for owner in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(owner, ast.ClassDef):
            for pair in pairwise(owner.body):
                match pair:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        found.setdefault(owner.name, {})[name] = inspect.cleandoc(text)
    return found


class Model(BaseModel):
    """A part of a resource. Field docstrings are what `kubectl explain` prints."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        extra="forbid",
        frozen=True,
        defer_build=True,
    )

    rules: ClassVar[tuple[tuple[str, str], ...]] = ()
    """(CEL over `self`, message) pairs that the API server enforces on this part."""

    @classmethod
    def __get_pydantic_json_schema__(cls, core: Any, handler: GetJsonSchemaHandler) -> Json:
        """Pydantic's `use_attribute_docstrings` would read every model's source at each start."""
        schema = handler(core)
        properties = handler.resolve_ref_schema(schema).get("properties", {})
        for name, field in cls.model_fields.items():
            owner = next(base for base in cls.__mro__ if name in inspect.get_annotations(base))
            text = _field_docstrings(owner.__module__).get(owner.__name__, {}).get(name)
            if text and field.alias in properties:
                properties[field.alias].setdefault("description", text)
        return schema

    @classmethod
    def parse(cls, stored: Any) -> Self:
        """Read what a user wrote, in which only the camelCase spelling of a field exists."""
        return cls.model_validate(stored, by_name=False)

    def dump(self) -> Json:
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)


class Resource(Model):
    """A kind, with what its CRD needs besides the schema."""

    plural: ClassVar[str]
    short_names: ClassVar[tuple[str, ...]]
    scope: ClassVar[Literal["Namespaced", "Cluster"]] = "Namespaced"
    columns: ClassVar[tuple[tuple[str, str, str], ...]]
    """(name, type, JSON path) for `kubectl get`; Age is added to them."""
    wide_columns: ClassVar[tuple[tuple[str, str, str], ...]] = ()
    """Those that only `kubectl get -o wide` shows."""
    status_subresource: ClassVar[bool] = False
    written_by_users: ClassVar[bool] = False
    """The server keeps unknown fields of such a kind, so that admission can refuse them."""

    api_version: str
    kind: str
    metadata: Json
