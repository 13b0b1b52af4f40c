"""Tasks that are nothing but a question to people: a choice, or leave to weaken a decision."""

from dataclasses import replace

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.api.rules import Option
from intentctl.compiler.actions import Action, Preview, Target
from intentctl.compiler.graph import DECIDED, Task
from intentctl.compiler.hashing import digest
from intentctl.compiler.opinions import described
from intentctl.engine.messages import Finding
from intentctl.engine.state import State
from intentctl.engine.wish import Contract
from intentctl.engine.work import AMEND_PREFIX, carries
from intentctl.governance.amendments import weakenings
from intentctl.governance.asks import brief
from intentctl.governance.rules import Decision


def _review(asked: Decision, comparison: Json) -> tuple[Decision, Json]:
    positions = comparison["positions"]
    options = [
        Option(id=p["id"], description=described(p, brief(p["value"]))[:1000]) for p in positions
    ]
    decision = replace(
        asked,
        definition=digest([asked.id, asked.definition, positions]),
        options=(*options, Option(id="unresolved", description="None of them")),
        consequences="The Intent goes on with the value that you choose, and may act on it. "
        "What it then does is put to a vote only if another decision reserves it.",
    )
    said = {one["by"]["capability"]: _said(one) for one in comparison["answers"]}
    shown = {p["id"]: {name: said.pop(name) for name in p["proposers"]} for p in positions}
    return decision, shown | ({"abstained": said} if said else {})


def _said(answer: Json) -> Json:
    """With what it rests on, so that a reviewer sees why several are one voice."""
    basis = [*filter(None, [answer["by"].get("model")]), *answer["by"].get("basis", ())]
    return {"says": answer["outputs"]} | ({"restsOn": ", ".join(basis)} if basis else {})


def question(contract: Contract, state: State, task: Task, epoch: int, *, ready: bool) -> Finding:
    """It has no effect for the judge to weigh: it is reserved by its own decision, and no other."""
    if ready and carries(state, task, ""):
        return Finding(Preview(), epoch=epoch)
    name = task.id.partition("/")[2]
    own = contract.rules.reservation(name)
    before: Json | None
    after = own.written if own else None
    if task.review:
        assert own
        verb, before, (decision, after) = "choose for", None, _review(own.decision, task.review)
    elif task.id.startswith(AMEND_PREFIX):
        owed = state.owed[name]
        verb, before, decision = "amend", owed.written, owed.amendment(weakenings(owed, after))
    else:
        assert own
        verb, before, decision = "choose for", own.written, own.decision
    target = Target(names.API_VERSION, verb, "", "", f"decision {name}")
    action = Action(
        task.id,
        DECIDED,
        "get",
        "decide",
        target,
        {"decision": after},
        before,
        decisions=(decision.id,),
    )
    return Finding(Preview((action,)), {decision.id: decision}, epoch, ready)
