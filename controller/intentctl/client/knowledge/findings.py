"""What is wrong, or waits for someone, in an Intent or a namespace."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, get_args

from intentctl.api.base import Json, Model
from intentctl.api.names import owners_in_words
from intentctl.api.status import Phase, Reason
from intentctl.client.errors import ClientError
from intentctl.client.knowledge import nodes
from intentctl.client.knowledge.answers import Answer, Gaps, query
from intentctl.client.knowledge.dossiers import Dossier, checked, dossier, history_of
from intentctl.client.knowledge.guards import policies_over
from intentctl.client.knowledge.tasks import tasks_of
from intentctl.client.scanning import is_current, scan_intents
from intentctl.client.session import Session
from intentctl.client.statuses import current_status, readiness
from intentctl.client.words import clipped
from intentctl.engine.transitions import WORKING, Status
from intentctl.governance.verification import Kind

Severity = Literal["error", "warning", "info"]
_SEVERITIES: tuple[Severity, ...] = get_args(Severity)
_LONGEST_MESSAGE = 1500

_ADVICE: dict[str, str] = {
    Reason.PERMISSION_DENIED: "have an administrator grant the rights; it then goes on by itself",
    Reason.NO_CAPABILITY: "use an outcome that is on offer, or have a Recipe or Capability added",
    Reason.INVALID_SPEC: "mend the spec, and apply it again",
    Reason.NON_GOAL_VIOLATED: "change the goal; no approval overrides a non-goal",
    Reason.CONSTRAINT_VIOLATED: "change the goal; no approval overrides a constraint",
    Reason.AWAITING_PROPOSAL: "run: intentctl propose {} -f FILE",
    Reason.DECISION_TIMED_OUT: "run: intentctl retry {}",
    Reason.OUTCOME_UNKNOWN: "have a person find out what happened, and run: intentctl resolve {}",
    "Superseded": "delete it",
}
_PHASES: dict[str | None, tuple[Severity, str]] = {
    Phase.FAILED: ("error", "edit the Intent, or remove the cause and run: intentctl retry {}"),
    Phase.BLOCKED: ("error", "remove the cause; to follow it, run: intentctl status {}"),
    Phase.COMPENSATING: ("warning", "wait for the undo to end, and see what it leaves"),
    Phase.PAUSED: ("info", "run: intentctl resume {}"),
    None: ("info", "wait a moment; if it stays so, run: intentctl doctor"),
}
_TASK_TROUBLES: dict[str, Severity] = {
    Status.BROKEN: "error",
    Status.DEAD: "error",
    Status.RETRYING: "warning",
}


class Finding(Model):
    severity: Severity
    code: str
    node: str
    message: str
    advice: str
    """What to do. Unlike `message`, it holds no text that a user or a tool wrote."""


class Findings(Answer):
    intents: int
    """How many were examined."""
    counts: dict[str, int]
    """By severity, before any is left out."""
    findings: list[Finding]
    """The most severe first."""


@query
async def get_findings(
    session: Session, intent: str | None = None, severity: Severity = "info", limit: int = 50
) -> Findings:
    """List what is wrong or needs attention, the most severe first, each with what to do.

    Without `intent` it covers the namespace: failed and blocked Intents, waiting decisions, open
    questions, ignored votes, leftovers, conflicts and broken policies. For one Intent it also
    examines the tasks, the plan's risks and the history. `severity` is the least that is listed.
    """
    gaps = Gaps(limit)
    if severity not in _SEVERITIES:
        raise ClientError(f"severity is {severity!r}; it must be one of {', '.join(_SEVERITIES)}")
    found: list[Finding] = []
    if intent is None:
        examined = await scan_intents(session, _may_have_any, lambda i: found.extend(_in_status(i)))
    else:
        about = await dossier(session, nodes.parse(intent, ("intent",)).intent, gaps)
        examined, found = 1, [*_in_status(about.intent), *_in_plan(about)]
        found += await _in_history(session, about, gaps)
    for name, rules in (await policies_over(session, set(), gaps)).items():
        if rules.broken:
            advice = "have an administrator mend it"
            found.append(
                _finding(
                    "error", rules.broken.reason, f"policy:{name}", rules.broken.message, advice
                )
            )
    wanted = _SEVERITIES[: _SEVERITIES.index(severity) + 1]
    ranked = (finding for level in wanted for finding in found if finding.severity == level)
    return gaps.close(
        Findings(
            intents=examined,
            counts=dict(Counter(finding.severity for finding in found)),
            findings=gaps.first("findings", ranked),
        )
    )


def _finding(severity: Severity, code: str, node: object, message: str, advice: str) -> Finding:
    said = clipped(message, _LONGEST_MESSAGE)
    return Finding(severity=severity, code=code, node=str(node), message=said, advice=advice)


def _may_have_any(row: Json) -> bool:
    """Whether `_in_status` may find anything. Of what it looks at, only these outlast a success."""
    notes = row["Question"] or row["Dropped"] or row["Overlap"]
    return bool(notes) or row["Phase"] != Phase.SUCCEEDED or not is_current(row)


def _in_status(intent: Json) -> Iterator[Finding]:
    name, status = intent["metadata"]["name"], current_status(intent)
    node, which = f"intent:{name}", f"{name} -n {intent['metadata']['namespace']}"
    phase, ready = status.get("phase"), readiness(intent)
    if phase in _PHASES:
        severity, advice = _PHASES[phase]
        advice = advice if phase == Phase.FAILED else _ADVICE.get(ready["reason"], advice)
        yield _finding(severity, ready["reason"], node, ready["message"], advice.format(which))
    for pending in status.get("pendingDecisions", ()):
        decision, owners = f"decision:{name}/{pending['id']}", pending["owners"]
        who = owners_in_words(owners.get("users", ()), owners.get("groups", ()))
        tally = f"{len(pending.get('votes', ()))} of {pending['quorum']} approvals"
        message = f"{pending['question']} ({tally}; owners: {', '.join(who[:4])})"
        advice = f"ask an owner to run: intentctl approve {which}"
        yield _finding("warning", "AwaitingApproval", decision, message, advice)
        for vote in pending.get("ignoredVotes", ()):
            message = f"the vote of {vote['user'] or 'nobody'} does not count: {vote['why']}"
            yield _finding(
                "warning", "VoteIgnored", f"vote:{name}/{vote['approval']}", message, advice
            )
    if "drafts" in status:
        advice = (
            f"run: intentctl adopt {which}" if status["drafts"].get("candidates") else "edit it"
        )
        yield _finding("warning", ready["reason"], node, ready["message"], advice)
    for question in status.get("openQuestions", ()):
        message = f"{question['id']}: {question['question']}"
        yield _finding("warning", "OpenQuestion", node, message, f"run: intentctl answer {which}")
    for left in status.get("remains", ()):
        yield _finding(
            "warning", "LeftInPlace", node, left, "check it, and undo it by hand if need be"
        )
    for dropped in status.get("dropped", ()):
        message = f"{dropped} has left the spec and still exists"
        yield _finding("info", "Dropped", node, message, "delete it, or put it back in the spec")
    for overlap in status.get("overlaps", ()):
        if overlap["relation"] in ("Blocked", "NeedsArbitration"):
            wanted = f"{', '.join(overlap['fields'])} of {overlap['object']}"
            message = f"Intent {overlap['intent']} wants other values in {wanted}"
            advice = "leave those fields to one Intent, or supersede the other"
            yield _finding("warning", "Overlap", node, message, advice)


def _in_plan(about: Dossier) -> Iterator[Finding]:
    for task in tasks_of(about):
        if severity := _TASK_TROUBLES.get(task.state):
            node = about.id("task", task.id)
            yield _finding(
                severity, f"Task{task.state}", node, task.note, f"see get_evidence for {node}"
            )
    if not (about.run and (certificate := about.state.plan.certificate)):
        return
    node = about.id("intent")
    for action in certificate.risk.irreversible if about.run.stage in WORKING else ():
        advice = "make sure that it is wanted before it is approved"
        yield _finding("warning", "Irreversible", node, f"{action} cannot be undone", advice)
    for rule in certificate.constraints or ():
        if not rule.kept and rule.strength == "Soft":
            advice = "give the goal an alternative that keeps it, or accept that"
            yield _finding(
                "info", "SoftConstraintBroken", node, f"the plan breaks {rule.id}", advice
            )
    for assumption in certificate.assumptions or ():
        yield _finding("info", "Assumption", node, assumption, "check that it is true")


async def _in_history(session: Session, about: Dossier, gaps: Gaps) -> list[Finding]:
    with gaps.reading(f"the history of Intent {about.name}"):
        if history := await history_of(session, about.name, about.intent):
            advice = f"run: intentctl verify {about.name} -n {session.namespace}"
            return [
                _finding(
                    "info" if fault.kind is Kind.PRUNED else "error",
                    f"History{fault.kind}",
                    about.id("intent"),
                    str(fault),
                    advice,
                )
                for fault in (await checked(session, history, gaps))[0]
            ]
    return []
