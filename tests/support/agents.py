"""The MCP SDK's own client, made synchronous, on each way to the server."""

import json
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import httpx2
import yaml
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from intentctl.client.session import open_session
from intentctl.mcp.server import build
from tests.support.api import eventually

COMMAND = [sys.executable, "-m", "intentctl", "mcp"]


class Agent:
    """`agent.get_intent(name=...)` gives the answer, and `agent.refused(tool, ...)` a refusal."""

    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def answer(self, tool, **arguments):
        """Whether it is a refusal or not."""
        return self._portal.call(self._client.call_tool, tool, arguments).structured_content

    def call(self, tool, failing=False, **arguments):
        result = self._portal.call(self._client.call_tool, tool, arguments)
        assert result.is_error == failing, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def refused(self, tool, **arguments):
        return self.call(tool, failing=True, **arguments)["refusals"][0]

    def __getattr__(self, tool):
        return lambda **arguments: self.call(tool, **arguments)


@contextmanager
def _agent(connecting):
    with start_blocking_portal() as portal:
        connected = portal.wrap_async_context_manager(connecting)
        client = connected.__enter__()
        try:
            yield Agent(portal, client)
        finally:
            connected.__exit__(None, None, None)  # or a failed assertion is buried in groups


def token(team, account="agent"):
    return team.admin.token(account)


def kubeconfig(stack, file, user, namespace=None, **cluster):
    config = yaml.safe_load(stack.kubeconfig.read_text())
    config["users"][0]["user"] = user
    config["clusters"][0]["cluster"] |= cluster
    config["contexts"][0]["context"]["namespace"] = namespace
    file.write_text(yaml.safe_dump(config))
    return str(file)


def in_process(who):
    @asynccontextmanager
    async def connecting():
        cluster = str(who.stack.kubeconfig), None, who.namespace, who.user, who.groups
        async with open_session(*cluster) as session, Client(build(lambda _: session)) as client:
            yield client

    return _agent(connecting())


def over_stdio(environment):
    return _agent(
        Client(StdioServerParameters(command=COMMAND[0], args=COMMAND[1:], env=environment))
    )


def over_http(url, bearer, verify=True, **options):
    @asynccontextmanager
    async def connecting():
        headers = {"Authorization": f"Bearer {bearer}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=90, verify=verify) as http,
            Client(streamable_http_client(url, http_client=http), **options) as client,
        ):
            yield client

    return _agent(connecting())


@contextmanager
def listening(config, log, *flags):
    """Yields the server's URL."""
    command = [*COMMAND, "--http", "--port", "0", "--kubeconfig", config, *flags]
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as server:
        try:
            eventually(lambda: "/mcp\n" in log.read_text() or server.poll() is not None, 90)
            assert log.read_text().startswith("listening on "), log.read_text()
            yield log.read_text().split()[2]
        finally:
            server.terminate()
