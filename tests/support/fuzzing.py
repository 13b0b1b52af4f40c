"""Seeded fuzzing. FUZZ_EXAMPLES says how many inputs each test gets, and FUZZ_SEED which."""

import copy
import functools
import os
import signal

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "8"))
SEED = int(os.environ.get("FUZZ_SEED", "0"))
HANG_SECONDS = 20

MARKS = [*"\0\t\n\r \"'`\\{}[]()<>,:;.-+*&!|#%@$?/=_0", "\ufeff", "\x85", "\u2028", "é", "😀", "٣"]
NUMBERS = [0, -1, 1, 2**31, 2**63 - 1, -(2**63), 0.5, 1e300, -1e300]

chances = st.randoms(use_true_random=True)
"""Inputs are built from one seed, which is many times quicker than drawing each part."""


def _word(chance):
    if chance.random() < 0.6:
        return chance.choice(MARKS)
    ranges = range(0x20, 0x7F), range(0x300), range(0xD800), range(0xE000, 0x110000)
    return "".join(chr(chance.choice(chance.choice(ranges))) for _ in range(chance.randint(0, 6)))


def _value(chance, depth=3):
    match chance.randrange(4 if depth else 2):
        case 0:
            return chance.choice([None, True, False, *NUMBERS])
        case 1:
            return _word(chance)
        case 2:
            return [_value(chance, depth - 1) for _ in range(chance.randint(0, 3))]
    return {_word(chance): _value(chance, depth - 1) for _ in range(chance.randint(0, 3))}


words, values = chances.map(_word), chances.map(_value)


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
            phases=[Phase.generate],  # a seed does not shrink
            suppress_health_check=list(HealthCheck),
        )
        return seed(SEED)(chosen(given(*strategies)(timed)))

    return decorate


def _mangle(chance, text, vocabulary):
    for _ in range(chance.choice([1, 1, 2, 3])):
        new = chance.choice([*vocabulary, *(_word(chance) for _ in range(len(vocabulary) + 1))])
        start = chance.randint(0, len(text))
        end = start + chance.choice([0, 0, 1, 1, 3, 10, 40])
        if isinstance(text, bytes):
            new = chance.choice([new.encode(), chance.randbytes(end - start)])
        span = chance.choice([new, new, new, new[:0], text[start:end] * 2, new * 300])
        text = text[:start] + span + text[end:]
    return text


def mangled(samples, vocabulary=()):
    """One of these texts, or byte strings, with a few spans cut, repeated or replaced."""
    return chances.map(lambda chance: _mangle(chance, chance.choice(samples), vocabulary))


def _slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _slots(value[key])


def _reshape(chance, sample, vocabulary):
    whole = copy.deepcopy(sample)
    for _ in range(chance.randint(1, 2)):
        if not (slots := list(_slots(whole))):
            break
        (holder, key), (other, at) = chance.choice(slots), chance.choice(slots)
        match chance.randrange(5):
            case 0:
                del holder[key]
            case 1:
                holder[key] = copy.deepcopy(other[at])
            case 2 | 3 if isinstance(holder[key], str):
                holder[key] = _mangle(chance, holder[key], vocabulary)
            case _:
                holder[key] = _value(chance)
    return whole


def reshaped(samples, vocabulary=()):
    """One of these JSON values, with a few parts dropped, replaced, mangled or copied."""
    return chances.map(lambda chance: _reshape(chance, chance.choice(samples), vocabulary))
