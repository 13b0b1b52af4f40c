"""Whether a task's success holds on what was read back."""

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.api.capability import CapabilitySpec
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import cel, readiness, schemas
from intentctl.compiler.graph import Task


def unmet(task: Task, outputs: Json, earlier: Json) -> str | None:
    """What is still missing. Raises if waiting cannot help."""
    live = task.outcome in outcomes.LIVE
    free_form = task.outcome in outcomes.PURE or outcomes.is_call(task.outcome)
    objects = [] if free_form else outputs.get("objects", [])
    for item in objects if task.wait and live else ():
        name = f"{item['kind']} {item['metadata']['name']}"
        try:
            if missing := readiness.unready(item):
                return f"{name} is not ready: {missing}"
        except readiness.FailedError as error:
            raise ProblemError(Reason.VERIFICATION_FAILED, f"{name} failed: {error}") from None
    scope = cel.Scope({"objects": objects, "outputs": outputs} | task.variables(earlier))
    for condition in task.success:
        try:
            if scope.holds(condition):
                continue
            why = "is false"
        except cel.CelError as error:  # such as a status field that is not there yet
            why = f"errs ({error})"
        missing = f"success `{condition.source}` {why}"
        if live and objects and {"objects", "outputs"}.intersection(condition.variables):
            return missing
        raise ProblemError(Reason.VERIFICATION_FAILED, missing)
    return None


def applies(task: Task, earlier: Json) -> bool:
    """Whether a task's conditions hold, given the outputs of the tasks that it reads."""
    scope = cel.Scope(cel.results(earlier))
    try:
        return all(any(map(scope.holds, either)) for either in task.when)
    except cel.CelError as error:
        raise ProblemError(Reason.INVALID_SPEC, f"goal {task.id}: when: {error}") from None


def refutation(spec: CapabilitySpec, inputs: Json, outputs: Json) -> str | None:
    """Why a capability's outputs do not show that it did what it claims."""
    if fault := schemas.fault(spec.output_schema, outputs, "outputs"):
        return fault
    scope = cel.Scope({"inputs": inputs, "outputs": outputs})
    for source in spec.verify:
        try:
            if not scope.holds(cel.parse(source, "validator")):
                return f"its validator `{source}` is false"
        except cel.CelError as error:
            return f"its validator `{source}` errs ({error})"
    return None
