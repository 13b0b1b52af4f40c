"""Where files are kept: a folder, or a bucket on S3."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from intentctl.client import given
from intentctl.client.errors import ClientError

_LARGEST = 8 << 20
"""A file holds one object of the cluster."""


def save(file: Path, content: bytes) -> None:
    """Whole and on the disk before it returns, as the original may be pruned next."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        with open(draft := Path(scratch, "draft"), "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    folder = os.open(file.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


class Place(Protocol):
    def sizes(self, prefix: str) -> Iterator[tuple[str, int]]: ...
    def get(self, key: str) -> bytes | None: ...
    def put(self, key: str, content: bytes) -> None: ...


class Folder:
    def __init__(self, root: str) -> None:
        self._root = Path(root)

    def sizes(self, prefix: str) -> Iterator[tuple[str, int]]:
        self._root.stat()
        for file in filter(Path.is_file, (self._root / prefix).rglob("*.json")):
            yield file.relative_to(self._root).as_posix(), file.stat().st_size

    def get(self, key: str) -> bytes | None:
        file = self._root / key
        return given.content(str(file), _LARGEST) if file.exists() else None

    def put(self, key: str, content: bytes) -> None:
        save(self._root / key, content)


class Bucket:
    def __init__(self, url: str) -> None:
        try:
            from obstore.exceptions import BaseError
            from obstore.store import S3Store
        except ImportError:
            raise ClientError("S3 needs an extra: pip install 'intent-controller[s3]'") from None
        self._errors = BaseError, ValueError
        with self._as_os_errors():
            self._store = S3Store.from_url(url)

    @contextmanager
    def _as_os_errors(self) -> Iterator[None]:
        try:
            yield
        except self._errors as error:
            raise OSError(error) from None

    def sizes(self, prefix: str) -> Iterator[tuple[str, int]]:
        with self._as_os_errors():
            for page in self._store.list(prefix or None):
                yield from ((item["path"], item["size"]) for item in page)

    def get(self, key: str) -> bytes | None:
        with self._as_os_errors(), suppress(FileNotFoundError):
            if (found := self._store.get(key)).meta["size"] > _LARGEST:
                raise given.too_large(key, _LARGEST)
            return bytes(found.bytes())
        return None

    def put(self, key: str, content: bytes) -> None:
        with self._as_os_errors():
            self._store.put(key, content)
