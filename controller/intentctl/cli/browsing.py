"""`intentctl ui`: the web console."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Annotated

import typer

from intentctl.cli.options import Call, client_command

if TYPE_CHECKING:
    from intentctl.client.session import Session

app = typer.Typer()

Browser = Annotated[bool, typer.Option(help="Open the link in a browser, if there is a display.")]


@contextmanager
def offered(link: str, *, browser: bool) -> Iterator[None]:
    """With no display, the browser would be one that takes over the terminal."""
    from intentctl.console.launching import opened

    display = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & {*os.environ}
    with opened(link) if browser and display else nullcontext():
        yield


@app.command()
@client_command
def ui(
    call: Call,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 0,
    browser: Browser = True,
) -> None:
    """Review, decide and follow Intents in a browser, on loopback, with your own rights."""
    import asyncio
    import signal

    from intentctl.cli.screen import print_json
    from intentctl.console.app import serving

    async def serve(session: "Session") -> None:
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        async with serving(session, port) as link:
            screen = call.screen()
            screen.say("The console is ready. Whoever has this link acts as you:")
            screen.command(link)
            screen.say(("Ctrl-C stops it.", "dim"))
            if call.json:
                print_json({"url": link}, indent=None)
            with offered(link, browser=browser):
                await stop.wait()

    call.run(serve)
