"""Runs the console beside other work, and opens it in the user's browser."""

import asyncio
import webbrowser
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractAsyncContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from intentctl.client.session import Session
from intentctl.console.app import serving
from intentctl.console.rendering import templates


@contextmanager
def in_background(opening: AbstractAsyncContextManager[Session]) -> Iterator[str]:
    """Serves from a thread, and gives the link."""
    link, stop = Future[str](), Future[str]()

    async def serve() -> str:
        async with opening as session, serving(session) as address:
            link.set_result(address)
            return await asyncio.wrap_future(stop)

    with ThreadPoolExecutor(1) as thread:
        served = thread.submit(asyncio.run, serve())
        try:
            yield wait([link, served], return_when=FIRST_COMPLETED).done.pop().result()
        finally:
            stop.set_result("")


@contextmanager
def opened(link: str) -> Iterator[None]:
    """Every user can read a command line, so the browser is given a private file that leads on."""
    with TemporaryDirectory(prefix="intentctl-ui-") as folder:
        page = Path(folder, "open.html")
        page.write_text(templates.get_template("open.html").render(link=link))
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield
