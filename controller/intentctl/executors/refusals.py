"""The API server's refusals: what may be repeated of them, and their type of failure."""

import re

from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.connection import ApiError
from intentctl.compiler.actions import Target

# A refused merge patch is answered with the whole patched object, ahead of what is wrong with it.
_QUOTED_OBJECT = re.compile(r'^.*?patch: Invalid value: "(?:[^"\\]++|\\.)*+": ')


def owned_elsewhere(error: ApiError) -> bool:
    return any(cause.get("reason") == "FieldManagerConflict" for cause in error.causes)


def repeatable(error: ApiError, target: Target) -> ApiError:
    """The refusal of a write, without the object that it may quote."""
    if not error.status or owned_elsewhere(error):
        return error
    # The server answers 500, with no reason, to an apply that does not fit the kind's schema.
    status = 422 if error.status == 500 and "typed patch object" in str(error) else error.status
    message, details = _QUOTED_OBJECT.sub("", str(error)), error.details
    if target.is_secret:  # a validator or a webhook may quote it in any form
        advice = "kubectl --dry-run=server shows them"
        message = f"HTTP {status}, in words that may quote the Secret ({advice})"
        details = {}
    return ApiError(status, {"message": message, "reason": error.reason, "details": details})


def problem(error: ApiError, what: object) -> ProblemError:
    """A refusal as a typed failure."""
    if owned_elsewhere(error):
        taken = "; ".join(f"{cause['field']} ({cause['message']})" for cause in error.causes[:5])
        advice = "leave those fields out, or set inputs.takeOwnership: true"
        message = f"{what}: another manager owns {taken}; {advice}"
        return ProblemError(Reason.OWNED_ELSEWHERE, message)
    if error.passing:
        causes = error.causes if error.status == 429 else ()
        detail = "".join(f" {cause.get('message', '')}" for cause in causes)
        return ProblemError(Reason.UNAVAILABLE, f"{what}: {error}{detail}")
    if error.status == 403 and "RBAC permissions not currently held" in str(error):
        advice = "give the service account those rights, or the verbs bind and escalate"
        return ProblemError(Reason.PERMISSION_DENIED, f"{what}: {error}; {advice}")
    if error.status == 404:
        return ProblemError(Reason.NOT_FOUND, f"{what}: {error}; create that first")
    return ProblemError(Reason.REFUSED, f"{what}: the API server refuses it: {error}")
