"""`intentctl run`: the controller."""

from typing import Annotated

import typer

from intentctl.api import names
from intentctl.cli.options import Context, Kubeconfig, SystemNamespace, explained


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
) -> None:
    """Run the controller.

    It needs the chart installed, and the credentials of the chart's service account. It logs JSON
    to stderr, opens no port, and runs until SIGTERM. Run only one for a cluster.
    """
    from intentctl.cluster.connection import ConfigError
    from intentctl.operators import process

    with explained(ConfigError):
        process.run(kubeconfig, context, system_namespace, object_store)
