"""Reading workbooks as people leave them."""

import zipfile
from io import BytesIO
from types import SimpleNamespace

import pytest
from openpyxl import Workbook, load_workbook

from intentctl.api.status import PendingDecision
from intentctl.client.errors import ClientError
from intentctl.workbook import keys, layout, opening, reading, rows, text, writing
from intentctl.workbook.keys import Key
from intentctl.workbook.rows import Line
from tests.support import explosives
from tests.support.workbooks import line

REVIEWS = layout.REVIEWS.title


@pytest.fixture(scope="module")
def exported():
    return writing.render(
        {
            layout.INTENTS: [line(layout.INTENTS, name) for name in "abc"],
            layout.REVIEWS: [line(layout.REVIEWS, "a", digest=digest) for digest in "12"],
            layout.TASKS: [line(layout.TASKS, "a")],
        }
    )


@pytest.fixture
def book(exported):
    """With `pause` for Intent a."""
    book = load_workbook(BytesIO(exported))
    book["Intents"]["B2"] = "pause"
    return book


@pytest.fixture
def read(tmp_path):
    def save_and_read(book):
        book.save(tmp_path / "ops.xlsx")
        return reading.read(tmp_path / "ops.xlsx")

    return save_and_read


def swap(sheet, columns):
    for column in columns:
        first, second = sheet[f"{column}2"], sheet[f"{column}3"]
        first.value, second.value = second.value, first.value


def test_a_rearranged_workbook_reads_the_same(book, read):
    sheet = book["Intents"]
    swap(sheet, "ABCDEFGHIJKLMN")
    sheet.move_range("B1:B4", cols=20)
    sheet["B1"], sheet["B3"] = "My notes", "=1+1"
    sheet.insert_rows(1, 2)
    sheet["A1"], sheet.title = "Monday's operations", "Mine"
    for cell in (cell for row in sheet for cell in row if isinstance(cell.value, str)):
        cell.value = f" {cell.value.upper()}\u00a0"
    found = read(book)
    assert [(o.place, o.command, o.key.name, o.fault) for o in found.orders] == [
        ("Mine row 5", "pause", "a", "")
    ]
    assert found.edits == []


def test_a_command_in_full_width_letters_is_read(book, read):
    book["Intents"]["B2"] = "".join(chr(ord(letter) + 0xFEE0) for letter in "Pause")
    assert [(order.command, order.fault) for order in read(book).orders] == [("pause", "")]


def test_an_edited_status_is_reported_and_stops_no_command(book, read):
    book["Intents"]["D2"] = book["Task ledger"]["D2"] = "Succeeded"
    found = read(book)
    assert [(e.sheet, e.column) for e in found.edits] == [
        ("Intents", "Phase"),
        ("Task ledger", "State"),
    ]
    assert [order.fault for order in found.orders] == [""]


def put(cell, value):
    return lambda sheet: sheet.__setitem__(cell, value)


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (put("B2", '="pause"'), "holds a formula"),
        (put("B2", "delete"), "no such command"),
        (put("B2", "approve"), "belongs on the sheet Review queue"),
        (put("A2", "b"), "Intent cell is not this row's own"),
        (put("N2", None), "Row key is missing"),
        (lambda s: put("N2", s["N2"].value.replace(":a:", ":b:"))(s), "missing or altered"),
        (lambda s: swap(s, "AB"), "sorted apart"),
        (lambda s: swap(s, "CDEFGHIJKLMN"), "sorted apart"),
        (lambda s: swap(s, "D"), "Phase cell is not this row's own"),
        (lambda s: s.delete_cols(1), "column Intent is missing"),
        (lambda s: setattr(s.row_dimensions[2], "hidden", True), "row is hidden"),
        (lambda s: setattr(s.column_dimensions["B"], "hidden", True), "column is hidden"),
        (lambda s: s.merge_cells("B2:B3"), "merged"),
        (lambda s: s.append([cell.value for cell in s[2]]), "repeats it"),
        (lambda s: s.parent.copy_worksheet(s)["B2"].__setattr__("value", "run"), "contradicts"),
    ],
)
def test_a_doubtful_command_is_refused(book, read, damage, said):
    damage(book["Intents"])
    faults = [order.fault for order in read(book).orders]
    assert faults and all(said in fault for fault in faults)


@pytest.mark.parametrize(
    ("commands", "refused"),
    [
        (("pause", "approve", "approve"), 0),
        (("cancel", "approve", None), 2),
        ((None, "approve", "reject"), 2),
    ],
)
def test_commands_on_one_intent_must_agree(book, read, commands, refused):
    book["Intents"]["B2"], book[REVIEWS]["B2"], book[REVIEWS]["B3"] = commands
    assert sum("contradicts" in order.fault for order in read(book).orders) == refused


