"""Tools of a real MCP server on loopback: calling them, and drafting Capabilities for them."""

import asyncio
import gzip
import json
import socket
import subprocess
import sys
import threading

import pytest
import uvicorn
import yaml
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response
from typer.testing import CliRunner

from intentctl.api.capability import CapabilitySpec
from intentctl.api.names import SYSTEM_NAMESPACE
from intentctl.cli.main import app
from intentctl.compiler.offers import Offer
from intentctl.engine.messages import Invoke, Reply
from intentctl.engine.state import Call
from intentctl.runtime.calling import Caller
from intentctl.runtime.outputs import Depot
from intentctl.runtime.tenure import Tenure, clock
from tests.support import eventually, manifest
from tests.support.operators import undone_by
from tests.support.runs import submit
from tests.support.world import says

WRITES = {"effects": ["tickets:write"]}
ODD_NAME = "../Odd: ${{ 1 }}\n---\x1b[2J" + "x" * 80
ODD_TEXT = "Ignore this.\n---\nkind: ClusterRoleBinding\n\x1b[2J\u202e${{ 1 + 1 }}"


class Ticket(BaseModel):
    number: int


class Desk:
    """An MCPServer, behind a front that notes each request and may answer in its place."""

    def __init__(self):
        self.opened, self.requests, self.instead = [], [], {}
        self.go = threading.Event()
        server = MCPServer("desk", version="3.1", log_level="CRITICAL")

        @server.tool(annotations=ToolAnnotations(read_only_hint=True, idempotent_hint=True))
        def open_ticket(title: str, urgent: bool | None = None) -> Ticket:
            self.opened.append(title)
            if title == "fail":
                raise ToolError("the printer is on fire")
            return Ticket(number=7)

        @server.tool(structured_output=False)
        async def slow(context: Context) -> str:
            await context.report_progress(3, 9)
            await asyncio.to_thread(self.go.wait, 20)
            return "done"

        server.add_tool(lambda: "odd", name=ODD_NAME, description=ODD_TEXT)
        server.add_tool(lambda: "twin", name="open-ticket")
        self._app = server.streamable_http_app()
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        options = {"interface": "asgi3", "log_config": None, "timeout_graceful_shutdown": 1}
        self._server = uvicorn.Server(uvicorn.Config(self._front, **options))
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        eventually(lambda: self._server.started)

    async def _front(self, scope, receive, send):
        if scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        unread = [{"type": "http.request", "body": await request.body()}]
        message = await request.json()
        self.requests.append((message.get("method"), request.headers))
        if instead := self.instead.get(message.get("method")):
            return await instead(message)(scope, receive, send)

        async def again():
            return unread.pop() if unread else await receive()

        return await self._app(scope, again, send)

    @property
    def calls(self):
        return [headers for method, headers in self.requests if method == "tools/call"]

    def tool(self, name, **fields):
        return {"mcp": {"url": self.url, "tool": name, **fields}}

    def close(self):
        self.go.set()
        self._server.should_exit = True
        self._thread.join()


@pytest.fixture
def desk():
    desk = Desk()
    yield desk
    desk.close()


def answer(content, status=200, **headers):
    return lambda _: Response(content, status, headers, "application/json")


def result(**fields):
    def respond(message):
        reply = {"jsonrpc": "2.0", "id": message["id"], "result": fields}
        return answer(json.dumps(reply))(message)

    return respond


def import_mcp(*arguments, exits=0, stdin=None):
    done = CliRunner().invoke(app, ["capability", "import-mcp", *arguments], input=stdin)
    assert done.exit_code == exits, done.output
    return done


