"""The story. Each step checks what it claims."""

import json
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from tempfile import TemporaryDirectory

from intentctl.api import names
from intentctl.dev.credentials import write_private
from intentctl.dev.errors import StackError
from intentctl.dev.processes import interruptible
from intentctl.dev.stack import Stack

Echo = Callable[..., None]
"""Prints a line; takes `bold`, `dim` and `fg`."""
Console = Callable[[Path, str, str, str], AbstractContextManager[str]]
"""Serves the web console for a kubeconfig, a namespace, a user and a group; gives its link."""

_AGENT = f"--as={names.account_user('shop', 'agent')}"
_USER, _GROUP = "release-manager", "release-managers"
_MANAGER = f"--as={_USER} --as-group={_GROUP}"
_IT = "release-web -n shop"
_PATIENCE = 60


def play(echo: Echo, console: Console | None = None) -> None:
    """With a console, the vote is the viewer's. Raises StackError if a step goes otherwise."""
    with interruptible(), TemporaryDirectory(prefix="intentctl-demo-") as folder:
        stack = Stack(Path(folder), report=lambda step: echo(f"  {step}", dim=True))
        try:
            echo("Starting a real Kubernetes control plane, on loopback only.", bold=True)
            stack.up()
            plugin = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m intentctl "$@"\n'
            write_private(stack.kubectl.with_name("kubectl-intent"), plugin, 0o700)
            stage = Stage(stack, echo)
            digest = _ask(stage)
            if console:
                with console(stack.kubeconfig, "shop", _USER, _GROUP) as link:
                    _let_the_viewer_decide(stage, link)
            else:
                stage.scene("A release manager approves exactly this change.")
                stage.show(f"intent approve {_IT} {_MANAGER} --digest {digest}", "vote counted")
                _finish(stage)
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


def _ask(stage: Stage) -> str:
    """Tells the story up to the vote, and returns the digest."""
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
    return str(asked["digest"])


def _let_the_viewer_decide(stage: Stage, link: str) -> None:
    stage.scene("You are the release manager. Approve or reject it in the console:")
    stage.echo(f"\n   {link}", fg="cyan")
    stage.echo("\n   Waiting for your vote. Ctrl-C ends the demo.", dim=True)
    phase = f"get intent {_IT} -o jsonpath={{.status.phase}}"
    while (reached := stage.quietly(phase)) not in ("Succeeded", "Failed"):
        time.sleep(0.5)
    if reached == "Succeeded":
        _finish(stage)
    else:
        stage.scene("You rejected it. Production is untouched, and the preview is undone.")
        stage.show(f"intent status {_IT}", "rejected")
        stage.show(_version("shop"), "1.0")
        stage.show(_version("shop-preview"), "NotFound", fails=True)
    if sys.stdin.isatty():
        stage.echo("\nThe console stays open for a look around. Press Enter to end.", bold=True)
        sys.stdin.readline()


def _finish(stage: Stage) -> None:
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
