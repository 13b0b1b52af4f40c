"""The controller's public keys: read from the cluster or a file, and rotated."""

import asyncio

from intentctl.client import given
from intentctl.client.errors import ClientError
from intentctl.client.session import Session
from intentctl.cluster.connection import MERGE, METADATA
from intentctl.governance.dsse import Keys
from intentctl.runtime.keyring import PRIVATE, PUBLIC, key_path

_PATIENCE = 30


def _parse(text: str, source: str) -> Keys:
    try:
        keys = Keys.from_pem(text)
    except ValueError as error:
        raise ClientError(f"{source}: {error}; `intentctl keys` prints the keys") from None
    if not keys.by_id:
        raise ClientError(f"{source} holds no public key in PEM; `intentctl keys` prints them")
    return keys


def from_file(path: str) -> Keys:
    return _parse(given.text(path), given.name_of(path))


async def published(session: Session, system: str) -> Keys:
    home = Session(session.connection, system)
    found = await home.connection.find(key_path("configmaps", home.namespace))
    if not found:
        advice = "start the controller, or name its namespace with --system-namespace"
        raise ClientError(f"no public keys are published in namespace {system}; {advice}")
    return _parse(found.get("data", {}).get(PUBLIC, ""), f"ConfigMap {found['metadata']['name']}")


async def rotate(session: Session, system: str) -> Keys:
    """Take the private key away. The controller makes the next, so no client ever holds one."""
    before = await published(session, system)
    path, removal = key_path("secrets", system), {"data": {PRIVATE: None}}
    await session.connection.raw("PATCH", path, removal, kind=MERGE, accept=METADATA)
    for _ in range(_PATIENCE * 10):
        if (keys := await published(session, system)).by_id.keys() - before.by_id.keys():
            return keys
        await asyncio.sleep(0.1)
    absent = f"no controller made a new one in {_PATIENCE} s; it will when it starts"
    raise ClientError(f"the old key is removed, but {absent}")
