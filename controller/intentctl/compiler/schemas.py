"""JSON Schemas of inputs and outputs. A reference to another document is never fetched."""

import re
from collections.abc import Iterable
from typing import Any

from intentctl.api.base import Json
from intentctl.compiler.hashing import canonical

_UNBOUNDED = re.compile(rb'"(pattern|patternProperties|uniqueItems|\$ref|\$dynamicRef)":')
_SMALL = 16 << 10


def invalid(schema: Json | None) -> str | None:
    """Why this is no schema."""
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(schema or {})
    except SchemaError as error:
        return str(error.message)[:300]
    return None


def costly(schema: Json | None, value: Any) -> bool:
    """Whether checking the value could keep this process busy for long."""
    if not schema:
        return False
    return bool(_UNBOUNDED.search(canonical(schema))) or len(canonical(value)) > _SMALL


def fault(schema: Json | None, value: Any, root: str) -> str | None:
    if not schema:
        return None
    from jsonschema import Draft202012Validator
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    try:
        error = next(Draft202012Validator(schema, registry=Registry()).iter_errors(value), None)
    except (Unresolvable, RecursionError):
        return f"{root}: the schema has a reference that does not resolve within it"
    return error and f"{root}{error.json_path[1:]}: {error.message[:300]}"


def missing(schema: Json | None, given: Iterable[str]) -> str | None:
    lacking = set((schema or {}).get("required", ())).difference(given)
    return f"inputs: {min(lacking)!r} is a required property" if lacking else None


def declares(schema: Json | None, field: str) -> bool:
    return "properties" not in (schema or {}) or field in (schema or {})["properties"]


def types(schema: Json | None, field: str) -> set[str]:
    """The types that a field may have; empty if the schema does not say."""
    stated = (schema or {}).get("properties", {}).get(field)
    named = stated.get("type", ()) if isinstance(stated, dict) else ()
    found = {named} if isinstance(named, str) else set(named)
    return found | {"integer"} if "number" in found else found
