"""Finds what a free sentence forbids, limits or reserves, with no model."""

import unicodedata
from collections.abc import Iterator
from itertools import dropwhile, pairwise

from intentctl.api.base import Json
from intentctl.api.status import ProblemError, Reason
from intentctl.language.controlled import acts, form, goals, guards
from intentctl.language.controlled.cues import cues, has_cue, without_outage
from intentctl.language.controlled.guards import Guard
from intentctl.language.controlled.phrases import after, before
from intentctl.language.controlled.questions import unread
from intentctl.language.controlled.reading import LISTS
from intentctl.language.controlled.words import HAN, Token, Tokens, said, split, tokens, trimmed
from intentctl.language.menu import Menu

MAX_SENTENCE = 16384
_MOST = 20
_LONGEST = 120
_MOST_READ = 60
"""Clauses with a cue. Further ones become questions unread, which bounds the time."""
_ADDS = "(or|nor|same|the same|likewise|ditto|that includes|including|或|或者|還有|以及|包括|同樣)"
_ADDED = "(too|either|as well|likewise|也是|也一樣|同理|亦然)"
_TURNS = "(but|just|then|and then|instead|so|thanks|thank you|但|但是|然後|接著|直接|謝謝)"


def prohibitions(sentence: str, menu: Menu) -> Json:
    """A partial spec. Its questions have no `blocks`: the caller must name every goal there."""
    # One character may normalise to eighteen.
    if len(sentence) > MAX_SENTENCE or len(_normal(sentence)) > 2 * MAX_SENTENCE:
        fault = f"a sentence has at most {MAX_SENTENCE} characters"
        raise ProblemError(Reason.LIMIT_EXCEEDED, fault)
    visible = "".join(c for c in sentence if unicodedata.category(c) not in ("Cf", "Cs"))
    language, spec = form.language_of(visible), dict[str, list[Json]]()
    unclear: list[str] = []
    # A line break is read as a comma, as a list or a wrapped line may continue a "do not".
    rows = _normal(visible).splitlines()
    text = ", ".join(filter(None, (row.strip().rstrip(",") for row in rows)))
    text = without_outage(text)
    for guard, part in _guards(text, menu):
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


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _guards(text: str, menu: Menu) -> Iterator[tuple[Guard | None, Tokens]]:
    """None for words that must be asked about."""
    read = 0
    previous: Tokens = ()
    for words in split(tokens(text), ".;!?"):
        runs = list(_runs(text, words))
        lead = [token for token in words if not runs or token.start < runs[0][0].start]
        if previous and _continues(lead):
            previous = [previous[0], lead[-1]]
            yield None, previous
        elif not runs:
            previous = ()
        for run in runs:
            read += 1
            found = (
                _understood(text, run, menu) if len(run) <= _LONGEST and read <= _MOST_READ else []
            )
            yield from found
            if not found or any(_doubtful(text, part) for _, part in found):
                yield None, run
            elif lead and _subject_first(text, *found[0]) and not _asks(lead[:-1], menu):
                yield None, [lead[0], run[-1]]
            lead, previous = [], run


def _is_comma(text: str, token: Token) -> bool:
    """An enumeration comma joins the items of one clause."""
    return token.key == "," and text[token.start] != "、"


def _runs(text: str, words: Tokens) -> Iterator[Tokens]:
    """Each clause with a cue, and what follows it up to the next one."""
    starts = [0, *(at + 1 for at, token in enumerate(words) if _is_comma(text, token))]
    spans = zip(starts, [*starts[1:], len(words) + 1], strict=True)
    cued = [start for start, end in spans if has_cue(said(text, words[start : end - 1]))]
    for start, end in zip(cued, [*cued[1:], len(words) + 1], strict=False):
        yield words[start : end - 1]


def _continues(words: Tokens) -> bool:
    """Whether they add to the prohibition before them, as "Or secrets." does."""
    words = trimmed(list(dropwhile(lambda token: token.key in (",", "-", "*", "and"), words)))
    marked = after(words, _ADDS) is not None or before(words, _ADDED) is not None
    return marked or acts.are_things(after(words, "also") or words)


def _subject_first(text: str, guard: Guard, words: Tokens) -> bool:
    """In "backups, secrets and pods are off limits", what precedes a comma is forbidden too."""
    led = 0 in cues(said(text, words)) or guards.negated(words) or acts.starts_with_verb(words)
    return guard.field == "nonGoals" and not led


def _asks(words: Tokens, menu: Menu) -> bool:
    return len(words) <= _LONGEST and bool(goals.readings(guards.plain(words), menu))


def _understood(text: str, run: Tokens, menu: Menu) -> list[tuple[Guard, Tokens]]:
    """All of the run from its first cue on, apart from a last clause that asks for something."""
    ends = [len(run), *(at for at in reversed(range(len(run))) if _is_comma(text, run[at]))]
    for end in ends[:6]:
        rest = run[end + 1 :]
        if rest and after(rest, _TURNS) is None and not _asks(rest, menu):
            continue
        if found := _clauses(text, run[:end]):
            return found
    return []


def _clauses(text: str, words: Tokens) -> list[tuple[Guard, Tokens]]:
    """Cuts before each cue. Words before the first can only narrow it, so the rule holds."""
    if not words:
        return []
    hits = set(cues(said(text, words)))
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
