"""The port that probes and Prometheus use. It says nothing about any one Intent."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

import prometheus_client
from aiohttp import web
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from intentctl.api import names
from intentctl.cluster.credentials import ConfigError
from intentctl.operators.controller import Controller
from intentctl.operators.vigil import Vigil


class Monitor(Collector):
    def __init__(self, controller: Controller, vigil: Vigil) -> None:
        self._controller, self._vigil = controller, vigil
        self.started = False

    def _troubles(self) -> Iterator[tuple[str, str]]:
        territory = self._controller.territory
        gone = [f"/namespaces/{n}/" for n in territory.confined if n not in territory.shards]
        for path, watch in self._vigil.watches.items():
            if not any(place in path for place in gone):
                yield path.rpartition("/")[2], watch.trouble

    def collect(self) -> Iterator[Metric]:
        controller, hub = self._controller, self._controller.hub
        leader = GaugeMetricFamily("intentctl_leader", "1 while it leads.", labels=["shard"])
        leader.add_metric([controller.territory.shard or names.DEFAULT_SHARD], hub.tenure.holds)
        errors = CounterMetricFamily("intentctl_api_errors", "Failed requests.", labels=["code"])
        for code, count in hub.connection.failures.items():
            errors.add_metric([code], count)
        watches = GaugeMetricFamily("intentctl_watch_healthy", "1 if open.", labels=["resource"])
        troubles = list(self._troubles())
        for resource in dict(troubles):
            watches.add_metric([resource], not any(t for r, t in troubles if r == resource))
        yield from (leader, errors, watches)
        yield GaugeMetricFamily("intentctl_queue_depth", "Requests that wait.", hub.queued)
        yield GaugeMetricFamily("intentctl_active_intents", "With a runner.", len(controller.busy))

    async def _alive(self, _: web.Request) -> web.Response:
        stuck = self._vigil.stuck if self.started else []
        return _verdict([f"the watch of {path.rpartition('/')[2]} is stuck" for path in stuck])

    async def _ready(self, _: web.Request) -> web.Response:
        if not self.started or self._controller.hub.stopping:
            return _verdict(["it is stopping" if self.started else "it is starting"])
        failing = dict.fromkeys(resource for resource, trouble in self._troubles() if trouble)
        return _verdict([f"the watch of {resource} is failing" for resource in failing])

    async def _metrics(self, _: web.Request) -> web.Response:
        kind = {"Content-Type": prometheus_client.CONTENT_TYPE_PLAIN_0_0_4}
        return web.Response(body=prometheus_client.generate_latest(), headers=kind)

    @asynccontextmanager
    async def listening(self, host: str, port: int) -> AsyncIterator[None]:
        app = web.Application()
        pages = {"/healthz": self._alive, "/readyz": self._ready, "/metrics": self._metrics}
        app.add_routes(web.get(path, page) for path, page in pages.items())
        prometheus_client.REGISTRY.register(self)
        await (runner := web.AppRunner(app, access_log=None, shutdown_timeout=0.1)).setup()
        try:
            try:
                await web.TCPSite(runner, host or None, port).start()
            except OSError as error:
                raise ConfigError(f"cannot listen on {host}:{port}: {error}") from None
            yield
        finally:
            await runner.cleanup()


def _verdict(faults: list[str]) -> web.Response:
    return web.Response(text="\n".join(faults or ["ok"]) + "\n", status=503 if faults else 200)
