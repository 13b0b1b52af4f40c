"""Rewrites a Recipe's expressions for one use of it, so that they stand in the Intent's scope.

What reads only known parameters is evaluated now, and the value is written back as escaped data.
The rest is rewritten token by token, so text inside a string literal is never touched.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import orjson

from intentctl.api.base import Json
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import cel, templates
from intentctl.compiler.graph import unknown

_LONGEST_LITERAL = 256


def both(first: str | None, second: str | None) -> str | None:
    """A condition that holds if each does."""
    if not (first and second):
        return first or second
    return " && ".join(f"({text}\n)" if "//" in text else f"({text})" for text in (first, second))


def _variables(source: str) -> Iterator[tuple[str, int, int, str, int]]:
    """Each name that is no field: it, its span, the key read from it, and where that ends."""
    found = [token for token in cel.TOKEN.finditer(source) if not token.group().startswith("//")]
    words = ["", *(token.group() for token in found), "", "", ""]
    for at, token in enumerate(found):
        before, name, opener, key, closer = words[at : at + 5]
        if before in (".", "?"):
            continue
        if opener == "." and key.isidentifier() and closer != "(":
            yield name, *token.span(), key, found[at + 2].end()
        elif opener == "[" and key[:1] in ("'", '"') and closer == "]":
            yield name, *token.span(), key.strip("'\""), found[at + 3].end()
        else:
            yield name, *token.span(), "", token.end()


def reads(source: str, *variables: str) -> bool:
    return any(name in variables for name, *_ in _variables(source))


def renamed(source: str, variable: str, text: str) -> str:
    for name, start, end, *_ in reversed(list(_variables(source))):
        source = source[:start] + text + source[end:] if name == variable else source
    return source


def _literal(value: Any) -> str | None:
    if isinstance(value, str) and not (value.isprintable() and len(value) <= _LONGEST_LITERAL):
        return None
    if not isinstance(value, str | int):
        return None
    text = orjson.dumps(value).decode()
    return f"({text})" if text.startswith("-") else text


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except cel.CelError as error:
        raise ProblemError(Reason.INVALID_SPEC, f"{place}: {error}") from None


@dataclass(slots=True)
class Scoping:
    goal: str
    children: Collection[str]
    parameters: Collection[str]
    known: Json
    """The parameters whose values wait for no other goal."""
    spend: Callable[[int], None]
    """Is told of each expression, with the size of its value."""
    holder_needed: bool = False

    @property
    def holder(self) -> str:
        """The task whose outputs are the parameters. No author can write such an id."""
        return f"{self.goal}.(params)"

    def child(self, name: str, place: str) -> str:
        if name not in self.children:
            fault = unknown(name, self.children, "goal")
            raise ProblemError(Reason.INVALID_SPEC, f"{place}: in this Recipe {fault}")
        return f"{self.goal}.{name}"

    def value(self, value: Any, place: str, depth: int = 0) -> Any:
        """Inputs or outputs."""
        if depth > templates.MAX_DEPTH:
            return value  # the compiler refuses it
        if isinstance(value, dict):
            return {k: self.value(item, f"{place}.{k}", depth + 1) for k, item in value.items()}
        if isinstance(value, list):
            return [self.value(item, f"{place}[{n}]", depth + 1) for n, item in enumerate(value)]
        if not isinstance(value, str) or "${{" not in value:
            return value
        with _at(place):
            return self._text(list(templates.pieces(value)), place)

    def condition(self, source: str, place: str) -> str:
        """A `when` or a success condition."""
        with _at(place):
            return self._rewritten(source, place)

    def decided(self, source: str, place: str) -> bool | None:
        """The value of a `when`, if it is known now."""
        with _at(place):
            if (given := self._given(source)) is None:
                return None
            if not isinstance(value := self._folded(source, given, place), bool):
                raise cel.CelError("must be true or false")
            return value

    def _text(self, pieces: list[tuple[str, bool]], place: str) -> Any:
        # Neighbouring data is joined before it is escaped, or two halves could make an opener.
        written, data = "", ""
        for text, is_expression in pieces:
            if not is_expression:
                data += text
            elif (given := self._given(text)) is not None:
                value = self._folded(text, given, place)
                if len(pieces) == 1:
                    return templates.escape(value)
                data += templates.as_text(value)
            else:
                # A dollar sign would escape the opener, and a lone expression keeps its type.
                kept = data.rstrip("$")
                alone = len(pieces) > 1 and not (written or data)
                guard = f"${{{{ '{data[len(kept) :]}' }}}}" if kept != data or alone else ""
                source = self._rewritten(text, place) + "\n" * ("//" in text)
                written, data = f"{written}{templates.escape(kept)}{guard}${{{{ {source} }}}}", ""
        return written + templates.escape(data)

    def _given(self, source: str) -> Json | None:
        """The parameters that an expression reads, if it reads nothing else and all are known."""
        wanted: set[str] = set()
        for name, _, _, key, _ in _variables(source):
            if name in cel.SOURCES or name == "item":
                return None
            if name == "params":
                wanted.update([self._parameter(key)] if key else self.parameters)
        return {key: self.known[key] for key in wanted} if wanted <= self.known.keys() else None

    def _parameter(self, name: str) -> str:
        if name not in self.parameters:
            raise cel.CelError(unknown(name, self.parameters, "parameter"))
        return name

    def _folded(self, source: str, given: Json, place: str) -> Any:
        template = templates.Template(place, (cel.parse(source, "recipe"),))
        value = templates.resolve({"": template}, {}, given)[""]
        self.spend(len(orjson.dumps(value)))
        return value

    def _rewritten(self, source: str, place: str) -> str:
        self.spend(0)
        result, at = "", 0
        for name, start, end, key, key_end in _variables(source):
            if name == "params":
                tested = source[:start].rstrip().removesuffix("(").rstrip().endswith("has")
                text = key and _literal(self.known.get(self._parameter(key)))
                if text and not tested:
                    end = key_end
                else:
                    text, self.holder_needed = f"goals['{self.holder}'].outputs", True
            elif name == "goals" and key:
                text, end = f"goals['{self.child(key, place)}']", key_end
            elif name == "goals":
                raise cel.CelError("name the goal outright, as in goals.a or goals['a-b']")
            elif name in cel.SOURCES:
                raise cel.CelError(f"a Recipe cannot read {name}; take the value as a parameter")
            else:
                continue
            result, at = result + source[at:start] + text, end
        return result + source[at:]
