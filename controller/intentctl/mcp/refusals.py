"""Puts each kind of failure in one form, from which an agent can mend its request."""

import re
from collections.abc import Iterable

from intentctl.api.base import Json
from intentctl.api.status import Reason
from intentctl.client.compiling import placed_in_spec
from intentctl.client.errors import ClientError
from intentctl.client.lines import steps
from intentctl.client.session import AbsentError, in_plain_words
from intentctl.cluster.connection import ApiError
from intentctl.mcp.answers import Data, Refusal

BAD_ARGUMENT = "InvalidArgument"
_LONGEST = 4000
_PLAIN = re.compile(r"[-\w]{1,63}", re.ASCII)
_GOAL = re.compile(r"goal ([-\w.\[\]]{1,200})[:,]", re.ASCII)
_RULE = re.compile(
    r"(?:^|violates |is refused, as )(?:non-goal|constraint|invariant|decision) ([-\w./]{1,320})",
    re.ASCII,
)
_KEEP_THE_RULE = "Change the goal so that it keeps the rule. Do not drop a rule: ask its owner."
_ADMINISTRATOR = "No change to the Intent mends this. Tell an administrator."
_MENDS: dict[str, str] = {
    BAD_ARGUMENT: "Correct the argument, and call again.",
    Reason.INVALID_SPEC: "Correct the field, and try again. list_outcomes gives input schemas.",
    Reason.NO_CAPABILITY: "Name an outcome that list_outcomes gives as usable.",
    Reason.AWAITING_PROPOSAL: "Once the Intent is submitted, call propose_task_graph.",
    Reason.AWAITING_ADOPTION: "Write its goals, or submit it to get candidates for them.",
    Reason.AWAITING_BUNDLE: "Put the objects in inputs.objects, or have a person apply the bundle.",
    Reason.PERMISSION_DENIED: "Keep within the rights granted, or ask an administrator for more.",
    Reason.NON_GOAL_VIOLATED: _KEEP_THE_RULE,
    Reason.CONSTRAINT_VIOLATED: _KEEP_THE_RULE,
    Reason.EFFECT_DENIED: _KEEP_THE_RULE,
    Reason.RISK_EXCEEDED: _KEEP_THE_RULE,
    Reason.INVARIANT_VIOLATED: _KEEP_THE_RULE,
    Reason.INVALID_POLICY: _ADMINISTRATOR,
    Reason.ADMISSION_NOT_ENFORCED: _ADMINISTRATOR,
    Reason.INTERNAL_ERROR: _ADMINISTRATOR,
    Reason.OWNED_ELSEWHERE: "Leave those fields out, or ask whether takeOwnership is wanted.",
    Reason.NOT_FOUND: "Check the name and the namespace.",
    Reason.UNAVAILABLE: "Call again later. A write may have happened: get_intent shows it.",
    Reason.LIMIT_EXCEEDED: "Ask for less at once.",
    Reason.REJECTED: "A person said no. Ask them before you submit this change again.",
    Reason.DECISION_TIMED_OUT: "Nobody decided in time. Ask the decision's owners.",
    Reason.OUTCOME_UNKNOWN: "Do not repeat the call. A person must find out whether it happened.",
    Reason.VERIFICATION_FAILED: "get_evidence shows what was seen. Correct the goal, and submit.",
}
_BY_STATUS = {
    400: Reason.INVALID_SPEC,
    401: Reason.PERMISSION_DENIED,
    403: Reason.PERMISSION_DENIED,
    404: Reason.NOT_FOUND,
    413: Reason.LIMIT_EXCEEDED,
    422: Reason.INVALID_SPEC,
}


class RefusedError(Exception):
    def __init__(self, *refusals: Refusal) -> None:
        self.refusals = list(refusals[:20])


def _field(path: Iterable[str | int]) -> str | None:
    """As far as its steps are plain words: a key may be anyone's text."""
    field = ""
    for step in path:
        if not _PLAIN.fullmatch(str(step)):
            break
        field += f"[{step}]" if isinstance(step, int) else f".{step}"
    return field.lstrip(".") or None


def refusal(reason: str, message: str, path: Iterable[str | int] = ()) -> Refusal:
    goal, rule = _GOAL.match(message), _RULE.search(message)
    return Refusal(
        reason=reason,
        message=Data(untrusted=message[:_LONGEST]),
        field=_field(path),
        goal=goal[1] if goal else None,
        rule=rule[1] if rule else None,
        mend=_MENDS.get(reason, "Remove the cause that the message names, and try again."),
    )


def of_problem(reason: str, message: str, spec: Json) -> Refusal:
    path = placed_in_spec(message, spec).path
    match path:
        case ("spec", str(section), int(index), key, *_) if key not in spec[section][index]:
            path = path[:3]  # the message goes on with an action, and not with a field
    return refusal(reason, message, path if path[1:] else ())


def of_error(error: ClientError | ApiError, server: str) -> list[Refusal]:
    if isinstance(error, ClientError) and isinstance(error.__context__, ApiError):
        error = error if isinstance(error, AbsentError) else error.__context__
    if isinstance(error, ClientError):
        absent = isinstance(error, AbsentError)
        return [refusal(Reason.NOT_FOUND if absent else Reason.REFUSED, str(error))]
    reason = _BY_STATUS.get(error.status, Reason.UNAVAILABLE if error.passing else Reason.REFUSED)
    placed = [
        refusal(reason, cause.get("message", ""), steps(cause["field"]))
        for cause in error.causes[:20]
        if cause.get("field", "").startswith(("spec", "metadata"))
    ]
    return placed or [refusal(reason, in_plain_words(error, server))]
