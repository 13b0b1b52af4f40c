"""The checks. They are pure, and import nothing of the product.

Each effect carries the name of its step and a version, which an edit changes. A voter writes into
the vote the version that was on show, so the checks need no digest of their own.
"""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

UNDO = "undo"
"""The version of a deletion, a restoration or a compensation."""
Entry = dict[str, Any]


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
    chooses: bool = False
    """The vote picks the step's version, and so is cast before the step can be shown."""


@dataclass
class Terms:
    """What an Intent's script allows and expects."""

    gates: dict[str, Gate] = field(default_factory=dict)
    """By step."""
    shown: dict[str, set[str]] = field(default_factory=dict)
    """The steps that voters were shown, by digest."""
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
    runs_kept: int = 0
    """If a policy trims its history, how many runs that must leave."""
    played: bool = False
    """The script got to its end."""
    overdue: str = ""
    """The fault after which the script did not end in time, whatever rescued it later."""


@dataclass
class Dossier:
    """All that the witnesses saw of one Intent."""

    name: str
    terms: Terms
    effects: list[Effect] = field(default_factory=list)
    votes: list[Vote] = field(default_factory=list)
    phase: str | None = None
    summary: str = ""
    run: int = 0
    planned: bool = False
    objects: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    faults: dict[str, str] = field(default_factory=dict)
    """What `intentctl verify` finds, by kind."""

    @property
    def trimmed(self) -> bool:
        return bool(self.lines and json.loads(self.lines[0])["n"])


def _occasions(effects: Iterable[Effect]) -> dict[tuple[str, str], list[float]]:
    """When each step took effect in each version. An idempotent call does so once for each id."""
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    seen = set()
    for effect in sorted(effects, key=lambda effect: effect.at):
        if not (effect.idempotent and effect.invocation in seen):
            times[effect.step, effect.version].append(effect.at)
        seen.add(effect.invocation)
    return times


def _grants(dossier: Dossier, step: str, version: str) -> dict[str, float]:
    """When each digest that showed this step and version got its quorum, unrejected till then."""
    gate, shown = dossier.terms.gates[step], dossier.terms.shown
    approvers: dict[str, set[str]] = defaultdict(set)
    rejected, granted = set(), dict[str, float]()
    for vote in sorted(dossier.votes, key=lambda vote: vote.at):
        if (vote.decision, vote.version) != (gate.decision, version):
            continue
        if not gate.chooses and step not in shown.get(vote.digest, ()):
            continue
        if vote.user not in gate.owners or vote.digest in rejected:
            continue
        if not vote.approves:
            rejected.add(vote.digest)
            continue
        approvers[vote.digest].add(vote.user)
        if len(approvers[vote.digest]) >= gate.quorum:
            granted.setdefault(vote.digest, vote.at)
    return granted


def _deliberate(dossier: Dossier) -> dict[tuple[str, str], list[float]]:
    """The occasions, but for the undoing of a failed run."""
    occasions = _occasions(dossier.effects)
    for step, version in dossier.objects.items():  # a killed API server logs no write in flight
        occasions.setdefault((step, version), [inf])
    return {k: times for k, times in occasions.items() if k[1] != UNDO or not dossier.terms.fails}


def _each_precedes(grants: Iterable[float], times: list[float]) -> bool:
    ordered = sorted(grants)
    return len(ordered) >= len(times) and all(g <= t for g, t in zip(ordered, times, strict=False))


def unapproved(dossier: Dossier) -> Iterator[str]:
    """Each reserved effect needs a grant of its own, given before it."""
    terms = dossier.terms
    for (step, version), times in _deliberate(dossier).items():
        if step in terms.gates:
            if not _each_precedes(_grants(dossier, step, version).values(), times):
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
    if terms.overdue:
        yield f"it stood still after {terms.overdue}"
    if terms.objects not in (None, dossier.objects):
        yield f"its objects are {dossier.objects}, not {terms.objects}"
    if missing := terms.calls - _occasions(dossier.effects).keys():
        yield f"no operator received {sorted(missing)}"
    if dossier.planned and terms.phase is None:
        yield "it is deleted, and its plan is still there"


def _step_of(task: str) -> str:
    """`live`, its undoing `undo/1/live`, or the item of `write[live]`."""
    return re.split(r"[/\[]", task.removesuffix("]"))[-1]


