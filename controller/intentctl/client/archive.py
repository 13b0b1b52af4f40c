"""Copies of Records in a folder or on S3, at NAMESPACE/INTENT/UID/RECORD.json. None is replaced."""

import json
import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from pydantic import ValidationError

from intentctl.api.base import Model, explain
from intentctl.client import bulk
from intentctl.client.errors import ClientError
from intentctl.client.places import Bucket, Folder, Place
from intentctl.compiler.hashing import canonical, digest
from intentctl.governance import ledger
from intentctl.governance.history import History, Stored, Tail, merged

M = TypeVar("M", bound=Model)

_PART = r"([a-z0-9][-.a-z0-9]*)"
_KEY = re.compile(rf"{_PART}/{_PART}/{_PART}/(_checkpoint-)?{_PART}\.json")
_AT_ONCE = 16
_LEAST_BYTES = 4096
"""About what a file's History takes, however short the file is."""

MOST_BYTES, MOST_VALUES = 4 * bulk.MOST_BYTES, 4 * bulk.MOST_VALUES
_RAISED_BY = "INTENTCTL_ARCHIVE_GIB"


class DamagedCopyError(ClientError):
    """A file is not what it should be."""


def _unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Another reader might believe the other of two values."""
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("a key appears twice in one object")
    return found


def parse(model: type[M], content: bytes, source: str) -> M:
    if bulk.values(content) > bulk.MOST_VALUES:
        limit = f"the limit of {bulk.MOST_VALUES:,} values"
        raise ClientError(f"{source} is over {limit}; `intentctl archive` holds more")
    try:
        return model.parse(json.loads(content, object_pairs_hook=_unique))
    except ValidationError as error:
        fault = explain(error, "").removeprefix(": ")
    except RecursionError:
        fault = "it is nested too deeply"
    except ValueError as error:
        fault = f"its JSON is damaged or cut off: {error}"
    raise DamagedCopyError(f"{source} is not as intentctl wrote it: {fault}")


class Archive:
    def __init__(self, location: str) -> None:
        self.location = location
        self._size = self._values = 0
        if not (raised := os.environ.get(_RAISED_BY) or "1").isdecimal():
            raise ClientError(f"{_RAISED_BY} is a whole number of GiB, not {raised!r}")
        self._most_bytes, self._most_values = MOST_BYTES * int(raised), MOST_VALUES * int(raised)
        if not location or ("://" in location and not location.startswith("s3://")):
            raise ClientError(f"an archive is a folder or s3://BUCKET/PREFIX, not {location!r}")
        with self._reaching():
            self._place: Place = Bucket(location) if "://" in location else Folder(location)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            why = error.strerror or str(error).partition("\n")[0]
            raise ClientError(f"cannot use the archive {self.location}: {why}") from None

    def store(self, history: History) -> int:
        """Copy what is not there yet, and read each copy back. Returns how many were new."""
        folder = "/".join(history.subject)
        with self._reaching(), ThreadPoolExecutor(_AT_ONCE) as pool:
            keys = [f"{folder}/{record.name}.json" for record in history.records]
            new = sum(pool.map(self._keep, keys, history.records))
            if tail := history.tail:
                name = f"{tail.end:08}-{ledger.short(digest(tail.dump()))}"
                self._keep(f"{folder}/_checkpoint-{name}.json", tail)
        return new

    def _keep(self, key: str, item: Model) -> bool:
        if not _KEY.fullmatch(key):
            raise DamagedCopyError(f"{key!r} cannot name a file in an archive")
        if new := (copy := self._place.get(key)) is None:
            self._place.put(key, canonical(item.dump()))
            copy = self._place.get(key)
        if parse(type(item), copy or b"", f"{self.location}/{key}") != item:
            raise DamagedCopyError(f"{self.location}/{key} differs from what is in the cluster")
        return new

    def read(self, namespace: str | None, name: str | None) -> list[History]:
        """All that one Archive reads is held in memory, and so counts toward one limit."""
        keys, found = [], []
        with self._reaching(), ThreadPoolExecutor(_AT_ONCE) as pool:
            prefix = "/".join(filter(None, (namespace, namespace and name)))
            for listed, size in self._place.sizes(prefix):
                if (key := _KEY.fullmatch(listed)) and name in (None, key[2]):
                    self._count(size=max(size, _LEAST_BYTES))
                    keys.append(listed)
            keys.sort()
            for start in range(0, len(keys), _AT_ONCE):
                batch = keys[start : start + _AT_ONCE]
                for listed, content in zip(batch, pool.map(self._place.get, batch), strict=True):
                    found.append(self._part(listed, content or b""))
        return merged(found)

    def _part(self, key: str, content: bytes) -> History:
        self._count(values=bulk.values(content))
        namespace, intent, uid, file = key.split("/")
        source, is_tail = f"{self.location}/{key}", file.startswith("_checkpoint-")
        return History(
            namespace=namespace,
            intent=intent,
            intent_uid=uid,
            records=[] if is_tail else [parse(Stored, content, source)],
            tail=parse(Tail, content, source) if is_tail else None,
        )

    def _count(self, size: int = 0, values: int = 0) -> None:
        self._size, self._values = self._size + size, self._values + values
        if self._size > self._most_bytes or self._values > self._most_values:
            limit = f"the limit of {self._most_bytes >> 20:,} MiB or {self._most_values:,} values"
            advice = f"read one namespace (-n) or one Intent at a time, or raise {_RAISED_BY}"
            raise ClientError(f"what is wanted of {self.location} is over {limit}; {advice}")
