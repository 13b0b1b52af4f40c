"""The Kubernetes objects in a parsed file, each with its place."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from intentctl.api.base import Json
from intentctl.compiler import manifests
from intentctl.compiler.dialect import UnreadableError

SUFFIXES = (".yaml", ".yml", ".json")


@dataclass(frozen=True, slots=True)
class Document:
    place: str
    """The file and the line."""
    manifest: Json

    def __str__(self) -> str:
        return f"{self.place}: {self.manifest['kind']} {self.manifest['metadata']['name']}"


def objects_in(place: str, value: Any) -> Iterator[Document]:
    if not isinstance(value, dict):
        raise UnreadableError(place, "expected a Kubernetes object, with apiVersion and kind")
    if manifests.flatten([value]) != [value]:
        # The items of a ConfigMapList, as the API server sends it, do not say what they are.
        kind = value["kind"].removesuffix("List")
        implied = {"apiVersion": value.get("apiVersion"), "kind": kind} if kind else {}
        for index, item in enumerate(value["items"] or ()):
            whole = implied | item if isinstance(item, dict) else item
            yield from objects_in(f"{place}: items[{index}]", whole)
    elif manifests.reference(value, "default"):
        yield Document(place, value)
    else:
        meta = value["metadata"] if isinstance(value.get("metadata"), dict) else {}
        parts = {"apiVersion": value.get("apiVersion"), "kind": value.get("kind")}
        parts |= {"metadata.name": meta.get("name"), "metadata.namespace": meta.get("namespace")}
        field, part = next((k, v) for k, v in parts.items() if not (v and isinstance(v, str)))
        fault = "is missing" if part in (None, "") else "must be text; quote it"
        raise UnreadableError(place, f"{field} {fault}")
