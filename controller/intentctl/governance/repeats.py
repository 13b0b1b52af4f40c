"""A call that must not be repeated unasked, and has been made before."""

from collections.abc import Iterable

import orjson

from intentctl.compiler.hashing import digest
from intentctl.governance.rules import Decision

_A_DAY = 86400


def repetition() -> Decision:
    return Decision(
        "repeat.call",
        "The same call, which is not idempotent, has been made under this Intent's name before."
        " Make it again?",
        users=(),
        groups=("system:authenticated",),
        quorum=1,
        valid_for=_A_DAY,
        allow_self_approval=True,
        definition=digest(["repeat.call"]),
    )


def recorded(lines: Iterable[str]) -> frozenset[str]:
    """The keys of the non-idempotent calls that these ledger lines claim."""
    entries = (orjson.loads(line) for line in lines if '"once"' in line)
    return frozenset(e["evidence"].get("once", "") for e in entries if e["event"] == "Invoked")
