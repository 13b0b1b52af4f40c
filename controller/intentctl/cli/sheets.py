"""`intentctl sheet`: the operations workbook."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from intentctl.cli.exits import Status
from intentctl.cli.options import Call, client_command, warn
from intentctl.cli.prompts import confirm

if TYPE_CHECKING:
    from intentctl.cli.screen import Screen
    from intentctl.client.session import Session
    from intentctl.workbook.importing import Step
    from intentctl.workbook.reading import Edit

app = typer.Typer(
    help="Export an operations workbook, and import the commands written in it.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

File = Annotated[Path, typer.Argument(metavar="FILE", help="The workbook, an .xlsx file.")]

_EDITS = 10
_STYLES = {"ready": "cyan", "done": "green", "already": "dim", "unknown": "yellow"}
_EXITS = {
    "error": Status.ERROR,
    "refused": Status.FAULT,
    "fault": Status.FAULT,
    "ready": Status.NEEDS_PERSON,
    "unknown": Status.UNKNOWN,
}


@app.command()
@client_command
def export(
    call: Call,
    file: File,
    everywhere: Annotated[
        bool, typer.Option("--all-namespaces", "-A", help="Export every namespace.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace FILE even if it holds commands not imported.")
    ] = False,
) -> None:
    """Write Intents, tasks, decisions, evidence, audit and health to a workbook."""
    from intentctl.cli.screen import count, print_json
    from intentctl.workbook import exporting, layout

    done = call.run(
        lambda session: exporting.export(session, file, everywhere=everywhere, force=force)
    )
    warn([f"left out: {what}" for what in done.left_out])
    if call.json:
        print_json(done)
        return
    intents, waiting = (done.rows[table.title] for table in (layout.INTENTS, layout.REVIEWS))
    call.screen().say(
        f"Wrote {file}: {count(intents, 'Intent')}, {count(waiting, 'decision')} waiting."
    )


@app.command("import")
@client_command
def import_(
    call: Call,
    file: File,
    yes: Annotated[bool, typer.Option("--yes", help="Submit the commands with no prompt.")] = False,
    archive_to: Annotated[
        str | None,
        typer.Option(metavar="DIR|URL", help="For `archive`: a folder, or s3://BUCKET/PREFIX."),
    ] = None,
) -> None:
    """Show what a workbook's commands would do, ask, and submit them as you."""
    from intentctl.cli.screen import count, print_json
    from intentctl.cli.views import decision
    from intentctl.client.archive import Archive
    from intentctl.workbook import reading
    from intentctl.workbook.importing import Import, Result
    from intentctl.workbook.receipts import Receipts

    if archive_to is not None:
        Archive(archive_to)
    screen, book, receipts = call.screen(), reading.read(file), Receipts(file)

    async def preview(session: "Session") -> list["Step"]:
        return await Import(session, receipts, archive_to).preview(book.orders, call.namespace)

    async def submit(session: "Session") -> list["Step"]:
        work = Import(session, receipts, archive_to)
        done = await work.submit(steps, lambda step: _show(screen, step))
        warn(sorted(work.warnings))
        return done

    steps = call.run(preview) if book.orders else []
    for step in steps:
        if step.review:
            decision.review(screen, step.review)
            screen.say()
    for step in steps:
        _show(screen, step)
    _show_edits(screen, book.edits)
    ready = Counter(step.order.command for step in steps if step.result is Result.READY)
    if ready:
        screen.say()
    if ready and not yes and screen.can_ask:
        totals = ", ".join(f"{number} {command}" for command, number in ready.items())
        yes = confirm(f"Submit {count(ready.total(), 'command')} ({totals})?", err=call.json)
    if steps and (yes or not ready):
        steps = call.run(submit)
    results = Counter(step.result.value for step in steps)
    if not steps:
        screen.say(f"There is no command in {file}.")
    elif results["ready"]:
        screen.say(f"Nothing was submitted. Add --yes to submit {count(ready.total(), 'command')}.")
    else:
        screen.say(", ".join(f"{number} {result}" for result, number in results.items()) + ".")
    if call.json:
        edits = [{"sheet": e.sheet, "row": e.row, "column": e.column} for e in book.edits]
        print_json({"commands": list(map(_plain, steps)), "edits": edits})
    raise typer.Exit(next((code for result, code in _EXITS.items() if results[result]), Status.OK))


def _plain(step: "Step") -> dict[str, object]:
    order, key = step.order, step.order.key
    return {
        "sheet": order.sheet,
        "row": order.row,
        "command": order.command,
        "namespace": key.namespace or None if key else None,
        "intent": key.name or None if key else None,
        "digest": f"sha256:{key.digest}" if key and key.digest else None,
        "result": step.result,
        "message": step.message,
    }


def _show(screen: "Screen", step: "Step") -> None:
    order, key = step.order, step.order.key
    it = f" {key.namespace}/{key.name}" if key and key.name else ""
    lead = f"{step.result:<9}", _STYLES.get(step.result, "bold red")
    title = (f"{order.command}{it}", "bold"), (f"  ({order.place})", "dim")
    screen.say(*title, lead=lead, hang=" " * 9)
    screen.say(step.message, lead=" " * 9, hang=" " * 9)


def _show_edits(screen: "Screen", edits: list["Edit"]) -> None:
    for edit in edits[:_EDITS]:
        said = f"{edit.sheet} row {edit.row}: {edit.column} was edited, which changes nothing"
        screen.say(said, lead=("ignored  ", "yellow"), hang=" " * 9)
    if more := len(edits[_EDITS:]):
        screen.say(f"and {more} more edited cells; -o json lists all", lead=" " * 9)
