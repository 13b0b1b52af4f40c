"""A row's key: what the row is about, as it was exported, and a mark of each cell.

It finds accidents, and is no credential: every command is submitted with the caller's own rights.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import datetime, timedelta

from intentctl.client import keys
from intentctl.client.errors import ClientError
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError
from intentctl.governance.dsse import Keys
from intentctl.workbook.layout import TABLES, VERSION

MARK = 6


def short(text: str, length: int = 12) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def mark(value: object) -> str:
    """The same after another program has saved the cell, whatever its case and spacing."""
    if isinstance(value, datetime):
        value = (value + timedelta(milliseconds=500)).replace(microsecond=0)
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value)
    return short("".join(text.upper().casefold().replace("x005f_", "").split()), MARK)


@dataclass(frozen=True, slots=True)
class Key:
    table: str
    marks: str = ""
    export: str = ""
    """Tells one export from the next."""
    signer: str = ""
    server: str = ""
    namespace: str = ""
    name: str = ""
    uid: str = ""
    generation: str = ""
    retry: str = ""
    """A hash of the retry annotation."""
    run: str = ""
    phase: str = ""
    digest: str = ""
    """Of a decision, without `sha256:`."""
    cut: str = ""
    """Set if the row does not show the whole change."""

    def __str__(self) -> str:
        text = ":".join((VERSION, *(getattr(self, f.name) for f in fields(self)))).rstrip(":")
        return f"{text}:{short(text, MARK)}"

    @classmethod
    def parse(cls, value: object) -> "Key | None":
        """None for what no export wrote."""
        text, _, check = str(value).strip().lower().rpartition(":")
        version, *parts = text.split(":")
        if short(text, MARK) != check:
            return None
        if version != VERSION:
            raise other_version(version)
        return cls(*parts) if 0 < len(parts) <= len(fields(cls)) else None

    @classmethod
    def among_text(cls, value: object) -> "Key | None":
        """For a cell that may hold anyone's text: only a whole key of this version counts."""
        ours = str(value).strip().lower().startswith(f"{VERSION}:")
        if not (ours and (key := cls.parse(value))):
            return None
        whole = any((key.table, len(key.marks)) == (t.code, MARK * len(t.data)) for t in TABLES)
        return key if whole and key.uid else None


def other_version(version: str) -> ClientError:
    known = f"the workbook's format is {version[:20]}, and this intentctl reads {VERSION}"
    return ClientError(f"{known}; export it again, or use the intentctl that wrote it")


@dataclass(frozen=True, slots=True)
class Cluster:
    """Known by its controller's keys, which all may read, as its address differs by the route."""

    address: str
    keys: Keys | None

    @classmethod
    async def of(cls, session: Session) -> "Cluster":
        published = None
        with suppress(ClientError, ApiError):
            published = await keys.published(session, session.system)
        return cls(session.connection.credentials.settings.host, published)

    @property
    def signers(self) -> list[str]:
        return [short(name) for name in self.keys.by_id] if self.keys else []

    def exported(self, key: Key) -> bool:
        if key.signer and self.signers:
            return key.signer in self.signers
        return key.server == short(self.address)
