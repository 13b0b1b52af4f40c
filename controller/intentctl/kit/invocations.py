"""Runs a function once for each invocation id, and says only what it knows about each."""

import asyncio
import hashlib
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import ValidationError

from intentctl.api.base import explain
from intentctl.api.capability import CapabilitySpec
from intentctl.api.invocation import UNKNOWN_INVOCATION, Failure, Request, Result
from intentctl.kit.function import Call, Cancelled, Failed, Function
from intentctl.kit.journal import Entry, Journal

_log = logging.getLogger("intentctl.kit")


class CannotTellError(Exception):
    """The call may have run, and there is no result."""


class BusyError(Exception):
    """The call was not taken."""


@dataclass(frozen=True)
class _Running:
    call: Call
    task: asyncio.Task[None]


def _failed(invocation: str, code: str, message: str) -> Result:
    error = Failure(code=code, message=message)
    return Result(invocation_id=invocation, status="failed", error=error)


class Invocations:
    """Nothing is awaited between reading an id's entry and claiming it."""

    def __init__(
        self, function: Function, spec: CapabilitySpec, journal: Journal, patience: float
    ) -> None:
        self._function, self._journal, self._patience = function, journal, patience
        self._pure, self._limit = not spec.effects, spec.concurrency
        self._repeatable = self._pure or spec.idempotent
        self._running: dict[str, _Running] = {}
        self._threads = ThreadPoolExecutor(spec.concurrency)

    async def start(self, request: Request) -> Result:
        invocation, call = request.invocation_id, Call(request)
        inputs = hashlib.sha256(json.dumps(request.parameters, sort_keys=True).encode()).hexdigest()
        entry = self._journal.read(invocation)
        if entry and entry.inputs not in ("", inputs):
            raise CannotTellError("this invocation id came before, with other parameters")
        if invocation not in self._running and self._may_run(entry):
            try:
                arguments = self._function.arguments(call)
            except ValidationError as error:
                return _failed(invocation, "INVALID_INPUTS", explain(error, "inputs"))
            if len(self._running) >= self._limit:
                raise BusyError(f"{self._limit} calls are running")
            self._journal.write(invocation, Entry(inputs, doubt="the operator stopped during it"))
            task = asyncio.create_task(self._run(call, inputs, arguments))
            self._running[invocation] = _Running(call, task)
            task.add_done_callback(lambda _: self._running.pop(invocation))
        return await self._soon(invocation)

    def _may_run(self, entry: Entry | None) -> bool:
        if not entry:
            return True
        result = entry.result
        if self._repeatable:
            return not result or result.status != "completed"
        return bool(result and result.error and result.error.retryable)

    async def lookup(self, invocation: str) -> Result:
        if running := self._running.get(invocation):
            progress = str(running.call.progress)[:1000]
            return Result(invocation_id=invocation, status="running", progress=progress)
        entry = self._journal.read(invocation)
        if entry and entry.result:
            return entry.result
        if entry or not self._journal.durable:
            raise CannotTellError(entry.doubt if entry else "the operator keeps no journal")
        return _failed(invocation, UNKNOWN_INVOCATION, "it never arrived")

    async def cancel(self, invocation: str) -> Result:
        if running := self._running.get(invocation):
            running.call.cancelled.set()
            if self._pure and self._function.is_async:  # nothing can be left half done
                running.task.cancel()
        elif self._journal.durable and self._left_nothing(self._journal.read(invocation)):
            # Its request may still be on the way.
            cancelled = Result(invocation_id=invocation, status="cancelled")
            self._journal.write(invocation, Entry("", cancelled))
        return await self._soon(invocation)

    @staticmethod
    def _left_nothing(entry: Entry | None) -> bool:
        return not entry or bool(entry.result and entry.result.status == "failed")

    async def _soon(self, invocation: str) -> Result:
        if running := self._running.get(invocation):
            await asyncio.wait([running.task], timeout=self._patience)
        return await self.lookup(invocation)

    async def _run(self, call: Call, inputs: str, arguments: dict[str, Any]) -> None:
        invocation = call.request.invocation_id
        ended = partial(Result, invocation_id=invocation)
        body = partial(self._function.body, **arguments)
        try:
            in_thread = partial(asyncio.get_running_loop().run_in_executor, self._threads)
            returned = await (body() if self._function.is_async else in_thread(body))
            outputs = self._function.outputs(returned)
            entry = Entry(inputs, ended(status="completed", outputs=outputs))
        except Failed as failed:
            entry = Entry(inputs, ended(status="failed", error=failed.failure))
        except Cancelled:
            entry = Entry(inputs, ended(status="cancelled"))
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if self._pure and call.cancelled.is_set():
                entry = Entry(inputs, ended(status="cancelled"))
            else:
                _log.exception("invocation %s broke off", invocation)
                why = f"the function broke off with {type(error).__name__}; see the operator's log"
                clean = _failed(invocation, "INTERNAL", why) if self._pure else None
                entry = Entry(inputs, clean, why)
        self._journal.write(invocation, entry)

    async def close(self) -> None:
        """Lets the running calls end, so that their results are kept."""
        if self._running:
            await asyncio.wait([running.task for running in self._running.values()])
        self._threads.shutdown()
        self._journal.close()
