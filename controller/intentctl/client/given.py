"""A file that the user names, or - for standard input, read within a limit."""

import sys
from contextlib import nullcontext

from intentctl.client.errors import ClientError


def name_of(file: str) -> str:
    return "standard input" if file == "-" else file


def too_large(file: str, most: int) -> ClientError:
    return ClientError(f"{name_of(file)}: the input is over the limit of {most >> 20} MiB")


def content(file: str, most: int) -> bytes:
    try:
        with open(file, "rb") if file != "-" else nullcontext(sys.stdin.buffer) as stream:
            data = stream.read(most + 1)
    except OSError as error:
        raise ClientError(f"cannot read {name_of(file)}: {error.strerror}") from None
    if len(data) > most:
        raise too_large(file, most)
    return data


def decoded(data: bytes, source: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ClientError(f"{source}:{line}: this is not UTF-8; save it as UTF-8") from None


def text(file: str, most: int = 1 << 20) -> str:
    return decoded(content(file, most), name_of(file))
