"""The story. Each step checks what it claims."""

import json
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from intentctl.api import names
from intentctl.dev.credentials import write_private
from intentctl.dev.errors import StackError
from intentctl.dev.processes import interruptible
from intentctl.dev.stack import Stack

Echo = Callable[..., None]
"""Prints a line; takes `bold`, `dim` and `fg`."""

_AGENT = f"--as={names.account_user('shop', 'agent')}"
_MANAGER = "--as=release-manager --as-group=release-managers"
_IT = "release-web -n shop"
_PATIENCE = 60


def play(echo: Echo) -> None:
    """Raises StackError if a step does not go as told."""
    with interruptible(), TemporaryDirectory(prefix="intentctl-demo-") as folder:
        stack = Stack(Path(folder), report=lambda step: echo(f"  {step}", dim=True))
        try:
            echo("Starting a real Kubernetes control plane, on loopback only.", bold=True)
            stack.up()
            plugin = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m intentctl "$@"\n'
            write_private(stack.kubectl.with_name("kubectl-intent"), plugin, 0o700)
            _tell(Stage(stack, echo))
        finally:
            stack.down()
    echo("\nThe cluster is stopped and removed. For one of your own: intentctl dev up", bold=True)


class Stage:
    def __init__(self, stack: Stack, echo: Echo) -> None:
        self._stack, self.echo, self._scenes = stack, echo, 0

    def scene(self, title: str, *lines: str) -> None:
        self._scenes += 1
        self.echo(f"\n{self._scenes}. {title}", bold=True)
        for line in lines:
            self.echo(f"   {line}")

    def _run(self, arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self._stack.kubectl, *shlex.split(arguments)],
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            cwd=Path(__file__).parent,
            env=self._stack.environment(),
        )

    def quietly(
        self, arguments: str, says: str = "", *, fails: bool = False, stdin: str = ""
    ) -> str:
        done = self._run(arguments, stdin)
        if bool(done.returncode) != fails or says not in done.stdout:
            wanted = f"{'fail' if fails else 'succeed'}" + (f" and say {says!r}" if says else "")
            raise StackError(f"`kubectl {arguments}` should {wanted}, but said:\n{done.stdout}")
        return done.stdout

    def show(self, arguments: str, says: str = "", *, fails: bool = False, stdin: str = "") -> None:
        self.echo(f"\n   $ kubectl {arguments}", fg="cyan")
        for line in self.quietly(arguments, says, fails=fails, stdin=stdin).splitlines():
            self.echo(f"   {line}".rstrip(), fg="red" if fails else None)

    def until(self, arguments: str, says: str) -> None:
        deadline = time.monotonic() + _PATIENCE
        while says not in self._run(arguments).stdout and time.monotonic() < deadline:
            time.sleep(0.1)
        self.quietly(arguments, says)


def _version(namespace: str) -> str:
    return f"get configmap web -n {namespace} -o jsonpath={{.data.version}}"


def _tell(stage: Stage) -> None:
    stage.quietly("apply -f cluster.yaml")
    stage.until(f"auth can-i approve intents -n shop {_MANAGER}", "yes")

    stage.scene(
        "An agent submits a release.",
        "Production runs version 1.0. The agent may write Intents, and change nothing else.",
    )
    stage.show(f"auth can-i patch configmaps -n shop {_AGENT}", "no", fails=True)
    stage.show(f"apply -f release.yaml {_AGENT}", "created")

    stage.scene(
        "The preview step runs. The production step waits, and shows its diff.",
        "The agent asked for no gate. The default policy holds back its writes, except in",
        f"namespaces labelled {names.GROUP}/unattended=true, as the preview is.",
    )
    stage.quietly(f"wait intent/{_IT} --for=condition=AwaitingApproval --timeout={_PATIENCE}s")
    stage.show(f"intent status {_IT}", 'data.version: "1.0" -> "2.0"')
    stage.quietly(_version("shop-preview"), "2.0")
    stage.quietly(_version("shop"), "1.0")

    stage.scene("The agent tries to approve its own change, and is refused.")
    asked = json.loads(stage.quietly(f"get intent {_IT} -o json"))["status"]["pendingDecisions"][0]
    vote = {"intent": "release-web", "decision": asked["id"], "digest": asked["digest"]}
    approval = {"apiVersion": names.API_VERSION, "kind": "Approval", "metadata": {"name": "own"}}
    own = json.dumps(approval | {"spec": vote | {"verdict": "Approve"}})
    stage.show(f"create -f - -n shop {_AGENT}", "Forbidden", fails=True, stdin=own)
    stage.quietly(_version("shop"), "1.0")

    stage.scene("A release manager approves exactly this change.")
    stage.show(f"intent approve {_IT} {_MANAGER} --digest {asked['digest']}", "vote counted")

    stage.scene("The cluster converges.")
    stage.show(f"wait intent/{_IT} --for=condition=Ready --timeout={_PATIENCE}s", "condition met")
    stage.show(_version("shop"), "2.0")

    stage.scene(
        "Someone deletes the preview by hand, and it is repaired.",
        "A repair is judged like any other run: in production it would ask again.",
    )
    stage.show("delete configmap web -n shop-preview --wait=false", "deleted")
    stage.until(f"get intent {_IT}", "repaired")
    stage.show(f"get intent {_IT}", "Succeeded")
    stage.show(_version("shop-preview"), "2.0")
