"""Take something away for the length of a block, on a stack that is private or borrowed."""

from contextlib import contextmanager


@contextmanager
def killed(api):
    """The controller is dead meanwhile."""
    api.stack.kill_controller()
    try:
        yield
    finally:
        api.stack.start_controller()


@contextmanager
def without(api, kind, name):
    saved = api.get(kind, name)
    saved["metadata"] = {key: saved["metadata"].get(key) for key in ("name", "labels")}
    api.delete(kind, name)
    try:
        yield
    finally:
        api.create(saved)
