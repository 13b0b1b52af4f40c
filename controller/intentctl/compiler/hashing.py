"""One way to hash a value: SHA-256 of its compact JSON, with sorted keys."""

from hashlib import sha256

import orjson


def canonical(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def digest_bytes(data: bytes) -> str:
    return f"sha256:{sha256(data).hexdigest()}"


def digest(value: object) -> str:
    return digest_bytes(canonical(value))
