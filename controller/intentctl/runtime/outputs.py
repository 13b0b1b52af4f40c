"""What happens to a capability's outputs: cached if pure, and stored by digest if large."""

import re
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import orjson

from intentctl.api.base import Json
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.credentials import ConfigError
from intentctl.compiler.hashing import canonical, digest, digest_bytes
from intentctl.compiler.offers import Offer

if TYPE_CHECKING:
    from obstore.store import ObjectStore

LARGE = 64 << 10
MAX_INLINE = 1 << 20
REFERENCE = "$stored"
_CACHE_BYTES = 32 << 20
_MOST_REFERENCES = 16
_DIGEST = re.compile(r"sha256:[0-9a-f]{64}")


class Cache:
    """The most recently used results, in memory."""

    def __init__(self) -> None:
        self._results: OrderedDict[str, bytes] = OrderedDict()
        self._size = 0

    @staticmethod
    def key(namespace: str, offer: Offer, inputs: Json) -> str | None:
        cacheable = offer.pure and offer.spec.deterministic and offer.spec.cacheable
        if offer.spec.executor.model:  # its evidence marks it as a proposal, and is not kept here
            return None
        return digest([namespace, offer.hash, inputs]) if cacheable else None

    def get(self, key: str) -> Json | None:
        if key not in self._results:
            return None
        self._results.move_to_end(key)
        found: Json = orjson.loads(self._results[key])
        return found

    def put(self, key: str, outputs: Json) -> None:
        if key not in self._results:
            self._results[key] = orjson.dumps(outputs)
            self._size += len(self._results[key])
        while self._size > _CACHE_BYTES:
            self._size -= len(self._results.popitem(last=False)[1])


class Depot:
    """The object store. Each namespace has its own prefix, and can fetch from no other."""

    def __init__(self, url: str | None) -> None:
        self._store: ObjectStore | None = None
        if url:
            try:
                from obstore.store import from_url

                self._store = from_url(url)
            except ImportError:
                raise ConfigError(
                    "an object store needs: pip install 'intent-controller[s3]'"
                ) from None
            except Exception as error:
                raise ConfigError(f"cannot use the object store {url}: {error}") from None

    async def stow(self, namespace: str, outputs: Json) -> Json:
        """The outputs, with a reference in place of each large one."""
        kept = dict(outputs)
        for name, value in outputs.items() if self._store else ():
            if len(data := canonical(value)) > LARGE and self._store:
                kept[name] = {REFERENCE: digest_bytes(data), "bytes": len(data)}
                with _reachable():
                    await self._store.put_async(_path(namespace, digest_bytes(data)), data)
        if len(orjson.dumps(kept)) > MAX_INLINE:
            advice = "" if self._store else "; start the controller with --object-store"
            raise ProblemError(
                Reason.LIMIT_EXCEEDED, f"its outputs are over {MAX_INLINE >> 20} MiB{advice}"
            )
        return kept

    async def fetch(self, namespace: str, value: Any, refs: list[str]) -> Any:
        """The value with its references filled in. Their digests are added to `refs`."""
        if isinstance(value, list):
            return [await self.fetch(namespace, item, refs) for item in value]
        if not (self._store and isinstance(value, dict)):
            return value
        if REFERENCE not in value:
            return {name: await self.fetch(namespace, item, refs) for name, item in value.items()}
        refs.append(wanted := str(value[REFERENCE]))
        if len(refs) > _MOST_REFERENCES or not _DIGEST.fullmatch(wanted):
            raise ProblemError(
                Reason.LIMIT_EXCEEDED,
                f"inputs hold at most {_MOST_REFERENCES} references, each a digest",
            )
        try:
            with _reachable():
                found = await self._store.get_async(_path(namespace, wanted))
                data = bytes(await found.bytes_async())
        except FileNotFoundError:
            data = b""
        if digest_bytes(data) != wanted:
            raise ProblemError(
                Reason.NOT_FOUND, f"the stored output {wanted} is missing or altered"
            )
        return orjson.loads(data)


@contextmanager
def _reachable() -> Iterator[None]:
    from obstore.exceptions import BaseError

    try:
        yield
    except BaseError as error:
        raise ProblemError(Reason.UNAVAILABLE, f"the object store fails: {error}") from None


def _path(namespace: str, hashed: str) -> str:
    return f"outputs/{namespace}/{hashed.replace(':', '/')}"
