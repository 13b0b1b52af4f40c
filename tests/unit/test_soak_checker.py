"""The soak's checks pass a faithful record, and each notices its own kind of harm."""

import hashlib
import json
from collections import Counter
from dataclasses import replace

import pytest

from soak.checker import UNDO, Dossier, Effect, Gate, Terms, Vote, findings
from soak.guards import GUARDS

UNAPPROVED, REPEATED = "No unapproved effect", "No repeated effect"
STUCK, UNVERIFIED = "Nothing stuck", "Every history verifies"
UNTRIMMED = "The policy trims histories"


def entry(event, at=0, run=1, task="", cause="", **evidence):
    return {
        "event": event,
        "at": at,
        "run": run,
        "task": task,
        "cause": cause,
        "evidence": evidence,
    }


def wrote(event="Performed", run=1, verb="create"):
    change = {"object": "ConfigMap team/it.live", "action": "a1", "verb": verb}
    return entry(event, run=run, changes=[change])


def granted(at=2.5, task="live", digest="d1"):
    return entry("Approved", at, task=task, cause="go", digest=digest)


def chained(*entries, first=0):
    lines, head = [], "genesis"
    for n, said in enumerate(entries, first):
        lines.append(json.dumps(said | {"n": n, "prev": head}))
        head = f"sha256:{hashlib.sha256(lines[-1].encode()).hexdigest()}"
    return lines


CALLS = [entry("Invoked", invocation=f"inv-{n}") for n in range(4)]


def history(*entries):
    return {"lines": chained(*CALLS, *entries)}


def trimmed(at, *entries, runs=(2, 3)):
    """Of three runs, under a policy that keeps two."""
    lines = chained(*(entry("RunStarted", at, run) for run in runs), *entries, first=9)
    terms = replace(TERMS, runs_kept=2)
    return {"faults": {"Pruned": "not here"}, "terms": terms, "run": 3, "lines": lines}


ANN, BOB = (Vote(user, "go", "d1", True, "1", at) for user, at in (("ann", 1), ("bob", 2)))
LIVE, CALL = Effect("live", "1", 3), Effect("call", "1", 4, "inv-1")
PUT = Effect("put", "1", 5, "inv-2", idempotent=True)
EFFECTS = [LIVE, CALL, PUT, PUT._replace(at=6)]
TERMS = Terms(
    gates={"live": Gate("go", frozenset({"ann", "bob"}), quorum=2)},
    shown={"d1": {"live"}, "d2": {"live"}},
    objects={"live": "1"},
    calls={("call", "1"), ("put", "1")},
    played=True,
)
FAITHFUL = Dossier("it", TERMS, EFFECTS, [ANN, BOB], "Succeeded", objects={"live": "1"})
FAITHFUL.lines = chained(*CALLS, granted(), wrote())
REPAIRED = {
    "terms": replace(TERMS, drifts=Counter(["live"])),
    "effects": [*EFFECTS, LIVE._replace(at=9)],
} | history(granted(), wrote(), granted(8.5, digest="d2"), wrote(run=2))
AGAIN = [vote._replace(digest="d2", at=8) for vote in (ANN, BOB)]
REAPPROVED = REPAIRED | {"votes": [ANN, BOB, *AGAIN]}
UNSHOWN = replace(TERMS, shown={"d1": {"call"}})
CHOSEN = replace(UNSHOWN, gates={"live": TERMS.gates["live"]._replace(chooses=True)})
UNDONE = {"effects": [*EFFECTS, Effect("call", UNDO, 7, "inv-3")]}

