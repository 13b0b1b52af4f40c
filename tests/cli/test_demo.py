"""intentctl demo."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from intentctl.dev.demo import story
from intentctl.dev.errors import StackError
from tests.support import eventually


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def demo(folder, until):
    """Plays the demo up to some words. Afterwards, nothing of it may be left."""
    started = []
    with subprocess.Popen(
        [sys.executable, "-m", "intentctl", "demo"],
        env=os.environ | {"TMPDIR": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert any(until in line for line in process.stdout)
            started = psutil.Process(process.pid).children(recursive=True)
            yield process
            assert len(started) >= 2
            eventually(lambda: not any(map(alive, started)), timeout=5)
            assert list(folder.iterdir()) == []
        finally:
            process.terminate()
            process.wait()
            for child in started:
                with suppress(psutil.NoSuchProcess):
                    child.kill()


def test_the_demo_plays_to_its_end_and_leaves_nothing(tmp_path):
    with demo(tmp_path, until="1. An agent") as process:
        said = process.stdout.read()
        assert process.wait() == 0
    for words in ('- "1.0"', "Forbidden", "Your vote counted", "repaired"):
        assert words in said


@pytest.mark.slow
def test_an_interrupted_demo_leaves_nothing(tmp_path):
    with demo(tmp_path, until="1. An agent") as process:
        process.send_signal(signal.SIGTERM)
        assert process.wait() != 0


def test_a_step_that_differs_stops_the_story(stack):
    stage = story.Stage(stack, print)
    for arguments, says, fails in (
        ("get namespace default", "Terminating", False),
        ("get namespace default", "Active", True),
        ("get namespace absent", "", False),
    ):
        with pytest.raises(StackError, match=arguments):
            stage.quietly(arguments, says, fails=fails)
