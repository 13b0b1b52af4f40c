"""Cuts a request into clauses, and guesses what each is for. It serves recognition alone: a wrong
guess changes what a model is shown, and never what an Intent forbids or reserves."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from intentctl.language.terms import folded, words

Role = Literal["ask", "background", "limit", "approval"]

_QUOTED = re.compile(
    r'```.*?```|"[^"]*"|“[^”]*”|「[^」]*」|『[^』]*』|(?<!\w)\'[^\']*\'(?!\w)|^>[^\n]*',
    re.DOTALL | re.MULTILINE,
)
_LIMIT = (
    r"\b(?:do not|don'?t|never|without|avoid|must not|mustn't|should not|shouldn't|nothing"
    r"|leave|no)\b|不要|不得|不准|不许|不能|不可|不允许|不用|无需|禁止|严禁|请勿|切勿|避免"
    r"|(?<![级类识区分特个性告])别"
)
_BREAK = re.compile(
    r"[.:](?:\s|$)|[,;!?\n。、]|\b(?:and|then|but|also|plus|after|before|once|because|so)\b"
    rf"|然后|并且|并(?!发)|同时|接着|之后|以及|顺便|另外|但是?|再|(?={_LIMIT})"
)
_ROLES: dict[Role, re.Pattern[str]] = {
    "limit": re.compile(_LIMIT),
    "approval": re.compile(
        r"approv|\bsigns? off|sign-off|go-ahead|\b(?:ask|check with) (?:me|us)\b|\bi decide"
        r"|\b(?:i|me|we) confirm|批准|审批|核准|审核|签核|同意|问我|我确认|我决定"
    ),
    "background": re.compile(
        r"\b(?:is|are|was|were|has|have|had|keeps|looks|seems|got|went)\b|'s\b|'re\b"
        r"|了\s*$|很|太|一直|总是|已经"
    ),
}
# What a value's form says about it.
_SHAPES = {
    "ip": r"\b\d{1,3}(?:\.\d{1,3}){3}",
    "version": r"(?<![a-z\d.])v?\d+\.\d+(?:\.\d+)?(?![\d.%])|(?<![a-z])v\d|[a-z]:v?\d",
    "size": r"\d ?[gmt]i?b?(?![a-z])",
    "percent": r"\d ?%",
    "channel": r"#[a-z]",
    "host": r"[a-z]\.(?:com|net|org|io|dev|cn|tw)(?![a-z])",
}
_SHAPE = re.compile("|".join(f"(?P<{word}>{shape})" for word, shape in _SHAPES.items()))


class Clause(NamedTuple):
    role: Role
    words: list[str]


def clauses(request: str) -> Iterator[Clause]:
    """Quoted text is data, and is left out."""
    text = _QUOTED.sub(" ", folded(request).replace("\u2019", "'"))
    for part in _BREAK.split(text):
        shapes = " ".join(str(match.lastgroup) for match in _SHAPE.finditer(part))
        if said := list(words(f"{part} {shapes}")):
            yield Clause(next((r for r, mark in _ROLES.items() if mark.search(part)), "ask"), said)
