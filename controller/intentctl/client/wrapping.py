"""Makes an Intent of plain manifests. It needs no cluster."""

from dataclasses import dataclass

from intentctl.api import names, outcomes
from intentctl.api.base import Json
from intentctl.api.status import ProblemError
from intentctl.client import packing
from intentctl.client.contracts import compile_contract
from intentctl.client.errors import ClientError
from intentctl.client.files import Document
from intentctl.client.naming import check_new_intent
from intentctl.compiler import manifests, templates
from intentctl.compiler.bundles import key_of
from intentctl.compiler.hashing import canonical
from intentctl.engine.sources import Sources

CLIENT_SIDE_LIMIT = 256 << 10
"""Client-side `kubectl apply` copies an object into its annotations, which hold this much."""


@dataclass(frozen=True, slots=True)
class Wrapped:
    intent: Json
    parts: list[Json]
    """The ConfigMaps that carry its objects, if it cannot hold them itself."""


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
    check_new_intent(name, account)
    home = namespace or "default"

    def intent_with(**content: object) -> Json:
        inputs = _given(takeOwnership=take_ownership, prune=prune, **content)
        spec = _given(
            source=_given(utterance=utterance),
            authorization={"serviceAccountName": account},
            lifecycle=lifecycle,
            goals=[_given(id="apply", outcome=outcomes.APPLIED, wait=wait, inputs=inputs)],
        )
        meta = _given(name=name, namespace=namespace)
        return {"apiVersion": names.API_VERSION, "kind": "Intent", "metadata": meta, "spec": spec}

    objects = _distinct(documents, home)
    intent, parts, pins = intent_with(objects=templates.escape(objects)), list[Json](), {}
    if not _fits(intent):
        bundle, parts, pin = packing.bundled(objects, name, namespace)
        intent, pins = intent_with(bundle=bundle.dump()), {key_of(bundle): pin}
    if problem := compile_contract(name, home, intent["spec"], Sources(bundles=pins)).problem:
        raise ClientError(problem.message)
    return Wrapped(intent, parts)


def _fits(intent: Json) -> bool:
    """kubectl writes each of <, > and & as six characters, and adds a few of its own."""
    text = canonical(intent)
    return len(text) + 5 * sum(map(text.count, b"<>&")) + 1024 <= CLIENT_SIDE_LIMIT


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
