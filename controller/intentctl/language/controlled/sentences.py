"""Finds what a free sentence forbids, limits or reserves, with no model."""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from intentctl.api.base import Json
from intentctl.api.status import ProblemError, Reason
from intentctl.language.controlled import acts, form, goals, guards
from intentctl.language.controlled.cues import CUE, has_cue
from intentctl.language.controlled.guards import Guard
from intentctl.language.controlled.phrases import after
from intentctl.language.controlled.questions import unread
from intentctl.language.controlled.reading import LISTS
from intentctl.language.controlled.words import HAN, Tokens, fold, said, split, tokens
from intentctl.language.menu import Menu

MAX_SENTENCE = 16384
_MOST = 20
_LONGEST = 120
_TURNS = "(but|just|then|and then|instead|so|thanks|thank you|但|但是|然後|接著|直接|謝謝)"


def prohibitions(sentence: str, menu: Menu) -> Json:
    """A partial spec. Its questions have no `blocks`: the caller must name every goal there."""
    if len(sentence) > MAX_SENTENCE:
        fault = f"a sentence has at most {MAX_SENTENCE} characters"
        raise ProblemError(Reason.LIMIT_EXCEEDED, fault)
    visible = "".join(c for c in sentence if unicodedata.category(c) not in ("Cf", "Cs"))
    language, spec = form.language_of(visible), dict[str, list[Json]]()
    unclear: list[str] = []
    # A line break is read as a comma, as a list or a wrapped line may continue a "do not".
    rows = unicodedata.normalize("NFKC", visible).splitlines()
    text = ", ".join(filter(None, (row.strip().rstrip(",") for row in rows)))
    for words in split(tokens(text), ".;!?"):
        for guard, part in _sentence(text, words, menu):
            if not guard or len(spec.get(guard.field, ())) >= _MOST:
                unclear.append(said(text, part))
                continue
            _, stem, worded = LISTS[guard.field]
            items = spec.setdefault(guard.field, [])
            if not any(guard.item.items() <= item.items() for item in items):
                own = {"id": f"said-{stem}-{len(items) + 1}", worded: said(text, part)[:4096]}
                items.append(own | guard.item)
    unclear = list(dict.fromkeys(unclear))
    if len(unclear) > _MOST:
        unclear[_MOST - 1 :] = [" … ".join(unclear[_MOST - 1 :])]
    if unclear:
        spec["openQuestions"] = [unread(words, language) for words in unclear]
    return dict(spec)


def _sentence(text: str, words: Tokens, menu: Menu) -> Iterator[tuple[Guard | None, Tokens]]:
    """Each clause with a cue, and what follows it up to the next one."""
    starts = [0, *(at + 1 for at, token in enumerate(words) if token.key == ",")]
    spans = zip(starts, [*starts[1:], len(words) + 1], strict=True)
    cued = [start for start, end in spans if has_cue(said(text, words[start : end - 1]))]
    for start, end in zip(cued, [*cued[1:], len(words) + 1], strict=False):
        run = words[start : end - 1]
        found = _understood(text, run, menu) if len(run) <= _LONGEST else []
        yield from found
        if not found or any(_doubtful(text, part) for _, part in found):
            yield None, run


def _understood(text: str, run: Tokens, menu: Menu) -> list[tuple[Guard, Tokens]]:
    """All of the run from its first cue on, apart from a last clause that asks for something."""
    ends = [len(run), *(at for at in reversed(range(len(run))) if run[at].key == ",")]
    for end in ends[:6]:
        rest = run[end + 1 :]
        if rest and after(rest, _TURNS) is None and not goals.readings(guards.plain(rest), menu):
            continue
        if found := _clauses(text, run[:end]):
            return found
    return []


def _clauses(text: str, words: Tokens) -> list[tuple[Guard, Tokens]]:
    """Cuts before each cue. Words before the first can only narrow it, so the rule holds."""
    if not words:
        return []
    hits = [hit.start() for hit in CUE.finditer(fold(said(text, words)))]
    cuts = [at for at, t in enumerate(words) if t.start - words[0].start in hits]
    if len(cuts) < len(hits) or not 0 < len(cuts) <= 6:  # a cue inside quotes
        return []
    found, start = [], 0
    for end in (*cuts[1:], len(words)):
        part = words[start:end]
        while part and part[-1].key in ("and", "but", "or", ",", "也", "且", "并", "但"):
            part = part[:-1]
        # In Chinese the thing may come first, and the rest alone would forbid the verb outright.
        bare = bool(part) and acts.ends_with_verb(part)
        tries = [part] if start or bare else [part, part[cuts[0] :]]
        if hit := next(((g, t) for t in tries if (g := guards.stated(t))), None):
            found.append((hit[0], guards.plain(hit[1])))
            start = end
    return found if start == len(words) else []


def _doubtful(text: str, words: Tokens) -> bool:
    """In free English, "deployment order" may be no name. The rule stays, and is asked about."""
    return not HAN.search(said(text, words)) and any(
        acts.kind_of(kind) not in (None, "Namespace")
        and name.key.isalpha()
        and name.key not in ("in", "or", "and", "inside", "within", "from")
        and acts.name_of(name)
        for kind, name in pairwise(words)
    )
