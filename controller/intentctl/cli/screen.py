"""All output passes through here, so that users' text stays text.

Nothing is read as markup, and what cannot be printed is spelt out. A text cannot begin a line of
its own: not with a newline, and not by being longer than the terminal is wide.
"""

import dataclasses
import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

from rich.cells import cell_len, chop_cells
from rich.console import COLOR_SYSTEMS, Console
from rich.text import Text

from intentctl.client.words import count as count
from intentctl.client.words import printable as printable

Part = str | tuple[str, str]
"""Text, or text and its style."""


class Screen:
    """With `held`, lines are kept for the caller to show."""

    def __init__(self, *, stderr: bool = False, held: bool = False, width: int = 0) -> None:
        self.console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
        self.lines: list[Text] = []
        self._held = held
        self._unwritten: list[str] | None = None
        fitted = max(self.console.width, 20) if self.console.file.isatty() else sys.maxsize
        self._width = width or fitted

    def say(self, *parts: Part, lead: Part = "", hang: Part | None = None) -> None:
        """One line after `lead`. Each row that it wraps onto begins with `hang`."""
        safe = [_safe(part) for part in parts]
        # Laying out takes most of a long list's time.
        if not self._held and self._fits(lead, hang or "  ", *safe):
            self._print(lead, *safe)
            return
        text = Text.assemble(*safe)
        first = Text.assemble(lead)
        rest = Text.assemble(hang) if hang else first + "  "
        room = max(self._width - max(first.cell_len, rest.cell_len), 8)
        rows = text.divide(_breaks(text.plain, room)) if text.cell_len > room else [text]
        for number, row in enumerate(rows):
            self._write((rest if number else first) + row)

    def _fits(self, *parts: Part) -> bool:
        return self._width == sys.maxsize or cell_len("".join(map(_bare, parts))) <= self._width

    @contextmanager
    def at_once(self) -> Iterator[Self]:
        """For a long list: its lines are written together."""
        self._unwritten = []
        try:
            yield self
        finally:
            self._flush()
            self._unwritten = None

    def _flush(self) -> None:
        if self._unwritten:
            print("".join(self._unwritten), end="", file=self.console.file, flush=True)
            self._unwritten.clear()

    @property
    def can_ask(self) -> bool:
        """Whether a person both sees this screen and types the answers."""
        return sys.stdin.isatty() and self.console.file.isatty()

    def heading(self, title: str) -> None:
        self.say()
        self.say((title, "bold"))

    def command(self, line: str) -> None:
        """A line to copy, made only of names and digests. It is left for the terminal to wrap."""
        part = f"  {printable(line)}", "cyan"
        if self._held:
            self.lines.append(Text(*part))
        else:
            self._print(part)

    def _write(self, line: Text) -> None:
        if self._held:
            self.lines.append(line)
        elif self.console.is_terminal:
            self._flush()
            self.console.print(line, soft_wrap=True)
        else:
            self._print(line.plain)

    def _print(self, *parts: Part) -> None:
        line = "".join(map(self._styled, parts))
        if self._unwritten is None:
            print(line, file=self.console.file, flush=True)
        else:
            self._unwritten.append(f"{line}\n")

    def _styled(self, part: Part) -> str:
        if isinstance(part, str) or not (colours := self.console.color_system):
            return _bare(part)
        style = self.console.get_style(part[1])
        style = style.without_color if self.console.no_color else style
        return style.render(part[0], color_system=COLOR_SYSTEMS[colours])


def _bare(part: Part) -> str:
    return part if isinstance(part, str) else part[0]


def _safe(part: Part) -> Part:
    return printable(part) if isinstance(part, str) else (printable(part[0]), part[1])


def _breaks(text: str, room: int) -> list[int]:
    """Where to cut, after a space if one is near. No character is dropped."""
    offsets, at = [], 0
    while cell_len(ahead := text[at : at + 4 * room]) > room or at + len(ahead) < len(text):
        row = chop_cells(ahead, room)[0]
        space = row.rfind(" ") + 1
        at += space if space > len(row) // 2 else len(row)
        offsets.append(at)
    return offsets


def print_json(value: object, *, indent: int | None = 2) -> None:
    print(json.dumps(_plain(value), indent=indent), flush=True)


def print_manifests(manifests: Sequence[dict[str, Any]], *, as_json: bool = False) -> None:
    """As YAML documents, or as one List."""
    from intentctl.client.dialect import dump

    if as_json:
        print_json({"apiVersion": "v1", "kind": "List", "items": manifests})
    else:
        print("---\n".join(map(dump, manifests)), end="", flush=True)


def _plain(value: Any) -> Any:
    """Records become objects with camelCase keys, as in Kubernetes."""
    from pydantic.alias_generators import to_camel

    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
    elif hasattr(value, "_fields"):
        names = value._fields
    elif isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    else:
        return value.dump() if hasattr(value, "dump") else value
    return {to_camel(name): _plain(getattr(value, name)) for name in names}
