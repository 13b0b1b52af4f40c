"""Compressed content as text, since the API server's work grows with each byte that it stores."""

import base64
import zlib
from collections.abc import Iterable
from contextlib import suppress

from intentctl.compiler.hashing import digest_bytes

_LARGEST = 256 << 20
_STEP = 1 << 10


def pack(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content, 1)).decode()


def inflate(packed: str) -> bytes:
    """Nothing for what is not base64. What is damaged gives as much as came before the damage."""
    inflater, parts = zlib.decompressobj(), []
    with suppress(ValueError, zlib.error):
        data, room = base64.b64decode(packed, validate=True), _LARGEST
        for start in range(0, len(data), _STEP):
            parts.append(inflater.decompress(data[start : start + _STEP], room))
            if not (room := room - len(parts[-1])):
                break
    return b"".join(parts)


def unpack(pieces: Iterable[str], hashed: str) -> bytes | None:
    """The content, if the pieces are whole and it has this hash."""
    content = inflate("".join(pieces))
    return content if digest_bytes(content) == hashed else None


def pack_lines(lines: Iterable[str]) -> str:
    return pack("\n".join(lines).encode())


def lines_in(packed: str) -> list[str]:
    text = inflate(packed).decode(errors="replace")
    return text.split("\n") if text else []
