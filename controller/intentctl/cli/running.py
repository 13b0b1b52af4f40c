"""`intentctl run`: the controller."""

import re
from typing import Annotated

import typer

from intentctl.api import names
from intentctl.cli.options import Context, Kubeconfig, SystemNamespace, explained


def _label(name: str, option: str) -> str:
    if not re.fullmatch(r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", name):
        fault = f"{name!r} is not a name of up to 63 lower-case letters, digits and hyphens"
        raise typer.BadParameter(fault, param_hint=option)
    return name


def _address(text: str) -> tuple[str, int]:
    host, colon, port = text.rpartition(":")
    if not (colon and port.isdecimal() and 0 < int(port) < 65536):
        raise typer.BadParameter(f"{text!r} is not HOST:PORT or :PORT", param_hint="--listen")
    return host.strip("[]"), int(port)


def run(
    kubeconfig: Kubeconfig = None,
    context: Context = None,
    system_namespace: SystemNamespace = names.SYSTEM_NAMESPACE,
    object_store: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="INTENTCTL_OBJECT_STORE",
            help="Where large outputs of capabilities go: s3://BUCKET/PREFIX or file:///PATH.",
        ),
    ] = None,
    listen: Annotated[
        str | None,
        typer.Option(
            metavar="[HOST]:PORT",
            envvar="INTENTCTL_LISTEN",
            help="Serve /healthz, /readyz and /metrics here.",
        ),
    ] = None,
    shard: Annotated[
        str,
        typer.Option(
            metavar="NAME",
            envvar="INTENTCTL_SHARD",
            help=f"Serve the Namespaces labelled {names.SHARD_LABEL}=NAME.",
        ),
    ] = names.DEFAULT_SHARD,
    namespaces: Annotated[
        str | None,
        typer.Option(
            metavar="A,B", envvar="INTENTCTL_NAMESPACES", help="Look for Intents only in these."
        ),
    ] = None,
) -> None:
    """Run the controller.

    It needs the chart installed, and the credentials of the chart's service account. It logs JSON
    to stderr, and runs until SIGTERM. Of several for one shard, one leads and the others stand by.
    """
    from intentctl.operators.settings import Settings

    listed = (_label(name.strip(), "--namespaces") for name in (namespaces or "").split(","))
    settings = Settings(
        kubeconfig,
        context,
        system_namespace,
        object_store,
        _address(listen) if listen else None,
        "" if shard == names.DEFAULT_SHARD else _label(shard, "--shard"),
        tuple(dict.fromkeys(listed)) if namespaces else (),
    )

    from intentctl.cluster.credentials import ConfigError
    from intentctl.operators import process

    with explained(ConfigError):
        process.run(settings)
