"""Reads YAML and JSON as kubectl does, within limits."""

import base64
import json
import math
import re
from collections.abc import Iterator
from typing import Any

import yaml

from intentctl.api.base import Json
from intentctl.compiler import scalars
from intentctl.compiler.templates import MAX_DEPTH, MAX_PLACE

MAX_INPUT = 8 << 20
"""Bytes of text, and also the size of what its aliases expand to."""

_TAG = "tag:yaml.org,2002:"
_TYPED: dict[str, tuple[type, ...]] = {
    f"{_TAG}int": (int,),
    f"{_TAG}float": (int, float),
    f"{_TAG}bool": (bool,),
    f"{_TAG}null": (type(None),),
}
NODE_SIZE = 16
_TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep, which is the limit"
_TOO_LARGE = f"its values and aliases expand to more than {MAX_INPUT >> 20} MiB, which is the limit"
_HINTS = {
    "\t": "there is a tab here, and YAML indents with spaces",
    "\xa0": "there is a no-break space here; type a plain one",
    "```": "remove the Markdown fence",
}
_SPACE = re.compile(r"[ \t\r\n]*")


class UnreadableError(Exception):
    def __init__(self, place: str, fault: str) -> None:
        super().__init__(f"{place}: {fault}")
        self.place = place


class OverLimitError(UnreadableError):
    """Its message quotes nothing of the input."""


def load(text: str, source: str) -> list[tuple[str, Any]]:
    """Each document that is not empty, with its place: `source` and a line number."""
    not_json = None
    if text.lstrip().startswith("{"):
        try:
            return list(_Json().documents(text, source))
        except json.JSONDecodeError as error:
            not_json = UnreadableError(f"{source}:{error.lineno}", f"not valid JSON: {error.msg}")
    try:
        return list(_Yaml(text, source).documents())
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        fault = ", ".join(filter(None, (error.context, error.problem)))
        if "nesting depth" in fault:  # libyaml looks ahead, and so meets its own limit first
            raise OverLimitError(f"{source}:{line}", _TOO_DEEP) from None
        near = "".join(text.split("\n")[max(line - 2, 0) : line])
        fault += "".join(f"; {hint}" for sign, hint in _HINTS.items() if sign in near)
        fault += "; a comment begins with #, not //" * text.lstrip().startswith("//")
        raise not_json or UnreadableError(f"{source}:{line}", f"not valid YAML: {fault}") from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise UnreadableError(f"{source}:{line}", f"not valid YAML: {error.reason}") from None


class _Pairs(list[tuple[str, Any]]):
    """A JSON object before its keys are checked."""


class _Json:
    def __init__(self) -> None:
        self._size = 0

    def documents(self, text: str, source: str) -> Iterator[tuple[str, Any]]:
        decoder = json.JSONDecoder(object_pairs_hook=_Pairs)
        end, start, line = 0, 0, 1
        while (space := _SPACE.match(text, end)) and space.end() < len(text):
            line += text.count("\n", start, space.end())
            start, place = space.end(), f"{source}:{line}"
            try:
                value, end = decoder.raw_decode(text, start)
                yield place, self._value(value, place, "", 0)
            except RecursionError:
                raise OverLimitError(place, _TOO_DEEP) from None
            except json.JSONDecodeError:
                raise
            except (ValueError, OverflowError):
                fault = "a number is not finite, or too large for JSON"
                raise UnreadableError(place, fault) from None

    def _value(self, value: Any, place: str, path: str, depth: int) -> Any:
        self._size += NODE_SIZE
        if self._size > MAX_INPUT or depth > MAX_DEPTH:
            raise OverLimitError(place, _TOO_DEEP if depth > MAX_DEPTH else _TOO_LARGE)
        if isinstance(value, _Pairs):
            found: Json = {}
            for written, item in value:
                within = f"{path}.{(key := _unicode(written))}"[:MAX_PLACE]
                if key in found:
                    raise UnreadableError(place, f"the key {within} appears twice; remove one")
                found[key] = self._value(item, place, within, depth + 1)
            return found
        if isinstance(value, list):
            return [self._value(v, place, f"{path}[{n}]", depth + 1) for n, v in enumerate(value)]
        if isinstance(value, str):
            return _unicode(value)
        return scalars.number(value) if type(value) in (int, float) else value


