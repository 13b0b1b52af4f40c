"""Commands for those who own decisions."""

import sys
from contextlib import redirect_stdout
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from intentctl.cli import prompts
from intentctl.cli.options import Call, Name, Output
from intentctl.client.errors import ClientError


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    YAML = "yaml"


Decision = Annotated[
    str | None, typer.Option(metavar="ID", help="Only this decision, not all that are yours.")
]
Digest = Annotated[
    str | None,
    typer.Option(metavar="SHA256", help="Vote on exactly this pending change, with no prompt."),
]
Comment = Annotated[str | None, typer.Option(help="Kept in the ledger with the vote.")]
Sign = Annotated[
    Path | None,
    typer.Option(
        metavar="KEY",
        exists=True,
        dir_okay=False,
        help="Create nothing; print an Approval signed with this SSH key, to deliver through Git.",
    ),
]
Printed = Annotated[Format, typer.Option("--output", "-o", help="The format; yaml needs --sign.")]


def inbox(
    call: Call,
    everywhere: Annotated[
        bool, typer.Option("--all-namespaces", "-A", help="Look in every namespace.")
    ] = False,
    others: Annotated[
        bool, typer.Option("--all", help="Also list decisions that are not yours, and say why.")
    ] = False,
) -> None:
    """List the decisions that you can decide now."""
    from intentctl.cli.screen import print_json
    from intentctl.cli.views import decision as view
    from intentctl.client import decisions

    found = call.run(lambda session: decisions.inbox(session, everywhere=everywhere))
    listed = [question for question in found if others or not question.not_yours]
    listed.sort(key=lambda question: bool(question.not_yours))
    if call.json:
        print_json(listed)
    else:
        with call.screen().at_once() as screen:
            view.inbox(screen, listed, hidden=len(found) - len(listed))


def approve(
    call: Call,
    name: Name,
    decision: Decision = None,
    digest: Digest = None,
    comment: Comment = None,
    option: Annotated[
        str | None, typer.Option(metavar="ID", help="Your choice, if the decision has options.")
    ] = None,
    answer: Annotated[
        list[str] | None, typer.Option(metavar="ID=VALUE", help="An answer that it asks for.")
    ] = None,
    sign: Sign = None,
    output: Printed = Format.TEXT,
) -> None:
    """Show a pending change and its undo, ask, and approve it."""
    from intentctl.client.answering import pairs

    decide(call, name, decision, digest, comment, sign, output, (option, pairs(answer or ())))


def reject(
    call: Call,
    name: Name,
    decision: Decision = None,
    digest: Digest = None,
    comment: Comment = None,
    sign: Sign = None,
    output: Printed = Format.TEXT,
) -> None:
    """Show a pending change, ask, and reject it, which fails the run."""
    decide(call, name, decision, digest, comment, sign, output, None)


def decide(
    call: Call,
    name: str,
    decision: str | None,
    digest: str | None,
    comment: str | None,
    key: Path | None,
    output: Format,
    choice: tuple[str | None, dict[str, str]] | None,
) -> None:
    """`choice` is an approval's option and answers. Without it, this is a rejection."""
    from intentctl.cli.screen import print_json, print_manifests
    from intentctl.cli.views import decision as view
    from intentctl.client import decisions, signing, voting

    approves = choice is not None
    if output is Format.YAML and not key:
        raise typer.BadParameter("yaml prints a signed Approval; add --sign KEY", param_hint="-o")
    if key or output is Format.JSON:
        call = replace(call, output=Output.JSON)  # words for people go to stderr
    screen, verb = call.screen(), "Approve" if approves else "Reject"
    questions = call.run(
        lambda s: decisions.choose(s, name, decision, digest, approves=approves, signs=bool(key))
    )
    if choice:
        prompts.check_wanted([question.decision for question in questions], *choice)
    casts, manifests, declined = [], [], False
    for question in questions:
        review = call.run(partial(decisions.review, question=question))
        view.review(screen, review)
        screen.say()
        if digest is None:
            advice = f"once you have reviewed it, add --digest {question.decision.digest}"
            if review.actions is None:
                raise ClientError(f"no vote was cast, as the whole change is not shown; {advice}")
            if not screen.can_ask:
                raise ClientError(f"no vote was cast, as there is no terminal to ask on; {advice}")
            if not prompts.confirm(view.prompt(review, verb), err=call.json):
                screen.say("No vote was cast.")
                declined = True
                continue
        stated = voting.statement(question, approves=approves, comment=comment)
        with redirect_stdout(sys.stderr):  # as in prompts.confirm
            stated |= prompts.choice(question.decision, *choice) if choice else {}
        if key:
            signed = signing.sign(question.namespace, stated, key)
            view.signed(screen, question, signed.fingerprint)
            manifests.append(signed.manifest)
            continue
        cast = call.run(partial(voting.vote, question=question, stated=stated))
        view.cast(screen, cast)
        casts.append(cast)
        if cast.counted and not approves:
            break
    if key and output is Format.JSON:
        for manifest in manifests:
            print_json(manifest)
    elif key:
        print_manifests(manifests)
    elif call.json:
        print_json(casts)
    raise typer.Exit(declined or not all(cast.counted for cast in casts))
