"""`${{ CEL }}` in a goal's inputs. Only the author's text is scanned, never a resolved value."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from math import isfinite
from typing import Any

import orjson

from intentctl.api.base import Json
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import cel

MAX_RESOLVED = 2 << 20
MAX_EXPRESSIONS = 10_000
MAX_DEPTH = 100
MAX_PLACE = 500
"""A place is made for each value, and a key may be as long as the input."""

_OPENER = re.compile(r"\$?\$\{\{")
_COMMENT = r"//(?:(?!}})[^\n])*"
_INSIDE = re.compile(rf"{_COMMENT}|{cel.STRING_LITERAL}|[{{}}]", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Template:
    """A string with at least one expression in it."""

    place: str
    parts: tuple[str | cel.Expression, ...]


def escape(value: Any) -> Any:
    """Make a value stand for itself as an input. Keys are never scanned."""
    if isinstance(value, dict):
        return {key: escape(item) for key, item in value.items()}
    if isinstance(value, list):
        return [escape(item) for item in value]
    return value.replace("${{", "$${{") if isinstance(value, str) else value


def check_count(expressions: int, place: str) -> None:
    if expressions > MAX_EXPRESSIONS:
        message = f"{place}: an Intent has at most {MAX_EXPRESSIONS} expressions; split it"
        raise ProblemError(Reason.LIMIT_EXCEEDED, message)


def parse(
    inputs: Json, place: str, language: cel.Language = "input"
) -> tuple[Json, list[Template]]:
    """The inputs with escapes undone and Templates in place of strings, and those Templates."""
    found: list[Template] = []
    counted = count(1)

    def expression(source: str, place: str) -> cel.Expression:
        check_count(next(counted), place)
        return cel.parse(source, language)

    def walk(value: Any, place: str, depth: int) -> Any:
        if depth > MAX_DEPTH:
            message = f"{place[:200]}: inputs nest at most {MAX_DEPTH} levels deep"
            raise ProblemError(Reason.LIMIT_EXCEEDED, message)
        if isinstance(value, dict):
            return {k: walk(v, f"{place}.{k}"[:MAX_PLACE], depth + 1) for k, v in value.items()}
        if isinstance(value, list):
            return [walk(item, f"{place}[{n}]", depth + 1) for n, item in enumerate(value)]
        if not isinstance(value, str) or "${{" not in value:
            return value
        try:
            parts = tuple(expression(s, place) if code else s for s, code in pieces(value))
        except cel.CelError as error:
            hint = "write $${{ for the literal text, and goals['a-b'] for an id with a hyphen"
            raise ProblemError(Reason.INVALID_SPEC, f"{place}: {error} ({hint})") from None
        if all(isinstance(part, str) for part in parts):
            return "".join(map(str, parts))
        found.append(Template(place, parts))
        return found[-1]

    return walk(inputs, place, 0), found


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The parts of a string, each with whether it is the source of an expression."""
    at = 0
    while opener := _OPENER.search(text, at):
        if at < opener.start():
            yield text[at : opener.start()], False
        if opener.group() == "$${{":
            yield "${{", False
            at = opener.end()
        else:
            end = _closer(text, opener.end())
            yield text[opener.end() : end].strip(), True
            at = end + 2
    if text[at:]:
        yield text[at:], False


def _closer(text: str, start: int) -> int:
    depth = 0
    for token in _INSIDE.finditer(text, start, start + cel.MAX_LENGTH):
        if not depth and text.startswith("}}", token.start()):
            return token.start()
        depth += {"{": 1, "}": -1}.get(token.group(), 0)
    raise cel.CelError(f"${{{{ is not closed by }}}} within {cel.MAX_LENGTH} characters")


def resolve(inputs: Json, outputs: dict[str, Json], params: Json | None = None) -> Json:
    """Fill in the Templates from the outputs of earlier goals, or a Recipe's parameters."""
    return filled(inputs, cel.results(outputs) | {"params": params or {}})


def filled(inputs: Json, variables: Json) -> Json:
    scope = cel.Scope(variables)
    room = MAX_RESOLVED

    def evaluate(expression: cel.Expression, place: str) -> Any:
        nonlocal room
        try:
            text = orjson.dumps(value := scope.value(expression))
            if b"null" in text and _has_no_number(value):
                raise cel.CelError("it gives NaN or infinity")
        except (cel.CelError, orjson.JSONEncodeError) as error:
            message = f"{place}: ${{{{ {expression.source} }}}}: {error}"
            raise ProblemError(Reason.INVALID_SPEC, message) from None
        if (room := room - len(text)) < 0:
            message = f"{place}: a goal's expressions give at most {MAX_RESOLVED >> 20} MiB"
            raise ProblemError(Reason.LIMIT_EXCEEDED, message)
        return orjson.loads(text)

    def walk(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: walk(item) for key, item in value.items()}
        if isinstance(value, list):
            return [walk(item) for item in value]
        if not isinstance(value, Template):
            return value
        parts = [p if isinstance(p, str) else evaluate(p, value.place) for p in value.parts]
        return parts[0] if len(parts) == 1 else "".join(map(as_text, parts))

    return {key: walk(item) for key, item in inputs.items()}


def _has_no_number(value: Any) -> bool:
    """JSON would write it as null, which removes a field."""
    if isinstance(value, dict | list):
        return any(map(_has_no_number, value.values() if isinstance(value, dict) else value))
    return isinstance(value, float) and not isfinite(value)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()
