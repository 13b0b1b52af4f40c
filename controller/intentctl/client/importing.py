"""Drafts Capabilities for an MCP server's tools. Nothing that the server claims is believed."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pydantic import ValidationError

from intentctl.api.base import Json, explain
from intentctl.api.capability import CapabilitySpec
from intentctl.api.connectors import Endpoint
from intentctl.api.names import API_VERSION, GROUP
from intentctl.client.errors import ClientError
from intentctl.compiler import schemas
from intentctl.executors.connectors.mcp import NO_SDK
from intentctl.executors.connectors.wire import DEFAULT_TIMEOUT

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import Tool

CLAIMS = f"{GROUP}/mcp-claims"
_MAX_DRAFT = 100 << 10  # `kubectl apply` copies it into an annotation, and those end at 256 KiB


@dataclass
class Imported:
    drafts: list[Json] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)
    """Why, by the tool's name."""


async def import_mcp(url: str, prefix: str, token: str | None) -> Imported:
    """The prefix is the caller's, so a server cannot pick the name of another Capability."""
    try:
        from intentctl.executors.connectors.mcp_session import SessionError, converse, tools
    except ImportError:
        raise ClientError(NO_SDK) from None
    if not re.fullmatch(r"[a-z0-9]([-a-z0-9]{0,28}[a-z0-9])?", prefix):
        raise ClientError("a prefix is up to 30 lower-case letters, digits and inner hyphens")
    try:
        Endpoint(url=url)
    except ValidationError:
        raise ClientError("give an http:// or https:// URL, with no user or fragment") from None

    async def listing(client: "Client") -> tuple[list["Tool"], str]:
        return await tools(client), client.server_info.version if client.server_info else ""

    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        listed, version = await converse(url, headers, DEFAULT_TIMEOUT, listing)
    except SessionError as error:
        raise ClientError(f"cannot list the tools of {url}: {str(error)[:300]}") from None
    imported, taken = Imported(), set[str]()
    for tool in listed:
        try:
            if (slug := _slug(tool.name, 62 - len(prefix))) in taken:
                raise ValueError("an earlier tool has its name")
            taken.add(slug)
            imported.drafts.append(_draft(tool, url, prefix, slug, version))
        except ValidationError as error:
            imported.left_out[tool.name] = explain(error, "spec")
        except ValueError as error:
            imported.left_out[tool.name] = str(error)
    return imported


def _slug(name: str, room: int) -> str:
    """It depends on this name alone, so a new tool does not rename the others."""
    slug = re.sub("[^a-z0-9]+", "-", name.lower()).strip("-")
    if slug == name.replace("_", "-") and 0 < len(slug) <= room:
        return slug
    return f"{slug[: room - 9]}-{hashlib.sha256(name.encode()).hexdigest()[:8]}".lstrip("-")


def _draft(tool: "Tool", url: str, prefix: str, slug: str, version: str) -> Json:
    described = tool.output_schema if (tool.output_schema or {}).get("type") == "object" else None
    if fault := schemas.invalid(tool.input_schema) or schemas.invalid(described):
        raise ValueError(f"a schema is not valid: {fault}")
    given = {
        "version": version[:64] or "unknown",
        "provides": f"{prefix}.{slug}",
        "description": (tool.description or "")[:4096] or None,
        "effects": [f"{prefix}:call"],
        "idempotent": False,
        "verify": [],
        "inputSchema": tool.input_schema,
        "outputSchema": described,
        "executor": {"mcp": {"url": url, "tool": tool.name}},
    }
    CapabilitySpec.parse(given)
    metadata: Json = {"name": f"{prefix}-{slug}"}
    if tool.annotations:
        claims = tool.annotations.model_dump_json(by_alias=True, exclude_none=True)
        metadata["annotations"] = {CLAIMS: claims}
    spec = {name: value for name, value in given.items() if value is not None}
    draft = {"apiVersion": API_VERSION, "kind": "Capability", "metadata": metadata, "spec": spec}
    if len(json.dumps(draft)) > _MAX_DRAFT:
        raise ValueError(f"its draft is over {_MAX_DRAFT >> 10} KiB")
    return draft
