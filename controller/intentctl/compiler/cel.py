"""CEL, made safe for untrusted authors.

The library has no cost limit, cuts input strings at a NUL, returns errors as truthy values, and
crashes on some results. So every use goes through here. An untrusted expression is charged its
worst case against the current allowance before it is compiled or run; `TooCostlyError` tells the
caller to do the same work where time and memory are capped.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from math import inf
from typing import Any, Literal

import orjson
from cel_expr_python import cel
from cel_expr_python.ext import ext_optional, ext_strings

Language = Literal[
    "rule",
    "input",
    "condition",
    "success",
    "invariant",
    "validator",
    "recipe",
    "each",
    "each success",
    "more",
]

MAX_LENGTH = 4096

CHOICE, QUESTION, CARRIED = "decision/", "question/", "carried/"
SOURCES = {"goals": "", "decisions": CHOICE, "answers": QUESTION, "carried": CARRIED}
"""Each variable that holds results, with the prefix of the tasks that give them."""

STRING_LITERAL = (
    r"""[rR](?:'''.*?'''|\"\"\".*?\"\"\"|'[^'\n]*'|"[^"\n]*")"""
    r"""|'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\""""
    r"""|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
)
TOKEN = re.compile(rf"//[^\n]*|{STRING_LITERAL}|\w+|\S", re.DOTALL)

# A call of anything else may multiply the work by the size of the input.
_LINEAR = {"has", "size", "int", "uint", "double", "bool", "string", "dyn", "type", "in"}
_LINEAR |= {"timestamp", "duration", "startsWith", "endsWith", "orValue", "hasValue"}
# Counted repeats and Unicode classes let a short pattern take tens of milliseconds to compile.
_PLAIN_PATTERN = re.compile(r"""r?['"](?:[^{\\]|\\+[^{\\pPxXuU0-7])*""")
_BYTES = re.compile(r"""(?:^| )(?:[bB][rR]?|[rR][bB]) ['"]""")
_MOST_DEGREE = 16
_FIELD_READ = re.compile(
    r"""(?<!has \( )goals (?:\. (\w+)|\[ ['"]([-.\w]+)['"] ]) \. outputs \. (\w+)\b(?! \()"""
)

_TEXT, _MAP = cel.Type.STRING, cel.Type.Map(cel.Type.STRING, cel.Type.DYN)
_OBJECTS = {"objects": cel.Type.List(cel.Type.DYN)}
_ITEM = {"item": cel.Type.DYN}
_VARIABLES: dict[Language, dict[str, cel.Type]] = {
    "input": dict.fromkeys(SOURCES, _MAP),
    "condition": dict.fromkeys(SOURCES, _MAP),
    "success": dict.fromkeys([*SOURCES, "outputs"], _MAP) | _OBJECTS,
    "each": dict.fromkeys(SOURCES, _MAP) | _ITEM,
    "each success": dict.fromkeys([*SOURCES, "outputs"], _MAP) | _OBJECTS | _ITEM,
    "more": dict.fromkeys([*SOURCES, "outputs"], _MAP) | _ITEM,
    "invariant": _OBJECTS,
    "validator": {"inputs": _MAP, "outputs": _MAP},
    "recipe": {"params": _MAP},
    "rule": {
        "action.verb": _TEXT,
        "action.group": _TEXT,
        "action.kind": _TEXT,
        "action.subresource": _TEXT,
        "action.namespace": _TEXT,
        "action.name": _TEXT,
        "action.capability": _TEXT,
        "action.object": _MAP,
        "action.oldObject": _MAP,
        "action.namespaceLabels": _MAP,
        "action.effects": cel.Type.List(_TEXT),
        "action.claims": cel.Type.List(cel.Type.DYN),
        "action.risk": _TEXT,
        "action.reversible": cel.Type.BOOL,
        "intent.name": _TEXT,
        "intent.namespace": _TEXT,
        "intent.serviceAccountName": _TEXT,
        "intent.authors": cel.Type.List(_TEXT),
    },
}

_allowance: ContextVar[float] = ContextVar("allowance", default=inf)


class CelError(Exception):
    """An expression does not compile, or gave no usable value."""


class TooCostlyError(Exception):
    """The worst case of the expressions is more than the allowance."""


@contextmanager
def allowance(steps: float) -> Iterator[None]:
    token = _allowance.set(steps)
    try:
        yield
    finally:
        _allowance.reset(token)


@dataclass(frozen=True, slots=True)
class Expression:
    source: str
    language: Language
    trusted: bool
    tokens: tuple[str, ...]
    variables: tuple[str, ...]
    weight: int
    degree: int

    def charge(self, size: int) -> None:
        if self.trusted or (left := _allowance.get()) == inf:
            return
        cost = self.weight * (size + len(self.source)) ** self.degree
        if cost > left:
            raise TooCostlyError
        _allowance.set(left - cost)


def parse(source: str, language: Language, *, trusted: bool = False) -> Expression:
    """Check an expression's syntax and types. Rules and success conditions must give a bool."""
    if len(source) > MAX_LENGTH:
        raise CelError(f"an expression has at most {MAX_LENGTH} characters")
    if "\0" in source:
        raise CelError("an expression cannot hold a NUL character")
    tokens = tuple(t for t in TOKEN.findall(source) if not t.startswith("//"))
    if "format" in tokens and _BYTES.search(" ".join(tokens)):
        # That can give text which is not UTF-8, and the library crashes on such a key.
        raise CelError("format cannot be used together with a bytes literal")
    expression = Expression(
        source,
        language,
        trusted,
        tokens,
        variables=tuple(v for v in _VARIABLES[language] if v.rpartition(".")[2] in tokens),
        weight=len(tokens) * (1 + tokens.count("+")),
        degree=_degree(tokens),
    )
    expression.charge(0)  # the type checker, too, can be driven to exponential work
    try:
        result = _program(source, language).return_type()
    except RuntimeError as error:
        raise CelError(_tidy(str(error))) from None
    if language not in ("input", "recipe", "each", "more") and result not in (
        cel.Type.BOOL,
        cel.Type.DYN,
    ):
        raise CelError(f"must be true or false, but gives {result.name().lower()}")
    return expression


def _degree(tokens: tuple[str, ...]) -> int:
    """The power of the input's size that bounds the work."""
    degree = 1
    for at, (name, opener) in enumerate(pairwise(tokens)):
        if opener == "(" and name.isidentifier() and name not in _LINEAR:
            degree += 1
            pattern, closer, *_ = *tokens[at + 2 : at + 4], "", ""
            if name == "matches" and not (_PLAIN_PATTERN.fullmatch(pattern) and closer == ")"):
                return _MOST_DEGREE
    return min(degree, _MOST_DEGREE)


@cache
def _environment(language: Language) -> cel.Env:
    extensions = [ext_strings.ExtStrings(), ext_optional.ExtOptional()]
    return cel.NewEnv(variables=_VARIABLES[language], extensions=extensions)


@lru_cache(maxsize=1024)
def _program(source: str, language: Language) -> cel.Expression:
    try:
        return _environment(language).compile(source)
    except UnicodeDecodeError as error:  # its message quotes the source, cut inside a character
        raise CelError(_tidy(error.object.decode(errors="replace"))) from None
    except RuntimeError as error:
        raise CelError(_tidy(str(error))) from None


def _tidy(message: str) -> str:
    line = re.sub(r"^([A-Z_]+: )+| \[[A-Z_]+\]$| \(in container ''\)", "", message.split("\n")[0])
    return re.sub(r"^<input>:(\d+):(\d+): ", r"line \1, column \2: ", line)[:300]


def _plain(result: Any) -> Any:
    """The library's `plain_value` ends the process if a map holds an optional."""
    try:
        value = result.value()
    except (RuntimeError, AssertionError, SystemError):
        raise CelError("it gives an optional, which is no value; add .orValue(...)") from None
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value


class Scope:
    """Values for the variables. One that is left out makes its readers err."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values
        self._sizes: dict[str, int] = {}

    def _size(self, name: str) -> int:
        if name not in self._sizes:
            text = orjson.dumps(self._values[name])
            if b"\\u0000" in text and b"\\u0000" in text.replace(b"\\\\", b""):
                raise CelError(f"{name} holds a NUL character, which CEL cannot read")
            self._sizes[name] = len(text)
        return self._sizes[name]

    def value(self, expression: Expression) -> Any:
        data = {name: self._values[name] for name in expression.variables if name in self._values}
        expression.charge(sum(map(self._size, data)))
        try:
            result = _program(expression.source, expression.language).eval(data=data)
            value, erred = _plain(result), result.type() == cel.Type.ERROR
        except (RuntimeError, TypeError, ValueError, OverflowError) as error:
            raise CelError(_tidy(str(error))) from None
        if erred:
            raise CelError(_tidy(value))
        return value

    def holds(self, expression: Expression) -> bool:
        value = self.value(expression)
        if not isinstance(value, bool):
            raise CelError(f"must be true or false, but gave {type(value).__name__}")
        return value


def results(outputs: Mapping[str, Any]) -> dict[str, Any]:
    """The values of `goals`, `decisions`, `answers` and `carried`, from the outputs of tasks."""
    values: dict[str, Any] = {variable: {} for variable in SOURCES}
    for task, value in outputs.items():
        if task.startswith(CHOICE):
            values["decisions"][task.removeprefix(CHOICE)] = value
        elif task.startswith(QUESTION):
            values["answers"][task.removeprefix(QUESTION)] = value["answer"]
        elif task.startswith(CARRIED):
            values["carried"][task.removeprefix(CARRIED)] = value["value"]
        else:
            values["goals"][task] = {"outputs": value}
    return values


def tasks_named(expression: Expression) -> set[str]:
    """The tasks whose results an expression reads. Each must be named outright, to give an edge."""
    named, tokens = set(), ("", *expression.tokens, "", "", "")
    for at, token in enumerate(tokens):
        if token not in SOURCES or tokens[at - 1] in (".", "?"):
            continue
        opener, name, closer = tokens[at + 1 : at + 4]
        if opener == "." and name.isidentifier() and closer != "(":
            named.add(SOURCES[token] + name)
        elif opener == "[" and name[:1] in ("'", '"') and closer == "]":
            named.add(SOURCES[token] + name.strip("'\""))
        else:
            raise CelError(
                f"name the {token.removesuffix('s')} outright, as in {token}.a or {token}['a-b']"
            )
    return named


def fields_read(expression: Expression) -> list[tuple[str, str, bool]]:
    """Each `goals.<id>.outputs.<field>` in an expression, and whether that is the whole of it."""
    text = " ".join(expression.tokens)
    return [(read[1] or read[2], read[3], read[0] == text) for read in _FIELD_READ.finditer(text)]
