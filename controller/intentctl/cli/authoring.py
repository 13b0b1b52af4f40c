"""Commands for those who write Intents."""

from typing import TYPE_CHECKING, Annotated

import typer

from intentctl.cli import prompts, watching
from intentctl.cli.options import Call, Files, Name, Recursive, warn
from intentctl.client.errors import ClientError

if TYPE_CHECKING:
    from intentctl.client.intents import Written
    from intentctl.client.session import Session


Wait = Annotated[
    bool,
    typer.Option("--wait", help="Follow it to its end. Exit 3 if it fails or is blocked."),
]


def apply(
    call: Call,
    files: Files,
    recursive: Recursive = False,
    reason: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Why. History keeps it with the revision.")
    ] = None,
    wait: Wait = False,
    timeout: watching.Timeout = None,
) -> None:
    """Create or update Intents, by server-side apply, and create their bundles' ConfigMaps."""
    from intentctl.client import applying, bundles
    from intentctl.client.files import read_with_bundles

    manifests, parts = read_with_bundles(files, recursive=recursive)

    async def apply_all(session: "Session") -> list["Written"]:
        homes = [session.home(manifest) for manifest in manifests]
        for part in parts:
            stored = await bundles.store(session, part)
            if not call.json:
                call.screen().say(f"ConfigMap {stored.namespace}/{stored.name} {stored.result}")
        pairs = zip(homes, manifests, strict=True)
        return [report(call, await applying.apply(*pair, reason), quiet=wait) for pair in pairs]

    applied = call.run(apply_all)
    if wait:
        watching.wait(call, applied, timeout)


def answer(
    call: Call,
    name: Name,
    answers: Annotated[
        list[str] | None, typer.Argument(metavar="[ID=VALUE]...", help="Left out, it asks.")
    ] = None,
    wait: Wait = False,
    timeout: watching.Timeout = None,
) -> None:
    """Answer an Intent's open questions. This is an edit, and makes you one of its authors."""
    from intentctl.client import answering

    given = answering.pairs(answers or ()) or prompts.ask(
        call.run(lambda session: answering.unanswered(session, name)), "{}=VALUE"
    )
    if not given:
        raise ClientError(f"Intent {name} has no unanswered question")
    written = report(call, call.run(lambda s: answering.answer(s, name, given)), quiet=wait)
    if wait:
        watching.wait(call, [written], timeout)


def propose(
    call: Call,
    name: Name,
    file: Annotated[
        str,
        typer.Option("--filename", "-f", metavar="FILE", help="YAML with `tasks`, or - for stdin."),
    ],
) -> None:
    """Propose tasks for an Intent's open goals. You become an author. Exit 1 if refused."""
    from intentctl.cli.screen import print_json
    from intentctl.client import dialect, given, proposing

    text, source = given.text(file, dialect.MAX_INPUT), given.name_of(file)
    match [document for _, document in dialect.load(text, source)]:
        case [{"tasks": list(tasks), **others}] if not others:
            proposed = call.run(lambda session: proposing.propose(session, name, tasks))
        case _:
            raise ClientError(f"{source}: expected one document, with only a list `tasks`")
    if call.json:
        print_json(proposed)
    else:
        why = f": {proposed.why}" * bool(proposed.why)
        call.screen().say(f"TaskGraph {proposed.name} {proposed.result}{why}")
    raise typer.Exit(proposed.result == "refused")


def pause(call: Call, name: Name) -> None:
    """Hold an Intent's next steps and repairs until it is resumed."""
    from intentctl.client import intents

    report(call, call.run(lambda session: intents.pause(session, name)))


def resume(call: Call, name: Name) -> None:
    """Let a paused Intent go on. A revoked one stays revoked."""
    from intentctl.client import intents

    report(call, call.run(lambda session: intents.resume(session, name)))


def retry(call: Call, name: Name, wait: Wait = False, timeout: watching.Timeout = None) -> None:
    """Start a new run of an Intent. Steps whose results still stand are not repeated."""
    from intentctl.client import intents

    written = report(call, call.run(lambda session: intents.retry(session, name)), quiet=wait)
    if wait:
        watching.wait(call, [written], timeout)


def revoke(
    call: Call,
    name: Name,
    wait: Annotated[
        bool,
        typer.Option(
            "--wait",
            help="Follow the undo to its end or to a decision. Exit 0 only if all is undone.",
        ),
    ] = False,
    timeout: watching.Timeout = None,
) -> None:
    """Stop an Intent, and undo its latest run as a new, judged change."""
    from intentctl.client import intents

    written = report(call, call.run(lambda session: intents.revoke(session, name)), quiet=wait)
    screen = call.screen()
    if written.result == "revoked":
        screen.say("It stops, and repairs nothing more. Its latest run is undone as a new change,")
        screen.say("which may wait for approval. What cannot be undone is left, and listed.")
    if wait:
        watching.wait_for_undo(call, name, timeout)
    else:
        screen.say("Follow the undo with")
        screen.command(f"intentctl status {name} -n {written.namespace} --watch")


def report(call: Call, written: "Written", *, quiet: bool = False) -> "Written":
    """With `quiet`, other JSON follows."""
    from intentctl.cli.screen import print_json

    if call.json and not quiet:
        print_json(written)
    else:
        call.screen().say(f"Intent {written.namespace}/{written.name} {written.result}")
    warn(written.warnings)
    return written
