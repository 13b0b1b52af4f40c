"""The current Capabilities. As with policies, a watch only says when to read them again."""

from collections.abc import Callable

from pydantic import ValidationError

from intentctl.api import names
from intentctl.api.base import Json, explain
from intentctl.api.capability import CapabilitySpec
from intentctl.cluster.connection import Connection
from intentctl.cluster.sharing import Shared
from intentctl.compiler import cel, schemas
from intentctl.compiler.offers import Offer


class Catalogue:
    def __init__(self, connection: Connection, changed: Callable[[], None] = lambda: None) -> None:
        self._connection, self._changed = connection, changed
        self._known: dict[tuple[str, int], Offer | str] = {}
        self._list: Shared[None, None] = Shared(self._read)
        self.offers: dict[str, list[Offer]] = {}
        """By outcome."""
        self.broken: dict[str, dict[str, str]] = {}
        """By outcome, then by name: why a Capability cannot be used."""

    async def read(self) -> None:
        await self._list(None)

    async def _read(self, _: None) -> None:
        listed = await self._connection.items(names.path("capabilities"))
        found = {(item["metadata"]["uid"], item["metadata"]["generation"]): item for item in listed}
        if found.keys() == self._known.keys():
            return
        self._known = {key: self._known.get(key) or offer_of(item) for key, item in found.items()}
        self.offers, self.broken = {}, {}
        for key, item in found.items():
            outcome, known = str(item.get("spec", {}).get("provides")), self._known[key]
            if isinstance(known, Offer):
                self.offers.setdefault(outcome, []).append(known)
            else:
                self.broken.setdefault(outcome, {})[item["metadata"]["name"]] = known
        self._changed()


def offer_of(stored: Json) -> Offer | str:
    try:
        spec = CapabilitySpec.parse(stored.get("spec"))
        for source in spec.verify:
            cel.parse(source, "validator", trusted=True)
    except ValidationError as error:
        return f"it is broken: {explain(error, 'spec')}"
    except cel.CelError as error:
        return f"it is broken: spec.verify: {error}"
    for schema in (spec.input_schema, spec.output_schema):
        if schema and (fault := schemas.invalid(schema)):
            return f"it is broken: a schema is not valid: {fault}"
    return Offer(stored["metadata"]["name"], spec)
