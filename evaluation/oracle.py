"""The least permissions, by brute force. It calls neither the planner nor the judge."""

from collections.abc import Callable, Iterable
from itertools import combinations, product

from tests.support import Api, ApiError, Team, config_map

VERBS = "get", "list", "create", "update", "patch", "delete"
_REQUESTS: dict[str, Callable[[Api], object]] = {
    "read": lambda api: api.get("ConfigMap", "present"),
    "make": lambda api: api.apply(config_map("absent"), dryRun="All"),
    "change": lambda api: api.apply(config_map("present", v="2"), force="true", dryRun="All"),
    "remove": lambda api: api.delete("ConfigMap", "present", dryRun="All"),
}
_TAKES = {
    "read": {"read"},
    "create": {"read", "make", "remove"},
    "apply": {"read", "change"},
    "patch": {"read", "change"},
    "delete": {"read", "remove", "make"},
}
"""The requests with which each kind of step is checked, done and undone."""


class Verbs:
    """Binds a user to every subset of the verbs, and sees what the API server lets each do."""

    def __init__(self, api: Api) -> None:
        team = Team(api)
        team.admin.create(config_map("present", v="1"))
        self._allows: dict[frozenset[str], set[str]] = {}
        for size in range(1, len(VERBS) + 1):
            for verbs in combinations(VERBS, size):
                team.grant(user := team.admin.as_user("-".join(verbs)), verbs, ["configmaps"])
                allowed = {name for name, request in _REQUESTS.items() if _works(request, user)}
                self._allows[frozenset(verbs)] = allowed

    def least(self, kinds: Iterable[str]) -> frozenset[str]:
        needed = set().union(*(_TAKES[kind] for kind in kinds))
        return min((verbs for verbs, can in self._allows.items() if needed <= can), key=len)


def _works(request: Callable[[Api], object], user: Api) -> bool:
    try:
        request(user)
    except ApiError as error:
        if error.status != 403:
            raise
        return False
    return True


def fewest_effects(choices: Iterable[Iterable[frozenset[str]]]) -> frozenset[str]:
    """Of every way to take one candidate for each task, the smallest union of effects."""
    return min((frozenset().union(*plan) for plan in product(*choices)), key=len)
