"""Reads the manifests that `-f` names: files, directories and standard input."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client import dialect
from intentctl.client.errors import ClientError
from intentctl.compiler import manifests
from intentctl.compiler.hashing import canonical

MAX_INTENT = 3 << 19
"""What etcd stores in one object."""

_SUFFIXES = (".yaml", ".yml", ".json")


@dataclass(frozen=True, slots=True)
class Document:
    place: str
    """The file and the line."""
    manifest: Json

    def __str__(self) -> str:
        return f"{self.place}: {self.manifest['kind']} {self.manifest['metadata']['name']}"


def read(paths: Iterable[str], *, recursive: bool = False) -> list[Document]:
    """Every object, in order, with each List replaced by its items."""
    paths, found, room = list(paths), list[Document](), dialect.MAX_INPUT
    for file in (file for path in paths for file in _files(path, recursive)):
        source = "standard input" if file == "-" else file
        try:
            with open(file, "rb") if file != "-" else nullcontext(sys.stdin.buffer) as stream:
                data = stream.read(room + 1)
            if (room := room - len(data)) < 0:
                raise _too_much(source)
            text = data.decode("utf-8-sig")
        except OSError as error:
            raise ClientError(f"cannot read {source}: {error.strerror}") from None
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise ClientError(f"{source}:{line}: this is not UTF-8; save it as UTF-8") from None
        documents = [d for entry in dialect.load(text, source) for d in _objects(*entry)]
        # Aliases may have made it larger than its text.
        if (room := room - max(0, _size(documents) - len(data))) < 0:
            raise _too_much(source)
        found += documents
    if not found:
        hint = "; add -R to read subdirectories" if any(Path(p).is_dir() for p in paths) else ""
        raise ClientError(f"no objects in {', '.join(paths)}{'' if recursive else hint}")
    return found


def _size(documents: list[Document]) -> int:
    return len(canonical([document.manifest for document in documents]))


def _too_much(source: str) -> ClientError:
    return ClientError(f"{source}: the input is over the limit of {dialect.MAX_INPUT >> 20} MiB")


def _files(path: str, recursive: bool) -> list[str]:
    if path in ("-", "") or not Path(path).is_dir():
        return [path]
    inside = Path(path).glob("**/*" if recursive else "*")
    return [str(file) for file in sorted(inside) if file.suffix in _SUFFIXES and not file.is_dir()]


def _objects(place: str, value: Any) -> Iterator[Document]:
    if not isinstance(value, dict):
        raise ClientError(f"{place}: expected a Kubernetes object, with apiVersion and kind")
    if manifests.flatten([value]) != [value]:
        # The items of a ConfigMapList, as the API server sends it, do not say what they are.
        kind = value["kind"].removesuffix("List")
        implied = {"apiVersion": value.get("apiVersion"), "kind": kind} if kind else {}
        for index, item in enumerate(value["items"] or ()):
            whole = implied | item if isinstance(item, dict) else item
            yield from _objects(f"{place}: items[{index}]", whole)
    elif manifests.reference(value, "default"):
        yield Document(place, value)
    else:
        meta = value["metadata"] if isinstance(value.get("metadata"), dict) else {}
        parts = {"apiVersion": value.get("apiVersion"), "kind": value.get("kind")}
        parts |= {"metadata.name": meta.get("name"), "metadata.namespace": meta.get("namespace")}
        field, part = next((k, v) for k, v in parts.items() if not (v and isinstance(v, str)))
        fault = "is missing" if part in (None, "") else "must be text; quote it"
        raise ClientError(f"{place}: {field} {fault}")


def read_intents(paths: Iterable[str], *, recursive: bool = False) -> list[Json]:
    documents = read(paths, recursive=recursive)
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
    return [manifests.content(document.manifest) for document in documents]


def checked_size(intent: Json, what: str) -> int:
    if (size := len(canonical(intent))) > MAX_INTENT:
        limit = f"the cluster's limit of {MAX_INTENT / 2**20:g} MiB"
        raise ClientError(f"{what} takes {size / 2**20:.2f} MiB, over {limit}; split it")
    return size
