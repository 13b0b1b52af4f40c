"""What the API server says was written, read from its audit log as that grows."""

import json
import threading
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from intentctl.api.names import GROUP, SYSTEM_NAMESPACE, account_user

CONTROLLER = account_user(SYSTEM_NAMESPACE, "intentctl")


class Write(NamedTuple):
    verb: str
    """create, update or delete, whatever the HTTP method."""
    resource: str
    name: str
    user: str
    at: str
    """When the request arrived. These sort as text."""
    effect: bool
    """Whether the controller, under any account, changed something other than its own books."""


class Audit:
    def __init__(self, log: Path) -> None:
        self._log, self._read, self._lock = log, 0, threading.Lock()
        self._writes: dict[str, list[Write]] = defaultdict(list)

    def writes(self, namespace: str) -> list[Write]:
        with self._lock, self._log.open("rb") as log:
            log.seek(self._read)
            for line in log:
                if not line.endswith(b"\n"):
                    break
                self._read += len(line)
                self._take(json.loads(line))
            return list(self._writes[namespace])

    def _take(self, event: dict) -> None:
        about, code = event.get("objectRef", {}), event.get("responseStatus", {}).get("code", 500)
        if event["verb"] in ("get", "list", "watch") or "dryRun" in event["requestURI"]:
            return
        if code >= 300 or "namespace" not in about:
            return
        books = about.get("apiGroup") == GROUP or about["resource"] == "events"
        verb = "delete" if "delete" in event["verb"] else "create" if code == 201 else "update"
        write = Write(
            verb,
            about["resource"],
            about.get("name", ""),
            event.get("impersonatedUser", event["user"])["username"],
            event["requestReceivedTimestamp"],
            effect=event["user"]["username"] == CONTROLLER and not books,
        )
        self._writes[about["namespace"]].append(write)
