"""Opens a file from anywhere as grids of cells, within limits. No formula is evaluated."""

import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange

from intentctl.client.errors import ClientError
from intentctl.runtime.sandbox import memory_limit

MOST_BYTES = 256 << 20
MOST_TAGS = 3_000_000
MOST_SHEET_ROWS = 50_000
MOST_PARTS = 500
MOST_OTHER_TAGS = 100_000
"""In the styles, the list of sheets, and all else that is parsed whole."""
MOST_RANGES = 1000
MOST_MEMORY = 768 << 20
HEADER_WITHIN = 50
_OLE = b"\xd0\xcf\x11\xe0"
_SAVE = "save it as an Excel workbook (.xlsx)"


class Formula:
    """Stands for a formula. Neither its text nor its cached value is kept."""


Cells = dict[int, object]
"""By column number, without the empty ones."""


@dataclass(slots=True)
class Grid:
    title: str
    hidden: bool
    rows: dict[int, Cells] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[CellRange] = field(default_factory=list)


class _TooLargeError(Exception):
    """Its text names the limit."""


class _Archive(zipfile.ZipFile):
    """Counts what is read, as only openpyxl knows what each part is for."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self._opened: Counter[str] = Counter()
        self._tags = self._text = 0

    def check(self) -> None:
        parts = self.infolist()
        if len(parts) > MOST_PARTS or sum(part.file_size for part in parts) > MOST_BYTES:
            limit = f"{MOST_BYTES >> 20} MiB in {MOST_PARTS} parts"
            raise _TooLargeError(f"a workbook unpacks to at most {limit}")
        for part in parts:
            tags = attributes = rows = 0
            with super().open(part) as stream:
                while chunk := stream.read(1 << 20):
                    tags, rows = tags + chunk.count(b"<"), rows + chunk.count(b"<row")
                    attributes += chunk.count(b"=")
                    if max(tags, attributes) > MOST_TAGS or rows > MOST_SHEET_ROWS:
                        limit = f"{MOST_SHEET_ROWS:,} rows and {MOST_TAGS:,} XML tags or attributes"
                        raise _TooLargeError(f"a sheet has at most {limit}")

    def open(self, name: Any, *arguments: Any, **options: Any) -> IO[bytes]:
        self._opened[name] += 1
        if self._opened[name] > 2:  # once for its size, and once for its cells
            raise _TooLargeError("a part of it may serve only one sheet")
        return super().open(name, *arguments, **options)

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        self._tags += (content := super().read(name, pwd)).count(b"<")
        if self._tags > MOST_OTHER_TAGS:
            limit = f"at most {MOST_OTHER_TAGS:,} XML tags"
            raise _TooLargeError(f"its styles, names and charts have {limit}")
        return content

    def text_of(self, value: object) -> str:
        """Any number of cells can refer to one text."""
        self._text += len(text := "" if value is None else str(value))
        if self._text > MOST_BYTES:
            raise _TooLargeError(f"its cells hold at most {MOST_BYTES >> 20} MiB of text")
        return text


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) == 0


def _grid(archive: _Archive, book: Any, sheet: Any, is_header: Callable[[Cells], bool]) -> Grid:
    """openpyxl's read-only sheets do not tell what is hidden, and its full ones make an object
    for each cell of a merged range, however large. The parser beneath both has neither fault."""
    grid, headed = Grid(sheet.title, sheet.sheet_state != "visible"), False
    with sheet._get_source() as source:
        parser: Any = WorkSheetParser(
            source, sheet._shared_strings, epoch=book.epoch, date_formats=book._date_formats
        )
        for number, cells in parser.parse():
            row = {
                cell["column"]: Formula if cell["data_type"] == "f" else cell["value"]
                for cell in cells
                if archive.text_of(cell["value"]).strip()
            }
            if row:
                grid.rows[number] = row
            if not (headed := headed or is_header(row)) and len(grid.rows) >= HEADER_WITHIN:
                return grid
    grid.hidden_rows = {
        int(n) for n, said in parser.row_dimensions.items() if _is_hidden(said, "ht")
    }
    grid.hidden_columns = [
        range(int(said["min"]), int(said["max"]) + 1)
        for said in parser.column_dimensions.values()
        if _is_hidden(said, "width")
    ]
    grid.merged = list(parser.merged_cells.mergeCell) if parser.merged_cells else []
    if len(grid.merged) + len(grid.hidden_columns) > MOST_RANGES:
        raise _TooLargeError(f"a sheet has at most {MOST_RANGES:,} merged or hidden ranges")
    return grid


def _grids(path: Path, is_header: Callable[[Cells], bool]) -> Iterator[Grid]:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        if (start := file.read(4)) == _OLE:
            raise ClientError(f"{path} is an old .xls file, or has a password; {_SAVE} with none")
        if not start.startswith(b"PK"):
            kind = "is not an XLSX file (CSV is not read)" if start else "is empty"
            raise ClientError(f"{path} {kind}; {_SAVE}")
        reader: Any = ExcelReader(file, read_only=True, keep_links=False)
        with reader.archive, _Archive(file) as archive:
            if "[Content_Types].xml" not in archive.namelist():
                raise ClientError(f"{path} is not an XLSX file; if it is a spreadsheet, {_SAVE}")
            archive.check()
            reader.archive = archive
            reader.read()
            yield from (
                _grid(archive, reader.wb, sheet, is_header) for sheet in reader.wb.worksheets
            )


def grids(path: Path, is_header: Callable[[Cells], bool]) -> list[Grid]:
    """Of a sheet with no header near its top, only that top is read."""
    if not path.is_file():
        raise ClientError(f"there is no file {path}")
    try:
        with memory_limit(MOST_MEMORY):
            return list(_grids(path, is_header))
    except (_TooLargeError, MemoryError) as error:
        limit = str(error) or f"reading it may take {MOST_MEMORY >> 20} MiB of memory"
        raise ClientError(f"{path} is too large: {limit}") from None
    except ClientError:
        raise
    except PermissionError as error:
        raise ClientError(f"cannot read {path}: {error.strerror}") from None
    except Exception as error:  # openpyxl raises whatever its parsers happen to
        cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0][:120]}"
        raise ClientError(f"{path} is damaged, or is not an XLSX file ({cause})") from None
