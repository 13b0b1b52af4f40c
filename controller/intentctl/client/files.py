"""Reads the manifests that `-f` names: files, directories and standard input."""

from collections.abc import Iterable
from pathlib import Path

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.bundle import KEY
from intentctl.client import dialect, given
from intentctl.client.errors import ClientError
from intentctl.compiler import manifests
from intentctl.compiler.dialect import UnreadableError
from intentctl.compiler.documents import SUFFIXES, objects_in
from intentctl.compiler.documents import Document as Document
from intentctl.compiler.hashing import canonical

MAX_INTENT = 3 << 19
"""What etcd stores in one object."""


def read(paths: Iterable[str], *, recursive: bool = False) -> list[Document]:
    """Every object, in order, with each List replaced by its items."""
    paths, found, room = list(paths), list[Document](), dialect.MAX_INPUT
    for file in (file for path in paths for file in files_at(path, recursive)):
        data, source = given.content(file, dialect.MAX_INPUT), given.name_of(file)
        if (room := room - len(data)) < 0:
            raise given.too_large(file, dialect.MAX_INPUT)
        loaded = dialect.load(given.decoded(data, source), source)
        try:
            documents = [d for entry in loaded for d in objects_in(*entry)]
        except UnreadableError as error:
            raise ClientError(str(error)) from None
        # Aliases may have made it larger than its text.
        if (room := room - max(0, _size(documents) - len(data))) < 0:
            raise given.too_large(file, dialect.MAX_INPUT)
        found += documents
    if not found:
        hint = "; add -R to read subdirectories" if any(Path(p).is_dir() for p in paths) else ""
        raise ClientError(f"no objects in {', '.join(paths)}{'' if recursive else hint}")
    return found


def _size(documents: list[Document]) -> int:
    return len(canonical([document.manifest for document in documents]))


def files_at(path: str, recursive: bool) -> list[str]:
    if path in ("-", "") or not Path(path).is_dir():
        return [path]
    inside = Path(path).glob("**/*" if recursive else "*")
    return [str(file) for file in sorted(inside) if file.suffix in SUFFIXES and not file.is_dir()]


def read_intents(paths: Iterable[str], *, recursive: bool = False) -> list[Json]:
    return read_with_bundles(paths, recursive=recursive)[0]


def is_bundle_part(manifest: Json) -> bool:
    held = manifest.get("binaryData")
    kind = manifest["apiVersion"], manifest["kind"]
    return kind == ("v1", "ConfigMap") and isinstance(held, dict) and KEY in held


def read_with_bundles(
    paths: Iterable[str], *, recursive: bool = False
) -> tuple[list[Json], list[Json]]:
    """The Intents, and the ConfigMaps that carry their bundles."""
    everything = read(paths, recursive=recursive)
    carriers = [manifests.content(d.manifest) for d in everything if is_bundle_part(d.manifest)]
    # With no Intent beside them, they are refused as any plain manifest is.
    documents = [d for d in everything if not is_bundle_part(d.manifest)] or everything
    for document in documents:
        manifest = document.manifest
        if (manifest["apiVersion"], manifest["kind"]) != (names.API_VERSION, "Intent"):
            advice = "`intentctl wrap` makes an Intent of plain manifests"
            raise ClientError(f"{document} is not an Intent of {names.API_VERSION}; {advice}")
        parts = {"spec": manifest.get("spec")}
        parts["metadata.annotations"] = manifest["metadata"].get("annotations") or {}
        for field, part in parts.items():
            if not isinstance(part, dict):
                raise ClientError(f"{document} needs a map as its {field}")
        checked_size(manifest, str(document))
    return [manifests.content(document.manifest) for document in documents], carriers


def checked_size(intent: Json, what: str) -> int:
    if (size := len(canonical(intent))) > MAX_INTENT:
        limit = f"the cluster's limit of {MAX_INTENT / 2**20:g} MiB"
        raise ClientError(f"{what} takes {size / 2**20:.2f} MiB, over {limit}; split it")
    return size
