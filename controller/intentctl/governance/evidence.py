"""The evidence that a decision requires, taken from the results of earlier tasks."""

from collections.abc import Mapping

import orjson

from intentctl.api.base import Json
from intentctl.api.status import Exhibit, ProblemError, Reason
from intentctl.compiler import cel
from intentctl.compiler.hashing import canonical
from intentctl.governance.rules import Reservation

MAX_EXHIBIT = 2048


def sources(reserved: Reservation) -> set[str]:
    return {task for _, expression in reserved.evidence for task in cel.tasks_named(expression)}


def exhibits(reserved: Reservation, outputs: Mapping[str, Json]) -> tuple[Exhibit, ...]:
    scope, found = cel.Scope(cel.results(outputs)), []
    for item, expression in reserved.evidence:
        try:
            text = canonical(scope.value(expression)).decode()
            if text in ("null", '""', "[]", "{}"):
                raise cel.CelError("it is empty")
            if len(text) > MAX_EXHIBIT:
                raise cel.CelError(f"it is longer than {MAX_EXHIBIT} characters")
        except (cel.CelError, orjson.JSONEncodeError) as error:
            needs = f"decision {reserved.decision.id} needs the evidence {item.id} ({item.value})"
            message = f"{needs}: {error}; add or mend the goal that gives it"
            raise ProblemError(Reason.INSUFFICIENT_EVIDENCE, message) from None
        found.append(
            Exhibit(id=item.id, description=item.description, source=item.value, value=text)
        )
    return tuple(found)
