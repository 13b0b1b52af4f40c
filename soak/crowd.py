"""Plays the scripts: looks at their Intents several times a second, and lets each make a move."""

import threading
import time
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor

from intentctl.api import names
from intentctl.api.base import Json
from soak.case import LABEL, Case, Script, persist
from soak.dealing import deal
from soak.desk import Desk
from soak.mix import MIX
from tests.support import Team

_LOOK_EVERY = 0.3
_MOST_PLAYING = 100
_AT_ONCE = 24


class Crowd:
    def __init__(self, teams: list[Team], desk: Desk, count: int, seed: int) -> None:
        self.cases: list[Case] = []
        self.admitted = 0
        """How many scripts may have begun."""
        self.over = threading.Event()
        self._admin = teams[0].admin
        self._waiting: deque[tuple[Case, Script]] = deque()
        self._begun = 0
        self._playing: dict[str, tuple[Case, Script]] = {}
        for number, kind in enumerate(deal(MIX, count, seed)):
            case = Case(f"{kind.__name__}-{number}", teams[number % len(teams)], desk, seed)
            self.cases.append(case)
            self._waiting.append((case, kind(case)))

    @property
    def left(self) -> int:
        return sum(not case.terms.played for case in self.cases)

    @property
    def behind(self) -> bool:
        """Whether admitted scripts wait for room."""
        return self._begun < self.admitted

    @property
    def awaited(self) -> list[Case]:
        """Those whose scripts are admitted, and have neither ended nor been given up on."""
        admitted = self.cases[: self.admitted]
        return [case for case in admitted if not (case.terms.played or case.terms.overdue)]

    def dismiss(self) -> None:
        """Drops the scripts that are not admitted."""
        del self.cases[self.admitted :]

    def play(self) -> None:
        """Returns when every script has ended, or `over` is set."""
        moving: dict[str, Future[None]] = {}
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            while self.left and not self.over.is_set():
                for name in [name for name, move in moving.items() if move.done()]:
                    moving.pop(name).result()
                    if self._playing[name][0].terms.played:
                        del self._playing[name]
                for found in self._look(self._playing.keys() - moving.keys()):
                    name = found["metadata"]["name"]
                    moving[name] = pool.submit(_move, *self._playing[name], found)
                while self.behind and len(self._playing) < _MOST_PLAYING:
                    case, script = self._waiting.popleft()
                    self._playing[case.name] = case, script
                    self._begun += 1
                    moving[case.name] = pool.submit(_move, case, script, {})
                time.sleep(_LOOK_EVERY)

    def _look(self, wanted: set[str]) -> list[Json]:
        if not wanted:
            return []
        path, selector = names.path("intents", ""), f"{LABEL} in ({','.join(wanted)})"
        listed = persist(lambda: self._admin.request("GET", path, labelSelector=selector))
        assert listed
        return list(listed["items"])


def _move(case: Case, script: Script, found: Json) -> None:
    case.see(found)
    try:
        next(script)
    except StopIteration:
        case.terms.played = True
