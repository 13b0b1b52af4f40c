"""`intentctl ui`: the web console."""

import typer

app = typer.Typer()
