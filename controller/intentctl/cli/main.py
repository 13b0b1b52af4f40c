"""The command tree. Commands import what they need when they run, so that --help is quick."""

import typer

from intentctl.api import names
from intentctl.cli import dev

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
app.add_typer(dev.app, name="dev")


@app.command()
def run(
    kubeconfig: str | None = None,
    context: str | None = None,
    system_namespace: str = names.SYSTEM_NAMESPACE,
) -> None:
    """Run the controller."""
    from intentctl.operators import process

    process.run(kubeconfig, context, system_namespace)


def main() -> None:
    app()
