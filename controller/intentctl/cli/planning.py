"""`intentctl plan`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from intentctl.cli.exits import Status
from intentctl.cli.options import Call, Files
from intentctl.client.errors import ClientError

if TYPE_CHECKING:
    from intentctl.client.forecasts import Forecast

_EXITS = {
    "Ready": Status.OK,
    "NeedsPerson": Status.NEEDS_PERSON,
    "Incomplete": Status.UNKNOWN,
    "Refused": Status.FAULT,
}


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"


def plan(
    call: Call,
    files: Files,
    output: Annotated[
        Format, typer.Option("--output", "-o", help="The format; markdown is for a pull request.")
    ] = Format.TEXT,
    detailed: Annotated[
        bool,
        typer.Option(
            "--detailed-exit-code",
            help="Exit 4 if it would wait for a person, and 5 if not all could be checked.",
        ),
    ] = False,
) -> None:
    """Show what an Intent would do, and store nothing. Exit 3 if the plan is illegal."""
    from intentctl.cli.screen import print_json
    from intentctl.cli.views.comment import comment
    from intentctl.cli.views.plan import show
    from intentctl.client import planning
    from intentctl.client.files import read_with_bundles

    (manifest, *others), parts = read_with_bundles(files)
    if others:
        raise ClientError(f"plan takes one Intent at a time, and the input has {len(others) + 1}")
    forecast = call.run(lambda session: planning.plan(session, manifest, parts))
    status = _status(forecast)
    if output is Format.JSON:
        print_json(forecast)
    elif output is Format.MARKDOWN:
        print(comment(forecast, status), flush=True)
    else:
        show(call.screen(), forecast)
    raise typer.Exit(status if detailed or forecast.problem else Status.OK)


def _status(forecast: "Forecast") -> Status:
    from intentctl.api.status import Reason

    if forecast.problem and forecast.problem.reason is Reason.UNAVAILABLE:
        return Status.ERROR
    return _EXITS[forecast.verdict]