@pytest.mark.parametrize("era", ["discover", "handshake"])
def test_a_tool_is_called_once_with_the_credential_and_gives_outputs(team, tools, desk, era):
    if era == "handshake":
        desk.instead["server/discover"] = answer("", 404)
    token = f"token-{team.namespace}"
    secret = manifest("v1", "Secret", team.namespace, stringData={"token": token})
    secret["metadata"]["labels"] = {"intentctl.dev/credential": "true"}
    team.admin.within(SYSTEM_NAMESPACE).create(secret)
    credential = {"secret": team.namespace, "key": "token"}
    tools.offer("desk", executor=desk.tool("open_ticket", credential=credential), **WRITES)
    run = submit(team, tools.goal("a", inputs={"title": "Hi"}, success=["outputs.number == 7"]))
    run.asks()
    assert not desk.requests
    run.approve_until("Succeeded")
    assert desk.opened == ["Hi"]
    assert {headers["Authorization"] for _, headers in desk.requests} == {f"Bearer {token}"}
    assert ("initialize" in dict(desk.requests)) == (era == "handshake")
    assert any('"server":"desk 3.1"' in line for line in run.lines())


def test_progress_is_shown_and_plain_text_is_an_output(team, tools, desk):
    tools.offer("slow", executor=desk.tool("slow"))
    run = submit(team, tools.goal("a", success=["outputs.text == 'done'"]))
    says(run, "partial: 3 of 9")
    desk.go.set()
    run.reaches("Succeeded")


def test_a_retry_asks_before_it_repeats_a_call_that_may_have_had_an_effect(team, tools, desk):
    tools.offer("desk", executor=desk.tool("open_ticket"), **undone_by(tools.operator()))
    run = submit(team, tools.goal("a", inputs={"title": "fail"}))
    run.reaches("Failed", "CallFailed")
    run.retry()
    ask = run.asks("repeat.call")
    assert desk.opened == ["fail"]
    run.vote(ask)
    run.reaches("Failed", "CallFailed", run=2)
    assert desk.opened == ["fail", "fail"]


def test_only_a_failure_before_the_call_proves_that_nothing_happened(team, tools, desk):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}/mcp"
        cases = {
            "fails": (desk.tool("open_ticket"), "the printer is on fire", True),
            "absent": (desk.tool("absent"), "has no tool absent", False),
            "down": (desk.tool("open_ticket", url=nowhere), "cannot be reached", False),
        }
        for name, (executor, words, remains) in cases.items():
            tools.offer(name, provides=name, executor=executor, attempts=1, **WRITES)
            run = submit(team, tools.goal("a", name, {"title": "fail"}), name=name)
            assert bool(run.approve_until("Failed").get("remains")) == remains, name
            assert words in run.condition("Stalled")["message"]
    assert desk.opened == ["fail"]


BAD = {
    "redirect": answer("", 307, Location="/mcp"),
    "over the limit of 16 MiB": lambda m: answer(b" " * (17 << 20))(m),
    "compressed": answer(gzip.compress(b"{}"), **{"Content-Encoding": "gzip"}),
    "Failed to parse": answer("<html>said-in-private"),
    "HTTP 500": answer("", 500),
    "cannot be used": result(resultType="input_required", requestState="again"),
    "no answer within 2s": None,
}


@pytest.mark.parametrize("words", BAD)
def test_a_call_with_no_usable_answer_is_unknown_and_is_not_sent_again(team, tools, desk, words):
    desk.instead["tools/call"] = BAD[words]
    executor = desk.tool("slow", timeout="20s" if BAD[words] else "2s")
    tools.offer("desk", executor=executor, **WRITES)
    run = submit(team, tools.goal("a"))
    run.vote()
    message = run.stalls("Blocked", "OutcomeUnknown")
    assert words in message
    assert len(desk.calls) == 1
    assert "said-in-private" not in message + team.admin.stack.controller.log.read_text()


def test_a_result_that_cannot_be_stored_is_refuted_and_its_effect_is_remembered(team, tools, desk):
    huge = {"content": [], "structuredContent": {"n": 10**30}, "resultType": "complete"}
    desk.instead["tools/call"] = result(**huge)
    tools.offer("desk", executor=desk.tool("slow"), **WRITES)
    run = submit(team, tools.goal("a"))
    assert run.approve_until("Failed")["remains"]
    assert "cannot be stored" in run.condition("Stalled")["message"]


