"""Finds the commands in a workbook, and the cells that were edited in vain. It asks no cluster."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from intentctl.client.errors import ClientError
from intentctl.client.words import clipped
from intentctl.workbook import layout, opening
from intentctl.workbook.keys import MARK, Key, mark, other_version
from intentctl.workbook.layout import COMMAND, INPUTS, KEY, VOTES, Column, Role, Table, Verb
from intentctl.workbook.opening import Cells, Formula, Grid

_TABLES = {table.code: table for table in layout.TABLES}
_COMMANDED = {table.code for table in layout.TABLES if table.verbs}


@dataclass(frozen=True, slots=True)
class Order:
    """A command cell that is not empty."""

    sheet: str
    row: int
    command: str
    key: Key | None
    fault: str = ""
    """Why it is refused, whatever the cluster says."""
    comment: str = ""
    option: str = ""
    answers: str = ""

    @property
    def place(self) -> str:
        return f"{self.sheet} row {self.row}"


@dataclass(frozen=True, slots=True)
class Edit:
    sheet: str
    row: int
    column: str


@dataclass(frozen=True, slots=True)
class Book:
    orders: list[Order]
    edits: list[Edit]


def _plain(title: object) -> str:
    return "".join(filter(str.isalnum, str(title)[:100])).casefold()


def _command(typed: str) -> str:
    """An input method may have typed it in full-width letters."""
    return clipped(unicodedata.normalize("NFKC", typed.strip()[:100]).casefold(), 40)


def _titles(*tables: Table) -> set[str]:
    return {_plain(column.title) for table in tables for column in table.columns}


_TITLES = _titles(*layout.TABLES)
_TELLING = {_plain(KEY.title), _plain(COMMAND.title)}
_FEWEST_TITLES = 3
_KEYLESS = [_titles(table) for table in layout.TABLES if KEY not in table.columns]


def _is_header(cells: Cells) -> bool:
    """Users' text can spell any title, so a row that holds a key is never one."""
    titles = _TITLES.intersection(map(_plain, cells.values()))
    headed = len(titles) >= _FEWEST_TITLES and bool(titles & _TELLING)
    return headed and not any(map(Key.among_text, cells.values()))


def _own_rows(grid: Grid) -> Iterator[int]:
    """What is below the header of a table that has no keys is data, whatever it spells."""

    def heads_no_such_table(row: int) -> bool:
        titles = set(map(_plain, grid.rows[row].values()))
        return not any(keyless <= titles for keyless in _KEYLESS)

    return takewhile(heads_no_such_table, grid.rows)


def _header(grid: Grid) -> int | None:
    return next((row for row in _own_rows(grid) if _is_header(grid.rows[row])), None)


class _Sheet:
    def __init__(self, grid: Grid, header: int) -> None:
        self.grid = grid
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, title in grid.rows[header].items():
            self._places[_plain(title)].append(place)
        self._found: dict[Column, list[int]] = {}
        for column in (*INPUTS, KEY):
            if len(self.places(column)) > 1:
                twice = f"sheet {grid.title} has two columns named {column.title}"
                raise ClientError(f"{twice}; rename the one that you added")
        self.rows = [n for n, cells in grid.rows.items() if n > header and not _is_header(cells)]
        self.keys = {n: key for n in self.rows if (key := Key.parse(self.value(n, KEY)))}
        self.changed = {n: dict(self._changes(n, key)) for n, key in self.keys.items()}
        self._lost = {(c, was) for row in self.changed.values() for c, (was, _) in row.items()}

    def places(self, column: Column) -> list[int]:
        if column not in self._found:
            self._found[column] = self._places.get(_plain(column.title), [])
        return self._found[column]

    def value(self, row: int, column: Column) -> object:
        return self.grid.rows[row].get(places[0]) if (places := self.places(column)) else None

    def _changes(self, row: int, key: Key) -> Iterator[tuple[Column, tuple[str, str]]]:
        """Each cell that differs from the export, with its mark then and now."""
        table = _TABLES.get(key.table)
        for number, column in enumerate(table.data if table else ()):
            was = key.marks[number * MARK : (number + 1) * MARK]
            now = [mark(self.grid.rows[row].get(place)) for place in self.places(column)]
            if now and was not in now:
                yield column, (was, now[0])

    def order(self, row: int) -> Order | None:
        if (given := self.value(row, COMMAND)) is None:
            return None
        command = "(a formula)" if given is Formula else _command(str(given))
        said = ["" if (v := self.value(row, c)) is None else str(v).strip() for c in INPUTS[1:]]
        key = self.keys.get(row)
        return Order(self.grid.title, row, command, key, self._fault(row, command) or "", *said)

    def _fault(self, row: int, command: str) -> str | None:
        for column in INPUTS:
            if self.value(row, column) is Formula:
                return f"its {column.title} cell holds a formula, and none is evaluated; type it in"
        if fault := self._unseen(row):
            return fault
        if not (key := self.keys.get(row)) or not (table := _TABLES.get(key.table)):
            return f"its {KEY.title} is missing or altered; only exported rows take commands"
        if command not in tuple(Verb):
            return f"there is no such command; choose from {', '.join(table.verbs or Verb)}"
        if command not in table.verbs:
            home = layout.REVIEWS if command in VOTES else layout.INTENTS
            return f"it does not apply to this row; it belongs on the sheet {home.title}"
        return self._parted(row, table)

    def _unseen(self, row: int) -> str | None:
        grid, (place,) = self.grid, self.places(COMMAND)
        if row in grid.hidden_rows:
            return "its row is hidden; show the row or clear the filter, or else empty the cell"
        if grid.hidden or any(place in hidden for hidden in grid.hidden_columns):
            return f"its {'sheet' if grid.hidden else 'column'} is hidden"
        for cells in grid.merged:
            if cells.min_col <= place <= cells.max_col and cells.min_row <= row < cells.max_row:
                return "its cell is merged with other rows; give each row its own command"
        return None

    def _parted(self, row: int, table: Table) -> str | None:
        """Why the row may have shown something other than what its key is about."""
        for column in table.data:
            if column.role is Role.BINDING and not self.places(column):
                return f"the column {column.title} is missing; export again"
        for column, (_, now) in self.changed[row].items():
            if column.role is Role.BINDING or (column, now) in self._lost:
                cause = "it was edited, or columns were sorted apart from the others"
                return f"its {column.title} cell is not this row's own: {cause}; export again"
        return None


