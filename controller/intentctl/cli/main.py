"""The command tree. Commands import what they need when they run, so that --help is quick."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from intentctl.api import names
from intentctl.cli import auditing, authoring, calling, capability, deciding, dev, keeping, watching
from intentctl.cli.options import Context, Kubeconfig, SystemNamespace, client_command, explained

app = typer.Typer(
    help="Change a cluster through Intents: see the exact change, approve it, and keep it true.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

for _command in (
    authoring.wrap,
    authoring.plan,
    authoring.apply,
    watching.status,
    deciding.inbox,
    deciding.approve,
    deciding.reject,
    authoring.answer,
    calling.explain,
    calling.resolve,
    authoring.propose,
    authoring.pause,
    authoring.resume,
    authoring.retry,
    authoring.revoke,
    auditing.history,
    auditing.diff,
    auditing.verify,
    auditing.export,
    auditing.attest,
    keeping.keys,
    keeping.archive,
    keeping.prune,
):
    app.command()(client_command(_command))
app.add_typer(capability.app, name="capability")
app.command()(dev.demo)
app.add_typer(dev.app, name="dev")


@app.command()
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


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as kubectl does, whatever the locale
    as_plugin = Path(sys.argv[0]).name == "kubectl-intent"
    app(prog_name="kubectl intent" if as_plugin else "intentctl")
