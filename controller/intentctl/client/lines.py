"""Finds the line on which a field of a manifest is written."""

import re
from contextlib import suppress
from functools import cached_property

import yaml

Path = tuple[str | int, ...]


def steps(text: str) -> Path:
    """`a.b[0]` as a path."""
    return tuple(int(n) if n else key for n, key in re.findall(r"\[(\d+)\]|([^.\[\]]+)", text))


def spelt(path: Path) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)[1:]


class Lines:
    """For text that `dialect.load` has accepted, and so is within its limits."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _documents(self) -> dict[int, yaml.Node]:
        found = {}
        with suppress(yaml.YAMLError):  # a stream of JSON values is not YAML
            for node in yaml.compose_all(self._text, yaml.CSafeLoader):
                found[node.start_mark.line + 1] = node
        return found

    def of(self, start: int, path: Path) -> int:
        """The line of as much of `path` as there is, in the document that begins at `start`."""
        node, line = self._documents.get(start), start
        for step in path:
            if isinstance(node, yaml.MappingNode):
                places = [pair for pair in node.value if pair[0].value == step]
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                places = [(item, item) for item in node.value[step : step + 1]]
            else:
                places = []
            if not places:
                break
            line, node = places[0][0].start_mark.line + 1, places[0][1]
        return line
