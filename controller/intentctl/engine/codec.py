"""The stored form of the state: a flat map of keys to JSON, so that a commit holds only changes."""

from collections.abc import Iterator
from dataclasses import fields
from functools import cache
from typing import Any

import orjson
from pydantic import TypeAdapter

from intentctl.api.base import Json, Model
from intentctl.engine.state import Plan, State

_MAPS = [f.name for f in fields(State) if f.name not in ("run", "plan")]


@cache
def _adapter() -> TypeAdapter[State]:
    return TypeAdapter(State)


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):  # a NamedTuple
        return list(value)
    if isinstance(value, Model):
        return value.dump()
    raise TypeError(type(value))


def _encode(value: Any) -> bytes:
    # Fields only: orjson would take a dataclass's cached properties too.
    if hasattr(value, "__dict__"):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    return orjson.dumps(value, default=_plain)


def changes(old: State, new: State) -> Iterator[tuple[str, bytes | None]]:
    """Each key whose value differs; None for one that is gone."""
    if new.run is not old.run:
        yield "run", _encode(new.run)
    for name in _MAPS:
        before, after = getattr(old, name), getattr(new, name)
        for key, value in after.items():
            if before.get(key) is not value:
                yield f"{name}:{key}", _encode(value)
        for key in before.keys() - after.keys():
            yield f"{name}:{key}", None


def join(parts: dict[str, bytes | None]) -> bytes:
    return orjson.dumps({key: part and orjson.Fragment(part) for key, part in parts.items()})


def decode(flat: Json, plan: Plan) -> State:
    nested: Json = {name: {} for name in _MAPS}
    for key, value in flat.items():
        name, _, item = key.partition(":")
        if value is not None and item:
            nested[name][item] = value
    return _adapter().validate_python(nested | {"run": flat.get("run"), "plan": plan})
