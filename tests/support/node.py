"""A stand-in for a node and a scheduler. It runs each pod's command as a local process.

It reports to the real API server, so the real Job controller decides what becomes of a Job. There
is no container: the image is ignored, and these variables stand for paths in one.

TERMINATION_LOG  /dev/termination-log
TOKEN_FILE       the service account's token, if the pod mounts one
SCRATCH          a folder that the test can see
"""

import base64
import os
import re
import ssl
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from intentctl.dev.credentials import Credentials
from tests.support.api import ApiError, eventually
from tests.support.manifests import manifest
from tests.support.serving import Handler
from tests.support.team import RBAC

UNPULLABLE = "missing:1"
READ_SITE = {
    "apiGroups": [""],
    "resources": ["configmaps"],
    "verbs": ["get"],
    "resourceNames": ["site"],
}
_PRELUDE = """\
import json, os, pathlib, sys, time
env, scratch = os.environ, pathlib.Path(os.environ["SCRATCH"])
def give(**outputs): pathlib.Path(env["TERMINATION_LOG"]).write_text(json.dumps(outputs))
def wait():
    while not (scratch / "go").exists(): time.sleep(0.01)
"""


def python(script="", **fields):
    """A Job that runs a script, which may `give(**outputs)` and `wait()` for `Node.go`."""
    return {"image": "python:3", "command": [sys.executable, "-Sc", _PRELUDE + script], **fields}


def job_goal(name, inputs, **fields):
    return {"id": name, "outcome": "job.completed", "inputs": inputs, **fields}


def may_grant(team, *more):
    """Lets the team's account run Jobs that have rules."""
    team.grant(team.deployer, ["create", *more], ["roles", "rolebindings"], [RBAC])


def gone(team):
    """Waits until nothing is left of any Job."""

    def left():
        kinds = "Job", "Pod", "ServiceAccount", "Role", "RoleBinding"
        found = ((kind, o["metadata"]["name"]) for kind in kinds for o in team.admin.list(kind))
        assert not [row for row in found if row[1].startswith("inv-")]
        return True

    eventually(left)


def _expanded(text, env):
    """As the kubelet does it."""
    return re.sub(r"\$\$|\$\(([^)]*)\)", lambda m: env.get(m[1], m[0]) if m[1] else "$", text)


