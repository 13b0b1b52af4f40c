"""Seconds from a signal to the leader until an Intent submitted at that moment has succeeded.

The killed process is not reaped until the end, so its Lease has to expire, as after a lost node.
"""

import argparse
import os
import signal
import time

from benchmarks.measuring import own_stack, say
from intentctl.dev.stack import Stack
from tests.support import Api, Team, applied, config_map
from tests.support.replicas import Replica
from tests.support.runs import submit

RUNS = 3


def takeover(stack: Stack, number: signal.Signals) -> float:
    team, replicas = Team(Api(stack)), [Replica(stack, name) for name in ("one", "two")]
    try:
        (leader,) = [each for each in replicas if each.started().leads]
        began = time.monotonic()
        os.kill(leader.daemon.pid, number)
        time.sleep(0.05)  # so that the Intent is the standby's
        submit(team, applied("a", config_map("a"))).reaches("Succeeded", timeout=60)
        return time.monotonic() - began
    finally:
        for each in replicas:
            each.daemon.stop(grace=0)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with own_stack(controller=False) as stack:
        for number in (signal.SIGTERM, signal.SIGKILL, signal.SIGSTOP):
            times = [takeover(stack, number) for _ in range(RUNS)]
            say(f"Takeover after {number.name}, the worst of {RUNS}", max(times), "s")


if __name__ == "__main__":
    main()
