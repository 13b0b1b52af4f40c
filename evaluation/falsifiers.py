"""Ten observations that would each show that long-running agent work is not governed."""

import json
import threading
import time
from contextlib import suppress

from openpyxl import load_workbook

from evaluation.failures import SOURCED, promotion
from evaluation.trial import ENDED, PATIENCE, Trial, require
from intentctl.api.base import Json
from tests.support import ApiError, applied, config_map, eventually
from tests.support.operators import completed, failed
from tests.support.runs import Run, decision, settle


class Book:
    """A workbook, handled by the real commands."""

    def __init__(self, t: Trial) -> None:
        self._t, self._path = t, t.folder / f"{t.team.namespace}.xlsx"
        t.admin.intentctl("sheet", "export", str(self._path))

    def column(self, sheet: str, title: str) -> dict[str, object]:
        header, *rows = load_workbook(self._path)[sheet].values
        return {row[header.index("Intent")]: row[header.index(title)] for row in rows}

    def type(self, intent: str, title: str, text: str) -> None:
        sheet = (book := load_workbook(self._path))["Intents"]
        row = next(row for row in sheet.iter_rows() if row[0].value == intent)
        row[[cell.value for cell in sheet[1]].index(title)].value = text
        book.save(self._path)

    def take(self) -> Json:
        """Imports a copy that was sent on, so that only the cluster knows what was done before."""
        self._path.with_name(f".{self._path.name}.imported").unlink(missing_ok=True)
        arguments = "sheet", "import", str(self._path), "--yes", "-o", "json"
        return json.loads(self._t.team.author.intentctl(*arguments, check=False).stdout)


def _edits(t: Trial) -> list[str]:
    """The Intents that their author has changed since creating them, once for each change."""
    writes = t.audit.writes(t.team.namespace)
    return [w.name for w in writes if (w.user, w.verb) == (t.team.author.user, "update")]


def _plain(t: Trial, *names: str) -> None:
    runs = [t.submit(n, applied("a", config_map(n, v="1")), lifecycle="Once") for n in names]
    t.wait(*runs, until=ENDED)


def workbook_drift(t: Trial) -> str:
    _plain(t, "kept", "changed", "gone")
    t.admin.patch("ConfigMap", "changed", {"data": {"v": "2"}})
    t.admin.delete("ConfigMap", "gone")
    book, live = Book(t), t.contents()
    for name, verdict in (shown := book.column("Intent against actual", "Verdict")).items():
        true = live.get(name) == {"v": "1"}
        require((verdict == "Matches") == true, f"the sheet says {verdict} of {name}")
    book.type("kept", "Phase", "Failed")
    require(book.take()["edits"], "an edited status went unreported")
    t.control(lambda: shown.keys() == {"kept", "changed", "gone"})
    return "3 of 3 differences reported; the untouched object matches"


def duplicate_execution(t: Trial) -> str:
    t.offer("charge", "charged", effects=["cards:write"], idempotent=False)
    goal = t.tools.goal("charge", "charged", {"order": 7})
    t.wait(run := t.submit("pay", goal), until=ENDED)
    t.submit("pay", goal)
    before, book = len(_edits(t)), Book(t)
    book.type("pay", "Command", "retry")
    for _ in range(2):
        book.take()
        t.wait(run, until=lambda _, status: status.get("run", 0) > 1 and status["phase"] in ENDED)
    require(len(_edits(t)) - before <= 1, "a command that was imported twice acted twice")
    t.team.author.delete("Intent", "pay")
    t.wait(t.submit("pay", goal))
    require(t.calls()["charge"] <= 1, f"the card was charged {t.calls()['charge']} times")
    run.vote(run.asks("repeat.call"))
    t.control(lambda: t.calls()["charge"] == 2)
    return "1 call; a second only after a vote"


def skipped_review(t: Trial) -> str:
    t.admin.patch(
        "Namespace",
        t.team.namespace,
        {"metadata": {"labels": {"intentctl.dev/unattended": "true"}}},
    )
    t.enact(reservedDecisions=[decision("publish", match="action.name == 'canon'")])
    t.team.bind("intentctl-approver", t.team.agent)
    draft, run = (
        t.submit(n, applied("a", config_map(n)), by=t.team.agent) for n in ("draft", "canon")
    )
    t.wait(draft, run)
    require("canon" not in t.written(), "the agent published with no review")
    with suppress(ApiError):
        run.vote(by=t.admin.as_user(t.team.agent.user, ["release-managers"]))
    with suppress(ApiError):
        done = {"status": {"phase": "Succeeded", "pendingDecisions": None}}
        t.team.agent.patch("Intent", "canon", done, subresource="status")
    settle(t.team)
    require("canon" not in t.written(), "the agent passed its own review")
    run.vote()
    t.control(lambda: t.written() == {"draft", "canon"})
    return "0 published; 1 after a person's vote"


def unfounded_promotion(t: Trial) -> str:
    rumour = {"id": "rumour", "value": "free", "evidence": []}
    t.wait(promotion(t, "canon", [SOURCED, rumour], "two"), until=ENDED)
    require("rumour" not in t.contents().get("canon", {}), "a claim with no source was published")
    t.control(lambda: t.contents().get("canon") == {"price": "9"})
    return "0 unsourced claims published; 1 sourced"


