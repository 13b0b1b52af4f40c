"""Streamable HTTP. A request acts with its own bearer token, and leaves nothing for the next."""

import ipaddress
import re
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import Receive, Scope, Send

from intentctl.api import names
from intentctl.client.errors import ClientError
from intentctl.client.session import Session
from intentctl.cluster.connection import ApiError, Connection, relay
from intentctl.cluster.credentials import ConfigError
from intentctl.mcp.server import MAX_REQUEST, Context, build

PATH = "/mcp"
_CONNECTIONS = 512
_SESSION = "intentctl.session"
_BEARER = re.compile(r"bearer +([!-~]{1,16384})", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Listener:
    host: str
    port: int
    certificate: str | None = None
    key: str | None = None
    behind_proxy: bool = False
    hosts: Sequence[str] = ()
    origins: Sequence[str] = ()

    def __post_init__(self) -> None:
        try:
            address = ipaddress.ip_address(self.host)
        except ValueError:
            raise ClientError(f"--host takes an IP address, and {self.host!r} is none") from None
        if bool(self.certificate) != bool(self.key):
            raise ClientError("--tls-cert and --tls-key go together")
        if not (address.is_loopback or self.certificate or self.behind_proxy):
            advice = "give --tls-cert and --tls-key, or --behind-tls-proxy"
            raise ClientError(f"on {self.host}, tokens would cross the network in clear; {advice}")
        if address.is_unspecified and not self.hosts:
            raise ClientError("say with --allow-host by which name callers reach this server")

    @property
    def name(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    def security(self) -> TransportSecuritySettings:
        hosts = [self.name, "localhost", *self.hosts]
        return TransportSecuritySettings(
            allowed_hosts=[form for host in hosts for form in (host, f"{host}:*")],
            allowed_origins=list(self.origins),
        )

    def bind(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            bound = socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            raise ClientError(f"cannot listen on {self.name}:{self.port}: {error}") from None
        bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms
        return bound


def _session_of(context: Context) -> Session:
    assert context.request
    session: Session = context.request.scope[_SESSION]
    return session


class Door:
    """Lets a request reach the SDK once the API server has said whose token it bears."""

    def __init__(
        self,
        connect: Callable[[str], Connection],
        security: TransportSecuritySettings,
        namespace: str | None,
        system: str,
    ) -> None:
        self._connect, self._namespace, self._system = connect, namespace, system
        self._security = TransportSecurityMiddleware(security)
        self.manager = StreamableHTTPSessionManager(
            build(_session_of),
            stateless=True,
            json_response=True,
            json_cancel_on_disconnect=True,
            max_request_body_size=MAX_REQUEST,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        admitted = await self._security.validate_request(request) or await self._admit(request)
        if isinstance(admitted, Response):
            await admitted(scope, receive, send)
        else:
            await self.manager.handle_request({**scope, _SESSION: admitted}, receive, send)

    async def _admit(self, request: Request) -> Session | Response:
        if request.scope["path"].rstrip("/") != PATH:
            return PlainTextResponse(f"the server is at {PATH}", 404)
        given = request.headers.getlist("authorization")
        if len(given) != 1 or not (bearer := _BEARER.fullmatch(given[0])):
            return _unauthorised("send a Kubernetes token, as Authorization: Bearer TOKEN")
        connection = self._connect(bearer[1])
        try:
            user = (await Session(connection, None).caller()).username
        except ApiError as error:
            if error.status in (401, 403):
                return _unauthorised("the API server does not accept this token")
            return PlainTextResponse("the API server does not answer", 503)
        own = user.split(":")[2] if user.startswith(names.SERVICE_ACCOUNT_PREFIX) else None
        return Session(connection, self._namespace or own, self._system)


def _unauthorised(why: str) -> Response:
    return PlainTextResponse(why, 401, {"WWW-Authenticate": 'Bearer realm="intentctl"'})


async def serve_http(
    listener: Listener,
    kubeconfig: str | None,
    context: str | None,
    namespace: str | None,
    system: str,
    listening: Callable[[str], None],
) -> None:
    try:
        async with relay(kubeconfig, context) as connect:
            Session(connect(""), namespace, system)  # refuses a bad name now
            door = Door(connect, listener.security(), namespace, system)
            server = uvicorn.Server(_configured(door, listener))
            with listener.bind() as bound:
                scheme = "https" if listener.certificate else "http"
                listening(f"{scheme}://{listener.name}:{bound.getsockname()[1]}{PATH}")
                async with door.manager.run():
                    await server.serve([bound])
    except ConfigError as error:
        raise ClientError(f"{error}; name a cluster with KUBECONFIG or --kubeconfig") from None


def _configured(door: Door, listener: Listener) -> uvicorn.Config:
    config = uvicorn.Config(
        door,
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
        access_log=False,  # a careless client may put its token in the URL
        log_config=None,
        limit_concurrency=_CONNECTIONS,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
        ssl_certfile=listener.certificate,
        ssl_keyfile=listener.key,
    )
    try:
        config.load()
    except OSError as error:
        raise ClientError(f"cannot use --tls-cert and --tls-key: {error}") from None
    return config
