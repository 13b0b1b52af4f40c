"""Two Intents that have fields in one object: how they stand to each other."""

from typing import Literal

from intentctl.api.base import Json
from intentctl.api.status import Overlap
from intentctl.compiler import fields, ownership
from intentctl.compiler.actions import Target
from intentctl.compiler.hashing import digest
from intentctl.compiler.ownership import Shape
from intentctl.governance.rules import Decision

Stance = Literal["yields", "insists", "deletes"]

_LISTED = 10


def classify(target: Target, live: Json, request: Json, rival: str, stance: Stance) -> Overlap:
    """`rival` is the other Intent's field manager."""
    shape = Shape.of(live)
    theirs = fields.leaves(fields.owned_by(live, Shape.of(live, applier=rival)), shape)
    mine: dict[tuple[str, ...], object] = (
        {(): None} if stance == "deletes" else fields.leaves(request, shape)
    )
    shared = [path for path in theirs if any(path[:n] in mine for n in range(len(path) + 1))]
    disputed = [path for path in shared if not fields.covers(theirs[path], mine.get(path))]
    relation: Literal["Compatible", "Partitioned", "Blocked", "NeedsArbitration"]
    if disputed:
        relation = "NeedsArbitration" if stance == "insists" else "Blocked"
    else:
        relation = "Compatible" if shared else "Partitioned"
    listed = ["".join(path).lstrip(".") for path in (disputed or shared)[:_LISTED]]
    intent = rival.removeprefix(ownership.MANAGER_PREFIX)
    return Overlap(intent=intent, object=str(target), relation=relation, fields=listed)


def arbitration(intent: str) -> Decision:
    """For anyone who may approve. No policy's decision can have a dot after its slash."""
    name = f"arbitration/{intent.replace('/', '.')}"
    return Decision.built_in(
        name,
        f"Intent {intent} keeps these fields at other values. Take them from it?",
        digest([name]),
        consequences=f"Intent {intent} is then Blocked, and does not take them back.",
    )
