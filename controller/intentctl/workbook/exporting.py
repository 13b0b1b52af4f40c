"""Writes a workbook whole, and never over commands that have not been imported."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from intentctl.client.errors import ClientError
from intentctl.client.places import save
from intentctl.client.session import Session
from intentctl.workbook import reading, rows, snapshot, writing
from intentctl.workbook.receipts import Receipts

_FORCE = "add --force to replace it"


@dataclass(frozen=True, slots=True)
class Exported:
    file: str
    rows: dict[str, int]
    """By sheet."""
    left_out: list[str]


def _spare(path: Path) -> None:
    if not path.exists() or not path.stat().st_size:
        return
    if any(path.with_name(lock).exists() for lock in (f"~${path.name}", f".~lock.{path.name}#")):
        raise ClientError(f"{path} is open in a spreadsheet program; close it, or {_FORCE}")
    try:
        orders = reading.read(path).orders
    except ClientError as error:
        raise ClientError(f"nothing was written: {error}; {_FORCE}") from None
    receipts = Receipts(path)
    if waiting := [order for order in orders if not receipts.has(order)]:
        first = ", ".join(f"{order.command} in {order.place}" for order in waiting[:5])
        first += ", …" * bool(waiting[5:])
        held = f"{path} holds commands that were not imported, or were refused ({first})"
        raise ClientError(f"{held}; import or clear them, or {_FORCE}")


def _version(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


async def export(session: Session, path: Path, *, everywhere: bool, force: bool) -> Exported:
    try:
        before = _prepare(path, force=force)
        tables, left_out = rows.tables(await snapshot.take(session, everywhere=everywhere))
        _replace(path, writing.render(tables), before, force=force)
    except OSError as error:
        raise ClientError(f"cannot write {path}: {error.strerror}") from None
    return Exported(str(path), {table.title: len(n) for table, n in tables.items()}, left_out)


def _prepare(path: Path, *, force: bool) -> int | None:
    if path.suffix.lower() != ".xlsx" or path.is_dir():
        raise ClientError(f"a workbook is a file whose name ends in .xlsx, and {path} is not")
    if not path.parent.is_dir():
        raise ClientError(f"there is no folder {path.parent}")
    before = _version(path)
    if not force:
        _spare(path)
    return before


def _replace(path: Path, content: bytes, before: int | None, *, force: bool) -> None:
    if not force and _version(path) != before:  # it was saved while the cluster was read
        _spare(path)
    save(path.resolve(), content)
    with suppress(OSError):
        Receipts(path).file.unlink()
