"""`intentctl graph`: the tasks of an Intent as Mermaid or DOT."""

import typer

app = typer.Typer()
