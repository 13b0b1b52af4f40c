"""A call that must not be repeated unasked, and has been made before."""

from collections.abc import Iterable

import orjson

from intentctl.compiler.hashing import digest
from intentctl.governance.rules import Decision

REPETITION = Decision.built_in(
    "repeat.call",
    "The same call, which is not idempotent, has been made under this Intent's name before."
    " Make it again?",
    digest(["repeat.call"]),
    allow_self_approval=True,
)


def recorded(lines: Iterable[str]) -> frozenset[str]:
    """The keys of the non-idempotent calls that these ledger lines claim."""
    entries = (orjson.loads(line) for line in lines if '"once"' in line)
    return frozenset(e["evidence"].get("once", "") for e in entries if e["event"] == "Invoked")
