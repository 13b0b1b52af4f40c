"""`intentctl sheet`: the operations workbook."""

import typer

app = typer.Typer()
