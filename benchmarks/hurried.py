"""`intentctl`, on a wall clock that skips the waits of `every: 1s` from SIGUSR1 until SIGUSR2.

Runs, requests, timeouts and the Lease take their real time. The lull that the controller waits for
is shortened, so that each run's Record and Event are still written before the next run.
"""

import signal
import time

import uvloop

from intentctl.cli.main import main
from intentctl.runtime import hub
from intentctl.runtime.runner import Runner

LONGEST_SKIPPED, REST, LULL = 1, 0.015, 0.002


class Clock:
    def __init__(self):
        self.hurrying, self.skipped, self._real = False, 0.0, time.time

    def now(self):
        return self._real() + self.skipped

    def heed(self, number, _):
        self.hurrying = number == signal.SIGUSR1


CLOCK = Clock()


class SkippingLoop(uvloop.Loop):
    def call_later(self, delay, callback, *arguments, context=None):
        due = getattr(callback, "__func__", None) is Runner.wake and REST < delay <= LONGEST_SKIPPED
        if not (due and CLOCK.hurrying):
            return super().call_later(delay, callback, *arguments, context=context)

        def skip():
            CLOCK.skipped += delay
            callback(*arguments)

        return super().call_later(REST, skip, context=context)


if __name__ == "__main__":
    assert LULL < hub._QUIET
    time.time, uvloop.Loop, hub._QUIET = CLOCK.now, SkippingLoop, LULL
    for number in (signal.SIGUSR1, signal.SIGUSR2):
        signal.signal(number, CLOCK.heed)
    main()
