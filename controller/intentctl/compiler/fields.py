"""Compare, merge and revert the fields of objects. `None` stands for an absent field."""

import re
from dataclasses import dataclass
from typing import Any

import orjson

from intentctl.api.base import Json
from intentctl.compiler.ownership import UNKNOWN, Identity, Shape
from intentctl.compiler.templates import MAX_PLACE

_PLAIN_KEY = re.compile(r"[-\w]+")
_KEY_DEFAULTS = {"protocol": "TCP"}


@dataclass(frozen=True, slots=True)
class Change:
    path: str
    before: Any
    after: Any


class MissingKeyError(Exception):
    """A patch has a list item that does not say which item it is."""


def _by_key(items: list[Any], keys: tuple[str, ...]) -> dict[Identity, Json] | None:
    """The items by identity; None unless each has one of its own."""
    if not keys or not all(isinstance(item, dict) for item in items):
        return None
    named = [(tuple(item.get(k, _KEY_DEFAULTS.get(k)) for k in keys), item) for item in items]
    if not all(isinstance(part, str | int) for identity, _ in named for part in identity):
        return None
    return found if len(found := dict(named)) == len(items) else None


def _keyed(keys: tuple[str, ...], *values: Any) -> list[dict[Identity, Json]] | None:
    found = [_by_key(value, keys) if isinstance(value, list) else None for value in values]
    return None if None in found else [items for items in found if items is not None]


def named_by(live: Any, request: Any, shape: Shape) -> Any:
    """The part of `live` that `request` names: the present state of what it would set."""
    if isinstance(live, dict) and isinstance(request, dict) and not shape.atomic:
        return {
            key: named_by(live[key], wanted, shape.field(key))
            for key, wanted in request.items()
            if key in live
        }
    if isinstance(request, dict) and live is None:
        return {}
    if (
        request
        and isinstance(live, list)
        and (lists := _keyed(keys := shape.keys(), live, request))
    ):
        shapes = shape.items(keys)
        return [
            named_by(item, lists[1][identity], shapes.get(identity, UNKNOWN))
            for identity, item in lists[0].items()
            if identity in lists[1]
        ]
    return live


def owned_by(live: Any, shape: Shape) -> Any:
    """The part of `live` in one manager's field set: what its next apply could remove."""
    if isinstance(live, dict) and not shape.atomic:
        inner = ((key, value, shape.field(key)) for key, value in live.items())
        return {key: owned_by(value, part) for key, value, part in inner if part.owned}
    if isinstance(live, list) and (items := _by_key(live, keys := shape.keys())):
        shapes = shape.items(keys)
        # A key with no fields under it claims the item's presence, not all that is in it.
        return [
            list(identity) if shapes[identity].atomic else owned_by(item, shapes[identity])
            for identity, item in items.items()
            if identity in shapes
        ]
    return live


def leaves(value: Any, shape: Shape, path: tuple[str, ...] = ()) -> dict[tuple[str, ...], Any]:
    """Each field that can have an owner of its own, by path. An item's key is only its address."""
    if isinstance(value, dict) and not shape.atomic:
        inner = [(_join(" ", key)[1:], item, shape.field(key)) for key, item in value.items()]
    elif value and isinstance(value, list) and (keys := shape.keys()):
        shapes = shape.items(keys)
        items = _by_key([item for item in value if isinstance(item, dict)], keys) or {}
        inner = [
            (
                f"[{_label(i)}]",
                {k: v for k, v in item.items() if k not in keys},
                shapes.get(i, UNKNOWN),
            )
            for i, item in items.items()
        ]
    else:
        return {path: value}
    return {
        place: leaf
        for step, item, part in inner
        for place, leaf in leaves(item, part, (*path, step)).items()
    }


def covers(live: Any, request: Any) -> bool:
    """Whether a value is the requested one, but for defaults that the server has added."""
    if isinstance(live, dict) and isinstance(request, dict):
        return all(covers(live.get(key), wanted) for key, wanted in request.items())
    if isinstance(live, list) and isinstance(request, list):
        return len(live) == len(request) and all(map(covers, live, request))
    return bool(live == request)


def merge(live: Any, patch: Any, shape: Shape, path: str = "") -> Any:
    """Lay a patch over `live`. Null removes a field. Lists merge by their key, or by `name`."""
    if isinstance(patch, dict):
        merged = dict(live) if isinstance(live, dict) else {}
        for key, value in patch.items():
            if value is None:
                merged.pop(key, None)
            else:
                merged[key] = merge(merged.get(key), value, shape.field(key), _join(path, key))
        return merged
    if not (isinstance(live, list) and isinstance(patch, list) and patch):
        return patch
    keys = shape.keys() or ("name",)
    if lists := _keyed(keys, live, patch):
        items, shapes = lists[0], shape.items(keys)
        for identity, item in lists[1].items():
            items[identity] = merge(items.get(identity), item, shapes.get(identity, UNKNOWN), path)
        return list(items.values())
    if shape.keys():
        raise MissingKeyError(f"{path}: each item needs its own {' and '.join(keys)}")
    return patch


