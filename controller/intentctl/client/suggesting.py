"""Prints names from the cluster, for shell completion. Its one argument is a question, as JSON."""

import asyncio
import json
import sys
from typing import TYPE_CHECKING, Any

from intentctl.cluster.importing import skip_blocking_client

if TYPE_CHECKING:
    from intentctl.client.session import Session

_TABLE = "application/json;as=Table;g=meta.k8s.io;v=v1"


async def _listed(session: "Session", path: str) -> list[str]:
    table = await session.connection.call("GET", path, accept=_TABLE, includeObject="None")
    return [row["cells"][0] for row in table["rows"] or ()]


async def suggestions(kind: str, intent: str | None, cluster: dict[str, Any]) -> list[str]:
    from intentctl.client.session import open_session
    from intentctl.client.statuses import current_status

    async with open_session(**cluster) as session:
        if kind == "namespace":
            return await _listed(session, "/api/v1/namespaces")
        if kind == "name":
            return await _listed(session, session.path("intents"))
        status = current_status(await session.intent(intent or ""))
    if kind == "decision":
        return [decision["id"] for decision in status.get("pendingDecisions", ())]
    return [candidate["id"] for candidate in status.get("drafts", {}).get("candidates", ())]


if __name__ == "__main__":
    skip_blocking_client()
    print(json.dumps(asyncio.run(suggestions(**json.loads(sys.argv[1])))))
