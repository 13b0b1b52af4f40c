"""The ledger entries of one run, as lines for people."""

from collections.abc import Iterator

from intentctl.api.base import Json, timestamp
from intentctl.client.words import count
from intentctl.compiler.opinions import described
from intentctl.engine.transitions import Move
from intentctl.governance import ledger
from intentctl.governance.asks import brief

Part = str | tuple[str, str]
"""Text, or text and its colour."""

_FIELDS = 5
_QUIET = {ledger.STARTED, Move.PLAN, Move.START, Move.CARRY, Move.RESERVE, Move.WAIT, Move.CANCEL}
_QUIET |= {Move.BACK_OFF, Move.SUCCEED, Move.FAIL, Move.REVOKE, Move.SUPERSEDE, "Unblocked"}
COLOURS = {"Succeeded": "green", "Failed": "red", "Approved": "green", "Rejected": "red"}
_PAST = {"create": "created", "update": "updated", "delete": "deleted"}


def story(entries: list[Json]) -> Iterator[tuple[str, tuple[Part, ...]]]:
    """The time and the text of each line. An event that is not known here is shown as it is."""
    voted = set()
    for entry in entries:
        event, cause, evidence = entry["event"], entry["cause"], entry["evidence"]
        at, task = timestamp(entry["at"])[11:19], f"{entry['task']}: " if entry["task"] else ""
        if event == ledger.STARTED and "drifted" in evidence:
            yield at, (f"drift in {', '.join(evidence['drifted'])}",)
        elif event == ledger.PERFORMED:
            for write in evidence.get("changes", ()):
                did = f"{_PAST.get(write['verb'], write['verb'])} {write['object']}"
                yield at, (task, ("undo: " * (cause == "undo"), "yellow"), did)
                yield from (("", (line,)) for line in _fields(write))
        elif event == ledger.IN_DOUBT:
            writes = count(len(evidence.get("changes", ())), "write")
            yield at, (task, (f"{cause}; {writes} may have happened unrecorded", "yellow"))
        elif event in ("Approved", "Rejected"):
            for vote in evidence.get("votes", ()):
                if (key := (evidence["digest"], vote["user"])) not in voted:
                    voted.add(key)
                    said = f": {vote['comment']}" if "comment" in vote else ""
                    verdict = f"{vote['user']} {event.lower()} {cause}", COLOURS[event]
                    yield at, (verdict, f" {vote['choice']}" if "choice" in vote else "", said)
        elif event == "DecisionOpened":
            yield at, (f"asked {cause}: {evidence['question']}",)
        elif event == "Compared":
            yield at, (task, f"compared the proposers: {cause}")
            for held in evidence.get("positions", ()):
                yield "", (f"  {held['id']}: {described(held, brief(held['value']))}",)
        elif event == Move.FINISH:
            yield from ((at, (task, f"verified {check}")) for check in evidence.get("verified", ()))
        elif event == Move.STOP:
            yield at, (("failed: ", "red"), cause)
        elif event not in _QUIET and event not in (Move.UNDO, Move.REVERT, Move.BREAK):
            by = "" if entry["actor"] == ledger.CONTROLLER else f" by {entry['actor']}"
            yield at, (task, event, by, f": {cause}" if cause else "")


def _fields(write: Json) -> list[str]:
    changed = [field for field in write["fields"] if field["path"]]
    lines = [
        f"  {field['path']}: {brief(field.get('before'))} → {brief(field.get('after'))}"
        for field in changed[:_FIELDS]
    ]
    return lines + [f"  … {len(changed) - _FIELDS} more fields"] * (len(changed) > _FIELDS)
