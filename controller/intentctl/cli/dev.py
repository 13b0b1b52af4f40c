"""`intentctl dev`: a real local cluster, without Docker."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from intentctl.cli.browsing import Browser, offered
from intentctl.client.errors import ClientError

app = typer.Typer(help="Run a real local cluster, without Docker.", no_args_is_help=True)

Directory = Annotated[
    Path, typer.Option("--dir", help="Where the stack keeps its data, credentials and logs.")
]


def _say(message: str) -> None:
    typer.echo(message, err=True)


@contextmanager
def _explained() -> Iterator[None]:
    from intentctl.dev.errors import StackError

    try:
        yield
    except (StackError, ClientError, OSError) as error:
        _say(f"error: {error}")
        raise typer.Exit(1) from None


@app.command()
def up(
    directory: Directory = Path(".dev"),
    controller: Annotated[bool, typer.Option(help="Start the controller too.")] = True,
    kubernetes: Annotated[
        str | None, typer.Option(help="The Kubernetes version of a new stack, such as 1.31.4.")
    ] = None,
    audit: Annotated[
        bool, typer.Option("--audit", help="Log every API request to logs/audit.log.")
    ] = False,
) -> None:
    """Start etcd, kube-apiserver, kube-controller-manager and the controller on loopback."""
    from intentctl.dev.stack import Stack

    stack = Stack(directory, kubernetes=kubernetes, audit=audit, report=_say)
    with _explained():
        stack.up(controller=controller)
    _say("The stack is ready." + " To use it:" * sys.stdout.isatty())
    typer.echo(f"export KUBECONFIG={shlex.quote(str(stack.kubeconfig))}")
    typer.echo(f'export PATH={shlex.quote(str(stack.kubectl.parent))}:"$PATH"')


@app.command()
def down(directory: Directory = Path(".dev")) -> None:
    """Stop the stack. Its data stays for the next `up`; delete the directory to start afresh."""
    from intentctl.dev.stack import Stack

    with _explained():
        stopped = Stack(directory).down()
    _say("The stack is stopped." if stopped else f"No stack is running in {directory}.")


def demo(
    ui: Annotated[
        bool, typer.Option("--ui", help="Cast the vote yourself, in the web console.")
    ] = False,
    browser: Browser = True,
) -> None:
    """Play one gated release on a temporary local cluster."""
    from intentctl.dev import demo

    @contextmanager
    def console(kubeconfig: Path, namespace: str, user: str, group: str) -> Iterator[str]:
        from intentctl.client.session import open_session
        from intentctl.console.launching import in_background

        opening = open_session(str(kubeconfig), None, namespace, user, [group])
        with in_background(opening) as link, offered(link, browser=browser):
            yield link

    if not (ui or browser):
        raise typer.BadParameter("it needs --ui", param_hint="--no-browser")
    with _explained():
        demo.play(typer.secho, console if ui else None)
