"""What an operator knows about each invocation. A call is written down before it runs.

Old results are dropped. A durable journal keeps their ids, so an id that it lacks never ran.
"""

import sqlite3
from dataclasses import dataclass
from pathlib import Path

from intentctl.api.invocation import Result

_SETUP = """
PRAGMA locking_mode = EXCLUSIVE;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS calls (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, inputs TEXT, result TEXT, doubt TEXT
);
CREATE INDEX IF NOT EXISTS kept ON calls (number) WHERE result IS NOT NULL;
COMMIT;
"""


class JournalError(Exception):
    pass


@dataclass(frozen=True)
class Entry:
    inputs: str
    """A digest of the parameters; empty for a call that was cancelled before it came."""
    result: Result | None = None
    doubt: str = ""
    """Why there is no result."""


class Journal:
    """With no path, it is a temporary file that goes with the process."""

    def __init__(self, path: Path | None, keep: int) -> None:
        self.durable, self._keep = path is not None, keep
        # Making the file here would pass a lost journal off as one in which nothing ever ran.
        if path and not path.is_file():
            raise JournalError(
                f"there is no journal at {path}. If this operator has never run a call, "
                f"make an empty one: touch {path}"
            )
        try:
            self._db = sqlite3.connect(path.absolute() if path else "", timeout=0)
            self._db.executescript(_SETUP)
        except sqlite3.Error as error:
            raise JournalError(f"cannot use the journal {path}: {error}") from None

    def read(self, invocation: str) -> Entry | None:
        query = "SELECT inputs, result, doubt FROM calls WHERE id = ?"
        if not (row := self._db.execute(query, [invocation]).fetchone()):
            return None
        inputs, result, doubt = row
        return Entry(inputs, result and Result.model_validate_json(result), doubt)

    def write(self, invocation: str, entry: Entry) -> None:
        result = entry.result and entry.result.model_dump_json()
        with self._db:
            # A call is usually written twice, and takes a new number each time.
            row = self._db.execute(
                "REPLACE INTO calls (id, inputs, result, doubt) VALUES (?, ?, ?, ?)",
                [invocation, entry.inputs, result, entry.doubt],
            )
            self._db.execute(
                "UPDATE calls SET result = NULL, doubt = 'its result is no longer kept'"
                " WHERE result IS NOT NULL AND number <= ?"
                if self.durable
                else "DELETE FROM calls WHERE number <= ?",
                [(row.lastrowid or 0) - 2 * self._keep],
            )

    def close(self) -> None:
        self._db.close()
