"""The headings of the form, and the parts of one line under them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from intentctl.api.base import Json
from intentctl.language.controlled.words import (
    HAN,
    MAX_WORDS,
    Tokens,
    fold,
    keys,
    local,
    said,
    tokens,
    trimmed,
)
from intentctl.language.vocabulary import SIMPLIFIED

Section = Literal["goal", "non-goal", "constraint", "success", "approval", "question", "also"]
# Each heading in English and in Chinese, and all that is read as it.
_HEADINGS: dict[Section, tuple[str, str, str]] = {
    "goal": ("Goal", "目標", "goals?|目标"),
    "non-goal": ("Non-goal", "非目標", "non[- \u2010-\u2013]?goals?|非目标"),
    "constraint": ("Constraint", "限制", "constraints?|限制|约束"),
    "success": ("Success", "成功條件", "success(?: criteria| conditions?)?|成功条件"),
    "approval": ("Needs approval", "需要批准", "needs?[- ]approvals?|需要(?:批准|核准|审批)"),
    "question": ("Question", "問題", "questions?|问题"),
    "also": ("Also", "其他", "also|其他"),
}
_ANY = "|".join(f"({spellings})" for *_, spellings in _HEADINGS.values())
_HEADING = re.compile(
    rf"(?:#{{1,6}} ?)?\**(?:{_ANY})\**\s?(?:\(([-\w]+)\)\s?)?(?::(?:\*\*)?|$)", re.IGNORECASE
)
_BULLET = re.compile(
    r"[-*+]\s|[•·・‧●▪]|[0-9]{1,4}(?:[.,](?![0-9])|\))|\([0-9]{1,4}\)|-(?=[^\x00-\x7f])"
)
_ONLY_SIMPLIFIED = set(SIMPLIFIED.values()) - set("准制只系台干周占伙志注采余划布群")


@dataclass(frozen=True, slots=True)
class Line:
    """`Heading (label): words ("note") + {"more": "fields"}`"""

    heading: Section | None
    label: str
    text: str
    """All that follows the heading."""
    words: Tokens
    note: str | None
    more: Json

    @property
    def said(self) -> str:
        return said(self.text, self.words)


def _unbulleted(text: str) -> str:
    text = text.strip().lstrip("\ufeff").strip()
    return text[bullet.end() :].strip() if (bullet := _BULLET.match(fold(text[:8]))) else text


def line(text: str, room: int = MAX_WORDS) -> Line:
    text, heading, label = _unbulleted(text), None, ""
    if found := _HEADING.match(fold(text[:120])):
        heading = next(s for s, hit in zip(_HEADINGS, found.groups(), strict=False) if hit)
        text, label = _unbulleted(text[found.end() :]), found.groups()[-1] or ""
    words, note, more = trimmed(tokens(text, room)), None, {}
    if keys(words[-2:]) == ("+", "") and isinstance(words[-1].value, dict):
        words, more = words[:-2], words[-1].value
    if keys(words[-3:]) == ("(", "", ")") and words[-2].kind == "quoted":
        words, note = words[:-3], words[-2].value
    return Line(heading, label, text, words, note, more)


def lines(text: str) -> Iterator[Line]:
    room = MAX_WORDS
    for row in text.splitlines():
        room -= len((one := line(row, room)).words)
        if one.heading or one.text:
            yield one


def heading(section: Section, label: str, language: str) -> str:
    word = local(*_HEADINGS[section][:2], language)
    if language == "en":
        return f"{word} ({label}): " if label else f"{word}: "
    return f"{word}\uff08{label}\uff09\uff1a" if label else f"{word}\uff1a"


def looks_controlled(text: str) -> bool:
    """Whether a line begins with one of the five main headings."""
    return any(one.heading not in (None, "question", "also") for one in lines(text))


def language_of(text: str) -> str:
    """Quoted text does not count. Chinese that reads the same in both scripts is Traditional."""
    own = "".join(
        row[t.start : t.end] for row in text.splitlines() for t in tokens(row) if t.kind == "mark"
    )
    if not HAN.search(own):
        return "en"
    lead = sum((c in _ONLY_SIMPLIFIED) - (ord(c) in SIMPLIFIED) for c in own)
    return "zh-Hans" if lead > 0 else "zh-Hant"
