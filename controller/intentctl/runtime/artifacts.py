"""Downloads the artifact of a Flux source.

Whoever can write a source's status chooses its URL. So only the administrator's hosts are asked,
only for a file of that very source, and nothing of the URL or the answer is repeated.
"""

import os
import re
from collections.abc import Sequence

import aiohttp
from yarl import URL

from intentctl.api.base import Json
from intentctl.api.bundle import FluxSource
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.connection import Connection
from intentctl.compiler.archives import MAX_COMPRESSED

GROUP = "source.toolkit.fluxcd.io"
PLURALS = {
    "GitRepository": "gitrepositories",
    "OCIRepository": "ocirepositories",
    "Bucket": "buckets",
}
HOSTS_VARIABLE = "INTENTCTL_FLUX_HOSTS"
SOURCE_CONTROLLER = "source-controller.flux-system.svc.cluster.local."

_VERSIONS = "v1", "v1beta2"
_TIMEOUT = aiohttp.ClientTimeout(total=30, sock_connect=5)
_URL = re.compile(r"https?://(?P<host>[^/]+)/(?P<folder>.+)/\w[-.:\w]*", re.ASCII)
_SHA256 = re.compile(r"sha256:[0-9a-f]{64}")


def allowed_hosts(default: str) -> list[str]:
    return os.environ.get(HOSTS_VARIABLE, default).replace(",", " ").split()


def awaited(fault: str) -> ProblemError:
    return ProblemError(Reason.AWAITING_BUNDLE, fault)


def too_large() -> ProblemError:
    fault = f"it takes more than {MAX_COMPRESSED >> 20} MiB compressed, which is the limit"
    return ProblemError(Reason.LIMIT_EXCEEDED, fault)


async def fetch(
    connection: Connection, namespace: str, source: FluxSource, digest: str, hosts: Sequence[str]
) -> bytes:
    what = f"{source.kind} {source.name}"
    match await _source(connection, namespace, source):
        case None:
            raise awaited(f"{what} does not exist; create it in namespace {namespace}")
        case {"status": {"artifact": {"url": str(url), **artifact}}}:
            present = str(artifact.get("digest"))
        case _:
            raise awaited(f"{what} has no artifact yet; see its status")
    if _SHA256.fullmatch(present) and present != digest:
        raise awaited(f"{what} now has artifact {present}; pin that, or put the source back")
    parts = _URL.fullmatch(url)
    if not parts or _plain(parts["host"]) not in map(_plain, hosts):
        allowed = f"{HOSTS_VARIABLE} allows ({', '.join(hosts) or 'none'})"
        raise awaited(f"the artifact of {what} is not on a host that {allowed}")
    if parts["folder"] != (folder := f"{source.kind.lower()}/{namespace}/{source.name}"):
        raise awaited(f"the artifact of {what} is not under /{folder}/, where Flux keeps it")
    try:
        return await _download(url)
    except (aiohttp.ClientError, TimeoutError, OSError, ValueError):
        advice = "check that source-controller runs, and that network policies let it be reached"
        raise awaited(f"the artifact of {what} cannot be downloaded; {advice}") from None


def _plain(host: str) -> str:
    """Flux ends its host's name with a dot."""
    name, _, port = host.lower().partition(":")
    return f"{name.removesuffix('.')}:{port}"


async def _source(connection: Connection, namespace: str, source: FluxSource) -> Json | None:
    place = f"namespaces/{namespace}/{PLURALS[source.kind]}/{source.name}"
    for version in _VERSIONS:
        if found := await connection.find(f"/apis/{GROUP}/{version}/{place}"):
            return found
    return None


async def _download(url: str) -> bytes:
    data = bytearray()
    async with (
        aiohttp.ClientSession(timeout=_TIMEOUT, auto_decompress=False) as session,
        session.get(
            URL(url, encoded=True), allow_redirects=False, headers={"Accept-Encoding": "identity"}
        ) as reply,
    ):
        if reply.status != 200:
            raise aiohttp.ClientError
        async for chunk in reply.content.iter_any():
            data += chunk
            if len(data) > MAX_COMPRESSED:
                raise too_large()
    return bytes(data)
