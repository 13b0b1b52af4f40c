"""Deals kinds in set proportions, so that a seed decides their order and not their numbers."""

import random
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


def deal(shares: Mapping[T, int], count: int, seed: int) -> list[T]:
    """Each kind comes once before any comes twice, and then as often as its share says."""
    turns = [(n / share, kind) for kind, share in shares.items() for n in range(count)]
    dealt = [kind for _, kind in sorted(turns, key=lambda turn: turn[0])[:count]]
    random.Random(seed).shuffle(dealt)
    return dealt
