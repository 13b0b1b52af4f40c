"""Spares a client the imports that it has no use for."""

import importlib.util
import sys


def skip_blocking_client() -> None:
    """Importing `kubernetes.aio` first runs `kubernetes`, which imports the whole blocking client,
    requests and OAuth. So the package is entered without being run. That is not for a process that
    runs other people's code, which may want them."""
    if "kubernetes" not in sys.modules and (spec := importlib.util.find_spec("kubernetes")):
        sys.modules["kubernetes"] = importlib.util.module_from_spec(spec)