def difference(before: Json, after: Json) -> tuple[Json, Json]:
    """Both objects without the fields in which they agree. Lists stay whole."""
    old: Json = {}
    new: Json = {}
    for key in before | after:
        a, b = before.get(key), after.get(key)
        if a != b:
            if isinstance(a, dict) and isinstance(b, dict):
                a, b = difference(a, b)
            old |= {key: a} if a is not None else {}
            new |= {key: b} if b is not None else {}
    return old, new


def merge_patch(before: Json, after: Json) -> Json:
    """The JSON merge patch (RFC 7386) that turns one object into the other."""
    patch: Json = {key: None for key in before if key not in after}
    for key, value in after.items():
        if isinstance(value, dict) and isinstance(before.get(key), dict):
            patch |= {key: inner} if (inner := merge_patch(before[key], value)) else {}
        elif value != before.get(key):
            patch[key] = value
    return patch


def revert(
    live: Any, before: Any, after: Any, shape: Shape, left: list[str], path: str = ""
) -> Any:
    """Take the change from `before` to `after` out of `live`.

    A field that someone has changed since stays as it is, and its path is added to `left`.
    """
    if before in (after, live):
        return live
    if live == after:
        return before
    if isinstance(live, dict) and all(isinstance(v, dict | None) for v in (before, after)):
        old, new, reverted = before or {}, after or {}, dict(live)
        for key in old | new:
            place = _join(path, key)
            value = revert(live.get(key), old.get(key), new.get(key), shape.field(key), left, place)
            if value is None:
                reverted.pop(key, None)
            else:
                reverted[key] = value
        return reverted
    keys = shape.keys() or ("name",)
    if lists := _keyed(keys, live, before or [], after or []):
        items, old_items, new_items = dict(lists[0]), lists[1], lists[2]
        shapes = shape.items(keys)
        for identity in old_items | new_items:
            place = f"{_short(path)}[{_label(identity)}]"
            now, was, became = (found.get(identity) for found in lists)
            if was is None and now not in (None, became):
                left.append(place)  # half an item would not be valid
            else:
                items[identity] = revert(
                    now, was, became, shapes.get(identity, UNKNOWN), left, place
                )
        order = _order_before([*lists[0]], [*old_items], [*new_items])
        return [item for identity in order if (item := items.get(identity)) is not None]
    left.append(path)
    return live


def _order_before(now: list[Identity], old: list[Identity], new: list[Identity]) -> list[Identity]:
    """The earlier order, unless someone has reordered the list since. Each item that this order
    lacks goes after its neighbour in the other."""
    reordered = [i for i in now if i in new] != [i for i in new if i in now]
    order, other = (list(now), old) if reordered else (list(old), now)
    at = 0
    for identity in other:
        if identity not in order:
            order.insert(at, identity)
        at = order.index(identity) + 1
    return order


def changes(before: Any, after: Any, shape: Shape = UNKNOWN, path: str = "") -> list[Change]:
    """Each field that differs, for people to read."""
    if before == after:
        return []
    if isinstance(before, dict) and isinstance(after, dict):
        return [
            change
            for key in sorted(before | after)
            for change in changes(
                before.get(key), after.get(key), shape.field(key), _join(path, key)
            )
        ]
    keys = shape.keys() or ("name",)
    if lists := _keyed(keys, before, after):
        old, new = lists
        shapes = shape.items(keys)
        if [i for i in old if i in new] == [i for i in new if i in old]:  # not reordered
            return [
                change
                for i in old | new
                for change in changes(
                    old.get(i), new.get(i), shapes.get(i, UNKNOWN), f"{_short(path)}[{_label(i)}]"
                )
            ]
    return [Change(path, before, after)]


def _short(path: str) -> str:
    return path if len(path) <= MAX_PLACE else f"{path[:MAX_PLACE]}…"


def _join(path: str, key: str) -> str:
    path = _short(path)
    if _PLAIN_KEY.fullmatch(key):
        return f"{path}.{key}" if path else key
    return f"{path}[{orjson.dumps(key).decode()}]"


def _label(identity: Identity) -> str:
    return ",".join(map(str, identity))
