"""A bundle's bytes: made from objects, and read back within limits. No file is ever written."""

import gzip
import tarfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

from intentctl.api.base import Json
from intentctl.api.bundle import Bundle
from intentctl.api.outcomes import MAX_OBJECTS
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import dialect, manifests
from intentctl.compiler.dialect import MAX_INPUT, NODE_SIZE, OverLimitError, UnreadableError
from intentctl.compiler.documents import SUFFIXES, Document, objects_in
from intentctl.compiler.hashing import canonical

MAX_COMPRESSED = 16 << 20
MAX_ARCHIVE = 64 << 20
MAX_MEMBERS = 10_000


def pack(objects: list[Json]) -> bytes:
    """The same objects give the same bytes."""
    packed = BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as stream:
        stream.write(b"\n".join(map(canonical, objects)))
    return packed.getvalue()


def unpack(bundle: Bundle, data: bytes) -> Json:
    """The pin of a bundle whose digest has been checked. No message quotes a value."""
    objects: list[Json] = []
    size = 0
    for name, content in _files(data, bundle) if bundle.source_ref else _stream(data):
        for document in _documents(name, content):
            if manifests.holds_secret_values(document.manifest):
                advice = "create the Secret separately, and leave it out of the bundle"
                raise _invalid(f"{document} holds values, which no Intent may; {advice}")
            objects.append(manifests.content(document.manifest))
            size += max(len(canonical(objects[-1])), NODE_SIZE * _values(objects[-1]))
            if size > MAX_INPUT:
                raise _over(f"its objects take more than {MAX_INPUT >> 20} MiB")
            if len(objects) > MAX_OBJECTS:
                raise _over(f"it has more than {MAX_OBJECTS} objects")
    if not objects:  # with prune, a mistyped path would otherwise ask to delete everything
        raise _invalid("it has no objects" + (f" at path {bundle.path!r}" if bundle.path else ""))
    return {"name": bundle.digest, "spec": objects, "size": size}


def _invalid(fault: str) -> ProblemError:
    return ProblemError(Reason.INVALID_SPEC, fault)


def _over(fault: str) -> ProblemError:
    return ProblemError(Reason.LIMIT_EXCEEDED, f"{fault}, which is the limit; split it")


def _values(value: Any) -> int:
    """Each takes memory, however short its text."""
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + sum(map(_values, inside))


def _expanded(data: bytes, most: int) -> bytes:
    try:
        with gzip.GzipFile(fileobj=BytesIO(data)) as stream:
            content = stream.read(most + 1)
    except (OSError, EOFError, zlib.error):
        raise _invalid("it is not gzip, or is cut short") from None
    if len(content) > most:
        raise _over(f"it expands to more than {most >> 20} MiB")
    return content


def _stream(data: bytes) -> list[tuple[str, bytes]]:
    return [("bundle", _expanded(data, MAX_INPUT))]


def _files(data: bytes, bundle: Bundle) -> list[tuple[str, bytes]]:
    """The manifests at the bundle's path, in order of name."""
    root, room, found = PurePosixPath((bundle.path or "").lstrip("/")), MAX_INPUT, []
    try:
        with tarfile.open(fileobj=BytesIO(_expanded(data, MAX_ARCHIVE)), mode="r:") as archive:
            for count, member in enumerate(archive, 1):
                if count > MAX_MEMBERS:
                    raise _over(f"it has more than {MAX_MEMBERS} files and directories")
                path = PurePosixPath(member.name.lstrip("/"))
                chosen = path == root or path.suffix.lower() in SUFFIXES
                if member.isdir() or not (chosen and path.is_relative_to(root)):
                    continue
                name = ascii(str(path)[:200])[1:-1]
                if not member.isreg() or not (stream := archive.extractfile(member)):
                    raise _invalid(f"{name} is a link or a special file")
                if (room := room - member.size) < 0:
                    raise _over(f"its manifests take more than {MAX_INPUT >> 20} MiB")
                found.append((name, stream.read()))
    except (tarfile.TarError, ValueError, OverflowError, RecursionError):
        raise _invalid("it is not a tar archive, or is cut short") from None
    return sorted(found)


def _documents(name: str, content: bytes) -> Iterator[Document]:
    try:
        loaded = dialect.load(content.decode("utf-8-sig"), name)
    except UnicodeDecodeError:
        raise _invalid(f"{name} is not UTF-8") from None
    except OverLimitError as error:
        raise ProblemError(Reason.LIMIT_EXCEEDED, str(error)) from None
    except UnreadableError as error:  # its own words may quote a Secret
        advice = "`intentctl wrap` on the file says why"
        raise _invalid(f"{error.place}: not valid YAML or JSON; {advice}") from None
    for place, value in loaded:
        if isinstance(value, dict) and "kustomize.config.k8s.io/" in str(value.get("apiVersion")):
            raise _invalid(f"{place}: this needs kustomize; a bundle has only plain manifests")
        try:
            yield from objects_in(place, value)
        except UnreadableError as error:
            raise _invalid(str(error)) from None
