"""Wording that the projections share."""

from collections.abc import Sequence

LONGEST_TEXT = 600


def printable(text: str) -> str:
    """With control, bidirectional and other invisible characters spelt out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def clipped(text: str, most: int = LONGEST_TEXT) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def few(things: Sequence[str], most: int = 5) -> str:
    return ", ".join(things[:most]) + f" and {len(things) - most} more" * (len(things) > most)
