"""Finds the stack's programs, fetching them from conda-forge into a per-user cache."""

import asyncio
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from intentctl.dev.errors import StackError

DEFAULT_KUBERNETES = "1.34.3"
PROGRAMS = ("etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "helm")


def find(kubernetes: str, report: Callable[[str], object]) -> dict[str, Path]:
    """The path of each of PROGRAMS. Without a package, KUBEBUILDER_ASSETS and PATH serve."""
    if not re.fullmatch(r"1\.\d+\.\d+", kubernetes):
        raise StackError(f"{kubernetes!r} is not a Kubernetes version such as {DEFAULT_KUBERNETES}")
    try:
        folder = cached(
            f"kubernetes-{kubernetes}",
            f"kubernetes-server=={kubernetes}",
            f"kubernetes-client=={kubernetes}",
            "etcd>=3.4,<4",
            "kubernetes-helm>=3.14,<5",
        )
    except Exception as error:  # rattler's errors share no base class
        why = f"cannot fetch Kubernetes {kubernetes}: {str(error).strip()}"
        found = _installed(why)
        report(f"Using {found['kube-apiserver']}, whatever its version: {why}")
        return found
    return {name: folder / name for name in PROGRAMS}


def cached(name: str, *wanted: str) -> Path:
    """The folder of these packages' programs."""
    cache = user_cache_path("intentctl", ensure_exists=True)
    prefix = cache / name
    complete = prefix / ".complete"
    with FileLock(cache / "lock"):
        if not complete.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            asyncio.run(_fetch(wanted, prefix, cache))
            complete.touch()
    return prefix / "bin"


async def _fetch(wanted: tuple[str, ...], prefix: Path, cache: Path) -> None:
    import rattler

    packages = await rattler.solve(
        ["conda-forge"],
        wanted,
        gateway=rattler.Gateway(cache_dir=cache / "index", show_progress=True),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(packages, prefix, cache_dir=cache / "packages", show_progress=True)


def _installed(why: str) -> dict[str, Path]:
    folders = filter(None, (os.environ.get("KUBEBUILDER_ASSETS"), os.environ.get("PATH")))
    search = os.pathsep.join(folders)
    found = {
        name: Path(at).absolute() for name in PROGRAMS if (at := shutil.which(name, path=search))
    }
    if missing := [name for name in PROGRAMS if name not in found]:
        raise StackError(f"{why}\nPut {', '.join(missing)} in KUBEBUILDER_ASSETS or on PATH.")
    return found
