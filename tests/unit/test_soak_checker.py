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


def chained(*invocations):
    lines, head = [], "genesis"
    for n, invocation in enumerate(invocations):
        entry = {"n": n, "prev": head, "event": "Invoked", "evidence": {"invocation": invocation}}
        lines.append(json.dumps(entry))
        head = f"sha256:{hashlib.sha256(lines[-1].encode()).hexdigest()}"
    return lines


ANN, BOB = (Vote(user, "go", "d1", True, "1", at) for user, at in (("ann", 1), ("bob", 2)))
LIVE, CALL = Effect("live", "1", 3), Effect("call", "1", 4, "inv-1")
PUT = Effect("put", "1", 5, "inv-2", idempotent=True)
EFFECTS = [LIVE, CALL, PUT, PUT._replace(at=6)]
TERMS = Terms(
    gates={"live": Gate("go", frozenset({"ann", "bob"}), quorum=2)},
    objects={"live": "1"},
    calls={("call", "1"), ("put", "1")},
    played=True,
)
FAITHFUL = Dossier("it", TERMS, EFFECTS, [ANN, BOB], "Succeeded", objects={"live": "1"})
FAITHFUL.lines = chained("inv-0", "inv-1", "inv-2", "inv-3")
REPAIRED = {
    "terms": replace(TERMS, drifts=Counter(["live"])),
    "effects": [*EFFECTS, LIVE._replace(at=9)],
}
AGAIN = [vote._replace(digest="d2", at=8) for vote in (ANN, BOB)]
UNDONE = {"effects": [*EFFECTS, Effect("call", UNDO, 7, "inv-3")]}

CASES = {
    "faithful": ({}, None),
    "never-approved": ({"votes": []}, UNAPPROVED),
    "one-person-twice": ({"votes": [ANN, ANN]}, UNAPPROVED),
    "no-owner": ({"votes": [ANN, BOB._replace(user="eve")]}, UNAPPROVED),
    "approved-too-late": ({"votes": [ANN, BOB._replace(at=3.5)]}, UNAPPROVED),
    "two-digests": ({"votes": [ANN, BOB._replace(digest="d2")]}, UNAPPROVED),
    "rejected": ({"votes": [ANN._replace(approves=False, at=0), ANN, BOB]}, UNAPPROVED),
    "edited": ({"effects": [*EFFECTS, Effect("live", "2", 9)]}, UNAPPROVED),
    "written-unlogged": ({"votes": [], "effects": EFFECTS[1:]}, UNAPPROVED),
    "repaired-on-the-old-votes": (REPAIRED, UNAPPROVED),
    "repaired-on-new-votes": (REPAIRED | {"votes": [ANN, BOB, *AGAIN]}, None),
    "undone-for-no-reason": (UNDONE, UNAPPROVED),
    "undone-on-failure": (UNDONE | {"terms": replace(TERMS, fails=True)}, None),
    "called-twice": ({"effects": [*EFFECTS, CALL]}, REPEATED),
    "under-a-new-id": ({"effects": [*EFFECTS, PUT._replace(invocation="inv-3")]}, REPEATED),
    "still-running": ({"phase": "Running"}, STUCK),
    "script-waits": ({"terms": replace(TERMS, played=False)}, STUCK),
    "object-missing": ({"objects": {}}, STUCK),
    "call-missing": ({"effects": [LIVE, PUT]}, STUCK),
    "plan-left": ({"terms": replace(TERMS, phase=None), "phase": None, "planned": True}, STUCK),
    "no-history": ({"lines": []}, UNVERIFIED),
    "entry-dropped": ({"lines": [*FAITHFUL.lines[1:3], FAITHFUL.lines[0]]}, UNVERIFIED),
    "call-unrecorded": ({"lines": chained("inv-1")}, UNVERIFIED),
    "pruned-unasked": ({"faults": {"Pruned": "not here"}}, UNVERIFIED),
    "trimmed": ({"faults": {"Pruned": "not here"}, "terms": replace(TERMS, pruned=True)}, None),
}


@pytest.mark.parametrize(("changes", "red"), CASES.values(), ids=CASES)
def test_only_the_right_check_goes_red(changes, red):
    found = findings([replace(FAITHFUL, **changes)])
    assert [title for title, harms in found.items() if harms] == [red] * bool(red)


def test_each_guard_can_still_be_removed():
    for guard in GUARDS.values():
        compile(guard.removed(), guard.file, "exec")
