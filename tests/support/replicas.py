"""Further controller processes on a stack, each with its own port."""

import json
import os
import signal
import socket
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from intentctl.dev.processes import Daemon
from tests.support.api import eventually


class Replica:
    def __init__(self, stack, name, *options, kubeconfig=None):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.address = f"127.0.0.1:{free.getsockname()[1]}"
        self.daemon = Daemon(stack.root, name)
        self.daemon.log.unlink(missing_ok=True)
        command = [sys.executable, "-m", "intentctl", "run", "--listen", self.address, *options]
        command += ["--kubeconfig", kubeconfig or stack.controller_kubeconfig]
        self.daemon.start(command, stack.environment())

    def started(self):
        eventually(lambda: "ready" in self.events(), timeout=60)
        return self

    def events(self):
        lines = self.daemon.log.read_text().split("\n")[:-1]
        return [json.loads(line)["event"] for line in lines]

    def page(self, path):
        try:
            with build_opener(ProxyHandler({})).open(f"http://{self.address}{path}") as reply:
                return reply.status, reply.read().decode()
        except HTTPError as error:
            return error.code, error.read().decode()

    def metric(self, name):
        lines = self.page("/metrics")[1].splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name))

    @property
    def leads(self):
        return self.metric("intentctl_leader") == 1

    def freeze(self):
        os.kill(self.daemon.pid, signal.SIGSTOP)

    def wake(self):
        os.kill(self.daemon.pid, signal.SIGCONT)

    def terminate(self):
        os.kill(self.daemon.pid, signal.SIGTERM)
