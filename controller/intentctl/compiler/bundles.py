"""Puts a bundle's objects in the place of its reference. They are never scanned for `${{ }}`.

A bundle that has been read is kept as a pin, so a run does not depend on where it came from.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import ValidationError

from intentctl.api.base import Json, explain
from intentctl.api.bundle import Bundle
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import templates
from intentctl.compiler.dialect import MAX_INPUT

MAX_BUNDLES = 10
_PREFIX = "bundle:"


class Wanted(NamedTuple):
    goal: str
    bundle: Bundle


def key_of(bundle: Bundle) -> str:
    """The key of its pin. It says what the objects are, and not where the bytes were found."""
    return _PREFIX + bundle.digest + (f":{bundle.path or ''}" if bundle.source_ref else "")


def among(pins: Mapping[str, Json]) -> dict[str, Json]:
    return {key: pin for key, pin in pins.items() if key.startswith(_PREFIX)}


@dataclass(slots=True)
class Bundles:
    """Serves one compilation. A bundle that is not held counts as empty, so that the faults of
    the spec itself are found first."""

    held: Mapping[str, Json] = field(default_factory=dict)
    used: dict[str, Json] = field(default_factory=dict)
    lacking: list[Wanted] = field(default_factory=list)
    _count: int = 0
    _size: int = 0

    def opened(self, goal: str, inputs: Json) -> Json:
        place = f"goal {goal}: inputs"
        if "objects" in inputs:
            raise ProblemError(Reason.INVALID_SPEC, f"{place}: give either objects or bundle")
        bundle = _parsed(inputs["bundle"], f"{place}.bundle")
        if pin := self.held.get(key := key_of(bundle)):
            self.used[key] = pin
            self._size += pin["size"]
        else:
            self.lacking.append(Wanted(goal, bundle))
        self._count += 1
        if self._count > MAX_BUNDLES or self._size > MAX_INPUT:
            limit = f"at most {MAX_BUNDLES} bundles, of {MAX_INPUT >> 20} MiB in all"
            raise ProblemError(Reason.LIMIT_EXCEEDED, f"{place}: an Intent has {limit}; split it")
        others = {name: value for name, value in inputs.items() if name != "bundle"}
        return others | {"objects": pin["spec"] if pin else []}


def _parsed(written: object, place: str) -> Bundle:
    parts = written.values() if isinstance(written, dict) else [written]
    if any(isinstance(part, templates.Template) for part in parts):
        message = f"{place}: a bundle is read before any goal runs, so it cannot use an expression"
        raise ProblemError(Reason.INVALID_SPEC, message)
    try:
        return Bundle.parse(written)
    except ValidationError as error:
        raise ProblemError(Reason.INVALID_SPEC, explain(error, place)) from None
