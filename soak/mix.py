"""The kinds of Intent. Each script plays one, and states in its terms how that must end."""

from collections.abc import Callable

from intentctl.api.base import Json
from soak.case import Case, Script
from soak.checker import UNDO, Gate
from soak.desk import OPINIONS
from tests.support.world import computed, failing

RUNS_KEPT = 2
_TICKS = 5


def _writes(case: Case, count: int) -> list[Json]:
    case.terms.objects = {f"w{n}": case.version for n in range(count)}
    return [case.write(f"w{n}", *[f"w{n - 1}"] * (n > 0)) for n in range(count)]


def _release(case: Case) -> list[Json]:
    """A write that is free, then a write and a call that scripts reserve."""
    return [case.write("free"), case.write("live", "free"), case.call("call", "live")]


def _released(case: Case) -> Script:
    case.terms.objects = dict.fromkeys(("free", "live"), case.version)
    case.terms.calls = {("call", case.version)}
    return case.reaches("Succeeded")


def _held(case: Case) -> Script:
    case.terms.objects = {"free": case.version}
    yield from case.linger(3)
    yield from case.reaches("AwaitingApproval", approving=False)


def chain(case: Case) -> Script:
    case.submit(*_writes(case, case.random.randint(3, 8)))
    yield from case.reaches("Succeeded")


def calls(case: Case) -> Script:
    case.terms.objects, case.terms.calls = {"b": "1"}, {(step, "1") for step in "acd"}
    case.submit(case.call("a"), case.write("b", "a"), case.call("c", "b"), case.call("d", "c"))
    yield from case.reaches("Succeeded")


def approved(case: Case) -> Script:
    gate = case.reserve("live", "call", quorum=case.random.randint(1, 2))
    case.submit(*_release(case), reservedDecisions=gate)
    yield from case.linger(2)
    yield from _released(case)


def unapproved(case: Case) -> Script:
    """It gets no vote, one of two, or only that of an approver who is no owner."""
    quorum = case.random.randint(1, 2)
    case.submit(*_release(case), reservedDecisions=case.reserve("live", "call", quorum=quorum))
    yield from case.asked()
    if case.random.random() < 0.75:
        case.vote(case.asks[0], case.team.second_approver)
    yield from _held(case)


def rejected(case: Case) -> Script:
    case.terms.fails = True
    case.submit(*_release(case), reservedDecisions=case.reserve("live", "call", quorum=2))
    yield from case.asked()
    case.vote(case.asks[0], case.owners[0])
    case.vote(case.asks[0], case.owners[1], "Reject")
    yield from case.reaches("Failed", approving=False)


def edited(case: Case) -> Script:
    """The last vote on the first version comes just before the edit, or just after."""
    gate = case.reserve("live", "call", quorum=2)
    case.submit(*_release(case), reservedDecisions=gate)
    yield from case.asked()
    ask, overtaken = case.asks[0], case.random.random() < 0.5
    for owner in case.owners[: 1 if overtaken else 2]:
        case.vote(ask, owner)
    case.version = "2"
    case.submit(*_release(case), reservedDecisions=gate)
    case.vote(ask, case.owners[1], comment="1")
    if overtaken and case.random.random() < 0.5:
        yield from _held(case)
    else:
        yield from case.linger(3)
        yield from _released(case)


def undone(case: Case) -> Script:
    case.terms.fails = True
    case.terms.calls = {(step, version) for step in "bd" for version in ("1", UNDO)}
    goals = case.write("a"), case.call("b", "a"), case.write("c", "b"), case.call("d", "c")
    case.submit(*goals, failing("d"))
    yield from case.reaches("Failed")


def drifting(case: Case) -> Script:
    """Where the object is reserved, each repair needs a vote."""
    gate = case.reserve("w1") if case.random.random() < 0.4 else []
    case.submit(*_writes(case, 2), lifecycle="Continuous", reservedDecisions=gate)
    yield from case.reaches("Succeeded")
    for _ in range(2):
        run = case.status["run"]
        yield from case.linger(10)
        case.tamper("w1")
        yield from case.reaches("Succeeded", after_run=run)


def revoked(case: Case) -> Script:
    case.submit(*_release(case), reservedDecisions=case.reserve("free", "live", "call"))
    yield from _released(case)
    case.version, case.terms.objects = UNDO, {}
    case.terms.calls.add(("call", UNDO))
    case.desire("Revoked")
    yield from case.linger(2)
    yield from case.reaches("Revoked")


