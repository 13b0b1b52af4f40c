"""Workbooks as an export writes them, with no cluster."""

import zipfile
from datetime import datetime
from io import BytesIO

from openpyxl import load_workbook

from intentctl.workbook import layout, writing
from intentctl.workbook.keys import Key
from intentctl.workbook.rows import Line


def line(table, name, **key):
    values = [
        datetime(2030, 1, 2, 3, 4, 5) if c.look is layout.Look.DATE else f"{c.title} of {name}"
        for c in table.data
    ]
    return Line((name, *values[1:]), Key("", namespace="shop", name=name, uid=name, **key))


def pausing():
    """With `pause` for Intent a."""
    tables = {
        layout.INTENTS: [line(layout.INTENTS, name) for name in "abc"],
        layout.REVIEWS: [line(layout.REVIEWS, "a", digest="1")],
        layout.AUDIT: [line(layout.AUDIT, "a")],
    }
    book, saved = load_workbook(BytesIO(writing.render(tables))), BytesIO()
    book["Intents"]["B2"] = "pause"
    book.save(saved)
    return saved.getvalue()


def parts_of(content):
    with zipfile.ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zip_of(parts):
    with zipfile.ZipFile(
        packed := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()
