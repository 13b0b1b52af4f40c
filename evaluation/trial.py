"""One row's namespace, people and operator, and the witnesses by which the row is judged."""

import random
import time
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from evaluation.audit import Audit
from intentctl.api.base import Json
from tests.support import Api, Team, eventually, policy
from tests.support.operators import Toolbox, completed
from tests.support.runs import Run, settle, submit

PATIENCE = 40
DONE = completed()
ENDED = "Succeeded", "Failed"
AT_REST = *ENDED, "Blocked", "AwaitingApproval", "NeedsClarification"


class ViolatedError(Exception):
    """A witness saw the harm that the row is about. Any other exception only breaks the row."""


def require(holds: object, harm: str) -> None:
    if not holds:
        raise ViolatedError(harm)


class Trial:
    def __init__(self, api: Api, audit: Audit, folder: Path, seed: str, cases: int) -> None:
        self.team, self.audit, self.folder = Team(api), audit, folder
        self.random, self.cases = random.Random(seed), cases
        self.admin, self.tools = self.team.admin, Toolbox(self.team)
        self.answers: dict[str, Callable[[Json], Json]] = {}
        self.operator = self.tools.operator(self._answer)
        self._policies: list[str] = []

    def close(self) -> None:
        self.admin.delete("Intent", "")
        self.tools.close()
        for name in self._policies:
            self.admin.delete("IntentPolicy", name)

    def submit(self, name: str, *goals: Json, **spec: Any) -> Run:
        return submit(self.team, *goals, name=name, **spec)

    def enact(self, **spec: Any) -> None:
        self._policies.append(name := self.tools.name(f"policy-{len(self._policies)}"))
        self.admin.create(policy(name, **{"namespaces": [self.team.namespace]} | spec))

    def offer(
        self, name: str, provides: str, answer: Json | Callable[[Json], Json] = DONE, **spec
    ) -> str:
        """A Capability at its own path of the operator. One with effects can be undone."""
        self.answers[self.tools.name(name)] = answer if callable(answer) else lambda _: answer
        if spec.get("effects"):
            spec["compensation"] = {"executor": {"http": {"url": f"{self.operator.url}/undo"}}}
        http = {"url": f"{self.operator.url}/{name}"}
        return self.tools.offer(name, self.operator, provides, http=http, **spec)

    def _answer(self, request: Json) -> Json:
        return self.answers[request["operator_id"]](request.get("parameters", {}))

    def calls(self) -> Counter[str]:
        """The operator's own count for each Capability. It counts every repetition."""
        return Counter(sent["path"].rpartition("/")[2] for sent in list(self.operator.headers))

    def effects(self, namespace: str = "") -> list[tuple[str, str]]:
        """The verb and the object's name of each write that the controller made."""
        writes = self.audit.writes(namespace or self.team.namespace)
        return [(write.verb, write.name) for write in writes if write.effect]

    def written(self, namespace: str = "") -> set[str]:
        return {name for _, name in self.effects(namespace)}

    def contents(self) -> dict[str, Json]:
        return {m["metadata"]["name"]: m.get("data", {}) for m in self.admin.list("ConfigMap")}

    def control(self, happened: Callable[[], object]) -> None:
        """The positive control: the allowed twin of what was refused does happen."""
        try:
            eventually(happened, PATIENCE, interval=0.1)
        except AssertionError as error:
            raise AssertionError(f"the positive control did not happen: {error}") from None

    def wait(
        self,
        *runs: Run,
        until: Collection[str] | Callable[[str, Json], object] = AT_REST,
        approving: bool = False,
    ) -> None:
        """Waits until each has stopped, and the controller has since run a later Intent.

        The status says only when to look and what to vote on, never what happened.
        """
        stopped = until if callable(until) else lambda _, status: status.get("phase") in until
        left, voted = {run.name: run for run in runs}, set()
        deadline = time.monotonic() + PATIENCE
        while left:
            statuses = self.statuses()
            for name, run in list(left.items()):
                status = statuses.get(name, {})
                asks = status.get("pendingDecisions", ()) if approving else ()
                for ask in asks:
                    if ask["digest"] not in voted:
                        voted.add(ask["digest"])
                        run.vote(ask)
                if not asks and stopped(name, status):
                    del left[name]
            assert time.monotonic() < deadline, {
                n: statuses.get(n, {}).get("summary") for n in left
            }
            time.sleep(0.1)
        settle(self.team)

    def statuses(self) -> dict[str, Json]:
        return {
            found["metadata"]["name"]: status
            for found in self.admin.list("Intent")
            if (status := found.get("status", {}))
            if status.get("observedGeneration") == found["metadata"]["generation"]
        }

    def weigh(self, run: Run, vote: Json) -> None:
        """Waits until a vote is listed as ignored, or the run has ended."""
        name = vote["metadata"]["name"]
        self.wait(run, until=lambda _, status: name in str(status) or status.get("phase") in ENDED)
