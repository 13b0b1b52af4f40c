"""Answers from the command line, or else from the person at the terminal."""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

import typer

from intentctl.client.errors import ClientError

if TYPE_CHECKING:
    from intentctl.api.answers import Prompt
    from intentctl.api.status import PendingDecision


def pairs(written: Iterable[str] | None) -> dict[str, str]:
    found = {}
    for item in written or ():
        name, equals, value = item.partition("=")
        if not equals:
            raise ClientError(f"an answer is written ID=VALUE, and {item!r} is not")
        found[name] = value
    return found


def ask(prompts: Iterable["Prompt"], how: str) -> dict[str, str]:
    """`how` is the way to give an answer with no terminal, with {} for the question's id."""
    from intentctl.cli.screen import printable

    given = {}
    for prompt in prompts:
        kind = " | ".join(prompt.choices) if prompt.choices else prompt.type or "string"
        question = printable(f"{prompt.question} ({kind})")
        if not sys.stdin.isatty():
            raise ClientError(f"{question} needs an answer: add {how.format(prompt.id)}")
        while fault := prompt.fault(prompt.read(text := typer.prompt(question, err=True))):
            typer.echo(printable(fault), err=True)
        given[prompt.id] = text
    return given


def choice(pending: "PendingDecision", option: str | None, given: dict[str, str]) -> dict[str, Any]:
    """The option and the answers that an approval of this decision must state."""
    from intentctl.api.answers import Prompt
    from intentctl.client.answering import typed

    stated: dict[str, Any] = {}
    if pending.options:
        which = [
            Prompt(id="option", question="Which option?", choices=[o.id for o in pending.options])
        ]
        stated |= typed(which, {"option": option} if option else ask(which, "--option ID"))
    if pending.answers:
        missing = [prompt for prompt in pending.answers if prompt.id not in given]
        stated["answers"] = typed(pending.answers, given | ask(missing, "--answer {}=VALUE"))
    return stated


def confirm(question: str, *, err: bool) -> bool:
    """What was typed before the change was shown is not an answer to it."""
    import termios

    termios.tcflush(sys.stdin, termios.TCIFLUSH)
    with redirect_stdout(sys.stderr if err else sys.stdout):  # the prompt's last space goes there
        return typer.confirm(question, default=False)
