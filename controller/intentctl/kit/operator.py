"""An operator: a function, what its author declares about it, and its command line."""

import argparse
import asyncio
import inspect
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

import yaml
from aiohttp import web
from pydantic import ValidationError
from yarl import URL

from intentctl.api.base import Json, explain
from intentctl.api.capability import CapabilitySpec
from intentctl.api.connectors import Executor, Http
from intentctl.api.names import API_VERSION
from intentctl.kit.function import Function
from intentctl.kit.invocations import Invocations
from intentctl.kit.journal import Journal, JournalError
from intentctl.kit.server import PATH, application

LOOPBACK, PORT = "127.0.0.1", 8080
TOKEN = "OPERATOR_TOKEN"
_URL = f"http://{LOOPBACK}:{PORT}{PATH}"


def stop_signal() -> asyncio.Event:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    return stop


class Operator:
    """`declared` are further fields of its Capability, such as `verify` and `idempotent`.

    `journal` is a file that must exist and outlive the process. `keep` is how many results it
    holds. A call that takes longer than `patience` seconds is answered as running.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        *,
        provides: str,
        effects: Sequence[str],
        journal: str | Path | None = None,
        keep: int = 10_000,
        patience: float = 1.0,
        **declared: Any,
    ) -> None:
        self._function = Function(function)
        self._name = function.__name__.strip("_").replace("_", "-").lower()
        self._journal, self._keep = Path(journal) if journal else None, keep
        self._patience = patience
        derived = {
            "version": "1.0.0",
            "provides": provides,
            "description": inspect.getdoc(function),
            "effects": effects,
            "verify": [],
            "input_schema": self._function.input_schema,
            "output_schema": self._function.output_schema,
            "executor": {"http": {"url": _URL}},
            "cancellable": True,  # a function with effects is only asked, never interrupted
        }
        self._spec = CapabilitySpec.model_validate(derived | declared)
        if effects and not self._spec.idempotent and not journal:
            raise ValueError("a function with effects that is not idempotent needs a journal")
        if keep < self._spec.concurrency:
            raise ValueError(f"keep must be at least the concurrency, {self._spec.concurrency}")

    def capability(self, url: str = _URL) -> Json:
        """A draft for an administrator to review. Without `verify`, it is never chosen."""
        spec = self._spec.model_copy(update={"executor": Executor(http=Http(url=url))})
        return {
            "apiVersion": API_VERSION,
            "kind": "Capability",
            "metadata": {"name": self._name},
            "spec": spec.model_dump(
                mode="json", by_alias=True, exclude_unset=True, exclude_none=True
            ),
        }

    @asynccontextmanager
    async def serving(
        self, host: str = LOOPBACK, port: int = PORT, token: str | None = None
    ) -> AsyncIterator[str]:
        """Gives its URL. Leaving the block waits for the calls that are running."""
        if token is not None and not token.strip():
            raise ValueError("the token is empty")
        journal = Journal(self._journal, self._keep)
        invocations = Invocations(self._function, self._spec, journal, self._patience)
        async with AsyncExitStack() as stack:
            stack.push_async_callback(invocations.close)
            runner = web.AppRunner(application(invocations, token and token.strip()))
            await runner.setup()
            stack.push_async_callback(runner.cleanup)
            await web.TCPSite(runner, host, port).start()
            address, port = runner.addresses[0][:2]
            yield str(URL.build(scheme="http", host=address, port=port, path=PATH))

    def main(self) -> None:
        """The command line: `serve`, or `capability`."""
        parser = argparse.ArgumentParser(description=self._spec.description)
        commands = parser.add_subparsers(dest="command", required=True)
        serve = commands.add_parser("serve", help=f"take calls; {TOKEN} sets a bearer token")
        serve.add_argument("--host", default=LOOPBACK, help="default: %(default)s")
        serve.add_argument("--port", type=int, default=PORT, help="default: %(default)s")
        draft = commands.add_parser("capability", help="print a draft of its Capability")
        draft.add_argument("--url", default=_URL, help="where the controller reaches it")
        given = parser.parse_args()
        try:
            if given.command == "serve":
                asyncio.run(self._serve(given.host, given.port))
            else:
                print(yaml.safe_dump(self.capability(given.url), sort_keys=False), end="")
        except ValidationError as error:
            sys.exit(f"error: {explain(error, '')}")
        except (JournalError, OSError, OverflowError, ValueError) as error:
            sys.exit(f"error: {error}")

    async def _serve(self, host: str, port: int) -> None:
        stop = stop_signal()
        async with self.serving(host, port, os.environ.get(TOKEN)) as url:
            print(url, flush=True)
            await stop.wait()
