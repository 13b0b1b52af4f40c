"""Commands between an Intent and its controlled form."""

import typer

app = typer.Typer()