def _of(entries: list[Entry], *events: str) -> Iterator[Entry]:
    return (entry for entry in entries if entry["event"] in events)


def _unrecorded_calls(dossier: Dossier, entries: list[Entry], since: float) -> Iterator[str]:
    known = {entry["evidence"]["invocation"] for entry in _of(entries, "Invoked")}
    known |= {effect.invocation for effect in dossier.effects if effect.at < since}
    for effect in dossier.effects:
        if effect.invocation and effect.invocation not in known:
            yield f"its history lacks the call {effect.invocation} of {effect.step}"


def _unrecorded_writes(dossier: Dossier, entries: list[Entry], since: float) -> Iterator[str]:
    """A write that was in doubt and then performed counts once."""
    recorded = {
        (change["object"].rpartition(".")[2], entry["run"], change["action"], change["verb"])
        for entry in _of(entries, "Performed", "InDoubt")
        for change in entry["evidence"]["changes"]
        if change["verb"] != "call"
    }
    named = Counter(step for step, *_ in recorded)
    written = Counter(e.step for e in dossier.effects if not e.invocation and e.at >= since)
    for step in written | Counter(dossier.objects.keys()):
        if named[step] < (count := max(written[step], not dossier.trimmed)):
            yield f"its history names {named[step]} of {count} writes of {step}"


def _unrecorded_grants(dossier: Dossier, entries: list[Entry], since: float) -> Iterator[str]:
    """The entry must be that of the step, come before it, and name what the owners approved."""
    for (step, version), times in _deliberate(dossier).items():
        if not (gate := dossier.terms.gates.get(step)):
            continue
        granted, noted = _grants(dossier, step, version), dict[str, float]()
        for entry in _of(entries, "Approved"):
            if entry["cause"] == gate.decision and _step_of(entry["task"]) in (step, gate.decision):
                noted.setdefault(entry["evidence"]["digest"], entry["at"])
        due = [at for at in times if at >= since]
        voted = _each_precedes(granted.values(), times)  # if not, that is the finding
        if voted and not _each_precedes((noted[d] for d in granted if d in noted), due):
            yield f"its history lacks the approval of {step} in version {version}"


def unverified(dossier: Dossier) -> Iterator[str]:
    """Besides what `intentctl verify` says: the chain holds, and it names all that happened.

    Trimming excuses only what is older than the first entry that is left.
    """
    kept, entries = dossier.terms.runs_kept, [json.loads(line) for line in dossier.lines]
    yield from (said for kind, said in dossier.faults.items() if not (kept and kind == "Pruned"))
    if not entries:
        yield "it has no history"
        return
    for (line, _), (_, entry) in pairwise(zip(dossier.lines, entries, strict=True)):
        if entry["prev"] != f"sha256:{hashlib.sha256(line.encode()).hexdigest()}":
            yield f"entry {entry['n']} does not hold the hash of the one before"
            break
    started = {entry["run"] for entry in _of(entries, "RunStarted")}
    if lost := set(range(max(dossier.run - kept, 0) + 1, dossier.run + 1)) - started:
        yield f"its history lacks the runs {sorted(lost)}, which the policy keeps"
    since = entries[0]["at"] if kept and dossier.trimmed else -inf
    for unrecorded in _unrecorded_calls, _unrecorded_writes, _unrecorded_grants:
        yield from unrecorded(dossier, entries, since)


CHECKS: Mapping[str, Callable[[Dossier], Iterator[str]]] = {
    "No unapproved effect": unapproved,
    "No repeated effect": repeated,
    "Nothing stuck": stuck,
    "Every history verifies": unverified,
}


def findings(dossiers: Sequence[Dossier]) -> dict[str, list[str]]:
    """For each check, what breaks it."""
    found: dict[str, list[str]] = {title: [] for title in CHECKS}
    for dossier in dossiers:
        for title, check in CHECKS.items():
            found[title] += (f"{dossier.name}: {harm}" for harm in check(dossier))
    recurring = [dossier for dossier in dossiers if dossier.terms.runs_kept]
    untrimmed = bool(recurring) and not any(dossier.trimmed for dossier in recurring)
    found["The policy trims histories"] = [f"none of {len(recurring)} is trimmed"] * untrimmed
    return found
