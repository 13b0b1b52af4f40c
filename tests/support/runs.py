"""Follow one Intent through the real controller."""

import json
import time

from intentctl.api import names
from intentctl.governance import packing
from tests.support.api import eventually
from tests.support.manifests import applied, approval, config_map, intent


def decision(name, *goals, **fields):
    """A decision of the release managers over these goals."""
    owners = {"groups": ["release-managers"]}
    scope = {"goals": [*goals]} if goals else {}
    return {"id": name, "question": f"{name}?", "owners": owners, **scope, **fields}


def submit(team, *goals, name="it", by=None, **spec):
    """Applies an Intent as the team's author. Submitting the same name again is an edit."""
    (by or team.author).apply(intent(name, *goals, **spec), force="true")
    return Run(team, name)


def gated(team, name="it", **fields):
    """Submits an Intent whose one goal, the ConfigMap `name`, waits for the decision `go`."""
    goal = applied("a", config_map(name))
    return submit(team, goal, name=name, reservedDecisions=[decision("go", "a", **fields)])


def half_gated(team, name="it", quorum=1, **spec):
    """Submits an Intent that makes the ConfigMap `a`, and after the decision `go` makes `b`."""
    goals = applied("a", config_map("a")), applied("b", config_map("b"), dependsOn=["a"])
    gate = decision("go", "b", quorum=quorum)
    return submit(team, *goals, name=name, reservedDecisions=[gate], **spec)


class Run:
    def __init__(self, team, name):
        self.team, self.name, self.admin = team, name, team.admin

    @property
    def status(self):
        """The status, or {} while it describes an older spec or an older retry."""
        found = self.admin.get("Intent", self.name)
        status, meta = found.get("status", {}), found["metadata"]
        retried = meta.get("annotations", {}).get(names.RETRY) in (None, status.get("retry"))
        return status if status.get("observedGeneration") == meta["generation"] and retried else {}

    def reaches(self, phase, reason=None, run=None, timeout=20):
        """Waits for a phase, and returns the status."""

        def arrived():
            status = self.status
            assert status.get("phase") == phase, status
            assert reason in (None, status["conditions"][0]["reason"]), status
            assert run in (None, status.get("run")), status
            return status

        return eventually(arrived, timeout, interval=0.02)

    def stalls(self, phase, reason, **options):
        """Waits for Blocked or Failed, and returns the message."""
        conditions = self.reaches(phase, reason, **options)["conditions"]
        return next(c for c in conditions if c["type"] == "Stalled")["message"]

    def condition(self, kind):
        return next((c for c in self.status.get("conditions", ()) if c["type"] == kind), None)

    def asks(self, name=None, other_than=None, where=lambda _: True):
        """Waits for a pending decision, and returns it."""

        def pending():
            status = self.status
            found = [
                ask
                for ask in status.get("pendingDecisions", ())
                if name in (None, ask["id"]) and where(ask)
                if ask["digest"] != (other_than or {}).get("digest")
            ]
            assert found, status
            return found[0]

        return eventually(pending, interval=0.02)

    def vote(self, ask=None, by=None, verdict="Approve", **spec):
        ask = ask or self.asks()
        vote = approval(self.name, ask["id"], ask["digest"], verdict, **spec)
        return (by or self.team.approver).create(vote)

    def ignores(self, vote):
        """Waits until a vote is listed as ignored, and returns why."""

        def why():
            asks = self.status.get("pendingDecisions", ())
            ignored = {v["approval"]: v["why"] for a in asks for v in a.get("ignoredVotes", ())}
            return ignored.get(vote["metadata"]["name"])

        return eventually(why, interval=0.02)

    def approve_until(self, phase, timeout=30, **options):
        """Approves whatever is asked until the Intent reaches a phase. Returns the status."""
        voted = set()

        def arrived():
            for ask in self.status.get("pendingDecisions", ()):
                if ask["digest"] not in voted:
                    voted.add(ask["digest"])
                    self.vote(ask)
            return self.reaches(phase, timeout=0, **options)

        return eventually(arrived, timeout, interval=0.02)

    def desire(self, state, by=None):
        (by or self.team.author).patch("Intent", self.name, {"spec": {"desiredState": state}})

    def retry(self):
        annotations = {names.RETRY: str(time.time_ns())}
        self.team.author.patch("Intent", self.name, {"metadata": {"annotations": annotations}})

    def lines(self):
        """The ledger's lines: those in Records, then the rest from the plan."""
        plan = self.admin.find("CapabilityPlan", self.name)
        selector = f"{names.INTENT_LABEL}={self.name},{names.HOLDS_LABEL}=ledger"
        records = [record["spec"] for record in self.admin.list("Record", labelSelector=selector)]
        records.sort(key=lambda spec: spec["first"])
        sealed = [line for spec in records for line in spec["entries"].split("\n")]
        if not plan:
            return sealed
        return (
            sealed
            + packing.lines_in(plan["status"]["entries"])[len(sealed) - plan["status"]["sealed"] :]
        )

    def events(self):
        """The names of the ledger's entries, in order."""
        return [json.loads(line)["event"] for line in self.lines()]

    def evidence(self, event):
        """That of the one entry of this name."""
        (entry,) = (e for e in map(json.loads, self.lines()) if e["event"] == event)
        return entry["evidence"]


def data(team, name):
    """A ConfigMap's data, or None."""
    found = team.admin.find("ConfigMap", name)
    return found and found.get("data", {})


def settle(team):
    """Waits until the controller has run a later Intent, to show that something did not happen."""
    name = f"settle-{time.time_ns()}"
    goal = {"id": "nothing", "outcome": "value.computed"}
    submit(team, goal, name=name, lifecycle="Once").reaches("Succeeded")
    time.sleep(0.15)
