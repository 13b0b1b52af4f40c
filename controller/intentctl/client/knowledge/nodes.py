"""The kinds of node and edge, and the ids that name nodes within a namespace."""

from typing import Literal, NamedTuple, get_args

from intentctl.api.base import Model
from intentctl.client.errors import ClientError
from intentctl.client.words import clipped
from intentctl.compiler.actions import Target
from intentctl.compiler.graph import unknown

Kind = Literal[
    "intent",
    "goal",
    "task",
    "action",
    "object",
    "decision",
    "vote",
    "capability",
    "recipe",
    "rule",
    "policy",
    "run",
    "record",
]
Relation = Literal[
    "has",
    "needs",
    "performs",
    "touches",
    "keeps",
    "reserves",
    "votesOn",
    "uses",
    "guards",
    "asks",
    "seals",
    "supersedes",
]
Identity = tuple[str, str, str, str]
"""An object's group, kind, namespace and name."""

KINDS: tuple[Kind, ...] = get_args(Kind)
SHARED: tuple[Kind, ...] = "object", "capability", "recipe", "policy"
"""The kinds that belong to no one Intent."""

_FORMS = {
    "intent": "NAME",
    "object": "KIND[.GROUP]/[NAMESPACE/]NAME",
    "capability": "NAME",
    "recipe": "NAMESPACE/NAME",
    "policy": "NAME[/SORT/ID]",
    "rule": "INTENT/SORT/ID",
    "run": "INTENT/NUMBER",
}


class Node(Model):
    id: str
    kind: Kind
    label: str | None = None
    state: str | None = None


class Edge(Model):
    source: str
    relation: Relation
    target: str


class NodeId(NamedTuple):
    kind: Kind
    path: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.path}"

    @property
    def intent(self) -> str:
        return self.path.partition("/")[0]

    @property
    def local(self) -> str:
        """Its name within its Intent."""
        return self.path.partition("/")[2]

    @property
    def identity(self) -> Identity:
        typed, *namespace, name = self.path.split("/")
        kind, _, group = typed.partition(".")
        return group, kind, "".join(namespace), name


def node_id(kind: Kind, *parts: object) -> NodeId:
    return NodeId(kind, "/".join(map(str, parts)))


def object_id(identity: Identity) -> NodeId:
    group, kind, namespace, name = identity
    return node_id("object", *filter(None, (f"{kind}.{group}".rstrip("."), namespace, name)))


def identity_of(target: Target) -> Identity:
    return target.group, target.kind, target.namespace, target.name


def checked_kind(written: str) -> Kind:
    for kind in KINDS:
        if kind == written.lower():
            return kind
    fault = unknown(clipped(written, 80), KINDS, "kind of node")
    raise ClientError(f"{fault} (the kinds are {', '.join(KINDS)})")


def parse(text: str, kinds: tuple[Kind, ...] = KINDS) -> NodeId:
    """A bare name is an Intent's."""
    if len(text) > 1024:
        raise ClientError("a node's id has at most 1024 characters")
    written, _, path = text.strip().partition(":") if ":" in text else ("intent", "", text.strip())
    kind, parts = checked_kind(written), path.split("/")
    if kind not in kinds:
        raise ClientError(f"this query takes no {kind}; name one of: {', '.join(kinds)}")
    fits = {
        "intent": len(parts) == 1,
        "capability": True,
        "policy": True,
        "object": len(parts) in (2, 3),
        "recipe": len(parts) == 2,
        "run": len(parts) == 2 and parts[1].isascii() and parts[1].isdigit(),
    }
    if not (all(parts) and fits.get(kind, len(parts) > 1)):
        raise ClientError(f"{text!r} is no node's id; write {kind}:{_FORMS.get(kind, 'INTENT/ID')}")
    return NodeId(kind, path)


def absent(node: NodeId, known: list[str], unread: list[str]) -> ClientError:
    blind = f" (not read: {'; '.join(unread)})" if unread else ""
    return ClientError(unknown(str(node), known, "node") + blind)
