"""The asks that wait for people, as an Intent's status shows them."""

from intentctl.api.base import timestamp
from intentctl.api.rules import Owners
from intentctl.api.status import CountedVote, IgnoredVote, PendingDecision
from intentctl.compiler.graph import goal_of
from intentctl.engine.wish import Wish
from intentctl.governance.asks import Ask
from intentctl.governance.votes import Tally

_LISTED = 10


def pending_decision(wish: Wish, ask: Ask, tally: Tally) -> PendingDecision:
    decision, contract = ask.decision, wish.contract
    summary = [shown.line() for shown in ask.actions[:_LISTED]]
    if more := len(ask.actions[_LISTED:]):
        summary.append(f"and {more} more")
    tasks = {goal_of(shown.task) for shown in ask.actions}
    affected = (s for s in contract.subjects if not s.goals or not tasks.isdisjoint(s.goals))
    affects = [s.id + (f": {s.description[:300]}" if s.description else "") for s in affected]
    return PendingDecision(
        id=decision.id,
        digest=ask.digest,
        question=decision.question,
        owners=Owners(users=list(decision.users), groups=list(decision.groups)),
        quorum=decision.quorum,
        allow_self_approval=decision.allow_self_approval,
        since=timestamp(ask.since),
        summary=summary,
        consequences=decision.consequences or None,
        evidence=list(ask.evidence) or None,
        options=list(decision.options) or None if ask.chooses else None,
        answers=list(decision.answers) or None if ask.chooses else None,
        affects=affects or None,
        cautions=[*(f"assumes: {line}" for line in contract.assumptions), *ask.cautions] or None,
        times_out_at=timestamp(ask.closes_at) if ask.closes_at else None,
        votes=[
            CountedVote(
                approval=vote.approval,
                user=vote.user,
                expires_at=timestamp(vote.cast_at + decision.valid_for),
                choice=vote.choice if ask.chooses else None,
                comment=vote.comment[:500] or None,
            )
            for vote in tally.counted
        ],
        ignored_votes=[
            IgnoredVote(approval=vote.approval, user=vote.user, why=why)
            for vote, why in tally.ignored[:_LISTED]
        ],
    )