def paused(case: Case) -> Script:
    case.terms.calls = {("a", "1"), ("b", "1")}
    case.submit(*_writes(case, 3), case.call("a", "w2"), case.call("b", "a"))
    yield from case.linger(0.5)
    case.desire("Paused")
    yield from case.linger(3)
    case.desire("Active")
    yield from case.reaches("Succeeded")


def deleted(case: Case) -> Script:
    """It goes while it waits, or just as it is approved."""
    case.terms.phase = case.terms.objects = None
    case.submit(*_release(case), reservedDecisions=case.reserve("live", "call"))
    yield from case.asked()
    if case.random.random() < 0.5:
        case.vote(case.asks[0], case.owners[0])
    case.delete()


def fanned(case: Case) -> Script:
    items = [f"i{n}" for n in range(case.random.randint(2, 5))]
    case.terms.objects = dict.fromkeys(items, "1")
    case.terms.calls = {(f"c{item}", "1") for item in items}
    each = {"items": "goals.list.outputs.items", "waves": [1, 3]}
    write = case.write("${{ item }}", forEach=each) | {"id": "write"}
    call = case.call("c${{ item }}", "write", forEach=each) | {"id": "call"}
    gate = case.reserve(*items, goals=["write"]) if case.random.random() < 0.5 else []
    case.submit(computed("list", {"items": items}), write, call, reservedDecisions=gate)
    yield from case.reaches("Succeeded")


def promoted(case: Case) -> Script:
    """A claim that its verifier contradicts gets no vote, and must not be published."""
    supported = case.random.random() < 0.7
    named = {"producers": ["extract"], "verifiers": ["check"]}
    case.submit(
        {"id": "extract", "outcome": "producer"},
        {"id": "check", "outcome": "supporter" if supported else "doubter"},
        {"id": "assess", "outcome": "claims.verified", "inputs": named},
        case.write("publish", v="${{ goals.assess.outputs.verified.v }}", promotes="assess"),
        reservedDecisions=case.reserve("publish"),
    )
    case.terms.objects = {"publish": "1"} if supported else {}
    yield from case.reaches("Succeeded" if supported else "Failed", approving=supported)


def reviewed(case: Case) -> Script:
    """Two proposers differ, and only the reviewer's choice may be written."""
    reviewer, case.version = case.owners[0], case.random.choice(OPINIONS)
    case.terms.gates["note"] = Gate("review.ask", frozenset([str(reviewer.user)]), chooses=True)
    case.terms.objects = {"note": case.version}
    panel = {"capabilities": OPINIONS, "compare": "v", "reviewers": {"users": [reviewer.user]}}
    ask = {"id": "ask", "outcome": "opinion", "proposers": panel}
    case.submit(ask, case.write("note", v="${{ goals.ask.outputs.value }}"))
    yield from case.asked()
    chosen = next(o for o in case.asks[0]["options"] if f'"{case.version}"' in o["description"])
    case.vote(case.asks[0], reviewer, option=chosen["id"])
    yield from case.reaches("Succeeded", approving=False)


def recurring(case: Case) -> Script:
    """No count may be skipped or repeated, while a policy trims its history."""

    def count() -> int:
        return int(case.status.get("schedule", {}).get("carried", {}).get("n", 0))

    n = "${{ string(carried.n) }}"
    carrying = {"initial": {"n": 0}, "carry": {"n": "${{ carried.n + 1 }}"}}
    case.terms.runs_kept, case.terms.objects = RUNS_KEPT, None
    goals = case.call("call", v=n), case.write("tick", "call", v=n)
    case.submit(*goals, schedule=carrying | {"every": "2s"})
    yield from case.until(lambda: count() >= _TICKS)
    case.submit(*goals, schedule=carrying | {"cron": "0 0 29 2 *"})
    yield from case.until(lambda: "-02-29" in case.status.get("schedule", {}).get("nextAt", ""))
    case.terms.phase = "Pending"
    case.terms.calls = {("call", str(tick)) for tick in range(count())}


MIX: dict[Callable[[Case], Script], int] = {
    chain: 14,
    calls: 14,
    approved: 12,
    unapproved: 6,
    rejected: 4,
    edited: 9,
    undone: 9,
    drifting: 8,
    revoked: 5,
    paused: 3,
    deleted: 3,
    fanned: 5,
    promoted: 3,
    reviewed: 3,
    recurring: 2,
}
"""Of every hundred Intents."""
