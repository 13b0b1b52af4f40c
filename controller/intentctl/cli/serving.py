"""`intentctl mcp`: the server for agents."""

import typer

app = typer.Typer()
