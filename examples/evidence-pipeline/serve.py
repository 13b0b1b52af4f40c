"""Serves the pipeline's operators on loopback, prints their Capabilities, and logs each call."""

import argparse
import asyncio
import logging
import os
import signal
import sys
from contextlib import AsyncExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import aiohttp
import yaml
from fetching import Site
from operators import operators
from yarl import URL


class Pages(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def origin_of(site: str) -> URL:
    if os.path.isdir(site):
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Pages, directory=site))
        Thread(target=server.serve_forever, daemon=True).start()
        return URL(f"http://127.0.0.1:{server.server_port}")
    url = URL(site)
    if url.scheme not in ("http", "https") or not url.host or url.path_qs != "/" or url.user:
        raise argparse.ArgumentTypeError(f"{site} is neither a folder nor http(s)://HOST[:PORT]")
    return url.origin()


async def serve(origin: URL) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with AsyncExitStack() as stack:
        http = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=10))
        site = Site(origin, await stack.enter_async_context(http))
        capabilities = [
            operator.capability(await stack.enter_async_context(operator.serving(port=0)))
            for operator in operators(site)
        ]
        print(yaml.safe_dump_all(capabilities), flush=True)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # ends the pipe to kubectl
        await stop.wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=origin_of, help="an origin, or a folder to serve as one")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("pipeline").setLevel(logging.INFO)
    asyncio.run(serve(parser.parse_args().site))
