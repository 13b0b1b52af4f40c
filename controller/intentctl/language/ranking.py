"""Scores a Menu's outcomes against words: a rare term in an outcome's name counts most."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from intentctl.language.menu import Menu, Outcome
from intentctl.language.terms import SENSES, folded, slips, words

_NAME, _DECLARED, _DESCRIBED, _INPUT = 1.0, 0.8, 0.5, 0.35
_SYNONYM, _TYPO, _HINT = 0.8, 0.8, 0.5
_PLACEHOLDER = re.compile(r"\{\w+\}")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")

Scores = dict[str, float]


class Index:
    def __init__(self, menu: Menu) -> None:
        found: dict[str, Scores] = defaultdict(dict)
        for name, outcome in menu.outcomes.items():
            for weight, text in _texts(outcome):
                for word in words(folded(f"{text} . {_HUMP.sub(' ', text)}")):
                    for term in (word, *SENSES.get(word, ())):
                        found[term][name] = max(weight, found[term].get(name, 0))
        size = len(menu.outcomes)
        self._terms: dict[str, Scores] = {}
        for term, weights in found.items():
            rarity = math.log(1 + size / len(weights)) / math.log(1 + size)
            self._terms[term] = {name: weight * rarity for name, weight in weights.items()}
        self._spellings = {slip: word for word in (*SENSES, *found) for slip in slips(word)}

    def scores(self, said: Iterable[str], hints: Iterable[str]) -> Scores:
        """A word that only one outcome has, and has in its name, gives it 1."""
        best: dict[str, Scores] = {}
        for word, worth in (dict.fromkeys(hints, _HINT) | dict.fromkeys(said, 1.0)).items():
            meant = self._meant(word)
            trust = worth if meant == word else worth * _TYPO
            senses = SENSES.get(meant, ())
            # Words of one meaning count once, as do the meanings of one word.
            group = best.setdefault(senses[0] if senses else meant, {})
            for term in (meant, *senses):
                share = trust if term == meant else trust * _SYNONYM
                for name, weight in self._terms.get(term, {}).items():
                    if weight * share > group.get(name, 0):
                        group[name] = weight * share
        total: Scores = {}
        for group in best.values():
            for name, weight in group.items():
                total[name] = total.get(name, 0) + weight
        return total

    def _meant(self, word: str) -> str:
        if word in self._terms or word in SENSES:
            return word
        near = [self._spellings[slip] for slip in slips(word) if slip in self._spellings]
        return min(near, default=word)


def _texts(outcome: Outcome) -> Iterator[tuple[float, str]]:
    yield _NAME, outcome.name
    yield _DESCRIBED, outcome.description
    for text in (*outcome.keywords, *(phrase.text for phrase in outcome.phrases)):
        yield _DECLARED, _PLACEHOLDER.sub(" ", text)
    if outcome.provider != "builtin":
        yield _INPUT, " ".join(input_names(outcome))


def input_names(outcome: Outcome) -> list[str]:
    properties = outcome.inputs.get("properties")
    return list(properties) if isinstance(properties, dict) else []
