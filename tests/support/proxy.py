"""A loopback proxy between the controller and its API server, which delays and replays watches."""

import asyncio
import ssl
import threading
from base64 import b64decode
from collections import defaultdict, deque
from contextlib import contextmanager, suppress

import aiohttp
import yaml
from aiohttp import web

from tests.support.api import eventually

_PASSED = ("authorization", "accept", "content-type", "impersonate-user", "impersonate-group")


class WatchProxy:
    """Watches are named by their plural. Every other request goes straight through."""

    def __init__(self, stack):
        self._stack, self._loop = stack, asyncio.new_event_loop()
        self._holding = False
        self.stops = lambda method, path, body, moment: False
        """If true "before" or "after" the server acts, the request never gets an answer."""
        self._streams = defaultdict(list)
        self._held = defaultdict(deque)
        self._sent = defaultdict(list)

    @contextmanager
    def running(self, controller=True):
        """Points the controller's kubeconfig at the proxy, and starts the stack's controller."""
        config = yaml.safe_load(self._stack.controller_kubeconfig.read_text())
        (cluster,) = config["clusters"]
        thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        thread.start()
        cluster["cluster"] = {"server": self._await(self._start(cluster["cluster"]))}
        self._stack.controller_kubeconfig.write_text(yaml.safe_dump(config))
        try:
            if controller:
                self._stack.start_controller()
            yield self
        finally:
            self._stack.kill_controller()
            self._await(self._stop())
            self._loop.call_soon_threadsafe(self._loop.stop)
            thread.join()
            self._loop.close()

    @contextmanager
    def holding(self):
        """No watch delivers anything until the end, but for what `release` lets through."""
        self._holding = True
        try:
            yield
        finally:
            self._await(self._flush())

    def release(self, plural):
        """Delivers the oldest held event, once there is one."""
        eventually(lambda: self._await(self._send_held(plural)), interval=0.01)

    def replay(self, plural, namespace, first=None):
        """Sends the namespace's past events again, or only the first few. Returns how many."""
        lines = [line for line in self._sent[plural] if namespace.encode() in line][:first]
        for line in lines:
            self._await(self._write(self._streams[plural][-1], line))
        return len(lines)

    def _await(self, job):
        return asyncio.run_coroutine_threadsafe(job, self._loop).result()

    async def _start(self, cluster):
        tls = ssl.create_default_context(
            cadata=b64decode(cluster["certificate-authority-data"]).decode()
        )
        connector = aiohttp.TCPConnector(ssl=tls, limit=0)
        self._session = aiohttp.ClientSession(
            cluster["server"], connector=connector, read_bufsize=4 << 20
        )
        server = web.Server(self._forward, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _stop(self):
        await self._runner.cleanup()
        await self._session.close()

    async def _pass(self, request, moment):
        if self.stops(request.method, request.path, await request.read(), moment):
            await asyncio.Event().wait()

    async def _forward(self, request):
        await self._pass(request, "before")
        headers = [pair for pair in request.headers.items() if pair[0].lower() in _PASSED]
        async with self._session.request(
            request.method, request.rel_url, headers=headers, data=await request.read() or None
        ) as reply:
            head = {"status": reply.status, "headers": {"Content-Type": reply.content_type}}
            if "watch" not in request.query:
                body = await reply.read()
                await self._pass(request, "after")
                return web.Response(body=body, **head)
            plural, stream = request.path.rpartition("/")[2], web.StreamResponse(**head)
            await stream.prepare(request)
            self._streams[plural].append(stream)
            try:
                async for line in reply.content:
                    if not self._holding:
                        await self._send(plural, stream, line)
                    elif not line.startswith(b'{"type":"BOOKMARK"'):
                        self._held[plural].append((stream, line))
            finally:  # the next watch goes on from what was delivered, and so gets the rest again
                self._held[plural] = deque(e for e in self._held[plural] if e[0] is not stream)
            return stream

    async def _flush(self):
        while waiting := [plural for plural, events in self._held.items() if events]:
            await self._send_held(waiting[0])
        self._holding = False

    async def _send_held(self, plural):
        if any_held := bool(self._held[plural]):
            await self._send(plural, *self._held[plural].popleft())
        return any_held

    async def _send(self, plural, stream, line):
        self._sent[plural].append(line)
        await self._write(stream, line)

    async def _write(self, stream, line):
        with suppress(ConnectionError, RuntimeError):  # either end has closed that watch
            await stream.write(line)
