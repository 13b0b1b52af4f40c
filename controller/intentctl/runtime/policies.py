"""The current policies and namespace labels. Watches only say when to read them again, so an old
event can never put back an old policy."""

from collections.abc import Callable
from functools import partial

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.policy import IntentPolicySpec
from intentctl.cluster.connection import METADATA, METADATA_LIST, Connection
from intentctl.cluster.sharing import Shared
from intentctl.governance.rules import Rules, policy_rules
from intentctl.governance.signed import Roster
from intentctl.runtime.catalogue import Catalogue


def _versions(policies: list[Json]) -> dict[str, tuple[str, int]]:
    metas = (policy["metadata"] for policy in policies)
    return {meta["name"]: (meta["uid"], meta["generation"]) for meta in metas}


class Policies:
    def __init__(self, connection: Connection, changed: Callable[[], None] = lambda: None) -> None:
        self._connection, self._changed = connection, changed
        self._versions: dict[str, tuple[str, int]] = {}
        self._list: Shared[None, None] = Shared(self._read_policies)
        self.read_namespace: Shared[str, None] = Shared(self._read_namespace)
        self.rules: dict[str, Rules] = {}
        self.roster = Roster()
        self.labels: dict[str, Json] = {}
        """Of the namespaces that have been asked about and exist."""
        self.epoch = 0
        self.catalogue = Catalogue(connection, self.doubt)

    async def read(self) -> None:
        await self._list(None)

    def over(self, namespace: str) -> list[IntentPolicySpec]:
        """The policies that apply to the Intents of a namespace."""
        labels = self.labels.get(namespace, {})
        return [r.scope for r in self.rules.values() if r.scope and r.applies(namespace, labels)]

    def doubt(self) -> None:
        """Have every action that has not been sent judged again."""
        self.epoch += 1
        self._changed()

    async def _read_policies(self, _: None) -> None:
        """Every run asks, so their content is read only when their metadata has changed."""
        listing = partial(self._connection.items, names.path("intentpolicies"))
        if _versions(await listing(accept=METADATA_LIST)) == self._versions:
            return
        versions = _versions(listed := await listing())
        self.rules = {
            name: self.rules[name]
            if self._versions.get(name) == version
            else policy_rules(name, policy.get("spec"))
            for (name, version), policy in zip(versions.items(), listed, strict=True)
        }
        self.roster, self._versions = Roster(self.rules.values()), versions
        self.doubt()

    async def _read_namespace(self, name: str) -> None:
        found = await self._connection.find(f"/api/v1/namespaces/{name}", accept=METADATA)
        if not found:
            self.labels.pop(name, None)
            return
        labels = found["metadata"].get("labels", {})
        known, self.labels[name] = self.labels.get(name, labels), labels
        if known != labels:
            self.doubt()
