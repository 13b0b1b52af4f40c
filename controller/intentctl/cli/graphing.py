"""`intentctl graph`: the tasks of an Intent as Mermaid or DOT."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from intentctl.cli.options import Call, client_command, warn
from intentctl.client.errors import ClientError

if TYPE_CHECKING:
    from intentctl.client.knowledge.outlines import Outline

app = typer.Typer()


class Format(StrEnum):
    MERMAID = "mermaid"
    DOT = "dot"
    JSON = "json"


@app.command()
@client_command
def graph(
    call: Call,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="An Intent in the cluster.")
    ] = None,
    files: Annotated[
        list[str] | None,
        typer.Option("--filename", "-f", metavar="PATH", help="One Intent, or - for stdin."),
    ] = None,
    output: Annotated[
        Format, typer.Option("--output", "-o", case_sensitive=False, help="The format.")
    ] = Format.MERMAID,
) -> None:
    """Print an Intent's tasks and decisions as a Mermaid or Graphviz diagram."""
    if bool(name) == bool(files):
        raise typer.BadParameter("give either an Intent's NAME or -f PATH")
    from intentctl.cli.screen import print_json
    from intentctl.cli.views import diagram
    from intentctl.client.knowledge import outlines

    outline = call.run(lambda s: outlines.task_graph(s, name)) if name else _of(call, files or [])
    warn([f"not shown: {gap}" for gap in outline.unread])
    if output is Format.JSON:
        print_json(outline)
    elif output is Format.DOT:
        print(diagram.dot(outline), flush=True)
    else:
        print(text := diagram.mermaid(outline), flush=True)
        if not diagram.fits_mermaid(outline, text):
            limits = f"{diagram.MERMAID_EDGES} edges or {diagram.MERMAID_CHARACTERS:,} characters"
            warn([f"by default Mermaid draws no more than {limits}; try -o dot"])


def _of(call: Call, files: list[str]) -> "Outline":
    from intentctl.client.files import read_with_bundles
    from intentctl.client.knowledge import outlines

    (manifest, *others), parts = read_with_bundles(files)
    if others:
        raise ClientError(f"graph takes one Intent at a time, and the input has {len(others) + 1}")
    return outlines.written(manifest, call.namespace) or call.run(
        lambda session: outlines.expanded(session, manifest, parts)
    )
