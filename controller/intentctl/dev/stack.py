"""A real control plane on loopback, with the chart installed and the controller running."""

import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from http.client import HTTPException
from pathlib import Path

from filelock import FileLock

from intentctl.api.names import SYSTEM_NAMESPACE
from intentctl.dev import binaries, commands, directory
from intentctl.dev.chart import CHART, admission_in_force
from intentctl.dev.credentials import ADMIN, CONTROLLER_MANAGER, Credentials
from intentctl.dev.errors import StackError
from intentctl.dev.http import ApiError, Http
from intentctl.dev.processes import Daemon, interruptible, uninterrupted

PATIENCE = 120
"""Seconds that any one part may take to start."""
SETTLING = 3
"""The controller distrusts what was written within two seconds of a change to the policies."""
_READY = re.compile(rb'"event": ?"ready"')


class Stack:
    """The stack in one directory. Its processes outlive this object; its data outlives them.

    `kubernetes` defaults to the version that the directory was first used with. With `audit`, the
    API server writes `audit_log`. `flags` adds to the command line of each program that it names.
    `report` is told of each step.
    """

    def __init__(
        self,
        root: Path,
        *,
        kubernetes: str | None = None,
        audit: bool = False,
        flags: Mapping[str, Sequence[str]] | None = None,
        report: Callable[[str], object] = lambda _: None,
    ) -> None:
        self.root = root.resolve()
        self.kubeconfig = self.root / "kubeconfig"
        self.controller_kubeconfig = self.root / "controller.kubeconfig"
        self.kubectl = self.root / "bin/kubectl"
        self.helm = self.root / "bin/helm"
        self.audit_log = self.root / "logs/audit.log"
        self.etcd = Daemon(self.root, "etcd")
        self.api_server = Daemon(self.root, "kube-apiserver")
        self.controller_manager = Daemon(self.root, "kube-controller-manager")
        self.controller = Daemon(self.root, "controller")
        self._control_plane = (self.etcd, self.api_server, self.controller_manager)
        self._kubernetes = kubernetes
        self._audit = audit
        self._flags = flags or {}
        self._report = report
        self._credentials = Credentials(self.root / "pki")
        self._marker = self.root / directory.MARKER
        self._lock = FileLock(self.root / "run/lock")
        self._complete = self.root / "run/complete"

    def up(self, *, controller: bool = True) -> None:
        """Starts what is not running. If that fails, what it started is stopped again."""
        directory.claim(self.root)
        with interruptible(), self._lock:
            version = self._version()
            if self._complete.exists() and all(part.pid for part in self._control_plane):
                if controller:
                    self.start_controller()
                return
            try:
                self._stop_all()
                self._start_all(version, controller)
            except BaseException:
                self._stop_all()
                raise

    def down(self) -> bool:
        """Stops everything and keeps the data. Returns whether anything was running."""
        if not self._marker.exists():
            return False
        with self._lock:
            running = any(part.pid for part in (*self._control_plane, self.controller))
            self._stop_all()
        return running

    def start_controller(self) -> None:
        """Returns once the controller is ready. Does nothing if it is running."""
        if self.controller.pid:
            return
        self._report("Starting the controller")
        log = self.controller.log
        start = log.stat().st_size if log.exists() else 0
        command = [sys.executable, "-m", "intentctl", "run", "--kubeconfig"]
        try:
            self.controller.start([*command, self.controller_kubeconfig], self.environment())
            self._wait(self.controller, lambda: _READY.search(log.read_bytes(), start))
        except BaseException:
            self.kill_controller()
            raise

    def stop_controller(self) -> None:
        """Ends the controller with SIGTERM."""
        self.controller.stop()

    def kill_controller(self) -> None:
        """Ends the controller with SIGKILL, as a crash would."""
        self.controller.stop(grace=0)

    @contextmanager
    def outage(self, part: Daemon) -> Iterator[None]:
        """Kills a part of the control plane that this object started, and starts it again after."""
        part.stop(grace=0)
        if part is self.etcd:
            self._remove_sockets()
        yield
        part.start_again()
        http = Http(self.kubeconfig)
        self._wait(part, lambda: http.request("GET", "/readyz"))

    def environment(self) -> dict[str, str]:
        """This process's environment, with nothing left that could name another cluster."""
        foreign = ("KUBE", "HELM_", "ETCD_")
        return {key: value for key, value in os.environ.items() if not key.startswith(foreign)} | {
            "KUBECONFIG": str(self.kubeconfig),
            "PATH": os.pathsep.join([str(self.root / "bin"), *os.get_exec_path()]),
        }

    def _version(self) -> str:
        used = self._marker.read_text()
        if used and self._kubernetes not in (None, used):
            raise StackError(
                f"{self.root} holds the data of Kubernetes {used}; "
                f"choose a new directory for {self._kubernetes}"
            )
        return used or self._kubernetes or binaries.DEFAULT_KUBERNETES

    def _start_all(self, version: str, controller: bool) -> None:
        self._report(f"Looking for Kubernetes {version}, etcd and Helm")
        programs = binaries.find(version, self._report)
        self._marker.write_text(version)
        for tool in ("kubectl", "helm"):
            directory.write_tool(self.root, tool, programs[tool])
        self._credentials.ensure()
        port = free_port()
        http = self._start_api_server(programs, port)
        self._install_chart()
        settled = time.monotonic() + SETTLING
        # Started after the chart, its garbage collector knows the new kinds at once.
        self._start_controller_manager(programs, port)
        self._wait(self.api_server, lambda: admission_in_force(http), "enforce the policies")
        accounts = f"/api/v1/namespaces/{SYSTEM_NAMESPACE}/serviceaccounts"
        year = {"spec": {"expirationSeconds": 365 * 24 * 3600}}
        token = http.request("POST", f"{accounts}/intentctl/token", year)["status"]["token"]
        self._credentials.write_kubeconfig(self.controller_kubeconfig, port, token)
        if controller:
            self.start_controller()
        self._wait(self.controller_manager, lambda: http.request("GET", f"{accounts}/default"))
        time.sleep(max(0, settled - time.monotonic()))
        self._complete.touch()

    def _start_api_server(self, programs: dict[str, Path], port: int) -> Http:
        self._report("Starting etcd and kube-apiserver")
        self._credentials.write_kubeconfig(self.kubeconfig, port, self._credentials.token(ADMIN))
        # Before 3.5, etcd refuses to start on Arm without this variable.
        self._start(self.etcd, commands.etcd(programs["etcd"]), ETCD_UNSUPPORTED_ARCH="arm64")
        command = commands.api_server(programs["kube-apiserver"], port, self._credentials)
        if self._audit:
            command += commands.audit_flags(self.root / "run/audit-policy.json", self.audit_log)
        self._wait(self.etcd, (self.root / commands.ETCD_SOCKET).exists)
        self._start(self.api_server, command)
        http = Http(self.kubeconfig)
        self._wait(self.api_server, lambda: http.request("GET", "/readyz"))
        return http

    def _install_chart(self) -> None:
        self._report("Installing the chart")
        release = ["intentctl", str(CHART), "--namespace", SYSTEM_NAMESPACE, "--create-namespace"]
        # A release that an interrupted start left pending would refuse every later upgrade.
        pending = "owner=helm,status in (pending-install,pending-upgrade)"
        self._run(self.kubectl, "delete", "secrets", "-n", SYSTEM_NAMESPACE, "-l", pending)
        self._run(self.helm, "upgrade", "--install", *release)

    def _start_controller_manager(self, programs: dict[str, Path], port: int) -> None:
        kubeconfig = self.root / "pki/controller-manager.kubeconfig"
        token = self._credentials.token(CONTROLLER_MANAGER)
        self._credentials.write_kubeconfig(kubeconfig, port, token)
        program = programs["kube-controller-manager"]
        command = commands.controller_manager(program, kubeconfig, self._credentials)
        self._start(self.controller_manager, command)

    def _start(self, part: Daemon, command: list[str], **environment: str) -> None:
        part.start([*command, *self._flags.get(part.name, ())], self.environment() | environment)

    def _run(self, tool: Path, *arguments: str) -> None:
        done = subprocess.run(
            [tool, *arguments], env=self.environment(), capture_output=True, text=True
        )
        if done.returncode:
            raise StackError(f"{tool.name} {arguments[0]} failed:\n{done.stderr.strip()}")

    def _wait(self, part: Daemon, ready: Callable[[], object], goal: str = "become ready") -> None:
        deadline = time.monotonic() + PATIENCE
        while part.pid:
            with suppress(OSError, HTTPException, ApiError):
                if ready():
                    return
            if time.monotonic() > deadline:
                raise StackError(f"{part.name} did not {goal} in {PATIENCE} s. {part.tail()}")
            time.sleep(0.05)
        raise StackError(f"{part.name} exited. {part.tail()}")

    def _stop_all(self) -> None:
        with uninterrupted():
            self._complete.unlink(missing_ok=True)
            self.controller.stop()
            # These two hold no state, and would wait up to a minute for open watches.
            self.controller_manager.stop(grace=0)
            self.api_server.stop(grace=0)
            self.etcd.stop()
            self._remove_sockets()

    def _remove_sockets(self) -> None:
        for name in commands.SOCKETS:
            (self.root / name).unlink(missing_ok=True)


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])
