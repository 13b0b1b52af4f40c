"""Render the chart, and run its Deployment's container as a local process."""

import json
import os
import sys
import tempfile
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import yaml

from intentctl.api.names import SYSTEM_NAMESPACE
from intentctl.dev.chart import CHART
from intentctl.dev.processes import Daemon
from intentctl.dev.stack import free_port
from tests.support.agents import kubeconfig
from tests.support.api import eventually

RELEASE = ("intentctl", "--namespace", SYSTEM_NAMESPACE)


def setting(**values):
    return [f"--set-json={name}={json.dumps(value)}" for name, value in values.items()]


def render(api, *flags, **values):
    """The chart's objects, by kind and name."""
    text = api.helm("template", *RELEASE, CHART, *flags, *setting(**values)).stdout
    bodies = filter(None, yaml.load_all(text, yaml.CSafeLoader))
    return {(body["kind"], body["metadata"]["name"]): body for body in bodies}


def guards(api):
    kinds = ("ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding")
    return [api.list(kind, labelSelector="intentctl.dev/guard=true") for kind in kinds]


def environment(deployment):
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    return {variable["name"]: variable["value"] for variable in container["env"]}


@contextmanager
def replica(api, deployment):
    """Runs the container's command with its environment, until every probe passes. Only the port
    is moved, and a kubeconfig stands in for the pod's token. Yields the process."""
    pod = deployment["spec"]["template"]["spec"]
    (container,) = pod["containers"]
    variables, port = environment(deployment), free_port()
    (declared,) = container["ports"]
    assert variables["INTENTCTL_LISTEN"] == f":{declared['containerPort']}"
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for name in ("logs", "run"):
            (root / name).mkdir()
        home = api.within(deployment["metadata"]["namespace"])
        user = {"token": home.token(pod["serviceAccountName"])}
        variables |= {
            "INTENTCTL_LISTEN": f"127.0.0.1:{port}",
            "KUBECONFIG": kubeconfig(api.stack, root / "kubeconfig", user),
            "PATH": str(Path(sys.executable).parent),
            "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        }
        process = Daemon(root, "replica")
        process.start(container["command"], variables)
        try:
            for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
                request = container[probe]["httpGet"]
                assert request["port"] == declared["name"]
                eventually(lambda path=request["path"]: _answers(process, port, path), timeout=60)
            yield process
        finally:
            process.stop(grace=pod["terminationGracePeriodSeconds"])


def _answers(process, port, path):
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", path)
        status = connection.getresponse().status
    except OSError:
        status = None
    finally:
        connection.close()
    assert status == 200, process.tail()
    return True