def test_a_vote_on_an_edited_change_is_refused(book, read):
    book[REVIEWS]["B2"], book[REVIEWS]["E2"] = "approve", "Nothing much"
    assert "Change cell is not this row's own" in read(book).orders[1].fault


def rezipped(content, change):
    with zipfile.ZipFile(BytesIO(content)) as old, zipfile.ZipFile(out := BytesIO(), "w", 8) as new:
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, change(part) if name.endswith("sheet1.xml") else part)
    return out.getvalue()


def test_the_cached_value_of_a_formula_is_not_a_command(exported, tmp_path):
    def cache(part):
        start = part.index(b'<c r="B2"')
        cell = b'<c r="B2" t="str"><f>A9</f><v>pause</v></c>'
        return part[:start] + cell + part[part.index(b'<c r="C2"') :]

    (file := tmp_path / "ops.xlsx").write_bytes(rezipped(exported, cache))
    assert load_workbook(file, data_only=True)["Intents"]["B2"].value == "pause"
    assert "holds a formula" in reading.read(file).orders[0].fault


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda _: b"", "is empty"),
        (lambda _: b"Intent,Command\na,pause\n", "CSV is not read"),
        (lambda _: b"\xd0\xcf\x11\xe0" + bytes(600), "old .xls file"),
        (lambda good: good[:3000], "is damaged"),
        (lambda good: rezipped(good, lambda part: part[:-300]), "is damaged"),
        (lambda good: rezipped(good, b'<!DOCTYPE a [<!ENTITY b "c">]>'.__add__), "is damaged"),
        (lambda good: rezipped(good, lambda _: b" " * (2 << 20)), "unpacks to at most"),
        (lambda good: rezipped(good, lambda _: b"<row/>" * 60_000), "at most 50,000 rows"),
    ],
)
def test_other_files_are_refused(exported, tmp_path, monkeypatch, content, said):
    monkeypatch.setattr(opening, "MOST_BYTES", 1 << 20)
    (file := tmp_path / "ops.xlsx").write_bytes(content(exported))
    with pytest.raises(ClientError, match=said):
        reading.read(file)


END = b"</sheetData>"
SHEET = b'<sheet name="a" sheetId="9" r:id="rId1"/>'
MERGED = b"<mergeCells>%b</mergeCells>" % (b'<mergeCell ref="A9:B9"/>' * 1001)
HIDDEN = b'<col min="%d" max="%d" hidden="1"/>'
OVER_A_LIMIT = {
    "tags": (lambda: explosives.sheet(END, b"<a/>" * 9000), "8,000 XML tags"),
    "attributes": (lambda: explosives.sheet(END, b'<a b="" c="" d=""/>' * 3000), "or attributes"),
    "styles": (
        lambda: explosives.workbook("xl/styles.xml", b"</cellXfs>", b"<xf/>" * 3000),
        "its styles, names and charts",
    ),
    "one sheet twice": (
        lambda: explosives.workbook("xl/workbook.xml", b"</sheets>", SHEET),
        "only one sheet",
    ),
    "merged": (lambda: explosives.sheet(b"<autoFilter", MERGED), "1,000 merged or hidden"),
    "hidden": (
        lambda: explosives.sheet(b"</cols>", b"".join(HIDDEN % (n, n) for n in range(20, 1021))),
        "1,000 merged or hidden",
    ),
    "one text often": (lambda: explosives.shared_text(32_000, 40), "1 MiB of text"),
}


@pytest.mark.parametrize("name", OVER_A_LIMIT)
def test_each_limit_refuses_by_itself(tmp_path, monkeypatch, name):
    for limit, most in {"MOST_BYTES": 1 << 20, "MOST_TAGS": 8000, "MOST_OTHER_TAGS": 2000}.items():
        monkeypatch.setattr(opening, limit, most)
    make, said = OVER_A_LIMIT[name]
    (file := tmp_path / "ops.xlsx").write_bytes(make())
    with pytest.raises(ClientError, match=f"too large: .*{said}"):
        reading.read(file)


def test_a_command_is_compared_with_few_others(book, read, monkeypatch):
    compared = []
    monkeypatch.setattr(reading, "_clash", lambda *pair: compared.append(pair))
    for _ in range(49):
        book["Intents"].append([cell.value for cell in book["Intents"][2]])
    assert len(read(book).orders) == 50
    assert 0 < len(compared) <= 4 * 50


