"""Commands about the capabilities that an Intent calls."""

from typing import Annotated

import typer

from intentctl.cli import deciding
from intentctl.cli.options import Call, Name
from intentctl.client.errors import ClientError


def explain(call: Call, name: Name) -> None:
    """Say why each capability won or lost each task."""
    from intentctl.cli.screen import print_json
    from intentctl.client import explaining

    found, screen = call.run(lambda session: explaining.explain(session, name)), call.screen()
    if call.json:
        print_json(found)
        return
    for explanation in found:
        screen.say((f"Task {explanation.task}", "bold"))
        for candidate in explanation.candidates:
            style = "green" if candidate.verdict == "chosen" else ""
            score = "" if candidate.score is None else f" (score {candidate.score:g})"
            screen.say((candidate.capability, style), f"{score}: {candidate.verdict}", lead="  ")
        if not explanation.candidates:
            screen.say("no Capability provides its outcome", lead="  ")
    if not found:
        screen.say("No task of its latest run had capabilities to choose from.")


def resolve(
    call: Call,
    name: Name,
    happened: Annotated[
        bool, typer.Option("--happened/--did-not-happen", help="What you have found out.")
    ],
    outputs: Annotated[str, typer.Option(metavar="JSON", help="What the call gave.")] = "{}",
    task: Annotated[str | None, typer.Option(metavar="ID", help="Which, of several.")] = None,
) -> None:
    """Settle a call whose outcome is unknown. Your word is recorded as an Approval."""
    from intentctl.client.statuses import current_status
    from intentctl.engine.attesting import DID_NOT, HAPPENED, SETTLE, reported

    if reported(outputs) is None:
        raise ClientError("--outputs must be a JSON object")
    pending = current_status(call.run(lambda s: s.intent(name))).get("pendingDecisions", ())
    unknown = {p["id"].removeprefix(SETTLE): p for p in pending if p["id"].startswith(SETTLE)}
    named = [asked for id, asked in unknown.items() if task in (None, id)]
    if len(named) != 1:
        which = f"; name one with --task: {', '.join(unknown)}" if unknown else ""
        raise ClientError(
            f"Intent {name} has {len(named)} such calls whose outcome is unknown{which}"
        )
    choice = HAPPENED if happened else DID_NOT, {"outputs": outputs}
    decision, digest = named[0]["id"], named[0]["digest"]
    deciding.decide(call, name, decision, digest, None, None, deciding.Format.TEXT, choice)
