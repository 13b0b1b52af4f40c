"""Seeded fuzzing. FUZZ_EXAMPLES says how many inputs each test gets, and FUZZ_SEED which."""

import copy
import functools
import os
import signal

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "8"))
SEED = int(os.environ.get("FUZZ_SEED", "0"))
HANG_SECONDS = 20

MARKS = [*"\0\t\n\r \"'`\\{}[]()<>,:;.-+*&!|#%@$?/=_0", "\ufeff", "\x85", "\u2028", "é", "😀", "٣"]
NUMBERS = [0, -1, 1, 2**31, 2**63 - 1, -(2**63), 0.5, 1e300, -1e300]

words = st.sampled_from(MARKS) | st.text(max_size=6)
values = st.recursive(
    st.sampled_from([None, True, False, *NUMBERS]) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=5,
)
_places = st.randoms(use_true_random=True)


def fuzz(*strategies, cost=1):
    """As `given`. A test that takes `cost` times the usual time gets that many times fewer."""

    def decorate(test):
        @functools.wraps(test)
        def timed(*arguments, **named):
            before = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("it hangs"))
            signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
            try:
                test(*arguments, **named)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                signal.signal(signal.SIGVTALRM, before)

        chosen = settings(
            max_examples=max(EXAMPLES // cost, 3),
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        )
        return seed(SEED)(chosen(given(*strategies)(timed)))

    return decorate


@st.composite
def mangled(draw, samples, vocabulary=()):
    """One of these texts, or byte strings, with a few spans cut, repeated or replaced."""
    text, chance = draw(st.sampled_from(samples)), draw(_places)
    known = st.sampled_from([*vocabulary, *MARKS])
    for new in draw(st.lists(known | known | words, min_size=1, max_size=3)):
        start = chance.randint(0, len(text))
        end = start + chance.choice([0, 0, 1, 1, 3, 10, 40])
        if isinstance(text, bytes):
            new = chance.choice([new.encode(), chance.randbytes(end - start)])
        span = chance.choice([new, new, new, new[:0], text[start:end] * 2, new * 300])
        text = text[:start] + span + text[end:]
    return text


def _slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _slots(value[key])


@st.composite
def reshaped(draw, samples, vocabulary=()):
    """One of these JSON values, with a few parts dropped, replaced, mangled or copied."""
    whole, chance = copy.deepcopy(draw(st.sampled_from(samples))), draw(_places)
    for _ in range(draw(st.integers(1, 2))):
        if not (slots := list(_slots(whole))):
            break
        (holder, key), (other, at) = chance.choice(slots), chance.choice(slots)
        match chance.randrange(5):
            case 0:
                del holder[key]
            case 1:
                holder[key] = copy.deepcopy(other[at])
            case 2 | 3 if isinstance(holder[key], str):
                holder[key] = draw(mangled([holder[key]], vocabulary))
            case _:
                holder[key] = copy.deepcopy(draw(values))
    return whole
