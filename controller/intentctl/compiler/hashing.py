"""One way to hash a value: SHA-256 of its compact JSON, with sorted keys."""

from hashlib import sha256

import orjson

UNSTORABLE = "over 128 levels deep, or with an integer of over 64 bits"
_ROOM = 127  # of orjson's 255 levels


def canonical(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def storable(value: object) -> bool:
    """Whether it can be written as JSON, with room to lie within a plan or a ledger entry."""
    for _ in range(_ROOM):
        value = [value]
    try:
        orjson.dumps(value)
    except orjson.JSONEncodeError:
        return False
    return True


def digest_bytes(data: bytes) -> str:
    return f"sha256:{sha256(data).hexdigest()}"


def digest(value: object) -> str:
    return digest_bytes(canonical(value))
