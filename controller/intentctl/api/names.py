"""Names that the chart, the controller and clients agree on. Cheap to import."""

from collections.abc import Iterable

GROUP = "intentctl.dev"
VERSION = "v1alpha1"
API_VERSION = f"{GROUP}/{VERSION}"

AUTHORS = f"{GROUP}/authors"
"""Annotation: everyone who has changed the spec since its last success."""
RETRY = f"{GROUP}/retry"
"""Annotation: each new value asks for one new run."""
INTENT_LABEL = f"{GROUP}/intent"
UID_LABEL = f"{GROUP}/intent-uid"
HOLDS_LABEL = f"{GROUP}/holds"
"""Label on a Record: `ledger`, `evidence` or `state`."""
BUNDLE_LABEL = f"{GROUP}/bundle-for"
"""Label on a ConfigMap that `intentctl wrap` made: the Intent's name."""
SHARD_LABEL = f"{GROUP}/shard"
"""Label on a Namespace: which shard of the controller serves it."""
DEFAULT_SHARD = "default"
LEASE = "intentctl"
"""The default shard's Lease, in the release's namespace. Another's is `intentctl-<shard>`."""
CHANGE_CAUSE = "kubernetes.io/change-cause"
"""Annotation: why the spec was changed."""
CHANGE_CAUSE_FOR = f"{GROUP}/change-cause-for"
"""Annotation: ties that reason to one revision."""

PROPOSAL_PREFIX = "proposal."
"""Begins the name of every proposed TaskGraph, and of no Intent."""
DEFAULT_POLICY = "intentctl-default"
SYSTEM_NAMESPACE = "intentctl-system"
SIGNING_KEY = "intentctl-signing-key"
PUBLIC_KEYS = "intentctl-public-keys"
SERVICE_ACCOUNT_PREFIX = "system:serviceaccount:"
ANYONE = "system:authenticated"
"""As a decision's owner, this group means anyone who may approve."""


def path(plural: str, namespace: str = "", name: str = "") -> str:
    """The URL of one of our collections, or of one object in it."""
    scope = f"/namespaces/{namespace}" if namespace else ""
    return f"/apis/{API_VERSION}{scope}/{plural}" + (f"/{name}" if name else "")


def lease(shard: str) -> str:
    return f"{LEASE}-{shard}" if shard else LEASE


def account_user(namespace: str, name: str) -> str:
    return f"{SERVICE_ACCOUNT_PREFIX}{namespace}:{name}"


def owners_in_words(users: Iterable[str], groups: Iterable[str]) -> list[str]:
    return [*users, *("anyone who may approve" if g == ANYONE else f"group {g}" for g in groups)]


def split_authors(annotation: str) -> tuple[str, ...]:
    """Usernames are joined by commas, with `%` and `,` in them percent-encoded."""
    return tuple(n.replace("%2C", ",").replace("%25", "%") for n in annotation.split(",") if n)


def join_authors(authors: tuple[str, ...]) -> str:
    return ",".join(name.replace("%", "%25").replace(",", "%2C") for name in authors)
