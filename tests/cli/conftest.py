import os
import pty
import subprocess
import sys
import termios
from contextlib import suppress

import pytest

from tests.support.commands import flags


class Terminal:
    """A command on a real terminal of 80 columns."""

    def __init__(self, who, arguments):
        self._ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (40, 80))
        environment = os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "40"}
        command = [sys.executable, "-m", "intentctl", *arguments, *flags(who)]
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        self.process = subprocess.Popen(command, env=environment, start_new_session=True, **streams)
        os.close(theirs)
        self._raw, self._at = b"", 0

    @property
    def output(self):
        return self._raw.decode()

    def expect(self, text):
        while (found := self._raw.find(text.encode(), self._at)) < 0:
            try:
                self._raw += os.read(self._ours, 65536)
            except OSError:
                pytest.fail(f"it ended without saying {text!r}:\n{self.output}")
        self._at = found + len(text.encode())

    def type(self, line):
        os.write(self._ours, f"{line}\n".encode())

    def finish(self):
        with suppress(OSError):
            while data := os.read(self._ours, 65536):
                self._raw += data
        return self.process.wait()

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)


@pytest.fixture
def terminal():
    opened = []

    def start(who, *arguments):
        opened.append(Terminal(who, arguments))
        return opened[-1]

    yield start
    for one in opened:
        one.close()
