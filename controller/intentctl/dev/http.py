"""A small synchronous client for the local stack's own API server."""

import base64
import json
import select
import ssl
import time
import weakref
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPSConnection
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml

from intentctl.dev.errors import StackError

_FRESH = 30
"""Seconds for which an idle connection is used again. The server keeps it for 90."""


class ApiError(StackError):
    """The API server refused a request."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(f"{status}: {message}")
        self.status = status
        self.message = message


class Http:
    """Speaks as the user of a kubeconfig that the stack wrote."""

    def __init__(self, kubeconfig: Path) -> None:
        config = yaml.safe_load(kubeconfig.read_text())
        cluster = config["clusters"][0]["cluster"]
        authority = base64.b64decode(cluster["certificate-authority-data"]).decode()
        self._address = urlsplit(cluster["server"]).netloc
        self._tls = ssl.create_default_context(cadata=authority)
        self._token = config["users"][0]["user"]["token"]
        self._idle: deque[tuple[HTTPSConnection, float]] = deque()
        weakref.finalize(self, _close, self._idle)

    def request(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        content_type: str = "application/json",
        user: str | None = None,
        groups: Sequence[str] = (),
    ) -> Any:
        """The reply, parsed if it is JSON. `user` and `groups` are impersonated."""
        data = b"" if body is None else json.dumps(body).encode()
        headers = [
            ("Authorization", f"Bearer {self._token}"),
            ("Content-Type", content_type),
            ("Content-Length", str(len(data))),
            *([("Impersonate-User", user)] if user else []),
            *(("Impersonate-Group", group) for group in groups),
        ]
        with self._connection() as connection:
            connection.putrequest(method, path)
            for name, value in headers:
                connection.putheader(name, value)
            connection.endheaders(data)
            response = connection.getresponse()
            text = response.read().decode()
        is_json = response.getheader("Content-Type", "").startswith("application/json")
        reply: Any = json.loads(text) if is_json else text
        if response.status >= 300:
            raise ApiError(response.status, reply.get("message", text) if is_json else text)
        return reply

    @contextmanager
    def _connection(self) -> Iterator[HTTPSConnection]:
        """Lends one to this thread. A handshake costs more than most requests, so they are kept."""
        try:
            connection, since = self._idle.pop()
            if time.monotonic() - since > _FRESH or _hung_up(connection):
                connection.close()  # the request opens it again
        except IndexError:
            connection = HTTPSConnection(self._address, context=self._tls, timeout=60)
        try:
            yield connection
        except BaseException:
            connection.close()
            raise
        self._idle.append((connection, time.monotonic()))


def _hung_up(connection: HTTPSConnection) -> bool:
    if not connection.sock:
        return True
    poll = select.poll()
    poll.register(connection.sock, select.POLLIN)
    return bool(poll.poll(0))


def _close(idle: deque[tuple[HTTPSConnection, float]]) -> None:
    for connection, _ in idle:
        connection.close()