def test_a_workbook_that_cannot_be_understood_is_refused_whole(book, read, monkeypatch):
    with pytest.raises(ClientError, match="was not made by"):
        read(Workbook())
    for cell, title, said in (("P1", "command", "two columns"), ("B1", "Do", "no header with")):
        book["Intents"][cell] = title
        with pytest.raises(ClientError, match=said):
            read(book)
        book["Intents"]["P1"], book["Intents"]["B1"] = None, "Command"
    monkeypatch.setattr(keys, "VERSION", "v2")
    with pytest.raises(ClientError, match="format is v1, and this intentctl reads v2"):
        read(book)


def test_the_stored_form_of_a_key_stays_as_it_is():
    key = Key("intents", keys.mark("Web") + keys.mark(3), name="web", uid="u", generation="2")
    assert str(key) == "v1:intents:4b5e574e0740:::::web:u:2:a3e133"
    assert Key.parse(str(key)) == key


@pytest.mark.parametrize("said", ["=1+1", "+1", "-1", "@a", "#N/A", "😀" * 40_000], ids=len)
def test_users_text_is_stored_as_text(said):
    content = writing.render({layout.GUIDE: [Line(("Topic", said))]})
    cell = load_workbook(BytesIO(content))["Guide"]["B2"]
    assert (cell.data_type, cell.quotePrefix) == ("s", said[0] in "=+-@")
    assert len(cell.value.encode("utf-16-le")) // 2 <= 32_767
    assert cell.value == said if text.fits(said) else cell.value.endswith("[cut]")


def written(tmp_path, tables):
    """With `pause` for the first Intent."""
    book = load_workbook(BytesIO(writing.render(tables)))
    book["Intents"]["B2"] = "pause"
    book.save(tmp_path / "ops.xlsx")
    return [(o.key.name, o.fault) for o in reading.read(tmp_path / "ops.xlsx").orders]


def saying(table, *said):
    usual = line(table, "a")
    return Line((*said, *usual.values[len(said) :]), usual.key)


@pytest.mark.parametrize("said", [("a", "shop", "Row key."), ("row-key", "intent", "Phase", "run")])
def test_a_row_that_spells_titles_keeps_its_command(tmp_path, said):
    assert written(tmp_path, {layout.INTENTS: [saying(layout.INTENTS, *said)]}) == [("a", "")]


def test_one_title_above_the_header_is_no_header(book, read):
    book["Intents"].insert_rows(1)
    book["Intents"]["A1"] = "Row key"
    assert [(o.command, o.fault) for o in read(book).orders] == [("pause", "")]


@pytest.mark.parametrize(
    "said",
    [
        ("v2:fb04dc",),
        (str(Key("intents")),),
        (str(Key("intents", "0" * keys.MARK * len(layout.INTENTS.data), uid="u")),),
        ("row-key", "rowkey"),
        ("row-key", "rowkey", "Intent", "Namespace", "Command"),
    ],
)
def test_text_on_a_sheet_without_keys_refuses_nothing(tmp_path, said):
    tables = {
        layout.INTENTS: [line(layout.INTENTS, "a")],
        layout.AUDIT: [saying(layout.AUDIT, *said)],
    }
    assert written(tmp_path, tables) == [("a", "")]


def test_exported_rows_that_have_lost_their_header_are_refused(book, read):
    book["Intents"].delete_rows(1)
    with pytest.raises(ClientError, match="sheet Intents has no header"):
        read(book)


@pytest.mark.parametrize(
    "title", ["Question", "Change", "Cannot be undone", "To consider", "Summary"]
)
def test_a_cell_that_is_taller_than_its_row_says_so_and_still_binds(read, title):
    table = layout.INTENTS if title == "Summary" else layout.REVIEWS
    values = ["line\n" * 40 if column.title == title else "short" for column in table.data]
    tall = Line(tuple(values), line(table, "a").key)
    book = load_workbook(BytesIO(writing.render({table: [tall]})))
    cells = zip(*book[table.title].values, strict=True)
    assert [name for name, value in cells if str(value).startswith(writing.TALL)] == [title]
    book[table.title]["B2"] = table.verbs[0].value
    assert [order.fault for order in read(book).orders] == [""]


def test_broken_rules_and_evidence_come_before_the_authors_prose():
    asked = PendingDecision.model_construct(
        consequences="Little",
        affects=["someone"] * 30,
        cautions=["assumes: all is well", "breaks no-friday"],
        evidence=[SimpleNamespace(id="errors", source="probe", value="9")],
    )
    assert rows.considerations(asked).split("\n")[:2] == [
        "Caution: breaks no-friday",
        "Evidence errors: probe = 9",
    ]
