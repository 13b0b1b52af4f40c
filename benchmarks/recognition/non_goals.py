"""What becomes of each labelled "do not" when a sentence is read without a model."""

import re
from collections import Counter

from benchmarks.recognition.catalogue import Request, by_language
from benchmarks.tables import print_table
from intentctl.language.controlled import prohibitions
from intentctl.language.menu import Menu
from intentctl.language.terms import folded

FATES = ("Labelled", "A rule", "A blocking question", "Lost", "False alarms")


def quotes(entry: dict[str, object], words: str) -> bool:
    def letters(text: object) -> str:
        return re.sub(r"\W", "", folded(str(text)))

    return any(letters(words) in letters(value) for value in entry.values())


def fates(request: Request, menu: Menu) -> list[tuple[str, str]]:
    """One is kept if a rule or a question quotes all of its words. A false alarm is a rule or a
    question for a request that has no "do not"."""
    spec = prohibitions(request.text, menu)
    rules = spec.get("nonGoals", []) + spec.get("constraints", [])
    places = {"A blocking question": spec.get("openQuestions", []), "A rule": rules}
    if not request.non_goals:
        return [("False alarms", request.text)] * any(places.values())
    return [
        (next((p for p, held in places.items() if any(quotes(e, w) for e in held)), "Lost"), w)
        for w in request.non_goals
    ]


def table(labelled: list[Request], menu: Menu) -> None:
    found = [(request, fates(request, menu)) for request in labelled]
    scores = [(r, Counter((f for f, _ in each), Labelled=len(r.non_goals))) for r, each in found]
    rows = ([name, *(n[fate] for fate in FATES)] for name, n in by_language(scores).items())
    print_table(("Non-goals", *FATES), rows)
    for _, each in found:
        for fate, words in each:
            if fate in ("Lost", "False alarms"):
                print(f"{fate}: {words}")
