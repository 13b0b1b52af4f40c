"""Prints what the faults hit, and the verdict of each check."""

import json
from bisect import bisect
from collections import Counter

from soak.checker import Dossier, findings
from soak.faults import OF_REPLICAS, OUTAGES
from soak.running import Outcome, Strike

_SHOWN = 10
_JUST_BEFORE = 1.0


def _say(what: str, columns: str) -> None:
    print(f"{what:<56}{columns}")


def _cut(strike: Strike, dossiers: list[Dossier]) -> int:
    """How many Intents had an effect in the second before it, and a further one after it."""
    return sum(
        0 < (place := bisect(times, strike.at)) < len(times)
        and times[place - 1] > strike.at - _JUST_BEFORE
        for times in (sorted(effect.at for effect in dossier.effects) for dossier in dossiers)
    )


def _hits(outcome: Outcome) -> int:
    """Returns how many faults hit work in flight."""
    _say("Fault", "Times  Hit work  Open calls  Intents cut")
    total = 0
    for fault in (*OF_REPLICAS, *OUTAGES):
        own = [
            (s.open_calls, _cut(s, outcome.dossiers)) for s in outcome.strikes if s.fault is fault
        ]
        hits, calls, cut = sum(map(any, own)), sum(n for n, _ in own), sum(n for _, n in own)
        _say(str(fault.__doc__), f"{len(own):5}{hits:10}{calls:12}{cut:13}")
        total += hits
    return total


def _counts(outcome: Outcome) -> dict[str, int]:
    dossiers = outcome.dossiers
    effects = [effect for dossier in dossiers for effect in dossier.effects]
    votes = [vote for dossier in dossiers for vote in dossier.votes]
    events = Counter(json.loads(line)["event"] for dossier in dossiers for line in dossier.lines)
    resent = Counter(effect.invocation for effect in effects if effect.idempotent)
    logged = "".join(log.read_text() for log in outcome.logs)
    return {
        "Intents": len(dossiers),
        "Writes to their objects": sum(not effect.invocation for effect in effects),
        "Calls that must not repeat": sum(bool(e.invocation) - e.idempotent for e in effects),
        "Idempotent calls": len(resent),
        "  sent again under the same id": sum(count > 1 for count in resent.values()),
        "Reserved effects": sum(e.step in d.terms.gates for d in dossiers for e in d.effects),
        "Votes": len(votes),
        "  that settled an unknown outcome": sum(v.decision.startswith("outcome.") for v in votes),
        "Drifts": sum(dossier.terms.drifts.total() for dossier in dossiers),
        "Ledger entries": events.total(),
        "Histories that a policy trimmed": sum(dossier.trimmed for dossier in dossiers),
        "Faults after which all scripts had to end": sum(s.awaited for s in outcome.strikes),
        "Takeovers of the Lease": outcome.takeovers,
        "  that the old leader lived to see": logged.count('"lost the Lease"'),
    }


def report(outcome: Outcome) -> bool:
    """Whether the run passes."""
    hits, struck = _hits(outcome), len(outcome.strikes)
    print()
    for what, count in _counts(outcome).items():
        _say(what, f"{count:5}")
    print()
    found = findings(outcome.dossiers)
    found["Most faults hit work in flight"] = [f"only {hits} of {struck}"] * (2 * hits < struck)
    for title, harms in found.items():
        _say(title, f"RED: {len(harms)}" if harms else "green")
        for harm in harms[:_SHOWN]:
            print(f"  {harm}")
    return not any(found.values())
