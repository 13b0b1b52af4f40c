"""Generates docs/reference.md."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import get_args

from intentctl.api.base import Digest, Duration, Id, Json, Name, Resource
from intentctl.api.editors import inputs_schema
from intentctl.api.names import API_VERSION
from intentctl.api.outcomes import INPUTS
from intentctl.api.schema import RULES, structural

_INTRODUCTION = f"""\
<!-- Generated from controller/intentctl/api by `make crds`. Do not edit. -->

# Reference

Every field of `{API_VERSION}`, and the inputs of the built-in outcomes. Each kind also has
`apiVersion`, `kind` and `metadata`. Unknown fields are refused. The same fields are available as
[JSON Schemas](../schemas), and through `kubectl explain`."""
_FORMATS = {
    "id": (Id, "Letters and digits, with `-` and `_` inside"),
    "name": (Name, "Lower-case letters and digits, with `-` and `.` inside"),
    "duration": (Duration, "Whole numbers with `ms`, `s`, `m` or `h`, such as `1h30m`"),
    "digest": (Digest, "`sha256:` and 64 lower-case hexadecimal digits"),
}
_FORMAT_OF = {
    limit.pattern: name
    for name, (annotated, _) in _FORMATS.items()
    for limit in get_args(annotated)[1].metadata
    if hasattr(limit, "pattern")
}
_BOUNDS = (
    ("minimum", "maximum", ""),
    ("minLength", "maxLength", " characters"),
    ("minItems", "maxItems", " items"),
    ("minProperties", "maxProperties", " keys"),
)


def page(resources: Sequence[type[Resource]]) -> str:
    tables = _Tables()
    kinds = [
        (
            _link(resource.__name__),
            ", ".join(f"`{name}`" for name in (resource.plural, *resource.short_names)),
            resource.scope,
            _prose(resource.__doc__ or ""),
        )
        for resource in resources
    ]
    blocks = [
        _INTRODUCTION,
        _table(("Kind", "Names for kubectl", "Scope", "Purpose"), kinds),
        f"Built-in outcomes: {', '.join(map(_link, INPUTS))}.",
        _table(("Format", "Meaning"), [(name, text) for name, (_, text) in _FORMATS.items()]),
    ]
    for resource in resources:
        root = structural(resource)
        for name in ("apiVersion", "kind", "metadata"):
            del root["properties"][name]
        blocks += [f"## {resource.__name__}", *tables.of(root, resource.__name__, "")]
    blocks += ["## Inputs of the built-in outcomes", "Any value may be a `${{ CEL }}` expression."]
    for outcome, model in INPUTS.items():
        blocks += [f"### {outcome}", *tables.of(inputs_schema(model), outcome, "inputs")]
    return "\n\n".join(blocks) + "\n"


class _Tables:
    """Writes a table for each object. One that appears again is linked to."""

    def __init__(self) -> None:
        self._headings: dict[str, str] = {}
        self._descriptions: dict[str, str] = {}

    def of(self, node: Json, owner: str, path: str) -> Iterator[str]:
        if description := node.get("description"):
            yield _prose(description)
        rows, nested = [], []
        for name, field in node.get("properties", {}).items():
            place = f"{path}.{name}".lstrip(".")
            kind, inner, suffix = _type(field)
            if "properties" in inner:
                own = f"{owner}: {place}{suffix}"
                heading = self._headings.setdefault(json.dumps(inner["properties"]), own)
                kind = _link(heading, kind)
                if heading == own:
                    nested.append((heading, inner, place + suffix))
            # A model that narrows an inherited field does not describe it again.
            about = field.get("description") or self._descriptions.get(place, "")
            self._descriptions[place] = about
            default = _default(field, name in node.get("required", ()))
            rows.append((f"`{name}`", kind, default, _limits(field), _prose(about)))
        if rows:
            yield _table(("Field", "Type", "Default", "Limits", "Description"), rows)
        if rules := node.get(RULES):
            yield "\n".join(f"- Rule: {_prose(rule['message'])}." for rule in rules)
        for heading, inner, place in nested:
            yield f"{'####' if owner in INPUTS else '###'} {heading}"
            yield from self.of(inner, owner, place)


def _type(field: Json) -> tuple[str, Json, str]:
    """The type in words, the innermost value's schema, and how a path steps down to that."""
    for key, word, step in (("items", "list", "[]"), ("additionalProperties", "map", ".*")):
        if key in field:
            kind, inner, steps = _type(field[key])
            return f"{word} of {kind}", inner, step + steps
    return _FORMAT_OF.get(field.get("pattern", "")) or str(field.get("type", "any")), field, ""


def _default(field: Json, required: bool) -> str:
    if required:
        return "required"
    if "default" not in field:
        return ""
    value = field["default"]
    return f"`{value if isinstance(value, str) and value else json.dumps(value)}`"


def _limits(field: Json) -> str:
    found = []
    if "enum" in field:
        found.append(", ".join(f"`{value}`" for value in field["enum"]))
    for low, high, unit in _BOUNDS:
        if low in field and high in field:
            found.append(f"{field[low]} to {field[high]}{unit}")
        elif low in field:
            found.append(f"at least {field[low]}{unit.removesuffix('s' * (field[low] == 1))}")
        elif high in field:
            found.append(f"at most {field[high]}{unit}")
    if (pattern := field.get("pattern")) and pattern not in _FORMAT_OF:
        found.append(f"matches {_code(pattern)}")
    inner = field.get("items") or field.get("additionalProperties")
    if inner and (each := _limits(inner)):
        found.append(f"each: {each}")
    return "; ".join(found)


def _code(text: str) -> str:
    """Link checkers take `](` for a link, even in a code span."""
    if "](" not in text:
        return f"`{text}`"
    return "<code>" + re.sub(r"[][()*_\\]", r"\\\g<0>", text) + "</code>"


def _prose(text: str) -> str:
    """One line, in which nothing outside a code span is markup."""
    parts = " ".join(text.split()).split("`")
    parts[::2] = [re.sub(r"[<*]", r"\\\g<0>", part) for part in parts[::2]]
    return "`".join(parts)


def _link(heading: str, text: str = "") -> str:
    anchor = re.sub(r"[^-\w ]", "", heading.lower()).replace(" ", "-")
    return f"[{text or heading}](#{anchor})"


def _table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in (head, *rows)]
    first, *rest = (f"| {line} |" for line in lines)
    return "\n".join([first, "|---" * len(head) + "|", *rest])
