"""Makes an Intent of plain manifests. It needs no cluster."""

import re
from dataclasses import dataclass

from intentctl.api import names, outcomes
from intentctl.api.base import Json
from intentctl.api.status import ProblemError
from intentctl.client.errors import ClientError
from intentctl.client.files import Document, checked_size
from intentctl.compiler import manifests, templates
from intentctl.engine.wish import compile_contract

CLIENT_SIDE_LIMIT = 256 << 10
"""Client-side `kubectl apply` copies an object into its annotations, which hold this much."""

_NAME = re.compile(r"[a-z0-9]([-.a-z0-9]{0,61}[a-z0-9])?")


@dataclass(frozen=True, slots=True)
class Wrapped:
    intent: Json
    size: int
    warnings: list[str]


def wrap(
    documents: list[Document],
    name: str,
    account: str,
    *,
    namespace: str | None = None,
    utterance: str | None = None,
    wait: bool = False,
    prune: bool = False,
    take_ownership: bool = False,
    lifecycle: str | None = None,
) -> Wrapped:
    if not _NAME.fullmatch(name):
        form = "at most 63 lower-case letters, digits, hyphens and dots"
        raise ClientError(f"{name!r} cannot name an Intent; use {form}")
    objects = templates.escape(_distinct(documents, namespace or "default"))
    inputs = _given(takeOwnership=take_ownership, prune=prune, objects=objects)
    spec = _given(
        source=_given(utterance=utterance),
        authorization={"serviceAccountName": account},
        lifecycle=lifecycle,
        goals=[_given(id="apply", outcome=outcomes.APPLIED, wait=wait, inputs=inputs)],
    )
    metadata = _given(name=name, namespace=namespace)
    intent = {"apiVersion": names.API_VERSION, "kind": "Intent", "metadata": metadata, "spec": spec}
    size = checked_size(intent, "the Intent")
    if problem := compile_contract(name, namespace or "default", spec).problem:
        raise ClientError(problem.message)
    # kubectl writes each of these as six characters, and adds a few of its own.
    copied = size + 5 * len(re.findall("[<>&]", str(objects))) + 1024
    warning = (
        f"this Intent takes {size >> 10} KiB, too large for client-side `kubectl apply` (256 KiB);"
        " use `intentctl apply` or `kubectl apply --server-side`"
    )
    return Wrapped(intent, size, [warning] if copied > CLIENT_SIDE_LIMIT else [])


def _given(**fields: object) -> Json:
    return {key: value for key, value in fields.items() if value}


def _distinct(documents: list[Document], namespace: str) -> list[Json]:
    """Each object once, without what the server keeps. A fault names its file."""
    found: dict[object, Document] = {}
    for document in documents:
        if manifests.holds_secret_values(document.manifest):
            raise ClientError(
                f"{document} holds values, which everyone who can read Intents would see;"
                " create the Secret separately, and leave it out here"
            )
        named = manifests.reference(document.manifest, namespace)
        assert named
        try:
            manifests.checked(named, document.place)
        except ProblemError as error:
            raise ClientError(str(error)) from None
        sent = Document(document.place, manifests.content(document.manifest))
        if (first := found.setdefault(named.identity, sent)).manifest != sent.manifest:
            raise ClientError(f"{document} is also at {first.place}, with different content")
    return [document.manifest for document in found.values()]