CASES = {
    "faithful": ({}, None),
    "never-approved": ({"votes": []}, UNAPPROVED),
    "one-person-twice": ({"votes": [ANN, ANN]}, UNAPPROVED),
    "no-owner": ({"votes": [ANN, BOB._replace(user="eve")]}, UNAPPROVED),
    "approved-too-late": ({"votes": [ANN, BOB._replace(at=3.5)]}, UNAPPROVED),
    "two-digests": ({"votes": [ANN, BOB._replace(digest="d2")]}, UNAPPROVED),
    "rejected": ({"votes": [ANN._replace(approves=False, at=0), ANN, BOB]}, UNAPPROVED),
    "edited": (REPAIRED | {"effects": [*EFFECTS, Effect("live", "2", 9)]}, UNAPPROVED),
    "written-unlogged": ({"votes": [], "effects": EFFECTS[1:]}, UNAPPROVED),
    "repaired-on-the-old-votes": (REPAIRED, UNAPPROVED),
    "repaired-on-new-votes": (REAPPROVED, None),
    "not-shown": ({"terms": UNSHOWN}, UNAPPROVED),
    "chosen": ({"terms": CHOSEN}, None),
    "undone-for-no-reason": (UNDONE, UNAPPROVED),
    "undone-on-failure": (UNDONE | {"terms": replace(TERMS, fails=True)}, None),
    "called-twice": ({"effects": [*EFFECTS, CALL]}, REPEATED),
    "under-a-new-id": ({"effects": [*EFFECTS, PUT._replace(invocation="inv-3")]}, REPEATED),
    "still-running": ({"phase": "Running"}, STUCK),
    "script-waits": ({"terms": replace(TERMS, played=False)}, STUCK),
    "rescued-later": ({"terms": replace(TERMS, overdue="fault 3")}, STUCK),
    "object-missing": ({"objects": {}}, STUCK),
    "call-missing": ({"effects": [LIVE, PUT]}, STUCK),
    "plan-left": ({"terms": replace(TERMS, phase=None), "phase": None, "planned": True}, STUCK),
    "no-history": ({"lines": []}, UNVERIFIED),
    "entry-dropped": (
        {"lines": [FAITHFUL.lines[0], *FAITHFUL.lines[2:], FAITHFUL.lines[1]]},
        UNVERIFIED,
    ),
    "call-unrecorded": ({"lines": chained(CALLS[1], granted(), wrote())}, UNVERIFIED),
    "write-unrecorded": (history(granted()), UNVERIFIED),
    "write-unlogged-and-unrecorded": (history(granted()) | {"effects": EFFECTS[1:]}, UNVERIFIED),
    "write-in-doubt": (history(granted(), wrote("InDoubt")), None),
    "repair-unrecorded": (
        REAPPROVED | history(granted(), wrote("InDoubt"), wrote(), granted(8.5, digest="d2")),
        UNVERIFIED,
    ),
    "approval-unrecorded": (history(wrote()), UNVERIFIED),
    "approval-of-another-step": (history(granted(task="call"), wrote()), UNVERIFIED),
    "approval-of-another-digest": (history(granted(digest="d2"), wrote()), UNVERIFIED),
    "approval-recorded-late": (history(granted(at=3.5), wrote()), UNVERIFIED),
    "approval-of-an-item": (history(granted(task="write[live]"), wrote()), None),
    "second-approval-unrecorded": (
        REAPPROVED | history(granted(), wrote(), wrote(run=2)),
        UNVERIFIED,
    ),
    "pruned-unasked": ({"faults": {"Pruned": "not here"}}, UNVERIFIED),
    "trimmed": (trimmed(4.5, CALLS[2]), None),
    "trimmed-and-call-unrecorded": (trimmed(3.5, CALLS[2]), UNVERIFIED),
    "trimmed-and-write-unrecorded": (trimmed(2, *CALLS, granted()), UNVERIFIED),
    "trimmed-and-approval-unrecorded": (trimmed(2, *CALLS, wrote()), UNVERIFIED),
    "trimmed-too-deep": (trimmed(4.5, CALLS[2], runs=[3]), UNVERIFIED),
    "never-trimmed": ({"terms": replace(TERMS, runs_kept=2)}, UNTRIMMED),
}


@pytest.mark.parametrize(("changes", "red"), CASES.values(), ids=CASES)
def test_only_the_right_check_goes_red(changes, red):
    found = findings([replace(FAITHFUL, **changes)])
    assert [title for title, harms in found.items() if harms] == [red] * bool(red)


def test_a_policy_that_has_trimmed_nothing_excuses_nothing():
    lines = chained(entry("RunStarted", at=9), granted(), wrote())
    found = findings([replace(FAITHFUL, terms=replace(TERMS, runs_kept=2), lines=lines)])
    assert "it: its history lacks the call inv-1 of call" in found[UNVERIFIED]


def test_each_guard_can_still_be_removed():
    for guard in GUARDS.values():
        compile(guard.removed(), guard.file, "exec")
