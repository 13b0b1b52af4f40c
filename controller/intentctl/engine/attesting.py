"""Calls on which a person has the last word. That word is an Approval, like any other."""

import orjson

from intentctl.api.answers import Prompt
from intentctl.api.base import Json
from intentctl.api.rules import Option
from intentctl.compiler.actions import Target
from intentctl.compiler.cel import CHOICE
from intentctl.compiler.fields import Change
from intentctl.compiler.hashing import digest, storable
from intentctl.engine.gate import approved, vote_evidence
from intentctl.engine.messages import Answer, Reply
from intentctl.engine.state import Call, Standing
from intentctl.engine.turn import Turn
from intentctl.governance.asks import Ask, Shown, ask_digest
from intentctl.governance.rules import Decision

SETTLE, ATTEST = "outcome.", "attest."
HAPPENED, DID_NOT = "happened", "did-not-happen"
OUTPUTS = Prompt(id="outputs", question="Its outputs, as a JSON object ({} if none are known)")


def reported(text: str) -> Json | None:
    """The outputs that a person has written, if they are a JSON object."""
    try:
        outputs = orjson.loads(text)
    except orjson.JSONDecodeError:
        return None
    return outputs if isinstance(outputs, dict) and storable(outputs) else None


def _ask(turn: Turn, call: Call, decision: Decision) -> Ask:
    title, inputs = f"call {call.offer.name} ({call.invocation})", Change("", None, call.inputs)
    shown = Shown(
        CHOICE + decision.id,
        call.invocation,
        title,
        "call",
        Target.of_call(call.offer),
        (inputs,),
        True,
        "",
    )
    hashed = ask_digest(turn.wish.uid, turn.run.id, decision, [call.invocation], ())
    turn.note(
        "DecisionOpened", decision.id, evidence={"digest": hashed, "question": decision.question}
    )
    return Ask(decision, hashed, turn.now, (shown,))


def work_order(turn: Turn, task: str, call: Call) -> Ask:
    human = call.offer.spec.executor.human
    assert human
    decision = Decision.built_in(
        ATTEST + task,
        f"Have you done this? {human.instructions}",
        call.offer.hash,
        users=tuple(human.owners.users),
        groups=tuple(human.owners.groups),
        answers=tuple(human.answers or ()),
    )
    return _ask(turn, call, decision)


def settlement(turn: Turn, task: str, call: Call) -> Ask:
    decision = Decision.built_in(
        SETTLE + task,
        f"Did call {call.invocation} of {call.offer.name} happen? It is unknown because {call.why}",
        digest([SETTLE, call.tries, turn.now]),  # a word on one try is none on the next
        allow_self_approval=True,
        options=(
            Option(id=HAPPENED, description="The run goes on with the outputs that you give"),
            Option(id=DID_NOT, description="The call is judged again, and may be sent again"),
        ),
        answers=(OUTPUTS,),
    )
    return _ask(turn, call, decision)


def verdict(turn: Turn, task: str, call: Call) -> Answer | None:
    assert call.ask
    ask, tally = call.ask, turn.tally(call.ask)
    settling = call.standing is Standing.UNKNOWN
    rejection = None if settling else tally.rejection
    if not (vote := tally.counted[0] if approved(turn, ask) else rejection):
        return None
    said = {"digest": ask.digest, "votes": [vote_evidence(vote)]}
    turn.note("Approved" if vote.approves else "Rejected", ask.decision.id, task, vote.user, said)
    if not vote.approves:
        return Answer(
            Reply.FAILED, f"{vote.user} declined it" + f": {vote.comment}" * bool(vote.comment)
        )
    choice = orjson.loads(vote.choice)
    if not settling:
        return Answer(Reply.DONE, outputs=choice.get("answers", {}) | {"attestedBy": vote.user})
    if choice["option"] == DID_NOT:
        return Answer(Reply.FAILED)
    outputs = reported(choice["answers"]["outputs"]) or {}
    return Answer(Reply.DONE, outputs=outputs, evidence={"settledBy": vote.user})
