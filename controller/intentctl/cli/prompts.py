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


def ask(prompts: Iterable["Prompt"], how: str) -> dict[str, str]:
    """`how` is the way to give an answer with no terminal, with {} for the question's id."""
    from intentctl.cli.screen import printable
    from intentctl.client.answering import value_of

    given = {}
    for prompt in prompts:
        kind = " | ".join(prompt.choices) if prompt.choices else prompt.type or "string"
        question = printable(f"{prompt.question} ({kind})")
        if not sys.stdin.isatty():
            raise ClientError(f"{question} needs an answer: add {how.format(prompt.id)}")
        while prompt.id not in given:
            try:
                value_of(prompt, text := typer.prompt(question, err=True))
                given[prompt.id] = text
            except ClientError as error:
                typer.echo(printable(str(error)), err=True)
    return given


def choice(pending: "PendingDecision", option: str | None, given: dict[str, str]) -> dict[str, Any]:
    """The option and the answers that an approval of this decision must state."""
    from intentctl.api.answers import Prompt
    from intentctl.client.answering import meant, typed

    stated: dict[str, Any] = {}
    if pending.options:
        which = [
            Prompt(id="option", question="Which option?", choices=[o.id for o in pending.options])
        ]
        stated |= typed(which, {"option": option} if option else ask(which, "--option ID"))
    if pending.answers:
        own = {prompt.id for prompt in pending.answers}
        answers = typed(pending.answers, {k: v for k, v in given.items() if meant(k, own) in own})
        missing = [prompt for prompt in pending.answers if prompt.id not in answers]
        stated["answers"] = answers | typed(missing, ask(missing, "--answer {}=VALUE"))
    return stated


def check_wanted(
    pending: "list[PendingDecision]", option: str | None, given: dict[str, str]
) -> None:
    """A choice that no decision takes must not pass as if it had been made."""
    from intentctl.client.answering import typed

    for flag, stated, wanted in (
        ("--option", option, any(one.options for one in pending)),
        ("--answer", given, any(one.answers for one in pending)),
    ):
        if stated and not wanted:
            asked = ", ".join(one.id for one in pending)
            raise ClientError(f"no vote was cast, as decision {asked} takes no {flag}")
    typed((prompt for one in pending for prompt in one.answers or ()), given)


def confirm(question: str, *, err: bool) -> bool:
    """What was typed before the change was shown is not an answer to it."""
    import termios

    termios.tcflush(sys.stdin, termios.TCIFLUSH)
    with redirect_stdout(sys.stderr if err else sys.stdout):  # the prompt's last space goes there
        return typer.confirm(question, default=False)
