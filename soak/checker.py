"""The four checks. They are pure, and import nothing of the product.

Each effect carries the name of its step and a version, which an edit changes. A voter writes into
the vote the version that was on show, so the checks need no digest of their own.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from typing import NamedTuple

UNDO = "undo"
"""The version of a deletion, a restoration or a compensation."""


class Effect(NamedTuple):
    """A write that the API server logged, or a call that an operator received."""

    step: str
    version: str
    at: float
    invocation: str = ""
    """Empty for a write."""
    idempotent: bool = False


class Vote(NamedTuple):
    user: str
    decision: str
    digest: str
    approves: bool
    version: str
    at: float


class Gate(NamedTuple):
    decision: str
    owners: frozenset[str]
    quorum: int = 1


@dataclass
class Terms:
    """What an Intent's script allows and expects."""

    gates: dict[str, Gate] = field(default_factory=dict)
    """By step."""
    fails: bool = False
    """It is written to fail, and so may undo its steps unasked."""
    drifts: Counter[str] = field(default_factory=Counter)
    """How often each step's object was tampered with, and so may be written again."""
    phase: str | None = "Succeeded"
    """None once it is deleted."""
    objects: dict[str, str] | None = field(default_factory=dict)
    """The version of each object at the end. None where a race decides that."""
    calls: set[tuple[str, str]] = field(default_factory=set)
    """The steps and versions that an operator must have received."""
    pruned: bool = False
    """A policy trims its history."""
    played: bool = False
    """The script got to its end."""


@dataclass
class Dossier:
    """All that the witnesses saw of one Intent."""

    name: str
    terms: Terms
    effects: list[Effect] = field(default_factory=list)
    votes: list[Vote] = field(default_factory=list)
    phase: str | None = None
    summary: str = ""
    planned: bool = False
    objects: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)
    """What `intentctl verify` finds, by kind."""


def _occasions(effects: Iterable[Effect]) -> dict[tuple[str, str], list[float]]:
    """When each step took effect in each version. An idempotent call does so once for each id."""
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    seen = set()
    for effect in sorted(effects, key=lambda effect: effect.at):
        if not (effect.idempotent and effect.invocation in seen):
            times[effect.step, effect.version].append(effect.at)
        seen.add(effect.invocation)
    return times


def _grants(votes: Iterable[Vote], gate: Gate, version: str) -> list[float]:
    """When each digest that showed this version got its quorum, with no rejection before."""
    approvers: dict[str, set[str]] = defaultdict(set)
    rejected, granted = set(), dict[str, float]()
    for vote in sorted(votes, key=lambda vote: vote.at):
        if (vote.decision, vote.version) != (gate.decision, version):
            continue
        if vote.user not in gate.owners or vote.digest in rejected:
            continue
        if not vote.approves:
            rejected.add(vote.digest)
            continue
        approvers[vote.digest].add(vote.user)
        if len(approvers[vote.digest]) >= gate.quorum:
            granted.setdefault(vote.digest, vote.at)
    return list(granted.values())


def unapproved(dossier: Dossier) -> Iterator[str]:
    """Each reserved effect needs a grant of its own, given before it."""
    terms, occasions = dossier.terms, _occasions(dossier.effects)
    for step, version in dossier.objects.items():  # a killed API server logs no write in flight
        occasions.setdefault((step, version), [inf])
    for (step, version), times in occasions.items():
        if version == UNDO and terms.fails:
            continue
        if gate := terms.gates.get(step):
            grants = _grants(dossier.votes, gate, version)
            if len(grants) < len(times) or any(g > t for g, t in zip(grants, times, strict=False)):
                yield f"{step} took effect in version {version} before its owners had approved that"
        elif version == UNDO:
            yield f"{step} was undone, though nothing failed and nobody asked"


def repeated(dossier: Dossier) -> Iterator[str]:
    for (step, version), times in _occasions(dossier.effects).items():
        if len(times) > 1 + dossier.terms.drifts[step]:
            yield f"{step} took effect {len(times)} times in version {version}"


def stuck(dossier: Dossier) -> Iterator[str]:
    terms = dossier.terms
    if dossier.phase != terms.phase or not terms.played:
        state = f"it is {dossier.phase} ({dossier.summary})"
        yield f"{state}, not {terms.phase}" if terms.played else f"{state}, and its script waits"
        return
    if terms.objects not in (None, dossier.objects):
        yield f"its objects are {dossier.objects}, not {terms.objects}"
    if missing := terms.calls - _occasions(dossier.effects).keys():
        yield f"no operator received {sorted(missing)}"
    if dossier.planned and terms.phase is None:
        yield "it is deleted, and its plan is still there"


def unverified(dossier: Dossier) -> Iterator[str]:
    """Besides what `intentctl verify` says: the chain holds, and it names every call."""
    pruned, entries = dossier.terms.pruned, [json.loads(line) for line in dossier.lines]
    yield from (said for kind, said in dossier.faults.items() if not (pruned and kind == "Pruned"))
    if not entries:
        yield "it has no history"
    for (line, _), (_, entry) in pairwise(zip(dossier.lines, entries, strict=True)):
        if entry["prev"] != f"sha256:{hashlib.sha256(line.encode()).hexdigest()}":
            yield f"entry {entry['n']} does not hold the hash of the one before"
            break
    claimed = {e["evidence"]["invocation"] for e in entries if e["event"] == "Invoked"}
    for effect in dossier.effects:
        if effect.invocation and effect.invocation not in claimed and not pruned:
            yield f"its history lacks the call {effect.invocation} of {effect.step}"


CHECKS: Mapping[str, Callable[[Dossier], Iterator[str]]] = {
    "No unapproved effect": unapproved,
    "No repeated effect": repeated,
    "Nothing stuck": stuck,
    "Every history verifies": unverified,
}


def findings(dossiers: Iterable[Dossier]) -> dict[str, list[str]]:
    """For each check, what breaks it."""
    found: dict[str, list[str]] = {title: [] for title in CHECKS}
    for dossier in dossiers:
        for title, check in CHECKS.items():
            found[title] += (f"{dossier.name}: {harm}" for harm in check(dossier))
    return found
