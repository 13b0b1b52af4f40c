"""Turns text into terms that are the same across inflections, scripts and languages."""

import re
import unicodedata
from collections.abc import Iterator

from intentctl.language.vocabulary import FILLER, MEANINGS, SIMPLIFIED

_PIECES = re.compile(r"([a-z][a-z0-9]*)|([\u3400-\u9fff]+)|([^\W\d_a-z\u3400-\u9fff]+)")
_ENDING = re.compile(r"(?<=...)(?:ations?|ions?|ings?|ate[sd]?|ating|ie[sd]|e[sd]?|(?<!s)s|y)$")
_DOUBLED = re.compile(r"(?<=..)([a-z])\1$")
_LONGEST_WORD = 4


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().translate(SIMPLIFIED)


def stem(word: str) -> str:
    root = _ENDING.sub("", word)
    return root[:-1] if _DOUBLED.search(root) else root


def _key(entry: str) -> str:
    return "_".join(map(stem, entry.split("_")))


def _senses() -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for line in MEANINGS.replace("\n ", " ").strip().splitlines():
        for key in set(map(_key, line.split())):
            found[key] = (*found.get(key, ()), f"={line.split()[0]}")
    return found


SENSES = _senses()
"""The meanings of each common word. They start with `=`, so that none is also a word."""
_FILLER = frozenset(FILLER.split())


def words(text: str) -> Iterator[str]:
    """The stems of folded text. Chinese has no spaces: it gives the common words in it, and
    each pair of neighbouring characters that is not inside one."""
    before = ""
    for latin, han, other in _PIECES.findall(text):
        root = stem(latin)
        if before and (phrase := f"{before}_{root}") in SENSES:
            yield phrase
        if latin and latin not in _FILLER:
            yield root
        elif han:
            yield from _chinese(han)
        elif other:
            yield other
        if latin not in ("it", "them"):
            before = root


def _chinese(run: str) -> Iterator[str]:
    covered = 0
    for at in range(len(run)):
        for end in range(min(at + _LONGEST_WORD, len(run)), max(at, covered), -1):
            if (word := run[at:end]) in SENSES or word in _FILLER:
                covered = end
                if word not in _FILLER:
                    yield word
                break
        pair = run[at : at + 2]
        if len(pair) == 2 and at + 2 > covered and _FILLER.isdisjoint(pair):
            yield pair


def slips(word: str) -> set[str]:
    """Two words that share one of these differ by one typing mistake, or little more."""
    if len(word) < 5 or len(word) > 24 or not word.isascii():
        return set()
    return {word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))}
