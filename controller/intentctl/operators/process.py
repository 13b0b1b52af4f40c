"""`intentctl run`: the controller process."""

import asyncio
import gc
import logging
import signal
import sys

import kopf
import orjson
import structlog
import uvloop

from intentctl.cluster.connection import ApiError, connect
from intentctl.operators import handlers
from intentctl.operators.controller import Controller
from intentctl.runtime.keyring import UnusableKeyError
from intentctl.runtime.outputs import Depot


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


async def _start(controller: Controller) -> None:
    while True:
        try:
            return await controller.start()
        except ApiError as error:
            hint = "" if error.passing else "; is the chart installed, and is this its account?"
            structlog.get_logger().error("cannot start yet", error=f"{error}{hint}")
        except UnusableKeyError as error:
            hint = "; `intentctl keys rotate` replaces the key"
            structlog.get_logger().error("cannot start yet", error=f"{error}{hint}")
        await asyncio.sleep(2)


async def _serve(kubeconfig: str | None, context: str | None, namespace: str, depot: Depot) -> None:
    async with connect(kubeconfig, context) as connection:
        controller = Controller(connection, namespace, depot)
        await _start(controller)
        stop, ready = asyncio.Event(), asyncio.Event()
        operator = kopf.operator(
            registry=handlers.registry(controller),
            settings=handlers.settings(),
            clusterwide=True,
            standalone=True,
            stop_flag=stop,
            ready_flag=ready,
        )
        proving = controller.hub.admission.keep_proving()
        duties = [asyncio.create_task(duty) for duty in (proving, controller.keep_sweeping())]
        duties.append(asyncio.create_task(controller.hub.keyring.keep_current()))
        watching = asyncio.create_task(operator)
        await ready.wait()

        async def finish() -> None:
            await controller.stop()
            stop.set()  # kopf cancels every task that is left

        # These replace kopf's own handlers, which would cancel writes in flight.
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(
                number, lambda: duties.append(asyncio.create_task(finish()))
            )
        gc.freeze()
        structlog.get_logger().info("ready")
        ended, _ = await asyncio.wait([watching, *duties], return_when=asyncio.FIRST_COMPLETED)
        for task in ended:
            task.result()


def run(
    kubeconfig: str | None, context: str | None, namespace: str, object_store: str | None
) -> None:
    _log_as_json()
    gc.set_threshold(50_000, 20, 100)  # runs make many small objects and almost no cycles
    uvloop.run(_serve(kubeconfig, context, namespace, Depot(object_store)))
