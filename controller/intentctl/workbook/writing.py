"""Lays tables out as an XLSX file. Text is always stored as text, and never as a formula."""

from dataclasses import replace
from io import BytesIO

from openpyxl import Workbook
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from intentctl.workbook import text
from intentctl.workbook.keys import mark
from intentctl.workbook.layout import (
    CHANGE,
    COMMAND,
    KEY,
    OPTION,
    REVIEWS,
    Column,
    Look,
    Role,
    Table,
)
from intentctl.workbook.rows import CUT, Line, Value

_TONES = {
    "Green": ("DFF2E1", "Succeeded Done Matches Verifies Approved Ready"),
    "Amber": (
        "FFE8CC",
        "AwaitingApproval WaitingForApproval NeedsClarification Paused Retrying Compensating"
        " Differs Missing Lingers",
    ),
    "Red": ("FADBD8", "Failed Blocked Broken DeadLettered Rejected High Does-not-verify"),
}
_TONE_OF = {
    state.replace("-", " "): tone for tone, (_, said) in _TONES.items() for state in said.split()
}
_FORMULA_SIGNS = "=", "+", "-", "@", "'"
_TALLEST, _USUAL = 409, 110
"""Points. The first is Excel's limit."""
_SURELY_SEEN = {_TALLEST: 360, _USUAL: 105}
"""Less than the row, as the height of a text is an estimate."""
TALL = "[This may be taller than its row: open the cell]"
_LONGEST_LIST = 255


def _styles() -> list[NamedStyle]:
    def style(name: str, fill: str = "", font: Font | None = None, form: str = "") -> NamedStyle:
        made = NamedStyle(name, font or Font("Calibri", 11), number_format=form or "General")
        wraps = name not in (Look.LINE, "Key", "Header")
        vertical = "center" if name == "Header" else "top"
        made.alignment = Alignment("left", vertical, wrap_text=wraps, indent=1)
        made.border = Border(bottom=Side("thin", color="D5DAE0"))
        if fill:
            made.fill = PatternFill("solid", fill)
        return made

    return [
        *(style(look) for look in (Look.LINE.value, Look.PROSE.value, Look.STATE.value)),
        *(style(tone, fill) for tone, (fill, _) in _TONES.items()),
        style(Look.CODE.value, font=Font("Courier New", 9)),
        style("Cut", _TONES["Red"][0], Font("Courier New", 9, b=True)),
        style(Look.DATE.value, form="yyyy-mm-dd hh:mm:ss"),
        style("Header", "24364B", Font("Calibri", 11, b=True, color="FFFFFF")),
        style("Typed", "FFF9DB", form="@"),
        style("Key", font=Font("Calibri", 8, color="9AA3AD")),
    ]


def _style(column: Column, value: Value) -> str:
    if column.role in (Role.INPUT, Role.KEY):
        return "Typed" if column.role is Role.INPUT else "Key"
    if column is CHANGE and str(value).startswith(CUT):
        return "Cut"
    tone = _TONE_OF.get(str(value)) if column.look is Look.STATE else None
    return tone or column.look.value


def _cell(sheet: Worksheet, value: Value, style: str) -> Cell:
    cell = Cell(sheet, 1, 1, value)
    cell.style = style
    if isinstance(value, str):
        cell.data_type = "s"
        if value.lstrip().startswith(_FORMULA_SIGNS):
            cell.quotePrefix = True  # it stays text when someone edits it, too
    return cell


def _height(column: Column, value: Value) -> float:
    if not isinstance(value, str) or column.look not in (Look.PROSE, Look.CODE):
        return 15
    return (12 if column.look is Look.CODE else 15) * text.height(value, column.width)


def _stored(column: Column, value: Value, tallest: int) -> Value:
    if not isinstance(value, str):
        return value
    kept = text.stored(value)
    if _height(column, kept) > _SURELY_SEEN[tallest] and _style(column, kept) != "Cut":
        return f"{TALL}\n{kept}"
    return kept or None


def _offer(sheet: Worksheet, cells: str, choices: tuple[str, ...]) -> None:
    if len(listed := ",".join(choices)) <= _LONGEST_LIST:
        rule = DataValidation(type="list", formula1=f'"{listed}"', allow_blank=True, sqref=cells)
        sheet.add_data_validation(rule)


def _fill(sheet: Worksheet, table: Table, lines: list[Line]) -> None:
    letters = {column: get_column_letter(n) for n, column in enumerate(table.columns, 1)}
    sheet.append([_cell(sheet, column.title, "Header") for column in table.columns])
    sheet.row_dimensions[1].height = 24
    data, tallest = table.data, _TALLEST if table is REVIEWS else _USUAL
    for number, line in enumerate(lines, 2):
        stored = [_stored(*cell, tallest) for cell in zip(data, line.values, strict=True)]
        values: dict[Column, Value] = dict(zip(data, stored, strict=True))
        if KEY in letters:
            values[KEY] = str(replace(line.key, table=table.code, marks="".join(map(mark, stored))))
        cells = [_cell(sheet, value := values.get(c), _style(c, value)) for c in table.columns]
        # An empty neighbour would let the key, or a long line, run on across the screen.
        sheet.append([*cells, " "] if table.columns[-1].look is Look.LINE else cells)
        height = max(map(_height, data, stored)) + 4
        sheet.row_dimensions[number].height = min(height, tallest)
        if line.options:
            _offer(sheet, f"{letters[OPTION]}{number}", line.options)
    for column, letter in letters.items():
        sheet.column_dimensions[letter].width = column.width
    last = len(lines) + 1
    if not lines:
        sheet["A2"] = table.empty
    elif table.verbs:
        _offer(sheet, f"{letters[COMMAND]}2:{letters[COMMAND]}{last}", table.verbs)
    sheet.auto_filter.ref = f"A1:{letters[table.columns[-1]]}{last}"
    sheet.freeze_panes = "C2" if table.verbs else "B2"
    sheet.sheet_view.showGridLines = False
    sheet.sheet_properties.tabColor = "F2C230" if table.verbs else None
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.print_title_rows = "1:1"


def render(tables: dict[Table, list[Line]]) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "intentctl"
    for style in _styles():
        book.add_named_style(style)
    for table, lines in tables.items():
        _fill(book.create_sheet(table.title), table, lines)
    book.save(content := BytesIO())
    return content.getvalue()
