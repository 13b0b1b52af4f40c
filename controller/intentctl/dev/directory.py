"""The stack's private directory, and the tools in it."""

import os
import shlex
import stat
from pathlib import Path

from intentctl.dev.credentials import write_private
from intentctl.dev.errors import StackError

MARKER = ".intentctl-dev"
"""Marks a directory as a stack's, and holds its Kubernetes version."""
_FOLDERS = ("bin", "logs", "run")
_WRITTEN = (*_FOLDERS, "cache", "etcd", "pki", "kubeconfig", "controller.kubeconfig")


def claim(root: Path) -> None:
    """Makes `root` a stack's private directory, unless that would harm what is there."""
    root.mkdir(0o700, parents=True, exist_ok=True)
    found = root.stat()
    if found.st_uid != os.getuid() or found.st_mode & stat.S_ISVTX:
        raise StackError(f"{root} is shared with other users; choose a new directory")
    taken = [name for name in _WRITTEN if (root / name).exists()]
    if taken and not (root / MARKER).exists():
        raise StackError(f"{root} already holds {', '.join(taken)}; choose a new directory")
    root.chmod(0o700)
    (root / MARKER).touch()
    for name in _FOLDERS:
        (root / name).mkdir(exist_ok=True)


def write_tool(root: Path, name: str, program: Path) -> None:
    """Writes bin/`name`, which falls back on the stack's files where it would use the home's."""
    defaults = {
        "KUBECONFIG": root / "kubeconfig",
        "KUBECACHEDIR": root / "cache/kube",
        "HELM_CACHE_HOME": root / "cache/helm",
        "HELM_CONFIG_HOME": root / "cache/helm",
        "HELM_DATA_HOME": root / "cache/helm",
    }
    lines = [
        "#!/bin/sh",
        *(
            f'[ -n "${key}" ] || export {key}={shlex.quote(str(at))}'
            for key, at in defaults.items()
        ),
        f'exec {shlex.quote(str(program))} "$@"\n',
    ]
    write_private(root / "bin" / name, "\n".join(lines), 0o700)
