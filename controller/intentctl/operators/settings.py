"""What `intentctl run` was told."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Settings:
    kubeconfig: str | None
    context: str | None
    system_namespace: str
    object_store: str | None
    listen: tuple[str, int] | None
    shard: str
    """Empty for the default shard."""
    namespaces: tuple[str, ...]
    """Empty for all."""