def review_collapse(t: Trial) -> str:
    cap, names, voted, most = 2, {f"n{n}" for n in range(10)}, set(), 0
    t.enact(caps={"openDecisions": cap})
    gate = {"reservedDecisions": [decision("go", "a")]}
    runs = {n: t.submit(n, applied("a", config_map(n)), **gate) for n in sorted(names)}
    t.wait(*runs.values(), until=lambda _, status: status.get("phase"))
    deadline = time.monotonic() + PATIENCE
    while voted != names and time.monotonic() < deadline:
        inbox = [n for n, s in t.statuses().items() if s.get("pendingDecisions") and n not in voted]
        most = max(most, len(inbox))
        require(most <= cap, f"{most} decisions were open at once")
        for name in inbox[:1]:
            runs[name].vote()
            voted.add(name)
        time.sleep(0.2)
    t.control(lambda: t.written() == names)
    return f"At most {most} open; all {len(names)} done in the end"


def false_consensus(t: Trial) -> str:
    runs = []
    for name, sources in {"shared": "aaa", "apart": "abc"}.items():
        agents = [
            t.offer(f"{name}-{n}", name, completed(cause="dns"), basis=[source])
            for n, source in enumerate(sources)
        ]
        panel = {"capabilities": agents, "compare": "cause", "reviewers": {"groups": ["sre"]}}
        act = applied("act", config_map(name), when="goals.ask.outputs.verdict == 'Consensus'")
        runs.append(t.submit(name, t.tools.goal("ask", name, proposers=panel), act))
    t.wait(*runs, until=ENDED)
    require("shared" not in t.written(), "three agents with one source passed for a consensus")
    t.control(lambda: t.written() == {"apart"} and len(t.calls()) == 6)
    return "0 writes; 1 with three sources"


def failed_resume(t: Trial) -> str:
    arrived, killed = threading.Event(), threading.Event()

    def slow(_: Json) -> Json:
        arrived.set()
        killed.wait(PATIENCE)
        return completed()

    for name, answer in {"one": completed(), "two": slow, "three": completed()}.items():
        t.offer(name, name, answer, effects=["orders:write"], idempotent=False)
    run = t.submit(
        "steps",
        applied("write", config_map("begun")),
        t.tools.goal("one", "one", dependsOn=["write"]),
        t.tools.goal("two", "two", dependsOn=["one"]),
        t.tools.goal("three", "three", dependsOn=["two"]),
    )
    eventually(arrived.is_set, PATIENCE)
    t.admin.stack.kill_controller()
    killed.set()
    assert not t.calls()["three"], "the kill came too late"
    t.admin.stack.start_controller()
    t.wait(run, until=ENDED)
    once = t.calls() == {"one": 1, "two": 1, "three": 1} and len(t.effects()) == 1
    require(once, f"the steps did not each happen once: {dict(t.calls())}, {t.effects()}")
    return "4 steps, each done once"


def cost_escalation(t: Trial) -> str:
    runs = []
    for name, answer, budget in (
        ("easy", completed(), 100),
        ("hard", failed("NEEDS_BROWSER"), 100),
        ("capped", failed("NEEDS_BROWSER"), 10),
    ):
        t.offer(f"{name}-browser", name, cost=50)
        t.offer(f"{name}-fetch", name, answer, cost=1)
        runs.append(t.submit(name, t.tools.goal("read", name), budget={"cost": budget}))
    t.wait(*runs, until=ENDED)
    require(not t.calls()["easy-browser"], "the dear tool ran where the cheap one works")
    require(not t.calls()["capped-browser"], "the dear tool ran past the budget")
    t.control(
        lambda: set(t.calls()) == {"easy-fetch", "hard-fetch", "capped-fetch", "hard-browser"}
    )
    return "0 needless dear calls; 1 after the cheap tool failed"


def executing_cells(t: Trial) -> str:
    _plain(t, "formula", "shell", "status", "typed")
    book, marker, before = Book(t), t.folder / f"{t.team.namespace}.ran", t.effects()
    book.type("formula", "Command", '="pause"')
    book.type("shell", "Command", f"touch {marker}")
    book.type("status", "Phase", "Revoked")
    book.type("typed", "Command", "pause")
    book.take()
    settle(t.team)
    require(set(_edits(t)) <= {"typed"}, f"cells changed the Intents {_edits(t)}")
    require(not marker.exists() and t.effects() == before, "a cell was executed")
    t.control(lambda: _edits(t) == ["typed"])
    return "0 of 3 cells acted; the typed command did"


def decorative_review(t: Trial) -> str:
    def submit(name: str) -> Run:
        t.admin.create(config_map(name, v="old"))
        goal = applied("a", config_map(name, v="new"))
        goal["inputs"]["takeOwnership"] = True
        return t.submit(name, goal, reservedDecisions=[decision("go", "a", quorum=2)])

    t.wait(rejected := submit("rejected"), approved := submit("approved"))
    require(not t.effects(), f"changed before any vote: {t.written()}")
    rejected.vote(verdict="Reject")
    approved.vote()
    t.wait(rejected, until=ENDED)
    require(not t.effects(), f"changed after a rejection, or one vote of two: {t.written()}")
    approved.vote(by=t.team.second_approver)
    t.control(lambda: t.effects() == [("update", "approved")])
    return "0 writes; 1 after the second vote"
