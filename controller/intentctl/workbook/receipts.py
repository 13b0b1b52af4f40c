"""A hidden file beside a workbook, with a line for each command that was imported from it.

Preconditions keep a command from acting twice without it. It adds what the cluster cannot tell:
that a workbook may be replaced, and that a vote was cast and then withdrawn.
"""

from contextlib import suppress
from pathlib import Path

from intentctl.workbook.keys import short
from intentctl.workbook.reading import Order


class Receipts:
    def __init__(self, workbook: Path) -> None:
        self.file = workbook.parent / f".{workbook.name}.imported"
        self._lines: set[str] = set()
        with suppress(OSError):
            self._lines = set(self.file.read_text(errors="replace").splitlines())
        self._orders = {line.partition(" ")[0] for line in self._lines}

    def has(self, order: Order, by: str | None = None) -> bool:
        """`by` is whatever else tells one import from another, such as the voter."""
        return _name(order) in self._orders if by is None else _line(order, by) in self._lines

    def add(self, order: Order, by: str) -> None:
        if not self.has(order, by):
            with self.file.open("a") as stream:
                stream.write(f"{_line(order, by)}\n")


def _name(order: Order) -> str:
    return short(f"{order.key} {order.command}", 24)


def _line(order: Order, by: str) -> str:
    return f"{_name(order)} {short(by)}"
