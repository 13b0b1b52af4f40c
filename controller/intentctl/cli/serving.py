"""`intentctl mcp`: the server for agents."""

from importlib.util import find_spec
from typing import Annotated

import typer

from intentctl.api import names
from intentctl.cli.options import Call, Context, Kubeconfig, SystemNamespace, explained
from intentctl.client.errors import ClientError

app = typer.Typer()

_HOST, _PORT = "127.0.0.1", 8811


@app.command()
def mcp(
    namespace: Annotated[
        str | None,
        typer.Option("--namespace", "-n", metavar="NAME", help="For calls that name none."),
    ] = None,
    kubeconfig: Kubeconfig = None,
    context: Context = None,
    user: Annotated[
        str | None, typer.Option("--as", metavar="USER", help="A user to impersonate, on stdio.")
    ] = None,
    groups: Annotated[
        list[str] | None,
        typer.Option("--as-group", metavar="GROUP", help="A group to impersonate. Repeatable."),
    ] = None,
    system_namespace: SystemNamespace = names.SYSTEM_NAMESPACE,
    http: Annotated[
        bool, typer.Option("--http", help="Serve HTTP. Each request brings its own token.")
    ] = False,
    host: Annotated[str, typer.Option(metavar="IP", help="Where to listen.")] = _HOST,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = _PORT,
    tls_cert: Annotated[
        str | None, typer.Option(metavar="FILE", help="Serve HTTPS with this PEM certificate.")
    ] = None,
    tls_key: Annotated[str | None, typer.Option(metavar="FILE", help="Its key.")] = None,
    behind_tls_proxy: Annotated[
        bool, typer.Option("--behind-tls-proxy", help="State that a proxy provides TLS.")
    ] = False,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name by which callers reach it. Repeatable."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="An Origin header to accept. Repeatable."),
    ] = None,
) -> None:
    """Serve agents over MCP, on stdio or HTTP, with the caller's own rights. No tool approves."""
    listen = host, port, tls_cert, tls_key, behind_tls_proxy, allow_host or (), allow_origin or ()
    if not http and listen != (_HOST, _PORT, None, None, False, (), ()):
        raise typer.BadParameter("the options for listening need --http")
    if http and (user or groups):
        raise typer.BadParameter("over HTTP each caller acts as their token; leave out --as")
    with explained(ClientError):
        if not find_spec("mcp"):
            raise ClientError("this needs the MCP SDK: pip install 'intent-controller[mcp]'")
        if not http:
            from intentctl.mcp.server import serve_stdio

            Call(
                namespace,
                kubeconfig=kubeconfig,
                context=context,
                user=user,
                groups=groups,
                system_namespace=system_namespace,
            ).run(serve_stdio)
            return
        import asyncio

        from intentctl.mcp.http import Listener, serve_http

        def listening(url: str) -> None:
            typer.echo(f"listening on {url}", err=True)

        cluster = kubeconfig, context, namespace, system_namespace
        asyncio.run(serve_http(Listener(*listen), *cluster, listening))
