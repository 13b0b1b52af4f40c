"""What Typer's shell completion lacks: names from the cluster, and `kubectl intent`."""

import copy
import inspect
import json
import os
import re
import shlex
import subprocess
import sys
from typing import Annotated, get_args, get_origin

import typer
from typer.models import ArgumentInfo

_SECONDS = 5
_SAFE = re.compile(r"[A-Za-z0-9][-A-Za-z0-9_./]*")
_OPTIONS = "namespace", "decision", "pick"
_CLUSTER = "kubeconfig", "context", "namespace", "user", "groups"
_INSTRUCTION = "_INTENTCTL_COMPLETE"


def completed(parameter: inspect.Parameter) -> inspect.Parameter:
    """With completion, if it is the argument `name` or one of _OPTIONS."""
    if get_origin(parameter.annotation) is not Annotated:
        return parameter
    kind, info = get_args(parameter.annotation)
    if parameter.name not in (("name",) if isinstance(info, ArgumentInfo) else _OPTIONS):
        return parameter

    def complete(ctx: typer.Context) -> list[str]:
        cluster = {key: ctx.params.get(key) for key in _CLUSTER}
        if parameter.name == "namespace":
            cluster["namespace"] = None
        cluster["groups"] = cluster["groups"] or ()
        intent = next(iter(ctx.args), None)  # an option with no value leaves arguments unparsed
        return _ask({"kind": parameter.name, "intent": intent, "cluster": cluster})

    info = copy.copy(info)
    info.autocompletion = complete
    return parameter.replace(annotation=Annotated[kind, info])


def _ask(question: dict[str, object]) -> list[str]:
    """In a process with no terminal, so that neither a name lookup nor a kubeconfig's login
    plugin can hold up the prompt or write on it."""
    try:
        answer = subprocess.run(
            [sys.executable, "-P", "-m", "intentctl.client.suggesting", json.dumps(question)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            timeout=float(os.environ.get("INTENTCTL_COMPLETION_SECONDS", _SECONDS)),
        )
        return [name for name in json.loads(answer.stdout) if _SAFE.fullmatch(name)]
    except (subprocess.TimeoutExpired, OSError, OverflowError, TypeError, ValueError):
        return []


def for_kubectl() -> None:
    """`kubectl_complete-intent`, which kubectl runs with the words after `kubectl intent`."""
    from intentctl.cli.main import app

    words = ["intentctl", *(sys.argv[1:] or [""])]
    os.environ[_INSTRUCTION] = "complete_bash"
    os.environ.update(COMP_WORDS=shlex.join(words), COMP_CWORD=str(len(words) - 1))
    app(prog_name="intentctl")


def rejoin_words() -> None:
    """Bash splits `--context=arn:aws:eks` at each sign, and Typer would take `=` for the value.
    Typer has no hook before it reads the words."""
    if os.environ.get(_INSTRUCTION) != "complete_bash":
        return
    typed = os.environ["COMP_WORDS"].split("\n")[: int(os.environ["COMP_CWORD"]) + 1]
    words = re.sub(r"\n([=:@]+)(\n|$)", r"\1", "\n".join(typed))
    os.environ.update(COMP_WORDS=words, COMP_CWORD=str(words.count("\n")))
