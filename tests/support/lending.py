"""Lend a running control plane to one file after another. A new one costs seconds of CPU."""

import time
from contextlib import contextmanager
from datetime import datetime

from intentctl.api import names
from intentctl.dev.stack import SETTLING
from tests.support.release import guards


@contextmanager
def lent(api):
    """The borrower finds no controller, and no work for one. It may start, kill and proxy
    controllers as it likes, but must put back what it takes out of the chart."""
    stack = api.stack
    kubeconfig = stack.controller_kubeconfig.read_text()
    _clear(api)
    _let_admission_settle(api)
    try:
        yield api
    finally:
        stack.kill_controller()
        stack.controller_kubeconfig.write_text(kubeconfig)


def _clear(api):
    for kind, who in (("Intent", api), ("Approval", api), ("CapabilityPlan", api.as_controller())):
        for found in api.request("GET", names.path(f"{kind.lower()}s"))["items"]:
            meta = found["metadata"]
            who.within(meta["namespace"]).delete(kind, meta["name"])
    api.delete("IntentPolicy", "", fieldSelector=f"metadata.name!={names.DEFAULT_POLICY}")
    api.within(names.SYSTEM_NAMESPACE).delete("Lease", "")


def _let_admission_settle(api):
    changes = (
        datetime.fromisoformat(entry["time"]).timestamp()
        for kind in guards(api)
        for guard in kind
        for entry in guard["metadata"]["managedFields"]
    )
    time.sleep(max(0, max(changes) + SETTLING - time.time()))
