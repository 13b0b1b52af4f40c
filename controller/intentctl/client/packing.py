"""Makes the ConfigMaps that carry a bundle. It needs no cluster."""

import base64

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.bundle import KEY, MAX_PARTS, Bundle
from intentctl.api.status import ProblemError
from intentctl.client.errors import ClientError
from intentctl.compiler import archives
from intentctl.compiler.hashing import digest_bytes

PART_SIZE = 180 << 10
"""As base64, it fits the 256 KiB annotation that client-side `kubectl apply` copies it to."""


def bundled(
    objects: list[Json], name: str, namespace: str | None
) -> tuple[Bundle, list[Json], Json]:
    """The reference, the ConfigMaps, and the pin that the controller will make of them."""
    data = archives.pack(objects)
    if len(data) > MAX_PARTS * PART_SIZE:
        limit = f"the limit of {MAX_PARTS} ConfigMaps of {PART_SIZE >> 10} KiB"
        size = f"{len(data) / 2**20:.2f} MiB compressed"
        raise ClientError(f"the objects take {size}, over {limit}; split them")
    digest = digest_bytes(data)
    parts: list[Json] = [
        {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {
                "name": f"{name}-{digest.removeprefix('sha256:')[:16]}-{at // PART_SIZE}",
                **({"namespace": namespace} if namespace else {}),
                "labels": {names.BUNDLE_LABEL: name},
            },
            "immutable": True,
            "binaryData": {KEY: base64.b64encode(data[at : at + PART_SIZE]).decode()},
        }
        for at in range(0, len(data), PART_SIZE)
    ]
    bundle = Bundle(digest=digest, config_maps=[part["metadata"]["name"] for part in parts])
    try:
        return bundle, parts, archives.unpack(bundle, data)
    except ProblemError as error:
        raise ClientError(f"the input cannot be a bundle: {error}") from None