def _clash(order: Order, other: Order) -> str | None:
    """For two commands on one Intent."""
    assert order.key and other.key
    commands = {order.command, other.command}
    same_row = order.key.digest == other.key.digest
    if same_row and len(commands) == 1:
        return f"{other.place} repeats it; keep one"
    if same_row or commands == set(VOTES) or commands & {Verb.CANCEL, Verb.RETRY}:
        return f"{other.place} contradicts it with {other.command}; keep one"
    return None


def _without_clashes(orders: list[Order]) -> Iterator[Order]:
    """A refused command counts too: its author did not want the other one alone."""
    alike: dict[tuple[str, str], list[Order]] = defaultdict(list)
    for order in orders:
        if order.key and order.key.uid and order.command in tuple(Verb):
            alike[order.key.uid, order.key.digest].append(order)
            alike[order.key.uid, order.command].append(order)
    for order in orders:
        key = None if order.fault else order.key
        # Two of each kind stand for all, as one of them may be this order.
        others = (
            [o for kind in (key.digest, *Verb) for o in alike[key.uid, kind][:2]] if key else []
        )
        clashes = filter(None, (_clash(order, other) for other in others if other is not order))
        yield replace(order, fault=order.fault or next(clashes, ""))


def _check_version(grids: list[Grid]) -> None:
    for grid in (grid for grid in grids if _plain(grid.title) == _plain(layout.GUIDE.title)):
        for value in (value for cells in grid.rows.values() for value in cells.values()):
            before, found, version = str(value).strip().lower().partition(layout.FORMAT_PREFIX)
            if found and not before and version != layout.VERSION:
                raise other_version(version)


def read(path: Path) -> Book:
    grids, sheets = opening.grids(path, _is_header), []
    _check_version(grids)
    for grid in grids:
        sheet = _Sheet(grid, header) if (header := _header(grid)) else None
        sheets += [sheet] if sheet else []
        keys = sheet.keys.values() if sheet else map(Key.among_text, _values(grid))
        if not (sheet and sheet.places(COMMAND)) and any(k and k.table in _COMMANDED for k in keys):
            within = f"among its first {opening.HEADER_WITHIN} rows"
            raise ClientError(f"sheet {grid.title} has no header with {COMMAND.title} {within}")
    if not any(sheet.places(KEY) for sheet in sheets):
        absent = f"no sheet has a column named {KEY.title}"
        raise ClientError(f"{path} was not made by `intentctl sheet export`: {absent}")
    orders = [order for sheet in sheets for order in map(sheet.order, sheet.rows) if order]
    edits = [
        Edit(sheet.grid.title, row, column.title)
        for sheet in sheets
        for row, columns in sheet.changed.items()
        for column in columns
    ]
    return Book(list(_without_clashes(orders)), edits)


def _values(grid: Grid) -> Iterator[object]:
    return (value for row in _own_rows(grid) for value in grid.rows[row].values())
