"""Bounds what a history from a file may take in memory. Anyone can have written it."""

from intentctl.client.errors import ClientError
from intentctl.governance import packing
from intentctl.governance.history import History

MOST_BYTES = 256 << 20
MOST_VALUES = 4_000_000

# An export holds its entries as lines of JSON in a string, where any mark may be escaped.
_MARKS = b",", b"[", b"{", b"\\n", b"\\u00"


def values(text: bytes) -> int:
    """No fewer than the JSON holds. Each takes memory, however short it is."""
    return sum(map(text.count, _MARKS))


def check_evidence(history: History) -> None:
    """Counts it as often as it is named, and holds one piece at a time."""
    size = count = 0
    for packed in history.packed():
        content = packing.inflate(packed)
        size, count = size + max(len(packed), len(content)), count + values(content)
        if size >= MOST_BYTES or count > MOST_VALUES:
            limit = f"the limit of {MOST_BYTES >> 20} MiB or {MOST_VALUES:,} values"
            fault = f"the evidence of Intent {history.intent} expands past {limit}"
            raise ClientError(f"{fault}; `intentctl verify` shows whether it was altered")
