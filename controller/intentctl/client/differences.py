"""A changed field, as the lines of a diff."""

import json
from difflib import unified_diff
from typing import Any

from intentctl.client.dialect import dump
from intentctl.compiler.fields import Change

_LONGEST_COMPARED = 2000
"""Lines. Comparing can take quadratic time, so a longer text is shown whole."""


def lines(change: Change) -> list[str]:
    """Each begins with its sign."""
    before, after = _spelt(change.before), _spelt(change.after)
    if min(len(before), len(after)) > 1 and max(len(before), len(after)) <= _LONGEST_COMPARED:
        return list(unified_diff(before, after, lineterm=""))[2:]
    return [f"-{line}" for line in before] + [f"+{line}" for line in after]


def _spelt(value: Any) -> list[str]:
    if value is None:
        return []
    if isinstance(value, dict | list) or (isinstance(value, str) and "\n" in value):
        return dump(value).removesuffix("...\n").removesuffix("\n").split("\n")
    return [json.dumps(value, ensure_ascii=False)]
