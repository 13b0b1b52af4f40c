"""Candidates, and the choice between them."""

import sys

import typer

from intentctl.api.draft import Candidate, Choice, Drafts
from intentctl.cli.exits import Status, StatusError
from intentctl.cli.screen import Screen


def show(screen: Screen, drafts: Drafts) -> None:
    for note in drafts.notes or ():
        screen.say(note, lead=("note: ", "yellow"), hang="  ")
    for candidate in drafts.candidates:
        undo = "may be irreversible" if candidate.irreversible else "can be undone"
        stake = "changes nothing" if candidate.risk == "None" else f"risk {candidate.risk}, {undo}"
        screen.say((f"Candidate {candidate.id}", "bold"), f"  ({stake})")
        for line in candidate.summary:
            screen.say(line, lead="  ")
        for assumed in candidate.spec.get("assumptions", ()):
            why = f" ({assumed['reason']})" if assumed.get("reason") else ""
            screen.say("Assumes: ", assumed["statement"], (why, "dim"), lead="  ")
        screen.say("May: ", "; ".join(candidate.permissions) or "nothing", lead="  ")
        if candidate.cautions:
            screen.say(("Take care: ", "yellow"), "; ".join(candidate.cautions), lead="  ")
        screen.say()
    if drafts.approval_predicted is not None:
        guess = "likely" if drafts.approval_predicted else "unlikely"
        screen.say(f"Prediction: it is {guess} to need approval. Only intentctl plan can tell.")


def choose(screen: Screen, drafts: Drafts, pick: str | None, *, prompt: bool) -> Candidate:
    """Raises StatusError if there is none, or if a question stays unanswered."""
    left = {candidate.id: candidate for candidate in drafts.candidates}
    if not left:
        raise StatusError("there is no candidate", Status.FAULT)
    if pick is not None:
        if pick not in left:
            raise StatusError(f"{pick} is not among the candidates", Status.FAULT)
        return left[pick]
    if drafts.questions and not (prompt and screen.can_ask):
        for choice in drafts.questions:
            screen.say((choice.question, "bold"), lead="? ")
            for answer, ids in choice.answers.items():
                screen.say(answer, *(f"  [--pick {name}]" for name in ids), lead="    ")
        raise StatusError("it needs an answer: say more, or add --pick ID", Status.NEEDS_PERSON)
    for number, choice in enumerate(drafts.questions or ()):
        answers = {a: [n for n in ids if n in left] for a, ids in choice.answers.items()}
        if number and sum(map(bool, answers.values())) < 2:
            continue
        live = {a: ids for a, ids in answers.items() if ids or not choice.answers[a]}
        left = {n: left[n] for n in _ask(screen, Choice(question=choice.question, answers=live))}
        if not left:
            raise StatusError("no candidate was taken", Status.FAULT)
    return next(iter(left.values()))


def _ask(screen: Screen, choice: Choice) -> list[str]:
    screen.say((choice.question, "bold"), lead="? ")
    numbered = {str(number): answer for number, answer in enumerate(choice.answers, 1)}
    for number, answer in numbered.items():
        screen.say(answer, lead=f"  {number}. ")
    while True:
        typer.echo(f"Answer (1-{len(numbered)}): ", nl=False, err=True)  # stdout is the Intent's
        if not (typed := sys.stdin.readline()):
            raise typer.Abort
        if typed.strip() in numbered:
            return choice.answers[numbered[typed.strip()]]
