"""Counting votes. Silence is never consent, and each vote that does not count says why."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

import orjson

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.governance.asks import Ask
from intentctl.governance.rules import Decision


@dataclass(frozen=True, slots=True)
class Signed:
    """A signature that has been verified, and how it arrived."""

    key: str
    """The key's fingerprint."""
    message: str
    signature: str
    deliverer: str
    """Empty where the API server filled in none."""
    manager: str
    """The field manager: the delivering tool's own word for itself."""
    delivered_at: float


@dataclass(frozen=True, slots=True)
class Vote:
    approval: str
    uid: str
    decision: str
    digest: str
    approves: bool
    user: str
    groups: tuple[str, ...]
    cast_at: float
    comment: str = ""
    signed: Signed | None = None
    fault: str = ""
    """Why it cannot count for any decision."""
    choice: str = "{}"
    """Its option and answers, as canonical JSON."""

    @property
    def arrived_at(self) -> float:
        """By the API server's clock. A signer can give any earlier time."""
        return self.signed.delivered_at if self.signed else self.cast_at


@dataclass(frozen=True, slots=True)
class Tally:
    counted: tuple[Vote, ...]
    """One for each person, newest first."""
    ignored: tuple[tuple[Vote, str], ...]
    rejection: Vote | None
    granted_until: float
    """When the quorum lapses; minus infinity if there is none."""


def count(
    ask: Ask, votes: Iterable[Vote], authors: Iterable[str], now: float, trusted_since: float
) -> Tally:
    """`trusted_since` is the time from which the API server is known to have checked voters."""
    decision = ask.decision
    counted: dict[str, Vote] = {}
    ignored, rejection = [], None
    for vote in sorted(votes, key=lambda vote: (vote.cast_at, vote.approval), reverse=True):
        if vote.decision != decision.id:
            continue
        if vote.fault:
            why = vote.fault
        elif vote.cast_at < trusted_since and not vote.signed:
            why = "cast while the admission policies were not known to be in force; vote again"
        elif not vote.user or vote.user.startswith(names.SERVICE_ACCOUNT_PREFIX):
            why = "only a person can vote"
        elif vote.user not in decision.users and set(vote.groups).isdisjoint(decision.groups):
            why = "not among the owners of this decision"
        elif vote.digest != ask.digest:
            why = "for another digest: the change is not the one that was voted on"
        elif not vote.approves:
            rejection = vote
            continue
        elif ask.closes_at and vote.arrived_at >= ask.closes_at:
            why = "cast after the decision timed out"
        elif vote.user in authors and not decision.allow_self_approval:
            why = "an author cannot approve their own Intent"
        elif now >= vote.cast_at + decision.valid_for:
            why = "expired; vote again"
        elif fault := ask.chooses and choice_fault(decision, orjson.loads(vote.choice)):
            why = fault
        elif vote.user in counted:
            why = "this person is already counted"
        else:
            counted[vote.user] = vote
            continue
        ignored.append((vote, why))
    ignored.sort(key=lambda entry: bool(entry[0].fault))  # junk does not push people out of view
    valid = tuple(counted.values())
    if ask.chooses and valid:
        valid = _agreeing(valid, decision.quorum)
        others = (vote for vote in counted.values() if vote not in valid)
        ignored += [(vote, "it makes another choice, and a quorum must agree") for vote in others]
    passed = rejection is None and len(valid) >= decision.quorum
    until = valid[decision.quorum - 1].cast_at + decision.valid_for if passed else -inf
    return Tally(valid, tuple(ignored), rejection, until)


def choice_fault(decision: Decision, choice: Json) -> str | None:
    """Why an approval's option and answers are not what the decision asks for."""
    options, answers = [option.id for option in decision.options], choice.get("answers", {})
    if choice.get("option", "") not in (options or [""]):
        return f"it must name an option: {', '.join(options)}" if options else "there is no option"
    if extra := answers.keys() - {prompt.id for prompt in decision.answers}:
        return f"the decision does not ask for {min(extra)[:63]}"
    faults = (
        prompt.fault(answers[prompt.id]) if prompt.id in answers else f"it must answer {prompt.id}"
        for prompt in decision.answers
    )
    return next(filter(None, faults), None)


def _agreeing(votes: tuple[Vote, ...], quorum: int) -> tuple[Vote, ...]:
    """The votes for the choice that reached a quorum first, or else for the one that leads."""
    camps: dict[str, list[Vote]] = {}
    for vote in reversed(votes):
        camps.setdefault(vote.choice, []).append(vote)

    def standing(camp: list[Vote]) -> tuple[int, float]:
        return -len(camp[:quorum]), camp[:quorum][-1].cast_at

    return tuple(reversed(min(camps.values(), key=standing)))
