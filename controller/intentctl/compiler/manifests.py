"""Manifests as authors write them: what they name, and what of them is sent."""

import re
from typing import Any, NamedTuple

from intentctl.api.base import Json
from intentctl.api.status import ProblemError, Reason

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

SERVER_METADATA = frozenset(
    {"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink"}
    | {"deletionTimestamp", "deletionGracePeriodSeconds"}
)

SECRET_FIELDS = frozenset({"apiVersion", "kind", "metadata", "type", "immutable"})
"""All that a Secret may be written with. Any other field may be a mistyped place for values."""
SECRET_VALUES = frozenset({"data", "stringdata", LAST_APPLIED})
"""Keys that hold a Secret's values at whatever depth they are put, in lower case."""

_API_VERSION = re.compile(r"([a-z0-9][-.a-z0-9]*/)?[a-z0-9]+")
_NAMESPACE = re.compile(r"([a-z0-9][-a-z0-9]{0,62})?")
_NAME = re.compile(r"(?!\.\.?$)[^/%\x00-\x1f\x7f]{1,512}")

# Kinds that others need go first; kinds that can get in the way of others go last.
_WAVES = {"Namespace": 0, "CustomResourceDefinition": 0}
_WAVES |= dict.fromkeys(("ServiceAccount", "Role", "ClusterRole", "ConfigMap", "Secret"), 1)
_WAVES |= dict.fromkeys(("PriorityClass", "RuntimeClass", "StorageClass", "LimitRange"), 1)
_WAVES |= dict.fromkeys(("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"), 3)
_WAVES |= {"APIService": 3}


def group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


class Reference(NamedTuple):
    """An object as a manifest names it, before discovery says whether it has a namespace."""

    api_version: str
    kind: str
    namespace: str
    name: str

    @property
    def group(self) -> str:
        return group_of(self.api_version)

    @property
    def identity(self) -> tuple[str, str, str, str]:
        return self.group, self.kind, self.namespace, self.name


def wave(kind: str) -> int:
    return _WAVES.get(kind, 2)


def reference(manifest: Any, namespace: str) -> Reference | None:
    """What a manifest names; None if part of that is missing or is still an expression."""
    if not isinstance(manifest, dict) or not isinstance(meta := manifest.get("metadata"), dict):
        return None
    version, kind, name = manifest.get("apiVersion"), manifest.get("kind"), meta.get("name")
    parts = (version, kind, meta.get("namespace") or namespace, name)
    return Reference._make(parts) if all(isinstance(p, str) and p for p in parts) else None


def checked(named: Reference, place: str) -> Reference:
    """These three become parts of a URL."""
    for field, value, form in (
        ("apiVersion", named.api_version, _API_VERSION),
        ("namespace", named.namespace, _NAMESPACE),
        ("name", named.name, _NAME),
    ):
        if not form.fullmatch(value):
            raise ProblemError(Reason.INVALID_SPEC, f"{place}: {value!r} is not a valid {field}")
    return named


def flatten(manifests: list[Any]) -> list[Any]:
    """Put the items of each List in its place."""
    flat = []
    for manifest in manifests:
        listing = isinstance(manifest, dict) and str(manifest.get("kind")).endswith("List")
        if listing and isinstance(manifest.get("items", ""), list | None):
            flat.extend(flatten(manifest["items"] or []))
        else:
            flat.append(manifest)
    return flat


def content(manifest: Json) -> Json:
    """A manifest or object without what the server keeps: its status and its bookkeeping."""
    metadata = {k: v for k, v in manifest.get("metadata", {}).items() if k not in SERVER_METADATA}
    return {k: v for k, v in manifest.items() if k != "status"} | {"metadata": metadata}


def held(live: Json) -> str | None:
    """Why a deleted object is still there, if it waits for finalizers."""
    meta = live["metadata"]
    if "deletionTimestamp" in meta and meta.get("finalizers"):
        return f"it is still terminating (finalizers: {', '.join(meta['finalizers'])})"
    return None


def is_secret(manifest: Json) -> bool:
    return manifest.get("kind") == "Secret" and manifest.get("apiVersion") == "v1"


def is_core(api_version: object) -> bool:
    """Whether it is meant for the core group, even if no server would take it."""
    return group_of(str(api_version)).lower() in ("", "core")


def holds_secret_values(manifest: Json) -> bool:
    """A mistyped Secret counts: the server would refuse it only after it had been recorded."""
    if str(manifest.get("kind")).lower() != "secret" or not is_core(manifest.get("apiVersion")):
        return False
    meta = manifest["metadata"]
    annotations = meta.get("annotations")
    return (
        any(value for key, value in manifest.items() if key not in SECRET_FIELDS)
        or any(value for key, value in meta.items() if key.lower() in SECRET_VALUES)
        or (isinstance(annotations, dict) and LAST_APPLIED in annotations)
    )


def prepare(manifests: list[Json], namespace: str, place: str) -> dict[Reference, Json]:
    """Each object once, in the author's order, as it will be sent."""
    prepared: dict[Reference, Json] = {}
    for index, manifest in enumerate(flatten(manifests)):
        at = f"{place}.objects[{index}]"
        named = reference(manifest, namespace)
        if named is None:
            message = f"{at}: an object needs apiVersion, kind and metadata.name, each as text"
            raise ProblemError(Reason.INVALID_SPEC, message)
        for part in ("labels", "annotations"):
            if not isinstance(manifest["metadata"].get(part), dict | None):
                raise ProblemError(Reason.INVALID_SPEC, f"{at}: metadata.{part} must be a map")
        if holds_secret_values(manifest):
            message = f"{at}: a Secret's values cannot be written in an Intent; create it apart"
            raise ProblemError(Reason.INVALID_SPEC, message)
        sent = content(manifest)
        if prepared.setdefault(checked(named, at), sent) != sent:
            message = f"{at}: {named.kind} {named.name} is listed twice, with different content"
            raise ProblemError(Reason.INVALID_SPEC, message)
    return prepared
