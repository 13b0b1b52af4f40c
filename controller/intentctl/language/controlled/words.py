"""Cuts a line into tokens. Width, letter case and script are folded for comparing, never in
a quoted value."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import orjson

from intentctl.api.status import ProblemError, Reason
from intentctl.compiler.hashing import storable
from intentctl.language.vocabulary import SIMPLIFIED

MAX_WORDS = 200_000

_FOLDED = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
    | {code: ord(simple) for code, simple in SIMPLIFIED.items()}
    | dict.fromkeys((0xA0, 0x3000), ord(" "))
    | {0x3001: ord(","), 0x3002: ord(";"), 0x2018: ord("'"), 0x2019: ord("'"), 0x2BC: ord("'")}
)
_WORD = r"[A-Za-z0-9_]+(?:(?:[./:@=+']|-+)[A-Za-z0-9_]+)*"
_TOKEN = re.compile(rf"{_WORD}|`+|\S")
_CLOSERS = {"「": "」", "『": "』", "“": "”", "\uff02": "\uff02", "'": "'"}
_DECODER = json.JSONDecoder()
_NUMERALS = (
    "zero one two three four five six seven eight nine ten",
    " ".join("零一二三四五六七八九十"),
)
_NUMBERS = {word: n for row in _NUMERALS for n, word in enumerate(row.split())} | {"两": 2}
HAN = re.compile("[\u3400-\u9fff]")


class Token(NamedTuple):
    kind: Literal["word", "mark", "quoted", "code", "json"]
    key: str
    """What a phrase's words are compared with. Empty for quoted text, code and JSON."""
    value: Any
    start: int
    end: int


Tokens = Sequence[Token]


def fold(text: str) -> str:
    """Of the same length."""
    return text.translate(_FOLDED)


def tokens(text: str, room: int = MAX_WORDS) -> list[Token]:
    folded, found, at, unclosed = fold(text), list[Token](), 0, False
    while match := _TOKEN.search(folded, at):
        if len(found) >= room:
            fault = f"a controlled intent has at most {MAX_WORDS} words and marks"
            raise ProblemError(Reason.LIMIT_EXCEEDED, fault)
        word, start = match[0], match.start()
        token = None
        if not unclosed and (word[0] in '`"[{' or text[start] in _CLOSERS):
            token = _enclosed(text, start, word)
            unclosed = token is None  # a search from every opener would be quadratic
        plain: Literal["word", "mark"] = "word" if re.match(r"\w", word, re.ASCII) else "mark"
        found.append(token or Token(plain, word.lower(), word, start, match.end()))
        at = found[-1].end
    return found


def _enclosed(text: str, start: int, opener: str) -> Token | None:
    if text[start] in '"[{':
        try:
            end = _DECODER.raw_decode(text, start)[1]
            value = orjson.loads(text[start:end])
        except (ValueError, RecursionError):
            return None
        if isinstance(value, str):
            return Token("quoted", "", value, start, end)
        return Token("json", "", value, start, end) if storable(value) else None
    closer = opener if opener[0] == "`" else _CLOSERS.get(text[start])
    if not closer or (end := text.find(closer, start + len(closer))) < 0:
        return None
    inside, end = text[start + len(closer) : end], end + len(closer)
    if opener[0] == "`":
        return Token("code", "", inside.strip(), start, end)
    return Token("quoted", "", inside, start, end)


def keys(words: Tokens) -> tuple[str, ...]:
    return tuple(token.key for token in words)


def trimmed(words: Tokens) -> Tokens:
    """Without the punctuation at its end."""
    end = len(words)
    while end and words[end - 1].key in (".", ",", ";", "!"):
        end -= 1
    return words[:end]


def split(words: Tokens, marks: str) -> Iterator[Tokens]:
    start = 0
    for at in (*(n for n, t in enumerate(words) if t.key and t.key in marks), len(words)):
        if start < at:
            yield words[start:at]
        start = at + 1


def said(text: str, words: Tokens) -> str:
    return text[words[0].start : words[-1].end] if words else ""


def number(token: Token) -> int | None:
    return int(token.key) if re.fullmatch("[0-9]{1,18}", token.key) else _NUMBERS.get(token.key)


def inline(value: Any) -> str:
    """JSON on one line, with nothing that a terminal would act on or hide."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def spelt(value: Any) -> str:
    return value if isinstance(value, str) and re.fullmatch(_WORD, value) else inline(value)


def code(source: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", source)), default=0))
    return f"`{source}`" if fence == "`" else f"{fence} {source} {fence}"


def literal(text: str) -> str:
    """A CEL string."""
    return "'" + re.sub(r"[^-\w .:/@]", lambda c: f"\\U{ord(c[0]):08x}", text) + "'"


def local(english: str, chinese: str, language: str) -> str:
    """Built-in words are written once, in Traditional characters."""
    if language == "en":
        return english
    return chinese.translate(SIMPLIFIED) if language == "zh-Hans" else chinese
