"""`intentctl draft`: a sentence to candidate Intents."""

import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from intentctl.cli.options import Call, client_command, warn
from intentctl.client.errors import ClientError
from intentctl.client.naming import check_new_intent

if TYPE_CHECKING:
    from intentctl.api.draft import Drafts
    from intentctl.client.session import Session

app = typer.Typer()


@app.command()
@client_command
def draft(
    call: Call,
    request: Annotated[str, typer.Argument(help="What you want, or - to read it from stdin.")],
    service_account: Annotated[str, typer.Option(help="Whose rights its steps use.")],
    name: Annotated[
        str | None, typer.Option("--name", help="The Intent's name. Default: draft-ID.")
    ] = None,
    pick: Annotated[
        str | None, typer.Option(metavar="ID", help="Take this candidate, and ask nothing.")
    ] = None,
    model_url: Annotated[
        str | None,
        typer.Option(
            metavar="URL", envvar="INTENTCTL_MODEL_URL", help="An OpenAI-compatible base URL."
        ),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", envvar="INTENTCTL_MODEL", help="The model.")
    ] = None,
    cheap_model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", envvar="INTENTCTL_CHEAP_MODEL", help="A model for simple requests."
        ),
    ] = None,
    model_timeout: Annotated[
        str, typer.Option(metavar="DURATION", help="How long one answer may take.")
    ] = "60s",
) -> None:
    """Print an Intent for a request in plain words. Stores nothing.

    The key, if the server needs one, is read from INTENTCTL_MODEL_KEY. Exits 3 if there is no
    candidate, and 4 if there is a question and no terminal to ask it on.
    """
    from intentctl.cli.screen import Screen, print_json, print_manifests
    from intentctl.cli.views import drafts as view
    from intentctl.client import drafting

    check_new_intent(name, service_account)
    key = os.environ.get("INTENTCTL_MODEL_KEY", "").strip()
    models = drafting.Models(model_url, model, cheap_model, model_timeout, key)
    sentence, unread = _text(request), list[str]()

    async def drafted(session: "Session") -> tuple["Drafts", str]:
        return await drafting.drafts_for(session, sentence, models, unread), session.namespace

    drafts, namespace = call.run(drafted)
    warn(unread)
    screen, intent = Screen(stderr=True), None
    view.show(screen, drafts)
    if not (drafts.candidates or model_url):
        screen.say("Free sentences need a model: give --model-url and --model.")
    try:
        taken = view.choose(screen, drafts, pick, prompt=not call.json)
        intent = drafting.intent_of(taken, sentence, service_account, name, namespace)
    finally:
        if call.json:
            print_json(drafts.dump() | {"intent": intent})
    if not call.json:
        print_manifests([intent])


def _text(request: str) -> str:
    from intentctl.runtime.drafting import MAX_SENTENCE

    try:
        given = sys.stdin.buffer.read(4 * MAX_SENTENCE + 4) if request == "-" else request.encode()
        text = given.decode("utf-8-sig").replace("\r\n", "\n").strip()
    except UnicodeError:
        text = ""
    if not 0 < len(text) <= MAX_SENTENCE:
        raise ClientError(f"a request is UTF-8 text of 1 to {MAX_SENTENCE} characters")
    return text
