"""Processes that outlive their starter: recorded by id, and ended by id."""

import json
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import current_thread, main_thread
from typing import Any

import psutil

from intentctl.dev.errors import StackError

_INTERRUPTS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def _handling_interrupts(handler: Any) -> Iterator[None]:
    if current_thread() is not main_thread():
        yield
        return
    heeded = [number for number in _INTERRUPTS if signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)


@contextmanager
def interruptible() -> Iterator[None]:
    """Makes SIGTERM and SIGHUP raise KeyboardInterrupt as Ctrl-C does, so that clean-up runs."""
    with _handling_interrupts(signal.default_int_handler):
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Puts off interrupts until the block is over."""
    received: list[int] = []
    try:
        with _handling_interrupts(lambda number, _: received.append(number)):
            yield
    finally:
        if received:
            signal.raise_signal(received[0])


def _birth(process: psutil.Process) -> float:
    """Tells a process from a later one with its id. Linux's value moves when the clock is set."""
    return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)


class Daemon:
    """One named process of the stack in `root`, whoever started it."""

    def __init__(self, root: Path, name: str) -> None:
        self.name = name
        self.log = root / "logs" / f"{name}.log"
        self._root = root
        self._record = root / "run" / f"{name}.json"
        self._child: subprocess.Popen[bytes] | None = None
        self._started_with: tuple[Sequence[str | Path], Mapping[str, str]] | None = None

    @property
    def pid(self) -> int | None:
        """Its id while it runs."""
        process = self._process()
        return process.pid if process else None

    def start(self, command: Sequence[str | Path], environment: Mapping[str, str]) -> None:
        self._started_with = command, environment
        with uninterrupted(), self.log.open("ab") as log:
            self._child = subprocess.Popen(
                command,
                cwd=self._root,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            pid = self._child.pid
            self._record.write_text(json.dumps({"pid": pid, "birth": _birth(psutil.Process(pid))}))

    def start_again(self) -> None:
        assert self._started_with, f"{self.name} was started elsewhere"
        self.start(*self._started_with)

    def stop(self, grace: float = 10) -> None:
        """Asks it to end, and kills it after `grace` seconds; with none, kills it at once."""
        if grace:
            self._signal(signal.SIGTERM, grace)
        self._signal(signal.SIGKILL, 10)
        if pid := self.pid:
            raise StackError(f"{self.name} (process {pid}) does not end")
        if self._child:
            self._child.wait()
        self._record.unlink(missing_ok=True)

    def tail(self) -> str:
        lines = self.log.read_text(errors="replace").splitlines()[-15:]
        return "\n".join([f"The end of {self.log}:", *lines])

    def _signal(self, number: signal.Signals, patience: float) -> None:
        if process := self._process():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        deadline = time.monotonic() + patience
        while self._process() and time.monotonic() < deadline:
            time.sleep(0.01)

    def _process(self) -> psutil.Process | None:
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            record = json.loads(self._record.read_text())
            process = psutil.Process(record["pid"])
            # A killed process looks like a zombie while its other threads still hold its sockets.
            ended = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
            if abs(_birth(process) - record["birth"]) < 0.005 and not ended:
                return process
        return None
