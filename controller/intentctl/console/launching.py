"""Opens the console in the user's browser."""

import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from intentctl.console.rendering import templates


@contextmanager
def opened(link: str) -> Iterator[None]:
    """Every user can read a command line, so the browser is given a private file that leads on."""
    with TemporaryDirectory(prefix="intentctl-ui-") as folder:
        page = Path(folder, "open.html")
        page.write_text(templates.get_template("open.html").render(link=link))
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield
