"""Commands that draft Capabilities. They need no cluster."""

from typing import Annotated

import typer

from intentctl.cli.options import Output, OutputOption, explained
from intentctl.client.errors import ClientError

app = typer.Typer(help="Draft Capabilities.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def import_mcp(
    url: Annotated[str, typer.Argument(metavar="URL", help="A streamable HTTP endpoint.")],
    prefix: Annotated[
        str, typer.Option(metavar="NAME", help="Begins each name, outcome and effect.")
    ] = "mcp",
    token_file: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Holds a bearer token for the server; - is stdin."),
    ] = None,
    output: OutputOption = Output.TEXT,
) -> None:
    """Print a draft Capability for each tool of an MCP server.

    Whatever the server claims, each has effects, is not idempotent and cannot be undone. None is
    chosen until you write its validators.
    """
    import asyncio

    from intentctl.cli.screen import Screen, count, print_manifests
    from intentctl.client import given, importing

    screen = Screen(stderr=True)
    with explained(ClientError):
        token = given.text(token_file).strip() if token_file else None
        imported = asyncio.run(importing.import_mcp(url, prefix, token))
        for name, why in imported.left_out.items():
            screen.say(("left out: ", "yellow"), f"{name[:100]}: {why}")
        if not imported.drafts:
            raise ClientError(f"{url} has no tool to draft")
    print_manifests(imported.drafts, as_json=output is Output.JSON)
    drafted = count(len(imported.drafts), "draft")
    screen.say(f"{drafted}. Review each, and write its spec.verify: until then it is never chosen.")
