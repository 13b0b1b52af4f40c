"""Commands for those who look after history: its keys, its archive, and its pruning."""

from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from intentctl.cli.options import Call, Name
from intentctl.cli.prompts import confirm
from intentctl.client.errors import ClientError

if TYPE_CHECKING:
    from intentctl.client.session import Session
    from intentctl.governance.history import History, Stored


class KeyAction(StrEnum):
    ROTATE = "rotate"


def keys(
    call: Call,
    action: Annotated[
        KeyAction | None,
        typer.Argument(metavar="ACTION", help="Have the controller sign with a new key."),
    ] = None,
) -> None:
    """Print the controller's public keys, oldest first, or rotate its key."""
    from intentctl.cli.screen import print_json
    from intentctl.client.keys import published, rotate

    found = call.run(partial(rotate if action else published, system=call.system_namespace))
    current = list(found.by_id)[-1]
    if call.json:
        listed = found.pems().items()
        print_json([{"keyid": name, "current": name == current, "pem": p} for name, p in listed])
    elif action:
        call.screen().say(f"The controller now signs with key {current}.")
        call.screen().say("Earlier keys still verify. Renew offline copies with `intentctl keys`.")
    else:
        typer.echo(found.pem(), nl=False)


def archive(
    call: Call,
    to: Annotated[str, typer.Option(metavar="DIR|URL", help="A folder, or s3://BUCKET/PREFIX.")],
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="One Intent, not the whole namespace.")
    ] = None,
    everywhere: Annotated[
        bool, typer.Option("--all-namespaces", "-A", help="Archive every namespace.")
    ] = False,
    prune: Annotated[
        bool, typer.Option("--prune", help="Then delete the Records that no plan still needs.")
    ] = False,
) -> None:
    """Copy Records to a folder or to S3, and read each copy back."""
    import asyncio

    from intentctl.cli.screen import count, print_json
    from intentctl.client import histories
    from intentctl.client.archive import Archive, DamagedCopyError
    from intentctl.client.session import Session

    place, screen, done, failed = Archive(to), call.screen(), [], []

    async def keep(session: Session, history: "History") -> None:
        new = await asyncio.to_thread(place.store, history)
        doomed = await histories.spare(session, history) if prune else []
        await histories.remove(session, history, doomed)
        counts = {"records": len(history.records), "new": new, "pruned": len(doomed)}
        done.append(history.subject._asdict() | counts)
        said = f"{count(len(history.records), 'Record')} archived, {new} new"
        screen.say(f"{_named(history)}: {said}", f", {len(doomed)} pruned" if prune else "")

    async def keep_all(session: Session) -> None:
        for namespace, intent in await histories.names_in(session, everywhere=everywhere):
            home = Session(session.connection, namespace)
            for history in (
                await histories.in_cluster(home, intent) if name in (None, intent) else ()
            ):
                try:
                    await keep(home, history)
                except DamagedCopyError as error:
                    failed.append(str(error))

    call.run(keep_all)
    if call.json:
        print_json(done)
    if failed:
        raise ClientError(f"{count(len(failed), 'Intent')} not archived: {'; '.join(failed[:5])}")
    if name and not done:
        raise ClientError(f"there is no history of Intent {name} to archive")
    if not done:
        screen.say("There is no history to archive.")


def prune(
    call: Call,
    name: Name,
    uid: Annotated[
        str | None, typer.Option(metavar="PREFIX", help="Only this of the Intents with the name.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Delete them with no prompt.")] = False,
) -> None:
    """Delete an Intent's old Records with no copy. To keep one, use `archive --prune`."""
    from intentctl.cli.screen import count, print_json
    from intentctl.client import histories

    async def survey(session: "Session") -> list[tuple["History", list["Stored"]]]:
        if not (found := await histories.in_cluster(session, name)):
            raise ClientError(f"there is no history of Intent {name} in {session.namespace}")
        return [
            (one, await histories.spare(session, one)) for one in histories.with_uid(found, uid)
        ]

    screen, chosen = call.screen(), call.run(survey)
    for history, doomed in chosen:
        last = max((record.end - 1 for record in doomed if record.lines), default=None)
        span = "" if last is None else f", up to entry {last} of {max(history.lines)}"
        share = f"{len(doomed)} of {count(len(history.records), 'Record')}"
        screen.say(f"{_named(history)}: {share} can go{span}")
    total = count(sum(len(doomed) for _, doomed in chosen), "Record")
    if not yes and any(doomed for _, doomed in chosen):
        if not screen.can_ask:
            advice = "add --yes to lose them for good, or use `intentctl archive --prune`"
            raise ClientError(f"nothing was deleted, as there is no terminal to ask on; {advice}")
        question = f"Delete {total} for good? Without an archive, this history will never verify"
        if not confirm(question, err=call.json):
            raise ClientError("nothing was deleted")
    for history, doomed in chosen:
        call.run(partial(histories.remove, history=history, doomed=doomed))
    screen.say(f"Deleted {total}.")
    if call.json:
        print_json([one.subject._asdict() | {"pruned": len(doomed)} for one, doomed in chosen])


def _named(history: "History") -> str:
    return f"Intent {history.namespace}/{history.intent} (uid {history.intent_uid[:8]})"
