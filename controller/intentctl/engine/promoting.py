"""What approvers and the ledger are told when verified claims become canonical."""

from collections import Counter
from collections.abc import Iterable

import orjson

from intentctl.api.base import Json
from intentctl.api.claims import Verification
from intentctl.api.status import Exhibit
from intentctl.compiler.actions import Preview, Undo
from intentctl.compiler.claims import verified_in
from intentctl.compiler.graph import Task, goal_of
from intentctl.compiler.hashing import digest
from intentctl.engine.state import step_key
from intentctl.engine.turn import Turn
from intentctl.governance.ledger import CONTROLLER
from intentctl.governance.writes import change, doubt

_SHOWN = 4000


def exhibits(turn: Turn, tasks: Iterable[Task]) -> tuple[Exhibit, ...]:
    """Every claim and its state, so that an approver also sees what is being left out."""

    def shown(source: str) -> Exhibit:
        claims = turn.results[source].outputs["claims"]
        rows = [
            [c["state"], c["id"], c["value"], [e["source"] for e in c["evidence"]]] for c in claims
        ]
        rows.sort(key=lambda row: row[0] == Verification.VERIFIED)  # the end may be cut
        states = Counter(row[0] for row in rows)
        counts = ", ".join(f"{count} {state}" for state, count in sorted(states.items()))
        text = orjson.dumps(rows).decode()
        return Exhibit(
            id="claims",
            description=f"{counts}; only the verified are promoted",
            source=f"goals.{source}.outputs.claims",
            value=text if len(text) <= _SHOWN else f"{text[:_SHOWN]}…",
        )

    return tuple(map(shown, sorted({task.promotes for task in tasks if task.promotes})))


def record(turn: Turn, task: Task, preview: Preview) -> None:
    step = turn.steps.get(step_key(turn.run.number, task.id))
    if not (task.promotes and step and step.effects):
        return
    sent = {action.id: action for action in preview.actions}

    def described(undo: Undo) -> Json:
        if undo.verb == "call":
            return {"object": undo.target.name, "fields": [{"after": undo.before["inputs"]}]}
        known = undo.action in sent and undo.target.key in preview.seen  # unless there was a crash
        return change(sent[undo.action], preview.seen[undo.target.key]) if known else doubt(undo)

    changes = list(map(described, step.happened))
    listed = turn.progress(goal_of(task.id)).promoted  # they are written once for each goal
    claims = () if listed else verified_in(turn.results[task.promotes].outputs)
    turn.update(goal_of(task.id), promoted=True)
    reviewers = turn.progress(task.id).approvers
    evidence = {
        "proposal": f"{turn.wish.uid}/{turn.run.number}/{task.promotes}",
        "claims": claims,
        "policy": [decision.id for decision in step.decisions],
        "reviewers": reviewers,
        "decision": "Approved" if reviewers else "NoVoteRequired",
        "changes": changes,
        "contentHash": digest([one["fields"] for one in changes]),
    }
    turn.note("Promoted", task.promotes, task.id, ", ".join(reviewers) or CONTROLLER, evidence)
