"""`intentctl adopt`: a candidate in an Intent's status becomes its spec."""

import sys
from typing import Annotated

import typer

from intentctl.cli import watching
from intentctl.cli.authoring import Wait, report
from intentctl.cli.exits import Status, StatusError
from intentctl.cli.options import Call, Name


def adopt(
    call: Call,
    name: Name,
    pick: Annotated[
        str | None, typer.Option(metavar="ID", help="Take this candidate, and ask nothing.")
    ] = None,
    service_account: Annotated[
        str | None, typer.Option(help="Whose rights its steps use, if the Intent names none.")
    ] = None,
    wait: Wait = False,
    timeout: watching.Timeout = None,
) -> None:
    """Choose what an Intent with only an utterance means. You become one of its authors."""
    from intentctl.cli.screen import Screen, print_json
    from intentctl.cli.views import drafts as view
    from intentctl.client import adopting

    if pick is None:
        drafts = adopting.drafts_of(call.run(lambda session: session.intent(name)))
        view.show(screen := Screen(stderr=True), drafts)
        if call.json or not sys.stdin.isatty():
            if call.json:
                print_json(drafts.dump())
            raise StatusError("nothing is adopted unseen: add --pick ID", Status.NEEDS_PERSON)
        pick = view.choose(screen, drafts, None, prompt=True).id
        typer.confirm(f"Adopt candidate {pick}? It then runs.", abort=True, err=True)
    chosen = pick
    written = call.run(lambda session: adopting.adopt(session, name, chosen, service_account))
    report(call, written, quiet=wait)
    if wait:
        watching.wait(call, [written], timeout)
