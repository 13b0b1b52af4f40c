"""The operators that the Intents call. They act on every request, even one whose id they know."""

import random
import threading
import time
from collections import defaultdict
from typing import Any

from intentctl.api.base import Json
from intentctl.api.names import API_VERSION, GROUP
from soak.checker import UNDO, Effect
from tests.support import Team, manifest
from tests.support.operators import Operator, completed, undone_by

CALLS = "asked", "mute", "idempotent"
"""Not idempotent, with and without a lookup by invocation id; and idempotent, without one."""
OPINIONS = "dns", "disk"
_SECONDS = 0.05, 0.4
_CLAIM = {"id": "v", "value": "1", "evidence": [{"source": "/list", "excerpt": "1"}]}
_CHECK = {"claim": "v", "value": "1", "source": "/list"}
_SAYINGS = {
    "producer": completed(claims=[_CLAIM]),
    "supporter": completed(checks=[_CHECK | {"finding": "supports"}]),
    "doubter": completed(checks=[_CHECK | {"finding": "contradicts"}]),
} | {opinion: completed(v=opinion) for opinion in OPINIONS}


class Desk:
    def __init__(self, teams: list[Team], seed: int) -> None:
        self.effects: dict[str, list[Effect]] = defaultdict(list)
        """By Intent."""
        self.received: set[str] = set()
        self.open: set[str] = set()
        """The invocations that have arrived and are not answered yet."""
        self.called = threading.Event()
        self._random = random.Random(seed)
        asked, mute = Operator(self._act), Operator(self._act, lookups=False)
        speaker = Operator(lambda request: _SAYINGS[request["operator_id"]])
        self._operators = asked, mute, speaker
        self._admin = teams[0].admin
        for team in teams:
            team.grant(team.deployer, ["use"], ["capabilities"], [GROUP])
        self._offer("asked", asked, **undone_by(asked))
        self._offer("mute", mute, **undone_by(mute))
        self._offer("idempotent", mute, **undone_by(mute), idempotent=True)
        for name in _SAYINGS:
            self._offer(name, speaker, provides="opinion" if name in OPINIONS else name)

    def close(self) -> None:
        for operator in self._operators:
            operator.close()

    def _offer(self, name: str, operator: Operator, **fields: Any) -> None:
        spec = {"version": "1.0.0", "provides": name, "effects": [], "verify": ["true"]}
        limits = {"attempts": 100, "concurrency": 100}
        reached = {"executor": {"http": {"url": operator.url}}}
        whole = spec | limits | reached | fields
        self._admin.create(manifest(API_VERSION, "Capability", name, spec=whole))

    def _act(self, request: Json) -> Json:
        inputs, invocation = request["parameters"], request["invocation_id"]
        undoing = "invocationId" in inputs
        inputs = inputs["inputs"] | {"v": UNDO} if undoing else inputs
        idempotent = inputs["kind"] == "idempotent" and not undoing
        effect = Effect(inputs["step"], inputs["v"], time.time(), invocation, idempotent)
        self.effects[inputs["intent"]].append(effect)
        self.received.add(invocation)
        self.open.add(invocation)
        self.called.set()
        time.sleep(self._random.uniform(*_SECONDS))
        self.open.discard(invocation)
        result: Json = completed()
        return result
