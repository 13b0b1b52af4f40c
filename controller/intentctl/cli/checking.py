"""Commands that look for faults: in files, and in an installation."""

from typing import Annotated

import typer

from intentctl.api import names
from intentctl.cli.exits import Status
from intentctl.cli.options import (
    Call,
    Files,
    Output,
    OutputOption,
    Recursive,
    SystemNamespace,
    explained,
)
from intentctl.client.errors import ClientError

_MARKS = {
    "ok": ("ok", "green"),
    "note": ("note", "yellow"),
    "fault": ("FAULT", "bold red"),
    "unchecked": ("unchecked", "yellow"),
}


def lint(
    files: Files,
    recursive: Recursive = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 3 for a warning too.")] = False,
    namespace: Annotated[
        str | None,
        typer.Option("--namespace", "-n", metavar="NAME", help="For objects that name none."),
    ] = None,
    system_namespace: SystemNamespace = names.SYSTEM_NAMESPACE,
    output: OutputOption = Output.TEXT,
) -> None:
    """Check Intents, policies, Recipes and Capabilities with no cluster. Exit 3 on an error."""
    from intentctl.cli.screen import Screen, count, print_json
    from intentctl.client import linting
    from intentctl.dev.chart import CHART

    with explained(ClientError):
        report = linting.lint(
            files,
            recursive=recursive,
            namespace=namespace,
            system=system_namespace,
            shipped=str(CHART / "recipes"),
        )
    errors = sum(finding.severity == "error" for finding in report.findings)
    warnings = len(report.findings) - errors
    if output is Output.JSON:
        print_json(report)
    else:
        screen = Screen()
        for found in report.findings:
            severity = f"{found.severity}: ", "bold red" if found.severity == "error" else "yellow"
            subject = f"{found.object}: " * bool(found.object)
            screen.say(f"{found.file}:{found.line}: ", severity, subject, found.message)
        others = f", {report.ignored} of other kinds ignored" * bool(report.ignored)
        totals = f"{count(errors, 'error')}, {count(warnings, 'warning')}"
        screen.say(f"{count(report.checked, 'object')} checked{others}: {totals}")
    raise typer.Exit(Status.FAULT if errors or (strict and warnings) else Status.OK)


def doctor(call: Call) -> None:
    """Check an installation, and say how to fix each fault. Exit 3 if there is one."""
    from collections import Counter

    from intentctl.cli.screen import count, print_json
    from intentctl.client.doctor import examine

    results = call.run(examine)
    totals, screen = Counter(result.status for result in results), call.screen()
    if call.json:
        print_json(results)
    else:
        for result in results:
            mark, style = _MARKS[result.status]
            lead = f"{mark:<10}", style
            screen.say((f"{result.check}: ", "bold"), result.message, lead=lead, hang=" " * 12)
            if result.fix:
                screen.say(result.fix, lead=" " * 12 + "Fix: ", hang=" " * 17)
        screen.say()
        unchecked = f"; {totals['unchecked']} not checked" * bool(totals["unchecked"])
        screen.say(count(totals["fault"], "fault"), unchecked)
    unsure = Status.UNKNOWN if totals["unchecked"] else Status.OK
    raise typer.Exit(Status.FAULT if totals["fault"] else unsure)
