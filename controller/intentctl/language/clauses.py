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
_LIMIT = re.compile(
    r"\b(?:(without|except)|do not|don'?t(?! forget)|never|avoid|(?:must|should)(?: not|n't)"
    r"|nothing|leave|stay (?:out|away)|no)\b"
    r"|不要(?![了忘])|不用(?!了)|不[得准许能可]|不允许|无需|禁止|严禁|勿|避免"
    r"|(?<![级类识区分特个性告])别(?![的人名忘])"
)
_BREAK = re.compile(
    r"[.:](?:\s|$)|[,;!?\n。、]|\b(?:and(?! \d)|then|but|also|plus|after|before|once|because|so)\b"
    r"|然后|并且|并(?!发)|同时|接着|之后|以及|顺便|另外|但是?|(?<!不要)再"
)
# Such as orders-db or shop.example.com: what a thing is called only hints at what it is.
_NAME = re.compile(r"(?<![a-z0-9])[a-z0-9]+(?:[-_./][a-z0-9]+)+")
_ROLES: dict[Role, re.Pattern[str]] = {
    "approval": re.compile(
        r"approv|\bsigns? off|sign-off|go-ahead|\b(?:ask|check with) (?:me|us)\b|\bi decide"
        r"|\b(?:i|me|we) confirm|批准|审批|核准|审核|签核|同意|问我|我确认|我决定"
    ),
    "background": re.compile(
        r"\b(?:is|are|was|were|has|have|had|keeps|looks|seems|got|went)\b|'s\b|'re\b"
        r"|^[^把将]*了\s*$|很|太|一直|总是|已经"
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
    hints: list[str]
    """The words of names, and of the background that leads up to it."""


def clauses(request: str) -> Iterator[Clause]:
    """Quoted text is data, and is left out."""
    background: list[str] = []
    for role, part in _parts(_QUOTED.sub(" ", folded(request).replace("\u2019", "'"))):
        shapes = " ".join(str(match.lastgroup) for match in _SHAPE.finditer(part))
        said = list(words(f"{_NAME.sub(' ', part)} {shapes}"))
        names = list(words(" ".join(_NAME.findall(part))))
        if said or names or role == "limit":
            yield Clause(role, said, names + background if role == "ask" else names)
            background = said + names if role == "background" else []


def _parts(text: str) -> Iterator[tuple[Role, str]]:
    for part in _BREAK.split(text):
        if limit := _LIMIT.search(part):
            # What comes before "without" is asked for. Before "must not", it is only the subject.
            head = part[: limit.start()]
            yield _role(head) if limit[1] else "background", head
            yield "limit", part[limit.end() :]
        else:
            yield _role(part), part


def _role(part: str) -> Role:
    return next((role for role, mark in _ROLES.items() if mark.search(part)), "ask")
