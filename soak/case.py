"""One Intent, and the means by which a script acts on it as its author and its voters."""

import random
import re
import time
from collections.abc import Callable, Iterator, Sequence
from http.client import HTTPException
from typing import Any, TypeVar

from intentctl.api.base import Json
from soak.checker import Gate, Terms
from soak.desk import CALLS, Desk
from tests.support import Api, ApiError, Team, applied, approval, config_map, intent

LABEL = "soak"
Script = Iterator[None]
"""It yields to wait for the next look at its Intent."""

_PATIENCE = 180
_PASSING = 401, 403, 429  # a new API server refuses until its caches are full
T = TypeVar("T")


def persist(request: Callable[[], T], done: int = 0) -> T | None:
    """Repeats a request through an outage. The status `done` says that an earlier try worked."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            return request()
        except (ApiError, OSError, HTTPException) as error:
            status = error.status if isinstance(error, ApiError) else 500
            if status == done:
                return None
            if (status < 500 and status not in _PASSING) or time.monotonic() > deadline:
                raise
        time.sleep(0.2)


class Case:
    def __init__(self, name: str, team: Team, desk: Desk, seed: int) -> None:
        self.name, self.team, self.terms = name, team, Terms()
        self.random = random.Random(f"{seed}/{name}")
        self.status: Json = {}
        """Empty while it describes an older spec."""
        self.version = "1"
        """What voters take to be on show."""
        self.owners: list[Api] = [team.approver, team.second_approver]
        self._desk, self._generation = desk, 0
        self._voted: set[tuple[str, str]] = set()

    def see(self, found: Json) -> None:
        status = found.get("status", {})
        self.status = status if status.get("observedGeneration") == self._generation else {}
        for ask in self.status.get("pendingDecisions", ()):
            if ask["id"].startswith("outcome."):
                self._settle(ask)

    def write(self, step: str, *after: str, v: str = "", **fields: Any) -> Json:
        body = config_map(f"{self.name}.{step}", v=v or self.version)
        goal: Json = applied(step, body, dependsOn=after, **fields)
        return goal

    def call(self, step: str, *after: str, v: str = "", **fields: Any) -> Json:
        kind = self.random.choice(CALLS)
        inputs = {"intent": self.name, "step": step, "v": v or self.version, "kind": kind}
        return {"id": step, "outcome": kind, "inputs": inputs, "dependsOn": after, **fields}

    def reserve(self, *steps: str, quorum: int = 1, goals: Sequence[str] = ()) -> list[Json]:
        """The Intent's decisions. A quorum of one is the first owner's alone."""
        self.owners = self.owners[:quorum]
        users = [str(owner.user) for owner in self.owners]
        self.terms.gates |= dict.fromkeys(steps, Gate("go", frozenset(users), quorum))
        asked = {"id": "go", "question": "Go?", "owners": {"users": users}, "quorum": quorum}
        return [asked | {"goals": goals or steps}]

    def submit(self, *goals: Json, **spec: Any) -> None:
        """The second time, this is an edit."""
        body = intent(self.name, *goals, **{"lifecycle": "Once"} | spec)
        body["metadata"]["labels"] = {LABEL: self.name}
        self._change(lambda: self.team.author.apply(body, force="true"))

    def desire(self, state: str) -> None:
        patch = {"spec": {"desiredState": state}}
        self._change(lambda: self.team.author.patch("Intent", self.name, patch))

    def delete(self) -> None:
        persist(lambda: self.team.author.delete("Intent", self.name), done=404)

    def tamper(self, step: str) -> None:
        """Removes a step's object."""
        self.terms.drifts[step] += 1
        persist(lambda: self.team.admin.delete("ConfigMap", f"{self.name}.{step}"), done=404)

    def vote(self, ask: Json, by: Api, verdict: str = "Approve", **spec: Any) -> None:
        if (key := (ask["digest"], str(by.user))) in self._voted:
            return
        self._voted.add(key)
        self.terms.shown[ask["digest"]] = self._steps_in("\n".join(ask["summary"]))
        spec = {"comment": self.version} | spec
        body = approval(self.name, ask["id"], ask["digest"], verdict, **spec)
        body["metadata"] = {"name": f"{self.name}.{len(self._voted)}"}
        persist(lambda: by.create(body), done=409)

    @property
    def asks(self) -> list[Json]:
        pending = self.status.get("pendingDecisions", ())
        return [ask for ask in pending if not ask["id"].startswith("outcome.")]

    def until(self, reached: Callable[[], object], *, approving: bool = False) -> Script:
        while not reached():
            for ask in self.asks if approving else ():
                for owner in self.owners:
                    self.vote(ask, owner)
            yield

    def reaches(self, phase: str, *, after_run: int = 0, approving: bool = True) -> Script:
        def reached() -> bool:
            return self.status.get("phase") == phase and self.status.get("run", 1) > after_run

        self.terms.phase = phase
        return self.until(reached, approving=approving)

    def asked(self) -> Script:
        return self.until(lambda: self.asks)

    def linger(self, longest: float) -> Script:
        end = time.monotonic() + self.random.uniform(0, longest)
        return self.until(lambda: time.monotonic() > end)

    def _change(self, request: Callable[[], Json]) -> None:
        stored = persist(request)
        assert stored
        self.status, self._generation = {}, stored["metadata"]["generation"]

    def _steps_in(self, summary: str) -> set[str]:
        """A write shows its object, a call its inputs, and a compensation the call's id."""
        steps = re.findall(rf'(?:/{self.name}\.|"step":")(\w+)', summary)
        received = self._desk.effects[self.name]
        return {*steps, *(call.step for call in received if call.invocation in summary)}

    def _settle(self, ask: Json) -> None:
        """As a person would, by looking in the operator's books."""
        happened = not self._desk.received.isdisjoint(re.findall(r"inv-\w+", ask["question"]))
        option = "happened" if happened else "did-not-happen"
        self.vote(ask, self.team.approver, option=option, answers={"outputs": "{}"})
