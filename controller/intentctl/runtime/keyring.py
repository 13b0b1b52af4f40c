"""The controller's signing key: made on first start, and again whenever it is taken away.

A Secret holds the private key and every public key so far. A ConfigMap publishes the public ones.
"""

import asyncio
import base64

import structlog

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.cluster.connection import APPLY, METADATA, Connection
from intentctl.cluster.following import follow
from intentctl.governance.dsse import Keys, Signer

PRIVATE, PUBLIC = "private.pem", "keys.pem"

_NAMES = {"secrets": names.SIGNING_KEY, "configmaps": names.PUBLIC_KEYS}


class UnusableKeyError(Exception):
    """Someone has put something else in place of a key."""


def key_path(plural: str, namespace: str) -> str:
    return f"/api/v1/namespaces/{namespace}/{plural}/{_NAMES[plural]}"


class Keyring:
    signer: Signer
    """Set by `read`, and only to a key that is already published."""

    def __init__(self, connection: Connection, namespace: str) -> None:
        self._connection, self._namespace = connection, namespace
        self._reading = asyncio.Lock()
        self.keys = Keys()

    async def read(self) -> None:
        async with self._reading:
            secret = await self._connection.find(key_path("secrets", self._namespace)) or {}
            listed = await self._connection.find(key_path("configmaps", self._namespace)) or {}
            held = {k: base64.b64decode(v) for k, v in secret.get("data", {}).items()}
            published = listed.get("data", {}).get(PUBLIC, "")
            try:
                signer = Signer.from_pem(held[PRIVATE]) if held.get(PRIVATE) else Signer()
                # The ConfigMap is believed only when the Secret's own list is gone.
                known = Keys.from_pem(held[PUBLIC].decode() if PUBLIC in held else published)
            except ValueError as error:
                place = f"Secret {self._namespace}/{names.SIGNING_KEY}"
                raise UnusableKeyError(f"{place} cannot be used: {error}") from None
            earlier = [key for name, key in known.by_id.items() if name != signer.id]
            keys = Keys([*earlier, signer.public])
            wanted = {PRIVATE: signer.private_pem(), PUBLIC: keys.pem().encode()}
            if any(held.get(name) != value for name, value in wanted.items()):
                data = {name: base64.b64encode(value).decode() for name, value in wanted.items()}
                await self._write("Secret", secret, data)
                structlog.get_logger().info("signing key", key=signer.id)
            if published != keys.pem():
                await self._write("ConfigMap", listed, {PUBLIC: keys.pem()})
            self.signer, self.keys = signer, keys

    async def _write(self, kind: str, found: Json, data: Json) -> None:
        """By apply, the one way to create that RBAC can limit to a name. Version 1 means that
        the object must be absent."""
        plural, version = f"{kind.lower()}s", found.get("metadata", {}).get("resourceVersion", "1")
        meta = {"name": _NAMES[plural], "resourceVersion": version}
        body = {"apiVersion": "v1", "kind": kind, "metadata": meta, "data": data}
        path, query = key_path(plural, self._namespace), {"fieldManager": "intentctl"}
        await self._connection.raw(
            "PATCH", path, body, kind=APPLY, accept=METADATA, force="true", **query
        )

    async def keep_current(self) -> None:
        await asyncio.gather(*map(self._follow, _NAMES))

    async def _follow(self, plural: str) -> None:
        path = key_path(plural, self._namespace).rpartition("/")[0]
        await follow(
            self._connection, path, self._reread, fieldSelector=f"metadata.name={_NAMES[plural]}"
        )

    async def _reread(self) -> None:
        try:
            await self.read()
        except UnusableKeyError as error:
            structlog.get_logger().warning("cannot follow the signing key", error=str(error))
