"""An edit may not take a question away from those to whom it was put."""

from dataclasses import dataclass, replace
from math import inf

from intentctl.api.base import Json, seconds
from intentctl.api.rules import IntentDecision
from intentctl.compiler.hashing import digest
from intentctl.governance.rules import Decision, Reservation

_FEWER_GOALS = "it covers fewer goals"
_OTHER_MATCH = "its match differs"


@dataclass(frozen=True, slots=True)
class Owed:
    """One of the Intent's own decisions that has been asked, and is pending or was rejected."""

    decision: Decision
    written: Json
    targets: tuple[str, ...]
    """The keys of the objects that it was asked about. They stay reserved in any goal."""

    def amendment(self, faults: list[str]) -> Decision:
        """The question whether an edit may weaken it, for the same owners."""
        old = self.decision
        question = (
            f"An edit weakens decision {old.id} ({old.question}): {'; '.join(faults)}. Allow it?"
        )
        return replace(
            old,
            id=f"{old.id}.amendment",
            definition=digest(["amend", old.definition]),
            question=question,
            consequences="",
            options=(),
            answers=(),
        )

    def amended(self, new: Reservation) -> "Owed":
        """It is still pending. Its objects go free only if its owners let its scope shrink."""
        narrowed = {_FEWER_GOALS, _OTHER_MATCH}.intersection(weakenings(self, new.written))
        return Owed(new.decision, new.written, () if narrowed else self.targets)


def weakenings(owed: Owed, written: Json | None) -> list[str]:
    """Each way in which a decision, as it is now written, asks for less than it did."""
    if written is None:
        return ["it is removed"]
    old, new = IntentDecision.parse(owed.written), IntentDecision.parse(written)

    def timeout(decision: IntentDecision) -> float:
        return seconds(decision.timeout) if decision.timeout else inf

    def evidence(decision: IntentDecision) -> set[str]:
        return {item.value for item in decision.evidence or ()}

    joined = set(new.owners.users) - set(old.owners.users) or set(new.owners.groups) - set(
        old.owners.groups
    )
    found = {
        "it has new owners": joined,
        "its quorum is lower": new.quorum < old.quorum,
        "approvals last longer": seconds(new.valid_for) > seconds(old.valid_for),
        "authors may approve": new.allow_self_approval > old.allow_self_approval,
        _FEWER_GOALS: set(old.goals or ()) - set(new.goals or ()),
        _OTHER_MATCH: old.match and old.match != new.match,
        "it needs less evidence": evidence(old) - evidence(new),
        "it times out later": timeout(new) > timeout(old),
        "it no longer asks for a choice": (old.options or old.answers)
        and not (new.options or new.answers),
    }
    return [fault for fault, holds in found.items() if holds]
