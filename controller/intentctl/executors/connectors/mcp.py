"""mcp: one call of one tool. MCP has no lookup, and a tool's failure promises nothing."""

import asyncio
import importlib
from typing import TYPE_CHECKING, cast

from intentctl.api.base import Json
from intentctl.api.names import GROUP
from intentctl.engine.messages import Answer, Reply
from intentctl.executors.connectors.protocol import Connector, Errand
from intentctl.executors.connectors.wire import DEFAULT_TIMEOUT

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult, RequestParamsMeta

NO_SDK = "MCP needs an extra that is not installed: pip install 'intent-controller[mcp]'"


class Mcp(Connector):
    async def start(self, errand: Errand) -> Answer:
        try:  # the first import takes about a second
            await asyncio.to_thread(importlib.import_module, f"{__package__}.mcp_session")
        except ImportError:
            return Answer(Reply.FAILED, NO_SDK)
        from intentctl.executors.connectors.mcp_session import SessionError, converse, tools

        endpoint, sent = errand.offer.spec.executor.mcp, False
        assert endpoint

        async def progress(progress: float, total: float | None, message: str | None) -> None:
            errand.progress(message or f"{progress:g}" + (f" of {total:g}" if total else ""))

        async def talk(client: "Client") -> Answer:
            nonlocal sent
            # The listing also tells the SDK which arguments the server wants in headers.
            if all(tool.name != endpoint.tool for tool in await tools(client)):
                return Answer(Reply.FAILED, f"the server has no tool {endpoint.tool}")
            errand.require_lease()  # the handshake may have outlasted it
            sent = True
            # Client.call_tool sends the call again if the server asks it to; this does not.
            result = await client.session.call_tool(
                endpoint.tool,
                errand.inputs,
                progress_callback=progress,
                meta=cast("RequestParamsMeta", {f"{GROUP}/invocation": errand.invocation}),
            )
            evidence = {"tool": endpoint.tool, "protocol": client.protocol_version}
            if info := client.server_info:
                evidence["server"] = f"{info.name} {info.version}".strip()
            return _answer(result, evidence, pure=errand.offer.pure)

        headers = await errand.headers(endpoint.credential)
        try:
            return await converse(endpoint.url, headers, endpoint.timeout or DEFAULT_TIMEOUT, talk)
        except SessionError as error:
            return Answer(Reply.UNKNOWN if sent else Reply.FAILED, str(error), error.passing)


def _answer(result: "CallToolResult", evidence: Json, *, pure: bool) -> Answer:
    text = "\n".join(block.text for block in result.content if block.type == "text")
    if result.is_error:
        return Answer(
            Reply.FAILED, f"the tool failed: {text}", doubtful=not pure, evidence=evidence
        )
    if isinstance(structured := result.structured_content, dict):
        return Answer(Reply.DONE, outputs=structured, evidence=evidence)
    outputs: Json = {"text": text} | ({} if structured is None else {"result": structured})
    if others := [block for block in result.content if block.type != "text"]:
        outputs["content"] = [
            block.model_dump(mode="json", by_alias=True, exclude_none=True) for block in others
        ]
    return Answer(Reply.DONE, outputs=outputs, evidence=evidence)
