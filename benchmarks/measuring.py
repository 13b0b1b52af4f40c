"""What the benchmarks share: a stack, the API server's counters, and figures beside targets."""

import statistics
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import psutil
from prometheus_client.parser import text_string_to_metric_families

from intentctl.dev.processes import interruptible
from intentctl.dev.stack import Stack

WRITING = "POST", "PUT", "PATCH", "APPLY", "DELETE"
UNCOUNTED = "leases", "validatingadmissionpolicies"
"""For a while after the start, kube-controller-manager writes the policies' statuses."""


@contextmanager
def own_stack(controller=True):
    with interruptible(), tempfile.TemporaryDirectory() as folder:
        stack = Stack(Path(folder))
        try:
            stack.up(controller=controller)
            yield stack
        finally:
            stack.down()


def say(what, figure, unit="", at_most=None):
    def written(number):
        digits = 0 if isinstance(number, int) or number >= 100 else 1 if number >= 10 else 2
        return f"{number:,.{digits}f} {unit}".rstrip()

    target = "" if at_most is None else f"target: at most {at_most:,g} {unit}".rstrip()
    missed = "  MISSED" if target and figure > at_most else ""
    print(f"{what:<62}{written(figure):<14}{target}{missed}".rstrip(), flush=True)


def seconds(job, *arguments, times=3, **options):
    def once():
        began = time.perf_counter()
        job(*arguments, **options)
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(times))


def megabytes(stack):
    """Resident, with any workers."""
    process = psutil.Process(stack.controller.pid)
    return sum(each.memory_info().rss for each in (process, *process.children())) / 1e6


def busy(stack, over):
    """The percentage of a core that the controller takes over so many seconds."""
    return psutil.Process(stack.controller.pid).cpu_percent(over)


def settle(stack, quiet=2):
    while busy(stack, quiet) > 10:
        pass


def _samples(api, metric):
    page = api.request("GET", "/metrics").splitlines()
    wanted = "\n".join(line for line in page if line.startswith(f"{metric}{{"))
    samples = [each for family in text_string_to_metric_families(wanted) for each in family.samples]
    assert samples, f"the API server reports no {metric}"
    return samples


def writes(api):
    """By resource, so far, by anyone. Dry runs and reviews store nothing."""
    counts = Counter()
    for sample in _samples(api, "apiserver_request_total"):
        resource = sample.labels["resource"]
        stored = sample.labels["verb"] in WRITING and not sample.labels["dry_run"]
        if stored and resource not in UNCOUNTED and not resource.endswith("reviews"):
            counts[resource] += int(sample.value)
    return counts


def watches(api):
    """Those that are open now, by anyone, on any kind."""
    samples = _samples(api, "apiserver_longrunning_requests")
    return sum(int(sample.value) for sample in samples if sample.labels["verb"] == "WATCH")
