"""`intentctl draft`: a sentence to candidate Intents."""

import typer

app = typer.Typer()
