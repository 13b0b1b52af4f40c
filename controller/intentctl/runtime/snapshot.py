"""All that one turn of the engine knew and decided."""

from dataclasses import dataclass

from intentctl.engine.messages import Facts
from intentctl.engine.turn import Machine
from intentctl.engine.wish import Wish


@dataclass(frozen=True, slots=True)
class Snapshot:
    wish: Wish
    machine: Machine
    facts: Facts