class Node:
    """Serves the pods of one namespace, as a context manager. `started` has each pod that ran."""

    def __init__(self, admin, folder):
        self.admin, self.folder, self.name = admin, folder, admin.namespace
        self.started, self._processes, self._closing = [], {}, threading.Event()
        self._thread = threading.Thread(target=self._serve)

    def __enter__(self):
        self._logs = ThreadingHTTPServer(("127.0.0.1", 0), _Logs)
        self._logs.folder = self.folder
        (keys := Credentials(self.folder / "keys")).ensure()
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(keys.certificate, keys.key)
        self._logs.socket = tls.wrap_socket(self._logs.socket, server_side=True)
        threading.Thread(target=self._logs.serve_forever, args=(0.01,), daemon=True).start()
        status = {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": self._logs.server_port}},
        }
        self.admin.create(manifest("v1", "Node", self.name, status=status))
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._thread.join()
        for process in self._processes.values():
            process.kill()
            process.wait()
        self.admin.delete("Node", self.name)
        self._logs.shutdown()
        self._logs.server_close()

    def go(self):
        (self.folder / "go").touch()

    @property
    def running(self):
        return [name for name, process in [*self._processes.items()] if process.poll() is None]

    def _serve(self):
        while not self._closing.wait(0.04):
            with suppress(ApiError):  # the pod has changed or gone since it was listed
                for pod in self.admin.list("Pod"):
                    self._tend(pod)

    def _tend(self, pod):
        name, spec = pod["metadata"]["name"], pod["spec"]
        process, phase = self._processes.get(name), pod["status"]["phase"]
        if "deletionTimestamp" in pod["metadata"]:
            if process:
                process.kill()
                process.wait()
            if phase in ("Pending", "Running"):
                self._report(pod, "Failed", terminated={"exitCode": 137, "reason": "Error"})
            self.admin.delete("Pod", name, gracePeriodSeconds=0)
        elif "nodeName" not in spec:
            self._schedule(pod)
        elif spec["containers"][0]["image"] == UNPULLABLE:
            waiting = {"reason": "ImagePullBackOff", "message": f"cannot pull {UNPULLABLE}"}
            if not pod["status"].get("containerStatuses"):
                self._report(pod, "Pending", waiting=waiting)
        elif not process and phase == "Pending":
            self._start(pod)
        elif process and phase == "Running" and (code := process.poll()) is not None:
            message = (self.folder / f"{name}.out").read_text()[:4096]
            ended = {"exitCode": code, "reason": "Error" if code else "Completed"}
            self._report(
                pod, "Failed" if code else "Succeeded", terminated=ended | {"message": message}
            )

    def _schedule(self, pod):
        name = pod["metadata"]["name"]
        if "example.com/gpu" in pod["spec"]["containers"][0]["resources"].get("limits", {}):
            condition = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
            status = {"conditions": [condition | {"message": "Insufficient example.com/gpu"}]}
            if not pod["status"].get("conditions"):
                self.admin.patch("Pod", name, {"status": status}, subresource="status")
        else:
            binding = manifest("v1", "Binding", name, target={"kind": "Node", "name": self.name})
            self.admin.request("POST", self.admin.path("Pod", name, "binding"), binding)

    def _start(self, pod):
        name, (container,) = pod["metadata"]["name"], pod["spec"]["containers"]
        env = {}
        for variable in container.get("env", ()):
            if reference := variable.get("valueFrom", {}).get("secretKeyRef"):
                encoded = self.admin.get("Secret", reference["name"])["data"][reference["key"]]
                env[variable["name"]] = base64.b64decode(encoded).decode()
            else:
                env[variable["name"]] = _expanded(variable.get("value", ""), env)
        words = [_expanded(w, env) for w in (*container["command"], *container.get("args", ()))]
        (out := self.folder / f"{name}.out").touch()
        env |= {"TERMINATION_LOG": str(out), "SCRATCH": str(self.folder), "PATH": os.defpath}
        if any("serviceaccount" in m["mountPath"] for m in container.get("volumeMounts", ())):
            (token := self.folder / f"{name}.token").write_text(self._token(pod))
            env["TOKEN_FILE"] = str(token)
        self._report(pod, "Running", running={})
        with (self.folder / f"{name}.log").open("wb") as log:
            self._processes[name] = subprocess.Popen(
                words, env=env, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self.started.append(pod)

    def _token(self, pod):
        bound = {"apiVersion": "v1", "kind": "Pod", "name": pod["metadata"]["name"]}
        path = self.admin.path("ServiceAccount", pod["spec"]["serviceAccountName"], "token")
        answer = self.admin.request("POST", path, {"spec": {"boundObjectRef": bound}})
        return answer["status"]["token"]

    def _report(self, pod, phase, **state):
        (container,) = pod["spec"]["containers"]
        state = dict.fromkeys(("waiting", "running", "terminated")) | state
        about = {"name": container["name"], "image": container["image"], "imageID": ""}
        about |= {"ready": False, "restartCount": 0, "state": state}
        status = {"phase": phase, "containerStatuses": [about]}
        self.admin.patch("Pod", pod["metadata"]["name"], {"status": status}, subresource="status")


class _Logs(Handler):
    """The one request that the API server passes on: /containerLogs/NAMESPACE/POD/CONTAINER."""

    def do_GET(self):
        url = urlsplit(self.path)
        log = self.server.folder / f"{url.path.split('/')[3]}.log"
        lines = log.read_bytes().splitlines(keepends=True) if log.exists() else []
        query = {
            key: int(values[0])
            for key, values in parse_qs(url.query).items()
            if key in ("tailLines", "limitBytes")
        }
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"".join(lines[-query.get("tailLines", 0) :])[: query.get("limitBytes")])
