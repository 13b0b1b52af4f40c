"""Phrases: words, `{parameters}`, `(one|another)` and `[optional]` parts.

A parameter takes one token and groups do not nest, so matching keeps one state for each position
in the line and never backtracks."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from intentctl.api.base import Json
from intentctl.language.controlled.words import Token, Tokens, keys, tokens

_PART = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]|([^()\[\]|]+)")
_SLOT = re.compile(r"\{(\w+)\}")
Slots = dict[str, Token]


class PhraseError(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class _Way:
    text: str
    steps: tuple[str, ...]
    """Keys of tokens, and `{name}` for a parameter."""
    slots: frozenset[str]

    def take(self, words: Tokens, at: int) -> Slots | None:
        if at + len(self.steps) > len(words):
            return None
        taken = {}
        for step, token in zip(self.steps, words[at : at + len(self.steps)], strict=True):
            if step[0] == "{":
                taken[step[1:-1]] = token
            elif step != token.key:
                return None
        return taken


@dataclass(frozen=True, slots=True)
class Pattern:
    groups: tuple[tuple[_Way, ...], ...]

    @property
    def slots(self) -> set[str]:
        return {name for group in self.groups for way in group for name in way.slots}

    @property
    def certain(self) -> set[str]:
        """The parameters that every match gives."""
        return {n for g in self.groups for n in frozenset.intersection(*(w.slots for w in g))}

    def prefixes(self, words: Tokens) -> dict[int, Slots]:
        """Each length of a beginning that matches."""
        states: dict[int, Slots] = {0: {}}
        for group in self.groups:
            before, states = states, {}
            for at, slots in before.items():
                for way in group:
                    if (taken := way.take(words, at)) is not None:
                        states.setdefault(at + len(way.steps), slots | taken)
            if not states:
                break
        return states

    def match(self, words: Tokens) -> Slots | None:
        return self.prefixes(words).get(len(words))

    def fill(self, values: Mapping[str, str]) -> str | None:
        """The words that give exactly these parameters."""
        chosen = []
        for group in self.groups:
            if not (ways := [way for way in group if way.slots <= values.keys()]):
                return None
            chosen.append(max(ways, key=lambda way: len(way.slots)))
        if {name for way in chosen for name in way.slots} != values.keys():
            return None
        text = " ".join("".join(way.text for way in chosen).split())
        return _SLOT.sub(lambda slot: values[slot[1]], text)


@lru_cache(maxsize=8192)
def pattern(text: str) -> Pattern:
    if _PART.sub("", text):
        raise PhraseError("its ( ) and [ ] must pair up and not nest, with each | inside them")
    groups = []
    for choice, optional, plain in _PART.findall(text):
        ways = [plain] if plain else choice.split("|") if choice else ["", *optional.split("|")]
        groups.append(tuple(map(_way, ways)))
    named = [name for group in groups for name in {n for way in group for n in way.slots}]
    if len(named) > len(set(named)):
        raise PhraseError("it names a parameter twice")
    if not any(all(len(way.steps) > len(way.slots) for way in group) for group in groups):
        raise PhraseError("it needs a word of its own, or it would match any line")
    return Pattern(tuple(groups))


def _way(text: str) -> _Way:
    steps: list[str] = []
    parts = _SLOT.split(text)
    for index, part in enumerate(parts):
        if index % 2:
            steps.append(f"{{{part}}}")
        elif {"", "{", "}"} & set(own := keys(tokens(part))):
            raise PhraseError("it may hold no quotes, and braces only around a parameter's name")
        else:
            steps += own
    if len(set(parts[1::2])) < len(parts[1::2]):
        raise PhraseError("it names a parameter twice")
    return _Way(text, tuple(steps), frozenset(parts[1::2]))


def faults_of(recipe: Json) -> Iterator[tuple[int, str]]:
    """Why phrases of a Recipe's spec cannot be used, each with the phrase's index."""
    for index, phrase in enumerate(recipe.get("phrases") or ()):
        for fault in _faults(phrase["text"], recipe.get("parameters", [])):
            yield index, f"phrase {phrase['text']!r}: {fault}"


def _faults(text: str, parameters: list[Json]) -> Iterator[str]:
    try:
        phrase = pattern(text)
    except PhraseError as error:
        yield str(error)
        return
    declared = [parameter["name"] for parameter in parameters]
    for name in sorted(phrase.slots.difference(declared)):
        yield f"it names {{{name}}}, which is not a parameter (they are: {', '.join(declared)})"
    for parameter in parameters:
        if parameter.get("default") is None and parameter["name"] not in phrase.certain:
            yield f"it lacks the required parameter {{{parameter['name']}}}"


def either(words: Tokens, *texts: str) -> Slots | None:
    return next((s for text in texts if (s := pattern(text).match(words)) is not None), None)


def after(words: Tokens, *texts: str) -> Tokens | None:
    """What follows the longest beginning that one of the phrases matches."""
    ends = [end for text in texts for end in pattern(text).prefixes(words)]
    return words[max(ends) :] if ends else None


def before(words: Tokens, *texts: str) -> Tokens | None:
    """What precedes the longest ending, of a few words, that one of the phrases matches."""
    starts = range(max(0, len(words) - 12), len(words))
    return next((words[:at] for at in starts if either(words[at:], *texts) is not None), None)
