"""`dataclasses.replace` in about half the time, for the paths that every task takes. It serves
classes with several fields, all of them positional."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any

__all__ = ["replace"]


@cache
def _layout(kind: Any) -> tuple[Callable[[Any], tuple[Any, ...]], dict[str, int]]:
    names = [field.name for field in fields(kind)]
    assert len(names) > 1
    return attrgetter(*names), {name: place for place, name in enumerate(names)}


if TYPE_CHECKING:  # mypy checks the changes against the fields of this one only
    from dataclasses import replace
else:

    def replace(original: Any, /, **changes: Any) -> Any:
        read, places = _layout(kind := type(original))
        values = list(read(original))
        for name, value in changes.items():
            values[places[name]] = value
        return kind(*values)
