"""Reads a bundle's bytes, and checks them against its digest. `intentctl plan` shares this."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from intentctl.api.base import Json
from intentctl.api.bundle import KEY, Bundle
from intentctl.cluster.connection import Connection
from intentctl.compiler.actions import Need
from intentctl.compiler.archives import MAX_COMPRESSED
from intentctl.compiler.hashing import digest_bytes
from intentctl.runtime import artifacts
from intentctl.runtime.artifacts import awaited


def rights_to_read(bundle: Bundle, namespace: str) -> list[Need]:
    if source := bundle.source_ref:
        plural = artifacts.PLURALS[source.kind]
        return [Need("get", artifacts.GROUP, plural, namespace, source.name)]
    return [Need("get", "", "configmaps", namespace, name) for name in bundle.config_maps or ()]


def config_maps(namespace: str) -> str:
    return f"/api/v1/namespaces/{namespace}/configmaps"


@dataclass(frozen=True, slots=True)
class Reader:
    connection: Connection
    namespace: str
    hosts: Sequence[str]
    given: Mapping[str, Json] = field(default_factory=dict)
    """ConfigMaps that are not to be looked for in the cluster, by name."""

    async def read(self, bundle: Bundle) -> bytes:
        if source := bundle.source_ref:
            where = f"the artifact of {source.kind} {source.name}"
            place = self.connection, self.namespace, source
            data = await artifacts.fetch(*place, bundle.digest, self.hosts)
        else:
            listed = bundle.config_maps or []
            where = f"ConfigMap {listed[0]}" + f" and {len(listed) - 1} more" * bool(listed[1:])
            data = await self._joined(listed)
        if digest_bytes(data) != bundle.digest:
            raise awaited(f"the bytes in {where} have another digest; put back those it pins")
        return data

    async def _joined(self, names: list[str]) -> bytes:
        data = bytearray()
        for name in names:
            path = f"{config_maps(self.namespace)}/{name}"
            if not (found := self.given.get(name) or await self.connection.find(path)):
                advice = f"apply it in namespace {self.namespace}"
                raise awaited(f"ConfigMap {name} does not exist; {advice}")
            try:
                data += base64.b64decode(found["binaryData"][KEY])
            except (KeyError, TypeError, ValueError):
                raise awaited(f"ConfigMap {name} has no base64 {KEY} in its binaryData") from None
            if len(data) > MAX_COMPRESSED:
                raise artifacts.too_large()
        return bytes(data)
