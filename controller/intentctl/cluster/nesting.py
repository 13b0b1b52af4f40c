"""The API server stores JSON that is 10,000 levels deep, and Python's parsers give up long before.

One such object must not break the list or the watch that carries everyone else's. So it is cut
off, well below any depth that we accept, and is then refused like any input that is too deep.
"""

import re
from collections.abc import AsyncIterator
from typing import Any

import aiohttp
import orjson

DEEPEST = 200

_TOKEN = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]', re.DOTALL)


class TooDeepError(Exception):
    pass


def _may_be_deep(text: bytes) -> bool:
    return text.count(b"{") + text.count(b"[") > DEEPEST


def whole(text: bytes) -> Any:
    """Raises TooDeepError for what cannot be both read and written again."""
    if not _may_be_deep(text):
        return orjson.loads(text)
    try:
        orjson.dumps(value := orjson.loads(text))  # which gives up at 255 levels
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        raise TooDeepError from None
    return value


def parsed(text: bytes) -> Any:
    try:
        return whole(text)
    except TooDeepError:
        return orjson.loads(_cut(text))


def shallow(text: bytes) -> bytes:
    """The text that `parsed` would read. Other faults are left to its reader."""
    try:
        if _may_be_deep(text):
            whole(text)
    except TooDeepError:
        return _cut(text)
    return text


def _cut(text: bytes) -> bytes:
    """With null for whatever lies deeper than DEEPEST."""
    kept, depth, start = [], 0, 0
    for token in _TOKEN.finditer(text):
        if token[0] in (b"{", b"["):
            if (depth := depth + 1) == DEEPEST:
                kept += [text[start : token.start()], b"null"]
        elif token[0] in (b"}", b"]"):
            start = token.end() if depth == DEEPEST else start
            depth -= 1
    return b"".join([*kept, text[start:]])


class ShallowStream:
    """Stands in for a response's content, for a reader whose parser is not ours to change."""

    def __init__(self, content: aiohttp.StreamReader) -> None:
        self._content = content

    def __getattr__(self, name: str) -> Any:
        return getattr(self._content, name)

    async def read(self) -> bytes:
        return shallow(await self._content.read())

    async def iter_chunked(self, _size: int) -> AsyncIterator[bytes]:
        async for line in self._content:
            yield shallow(line)
