"""Goes through thousands of objects, of which few are wanted."""

import gc
from collections.abc import Callable

from intentctl.api.base import Json
from intentctl.client.session import Session
from intentctl.cluster.nesting import parsed


async def scan(session: Session, plural: str, visit: Callable[[Json], object]) -> int:
    """Visits each object in the namespace, and returns how many there are. They come from the API
    server's cache, which is several times quicker and may lag by a moment."""
    content = await session.connection.raw("GET", session.path(plural), resourceVersion="0")
    # JSON has no cycles, and searching a long list for them takes twice as long as parsing it.
    # What `visit` does not keep is freed before the collector is back.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return len([visit(item) for item in parsed(content)["items"] or ()])
    finally:
        if collecting:
            gc.enable()
