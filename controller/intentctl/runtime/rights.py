"""Whether an account may do what a plan needs, asked of the API server."""

import asyncio
from collections.abc import Coroutine, Iterable
from typing import Any, TypeVar

import orjson

from intentctl.api.base import Json
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.connection import ApiError, Connection
from intentctl.cluster.sharing import together
from intentctl.compiler.actions import Need
from intentctl.compiler.certificate import permissions

T = TypeVar("T")

_API = "/apis/authorization.k8s.io/v1"


class MissingRightsError(ProblemError):
    def __init__(self, account: str, missing: dict[str, list[Need]]) -> None:
        """`missing` is by goal."""
        self.missing = missing
        rules: dict[str, list[str]] = {}
        for right in permissions([need for needs in missing.values() for need in needs]):
            place = f"a Role in {right.namespace}" if right.namespace else "a ClusterRole"
            rule = {"apiGroups": [right.api_group], "resources": [right.resource]}
            rule |= {"resourceNames": right.names} if right.names else {}
            rules.setdefault(place, []).append(orjson.dumps(rule | {"verbs": right.verbs}).decode())
        advice = "; ".join(f"to {place}, {' '.join(listed)}" for place, listed in rules.items())
        super().__init__(
            Reason.PERMISSION_DENIED,
            f"goal {', '.join(list(missing)[:5])}: service account {account} lacks rights for the"
            f" change or its undo; bind it to these rules: add {advice}",
        )


def started(job: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Start a job whose result, or failure, may never be asked for."""
    task = asyncio.create_task(job)
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
    return task


class Rights:
    """Remembers every answer, so make a new one to ask afresh."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._rules: dict[str, asyncio.Task[list[Json]]] = {}
        self._answers: dict[Need, asyncio.Task[bool]] = {}

    def prefetch(self, namespace: str) -> asyncio.Task[list[Json]]:
        if namespace not in self._rules:
            self._rules[namespace] = started(self._read_rules(namespace))
        return self._rules[namespace]

    async def _read_rules(self, namespace: str) -> list[Json]:
        body = {"spec": {"namespace": namespace}}
        try:
            review = await self._connection.call("POST", f"{_API}/selfsubjectrulesreviews", body)
        except ApiError:
            return []  # only a short cut: whatever it does not list is asked about singly
        return list(review["status"]["resourceRules"] or ())

    async def review(self, attributes: Json) -> bool:
        body = {"spec": {"resourceAttributes": attributes}}
        answer = await self._connection.call("POST", f"{_API}/selfsubjectaccessreviews", body)
        return bool(answer["status"]["allowed"])

    async def _allowed(self, need: Need) -> bool:
        if need.namespace and any(
            _grants(rule, need) for rule in await self.prefetch(need.namespace)
        ):
            return True
        resource, _, subresource = need.resource.partition("/")
        return await self.review(
            need._asdict() | {"resource": resource, "subresource": subresource}
        )

    async def _denied(self, needs: Iterable[Need]) -> set[Need]:
        unique = list(set(needs))
        for need in unique:
            if need not in self._answers:
                self._answers[need] = started(self._allowed(need))
        waiting = [answer for need in unique if not (answer := self._answers[need]).done()]
        await together(map(asyncio.shield, waiting))
        return {need for need in unique if not self._answers[need].result()}

    async def missing(self, needs: list[Need]) -> list[Need]:
        """Asks about whole resources first; a Role may still grant single objects by name."""
        broad = await self._denied(Need(*need[:4], "") for need in needs)
        if not broad:
            return []
        return sorted(await self._denied(n for n in needs if Need(*n[:4], "") in broad))


def _grants(rule: Json, need: Need) -> bool:
    wanted = ("verbs", need.verb), ("apiGroups", need.group), ("resources", need.resource)
    named = not rule.get("resourceNames") or need.name in rule["resourceNames"]
    return named and all({value, "*"} & set(rule.get(field, ())) for field, value in wanted)
