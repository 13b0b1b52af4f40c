"""`intentctl run`: the controller process."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import nullcontext

import kopf
import orjson
import structlog
import uvloop

from intentctl.api import names
from intentctl.cluster.connection import ApiError, Connection, connect
from intentctl.cluster.following import follow
from intentctl.operators import handlers
from intentctl.operators.controller import Controller
from intentctl.operators.leadership import Leadership
from intentctl.operators.monitor import Monitor
from intentctl.operators.settings import Settings
from intentctl.operators.sweeping import Sweeper
from intentctl.operators.vigil import Vigil
from intentctl.runtime.keyring import UnusableKeyError
from intentctl.runtime.notifying import notifier


def _log_as_json() -> None:
    shared: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,  # with no local values, which could be secret
    ]
    render = structlog.processors.JSONRenderer(lambda line, **kw: orjson.dumps(line, **kw).decode())
    structlog.configure(
        processors=[*shared, render],
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(render, foreign_pre_chain=shared))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)


async def _fill(sweeper: Sweeper) -> None:
    while True:
        try:
            return await sweeper.fill()
        except ApiError as error:
            if error.status == 409:  # another replica has just made the signing key
                continue
            hint = "" if error.passing else "; is the chart installed, and is this its account?"
            structlog.get_logger().error("cannot start yet", error=f"{error}{hint}")
        except UnusableKeyError as error:
            hint = "; `intentctl keys rotate` replaces the key"
            structlog.get_logger().error("cannot start yet", error=f"{error}{hint}")
        await asyncio.sleep(2)


class _Process:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        self._settings = settings
        self._controller = controller = Controller(connection, settings)
        self._vigil = Vigil(connection, handlers.paths(settings.namespaces), self._relisted)
        self.monitor = Monitor(controller, self._vigil)
        self._leadership = Leadership(controller)
        self._signalled = asyncio.Event()

    def _relisted(self) -> None:
        controller = self._controller
        controller.hub.proposal_seen = "0"  # a restored etcd has lower versions
        controller.sweep_due.set()
        controller.sources_changed(controller.hub.namespace)
        controller.hub.admission.suspect()

    async def _shared_recipes_changed(self) -> None:
        self._controller.sources_changed(self._settings.system_namespace)

    def _heed_signals(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._signalled.set)

    async def serve(self) -> None:
        self._heed_signals()
        notifier.shared()  # so that a bad file is reported now
        duties = [asyncio.create_task(duty) for duty in (self._work(), self._signalled.wait())]
        ended, _ = await asyncio.wait(duties, return_when=asyncio.FIRST_COMPLETED)
        await self._leadership.hand_over()
        await notifier.drain()
        await self._controller.hub.caller.close()
        ended.pop().result()
        duties[0].cancel()
        await asyncio.wait(duties[:1], timeout=1)

    async def _work(self) -> None:
        hub, confined = self._controller.hub, self._settings.namespaces
        await _fill(sweeper := Sweeper(self._controller))
        ready = asyncio.Event()
        async with asyncio.TaskGroup() as duties:
            watching = duties.create_task(
                kopf.operator(
                    registry=handlers.registry(self._controller, self._vigil),
                    settings=handlers.settings(),
                    clusterwide=not confined,
                    namespaces=confined,
                    standalone=True,
                    ready_flag=ready,
                )
            )
            await ready.wait()
            self._heed_signals()  # in place of kopf's handlers, which would cancel writes in flight
            duties.create_task(hub.admission.keep_proving())
            duties.create_task(hub.keyring.keep_current())
            duties.create_task(sweeper.keep_sweeping())
            if confined and hub.namespace not in confined:
                shared = names.path("recipes", hub.namespace)
                duties.create_task(follow(hub.connection, shared, self._shared_recipes_changed))
            duties.create_task(self._lead())
            await watching
            raise RuntimeError("the watches have ended")

    async def _lead(self) -> None:
        await self._vigil.tried.wait()
        async with asyncio.TaskGroup() as duties:
            duties.create_task(self._leadership.keep_trying())
            await self._leadership.settled.wait()
            gc.freeze()
            self.monitor.started = True
            structlog.get_logger().info("ready")


async def _serve(settings: Settings) -> None:
    async with connect(settings.kubeconfig, settings.context) as connection:
        process = _Process(connection, settings)
        async with (
            process.monitor.listening(*settings.listen) if settings.listen else nullcontext()
        ):
            await process.serve()


def run(settings: Settings) -> None:
    _log_as_json()
    gc.set_threshold(20_000, 5, 2)
    uvloop.run(_serve(settings))
