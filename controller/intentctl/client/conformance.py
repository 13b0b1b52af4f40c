"""What the API server would refuse in one of our objects, found from the models alone."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any

import orjson
from pydantic import Field, ValidationError

from intentctl.api.base import Json, Model, Name, Resource
from intentctl.api.crds import RESOURCES
from intentctl.api.schema import structural
from intentctl.client.lines import Path
from intentctl.compiler import cel
from intentctl.compiler.graph import unknown
from intentctl.compiler.scoping import renamed

KINDS = {resource.__name__: resource for resource in RESOURCES}

Fault = tuple[Path, str]


class _Metadata(Model):
    name: Name
    generate_name: str | None = None
    namespace: (
        Annotated[str, Field(pattern=r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$", max_length=63)] | None
    ) = None
    labels: dict[str, str | None] | None = None
    annotations: dict[str, str | None] | None = None
    finalizers: list[str] | None = None
    owner_references: list[Json] | None = None


@cache
def _schema(kind: type[Resource]) -> Json:
    return structural(kind)


def stored(kind: type[Resource], manifest: Json) -> Json:
    """The server drops a known field that is null."""

    def pruned(value: Any, schema: Json) -> Any:
        if isinstance(value, list) and "items" in schema:
            return [pruned(item, schema["items"]) for item in value]
        if not (isinstance(value, dict) and (known := schema.get("properties"))):
            return value
        kept = {key: item for key, item in value.items() if item is not None or key not in known}
        return {key: pruned(item, known.get(key, {})) for key, item in kept.items()}

    return dict(pruned(manifest, _schema(kind)))


def faults(kind: type[Resource], manifest: Json) -> Iterator[Fault]:
    for model, value, root in (
        (_Metadata, manifest["metadata"], ("metadata",)),
        (kind, manifest, ()),
    ):
        try:
            # Strictly, as the server takes no "2" for 2.
            parsed = model.model_validate_json(orjson.dumps(value), strict=True, by_name=False)
        except ValidationError as error:
            for fault in error.errors(include_input=False):
                path = (*root, *fault["loc"])
                if fault["type"] == "extra_forbidden":
                    yield path, unknown(str(path[-1]), _fields(kind, path[:-1]), "field")
                else:
                    yield path, fault["msg"].removeprefix("Value error, ")
        else:
            yield from _broken_rules(parsed, root)


def _fields(kind: type[Resource], path: Path) -> list[str]:
    if path == ("metadata",):
        return [str(field.alias) for field in _Metadata.model_fields.values()]
    schema = _schema(kind)
    for step in path:
        within = schema.get("properties", {}).get(step)
        schema = within or schema.get("items") or schema.get("additionalProperties") or {}
    return list(schema.get("properties", ()))


def _broken_rules(value: Any, path: Path) -> Iterator[Fault]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _broken_rules(item, (*path, index))
    if not isinstance(value, Model):
        return
    for source, message in value.rules:
        if "oldSelf" not in source:
            rule = cel.parse(renamed(source, "self", "inputs"), "validator", trusted=True)
            try:
                if not cel.Scope({"inputs": value.dump()}).holds(rule):
                    yield path, message
            except cel.CelError as error:
                yield path, str(error)
    for name, field in type(value).model_fields.items():
        yield from _broken_rules(getattr(value, name), (*path, field.alias or name))
