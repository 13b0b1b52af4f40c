"""Several operators in one process, for trying them out on a local stack."""

import argparse
import asyncio
import sys
from collections.abc import Sequence
from contextlib import AsyncExitStack
from pathlib import Path

import yaml

from intentctl.kit.journal import JournalError
from intentctl.kit.operator import Operator, stop_signal


def serve_locally(*operators: Operator) -> None:
    """A command line that serves each on a free loopback port, until SIGINT or SIGTERM."""
    parser = argparse.ArgumentParser(description="Serves these operators on loopback.")
    parser.add_argument("file", type=Path, help="gets their Capabilities, once all are listening")
    try:
        asyncio.run(_serve(operators, parser.parse_args().file))
    except (JournalError, OSError) as error:
        sys.exit(f"error: {error}")


async def _serve(operators: Sequence[Operator], file: Path) -> None:
    stop = stop_signal()
    async with AsyncExitStack() as stack:
        drafts = [
            operator.capability(await stack.enter_async_context(operator.serving(port=0)))
            for operator in operators
        ]
        await asyncio.to_thread(file.write_text, yaml.safe_dump_all(drafts, sort_keys=False))
        await stop.wait()
