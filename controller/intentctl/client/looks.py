"""How each state of a task is shown, in every projection."""

from typing import NamedTuple

from intentctl.engine.transitions import Status


class Look(NamedTuple):
    mark: str
    word: str
    colour: str


# The most telling first.
LOOKS: dict[str, Look] = {
    Status.BROKEN: Look("✗", "failed", "red"),
    Status.DEAD: Look("✗", "dead-lettered", "red"),
    Status.AWAITING: Look("?", "awaiting approval", "yellow"),
    Status.RETRYING: Look("↻", "trying again", "yellow"),
    Status.VERIFYING: Look("…", "verifying", "cyan"),
    Status.RUNNING: Look("▶", "running", "cyan"),
    Status.CANCELLED: Look("-", "cancelled", "dim"),
    Status.PENDING: Look("·", "not started", "dim"),
    Status.UNDONE: Look("↩", "undone", "magenta"),
    Status.SKIPPED: Look("○", "skipped", "dim"),
    Status.DONE: Look("✓", "done", "green"),
}


def look_of(state: str) -> Look:
    return LOOKS.get(state, Look("·", "state unknown", "dim"))
