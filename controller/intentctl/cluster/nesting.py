"""The API server stores JSON that is 10,000 levels deep, and Python's parsers give up long before.

One such object must not break the list or the watch that carries everyone else's. So it is cut
off, well below any depth that we accept, and is then refused like any input that is too deep.
"""

import re
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import aiohttp
import orjson

DEEPEST = 200

_TOKEN = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]', re.DOTALL)


def too_deep(text: bytes) -> bool:
    if text.count(b"{") + text.count(b"[") <= DEEPEST:
        return False
    try:
        orjson.dumps(orjson.loads(text))  # which gives up at 255 levels
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return True
    return False


def shallow(text: bytes) -> bytes:
    """The text, with null for whatever lies deeper than DEEPEST if it cannot be handled whole."""
    if not too_deep(text):
        return text
    kept, depth, start = [], 0, 0
    for token in _TOKEN.finditer(text):
        if token[0] in (b"{", b"["):
            if (depth := depth + 1) == DEEPEST:
                kept += [text[start : token.start()], b"null"]
        elif token[0] in (b"}", b"]"):
            start = token.end() if depth == DEEPEST else start
            depth -= 1
    return b"".join([*kept, text[start:]])


def parsed(text: bytes) -> Any:
    """As `shallow` would leave it, at the price of one parse."""
    with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
        value = orjson.loads(text)
        if text.count(b"{") + text.count(b"[") > DEEPEST:
            orjson.dumps(value)
        return value
    return orjson.loads(shallow(text))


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