def _unicode(text: str) -> str:
    """As in Go, half a surrogate pair becomes the replacement character."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Yaml:
    """Builds values from the parser's events, so that a limit stops it before any work is done."""

    def __init__(self, text: str, source: str) -> None:
        self._events: Iterator[Any] = yaml.parse(text, yaml.CSafeLoader)
        self._source = source
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        """Each with its size and its height."""
        self._size = self._deepest = 0

    def documents(self) -> Iterator[tuple[str, Any]]:
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                self._anchors = {}
                if (value := self._node(event, 0)) is not None:
                    yield self._place(event), value

    def _place(self, event: Any) -> str:
        return f"{self._source}:{event.start_mark.line + 1}"

    def _fault(self, event: Any, fault: str) -> UnreadableError:
        return UnreadableError(self._place(event), fault)

    def _grow(self, event: Any, size: int, depth: int) -> None:
        self._size, self._deepest = self._size + size, max(self._deepest, depth)
        if self._size > MAX_INPUT:
            raise OverLimitError(self._place(event), _TOO_LARGE)
        if depth > MAX_DEPTH:
            raise OverLimitError(self._place(event), _TOO_DEEP)

    def _node(self, event: Any, depth: int, *, is_key: bool = False) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._fault(event, f"*{event.anchor} names no complete anchor before it")
            value, size, height = self._anchors[event.anchor]
            self._grow(event, size, depth + height)
            return value
        before, deepest, self._deepest = self._size, self._deepest, 0
        self._grow(event, NODE_SIZE * (not is_key) + len(getattr(event, "value", "")), depth)
        if isinstance(event, yaml.MappingStartEvent):
            value = self._mapping(depth + 1)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._node(item, depth + 1) for item in self._children()]
        else:
            value = self._scalar(event)
            if type(value) in (int, float) and not is_key:
                value = scalars.number(value)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before, self._deepest - depth
        self._deepest = max(deepest, self._deepest)
        return value

    def _children(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, depth: int) -> Json:
        found: Json = {}
        written: dict[str, int] = {}
        for event in self._children():
            name = self._node(event, depth, is_key=True)
            value = self._node(next(self._events), depth)
            if name == "<<" and isinstance(event, yaml.ScalarEvent) and not event.style:
                for merged in reversed(value if isinstance(value, list) else [value]):
                    if not isinstance(merged, dict):
                        raise self._fault(event, "<< merges a map, or a list of maps")
                    found |= merged  # even over keys written before it, as kubectl does
                continue
            if name is None or isinstance(name, dict | list):
                raise self._fault(event, "a key must be text; is this an unrendered template?")
            if (name := scalars.key(name)) in written:
                fault = f"the key {name} appears twice, first on line {written[name]}"
                raise self._fault(event, f"{fault}; remove one, or put --- between two objects")
            found[name], written[name] = value, event.start_mark.line + 1
        return found

    def _scalar(self, event: Any) -> Any:
        if event.tag == f"{_TAG}binary":
            try:
                return base64.b64decode(event.value).decode(errors="replace")
            except ValueError:
                raise self._fault(event, "a !!binary value is not base64") from None
        if event.tag not in _TYPED and (event.tag or event.style):
            return event.value
        value = scalars.resolve(event.value)
        if event.tag and type(value) not in _TYPED[event.tag]:
            raise self._fault(event, f"the value is not a !!{event.tag.removeprefix(_TAG)}")
        if isinstance(value, float) and not math.isfinite(value):
            raise self._fault(event, f"JSON has no number {event.value}; quote it")
        return value
