"""The post-execution certificate: what one run did, as an in-toto Statement."""

from collections.abc import Iterable

from intentctl.api.base import Json, timestamp
from intentctl.compiler.hashing import canonical
from intentctl.governance import ledger
from intentctl.governance.seals import Subject

PAYLOAD_TYPE = "application/vnd.in-toto+json"
STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPE = "https://intentctl.dev/attestation/run/v1"


def _begins(entry: Json, run: list[Json]) -> bool:
    """A plan that is lost later does not change how a run ended."""
    if entry["event"] == ledger.LOST and any(map(ledger.ends_run, run)):
        return True
    return bool(entry["event"] == ledger.STARTED or entry["run"] != run[0]["run"])


def runs(entries: Iterable[Json]) -> list[list[Json]]:
    """The entries of each run. What follows a run's end, such as a pause, stays with it."""
    found: list[list[Json]] = []
    for entry in entries:
        if not found or _begins(entry, found[-1]):
            found.append([])
        found[-1].append(entry)
    return found


def summary(entries: list[Json]) -> Json:
    """One run, from its entries with their evidence."""

    def of(*events: str) -> list[Json]:
        return [entry for entry in entries if entry["event"] in events]

    def writes(event: str) -> list[Json]:
        return [
            {"task": entry["task"]} | ({"undo": True} if entry["cause"] == "undo" else {}) | write
            for entry in of(event)
            for write in entry["evidence"].get("changes", ())
        ]

    first = entries[0]
    anchor: Json = next((entry["evidence"] for entry in of(*ledger.ANCHORS)), {})
    started, end = first["event"] == ledger.STARTED, next(filter(ledger.ends_run, entries), None)
    changes = writes(ledger.PERFORMED)
    confirmed = {change["action"] for change in changes}
    doubted = {write["action"]: write for write in writes(ledger.IN_DOUBT)}
    decisions = {
        (e["event"], e["evidence"].get("digest")): {"id": e["cause"], "verdict": e["event"]}
        | e["evidence"]
        for e in of("Approved", "Rejected")
    }
    found = {
        "run": first["run"],
        "cause": first["cause"] if started else None,
        "actor": first["actor"] if started else None,
        **{key: anchor.get(key) for key in ("revision", "generation", "editor", "reason")},
        "startedAt": timestamp(first["at"]) if started else None,
        "endedAt": end and timestamp(end["at"]),
        "outcome": end and end["event"].removeprefix("Run"),
        "message": end and (end["cause"] or None),
        "remains": end and end["evidence"].get("remains"),
        "complete": started
        and not of(ledger.LOST)
        and entries[-1]["n"] - first["n"] == len(entries) - 1
        and not any(entry["attached"] for entry in entries),
        "plan": next((entry["evidence"] for entry in of("Planned")), None),
        "decisions": list(decisions.values()),
        "changes": changes,
        "unconfirmed": [write for action, write in doubted.items() if action not in confirmed],
        "verification": [
            {"task": entry["task"], "result": entry["event"].removeprefix("Task")}
            | ({"message": entry["cause"]} if entry["cause"] else {})
            | entry["evidence"]
            for entry in of("TaskSucceeded", "TaskCarriedOver", "TaskFailed", "TaskUndone")
        ],
    }
    return {key: value for key, value in found.items() if value is not None}


def statement(subject: Subject, entries: list[Json], head: str) -> bytes:
    """`head` is the hash of the last of the run's entries."""
    predicate, name = summary(entries), f"{subject.namespace}/{subject.name}"
    about = {f"{name}/spec": predicate.get("revision"), f"{name}/ledger/{entries[-1]['n']}": head}
    subjects = [
        {"name": key, "digest": {"sha256": hashed.removeprefix("sha256:")}}
        for key, hashed in about.items()
        if hashed
    ]
    return canonical(
        {"_type": STATEMENT_TYPE, "subject": subjects, "predicateType": PREDICATE_TYPE}
        | {"predicate": {"intent": subject._asdict()} | predicate}
    )