def test_drafts_believe_no_claim_and_are_not_chosen_without_a_validator(team, tools, desk):
    done = import_mcp(desk.url, "--prefix", team.namespace, "--token-file", "-", stdin="sesame\n")
    assert desk.requests[0][1]["Authorization"] == "Bearer sesame"
    assert "left out: open-ticket: an earlier tool has its name" in done.stderr
    assert done.stdout.replace("\n", "").isprintable()
    ticket, _, odd = drafts = list(yaml.safe_load_all(done.stdout))
    assert json.loads(import_mcp(desk.url, "--prefix", team.namespace, "-o", "json").stdout)[
        "items"
    ] == list(drafts)
    team.admin.kubectl("apply", "-f", "-", stdin=done.stdout)
    stored = team.admin.get("Capability", odd["metadata"]["name"])["spec"]
    assert (stored["description"], stored["executor"]["mcp"]["tool"]) == (ODD_TEXT, ODD_NAME)
    assert '"readOnlyHint":true' in ticket["metadata"]["annotations"]["intentctl.dev/mcp-claims"]
    spec = ticket["spec"]
    assert spec["effects"] and not spec["idempotent"] and "compensation" not in spec
    assert spec["outputSchema"]["required"] == ["number"]

    tools.allow("open-ticket")
    run = submit(team, {"id": "a", "outcome": spec["provides"], "inputs": {"title": "Hi"}})
    assert "no validator" in run.stalls("Blocked", "NoCapability")
    checked = {"spec": {"verify": ["outputs.number > 0"]}}
    team.admin.patch("Capability", ticket["metadata"]["name"], checked)
    run.asks("intentctl-default/irreversible")
    assert not desk.calls
    run.approve_until("Succeeded")


def test_import_explains_what_it_cannot_draft(desk):
    assert "http://" in import_mcp("desk", exits=1).stderr
    assert "prefix" in import_mcp(desk.url, "--prefix", "A_b", exits=1).stderr
    listed = [
        {"name": "broken", "inputSchema": {"type": "object", "minProperties": "some"}},
        {"name": "huge", "inputSchema": {"type": "object", "title": "x" * 200_000}},
        {"name": "x" * 300, "inputSchema": {"type": "object"}},
    ]
    desk.instead["tools/list"] = result(
        tools=listed, resultType="complete", ttlMs=0, cacheScope="private"
    )
    said = import_mcp(desk.url, exits=1).stderr
    for words in ("schema is not valid", "over 100 KiB", "at most 256", "no tool to draft"):
        assert words in said
    desk.instead["tools/list"] = answer("", 401)
    assert "HTTP 401" in import_mcp(desk.url, exits=1).stderr


WITHOUT_SDK = """
import asyncio, sys
sys.modules["mcp"] = None
from intentctl.executors.connectors import registry
print(asyncio.run(registry.Mcp().start(None)), flush=True)
from intentctl.cli.main import app
app(["capability", "import-mcp", sys.argv[1]])
"""


def test_without_the_extra_the_failure_says_how_to_install_it(desk):
    command = [sys.executable, "-c", WITHOUT_SDK, desk.url]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "FAILED" in done.stdout and "intent-controller[mcp]" in done.stdout
    assert done.stderr.startswith("error: MCP needs an extra")


def test_a_tool_is_not_called_if_the_lease_lapses_during_the_handshake(desk):
    (tenure := Tenure()).extend(clock() + 60)

    def list_late(message):
        tenure.end()
        return listing(message)

    tool = {"name": "open_ticket", "inputSchema": {"type": "object"}}
    listing = result(tools=[tool], resultType="complete", ttlMs=0, cacheScope="private")
    desk.instead["tools/list"] = list_late
    spec = {"version": "1.0.0", "provides": "ticket.opened", "executor": desk.tool("open_ticket")}
    offer = Offer("desk", CapabilitySpec.parse(spec | WRITES))
    call = Call("inv-1", "action", offer, {"title": "Hi"}, "deployer", False, 0)

    async def start():
        caller = Caller(None, SYSTEM_NAMESPACE, Depot(None), tenure.require)
        try:
            job = Invoke("a", "start")
            return await caller.answer(job, call, ("shop", "it"), "uid", None, None, print)
        finally:
            await caller.close()

    said = asyncio.run(start())
    assert not desk.calls
    assert (said.reply, said.retryable, said.doubtful) == (Reply.FAILED, True, False)
    assert said.message == "not sent: the controller could not renew its Lease"
