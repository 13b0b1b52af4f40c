"""`intentctl status`, and following an Intent until it ends."""

import re
from collections.abc import Callable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from intentctl.cli.exits import Status, StatusError
from intentctl.cli.options import Call, Name

if TYPE_CHECKING:
    from intentctl.client.intents import Written
    from intentctl.client.progress import Standing
    from intentctl.client.session import Session


def _duration(text: str) -> float:
    from intentctl.api.base import seconds

    if not re.fullmatch(r"(\d{1,6}(ms|s|m|h))+", text):
        raise typer.BadParameter("give a duration such as 30s or 1h30m")
    return seconds(text)


Timeout = Annotated[
    float | None,
    typer.Option(parser=_duration, metavar="DURATION", help="Stop waiting after, say, 10m."),
]


def status(
    call: Call,
    name: Name,
    watch: Annotated[
        bool, typer.Option("--watch", "-w", help="Keep it up to date until the run ends.")
    ] = False,
    unfolded: Annotated[bool, typer.Option("--all", help="List every task, however many.")] = False,
    timeout: Timeout = None,
) -> None:
    """Show an Intent's tasks, what it is waiting for, and what to do."""
    from intentctl.cli.screen import print_json
    from intentctl.cli.views.status import show
    from intentctl.client import progress

    if watch:
        with _display(call, unfolded) as display:
            _follow(call, name, timeout, display, lambda standing: standing.ended)
        return
    standing = call.run(lambda session: progress.standing(session, name))
    if call.json:
        print_json(standing)
    else:
        show(call.screen(), standing, unfolded=unfolded)


def wait(call: Call, written: list["Written"], timeout: float | None) -> None:
    """Follows each Intent until it has ended or is blocked."""
    from intentctl.api.status import Phase
    from intentctl.cli.screen import print_json

    def over(standing: "Standing") -> bool:
        return standing.ended or standing.phase is Phase.BLOCKED

    stalled = False
    for intent in written:
        there = replace(call, namespace=intent.namespace)
        with _display(call, unfolded=False, streams_json=False) as display:
            last = _follow(there, intent.name, timeout, display, over)
        if call.json:
            print_json(last)
        stalled |= last.phase in (Phase.FAILED, Phase.BLOCKED)
    raise typer.Exit(Status.FAULT if stalled else Status.OK)


def wait_for_undo(call: Call, name: str, timeout: float | None) -> None:
    """Follows a revocation until it ends or needs someone."""
    from intentctl.api.status import Phase
    from intentctl.cli.screen import print_json

    def over(standing: "Standing") -> bool:
        return standing.ended or standing.phase in (Phase.BLOCKED, Phase.AWAITING_APPROVAL)

    with _display(call, unfolded=False, streams_json=False) as display:
        last = _follow(call, name, timeout, display, over)
    if call.json:
        print_json(last)
    if last.phase is Phase.AWAITING_APPROVAL:
        raise typer.Exit(Status.NEEDS_PERSON)
    raise typer.Exit(Status.OK if last.world_reverted else Status.FAULT)


def _follow(
    call: Call,
    name: str,
    timeout: float | None,
    display: Callable[["Standing"], None],
    over: Callable[["Standing"], bool],
) -> "Standing":
    import asyncio

    from intentctl.api.status import Phase
    from intentctl.client import progress

    phase = None

    async def until_over(session: "Session") -> "Standing":
        nonlocal phase
        async with asyncio.timeout(timeout), aclosing(progress.follow(session, name)) as standings:
            while True:
                display(standing := await anext(standings))
                phase = standing.phase
                if over(standing):
                    return standing

    try:
        return call.run(until_over)
    except TimeoutError:
        waits = phase in (Phase.AWAITING_APPROVAL, Phase.NEEDS_CLARIFICATION)
        late = f"Intent {name} has not ended after {timeout:g}s; it goes on"
        raise StatusError(late, Status.NEEDS_PERSON if waits else Status.UNKNOWN) from None


@contextmanager
def _display(
    call: Call, unfolded: bool, *, streams_json: bool = True
) -> Iterator[Callable[["Standing"], None]]:
    """A terminal is redrawn. A log gets a line for each change, and the tree where it rests."""
    from rich.console import Group
    from rich.live import Live

    from intentctl.api.status import Phase
    from intentctl.cli.screen import Screen, print_json
    from intentctl.cli.views.status import show

    screen, logged = call.screen(), [""]

    def log(standing: "Standing") -> None:
        if standing.phase in (Phase.PENDING, Phase.RUNNING, Phase.COMPENSATING, None):
            done = f" {standing.progress}" if standing.progress else ""
            line = f"{standing.phase or Phase.PENDING}{done}: {standing.message}"
            if line != logged[0]:
                screen.say(line)
            logged[0] = line
        else:
            screen.say()
            show(screen, standing, unfolded=unfolded)

    def redraw(standing: "Standing") -> None:
        frame = Screen(stderr=call.json, held=True)
        show(frame, standing, unfolded=unfolded)
        # What it waits for comes last, so a short terminal loses the top.
        live.update(Group(*frame.lines[3 - screen.console.height :]), refresh=True)
        latest[:] = [standing]

    if call.json and streams_json:
        yield lambda standing: print_json(standing, indent=None)
    elif not screen.console.is_terminal or screen.console.is_dumb_terminal:
        yield log
    else:
        latest: list[Standing] = []
        try:
            with Live(console=screen.console, auto_refresh=False, transient=True) as live:
                yield redraw
        finally:
            for standing in latest:
                show(screen, standing, unfolded=unfolded)
