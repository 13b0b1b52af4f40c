"""Gives each claim one of six states, from the checks of verifiers other than its producer."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from pydantic import ValidationError

from intentctl.api.base import Json, Model, explain
from intentctl.api.claims import MAX_CLAIMS, Check, Claim, Verification
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler.hashing import digest
from intentctl.compiler.origins import roots

M = TypeVar("M", bound=Model)
Said = tuple[str, Json, Json]
"""A task, its origin and its outputs."""


def _listed(model: type[M], field: str, said: Iterable[Said]) -> Iterator[tuple[Json, M]]:
    count = 0
    for task, origin, outputs in said:
        place, items = f"goal {task}: outputs.{field}", outputs.get(field)
        if not isinstance(items, list):
            raise ProblemError(Reason.VERIFICATION_FAILED, f"{place} must be a list")
        if (count := count + len(items)) > MAX_CLAIMS:
            raise ProblemError(Reason.LIMIT_EXCEEDED, f"{place}: at most {MAX_CLAIMS} in all")
        for index, item in enumerate(items):
            try:
                yield origin, model.parse(item)
            except ValidationError as error:
                fault = explain(error, f"{place}[{index}]")
                raise ProblemError(Reason.VERIFICATION_FAILED, fault) from None


def _state(sources: set[str], checks: list[Check]) -> Verification:
    def found(finding: str) -> set[str]:
        return {check.source for check in checks if check.finding == finding}

    if found("contradicts"):
        return Verification.CONFLICTED
    if sources and sources <= found("gone"):
        return Verification.REMOVED
    if sources & found("changed"):
        return Verification.STALE
    if not (supported := (sources & found("supports")) - found("gone")):
        return Verification.UNVERIFIED
    return Verification.VERIFIED if supported == sources else Verification.PARTIALLY_VERIFIED


def _withdrawn(sources: set[str], checks: list[Check]) -> bool:
    """None of its sources says it any more."""
    lapsed = {check.source for check in checks if check.finding in ("changed", "gone")}
    return bool(sources) and sources <= lapsed and all(c.finding != "supports" for c in checks)


def _distinct(items: Iterable[Any]) -> list[Any]:
    return list({digest(item): item for item in items}.values())


def assessed(produced: Iterable[Said], checked: Iterable[Said]) -> Json:
    """A check counts only for the very value that it names."""
    made: dict[tuple[str, str], list[tuple[Json, Claim]]] = {}
    for origin, claim in _listed(Claim, "claims", produced):
        made.setdefault((claim.id, digest(claim.value)), []).append((origin, claim))
    checks: dict[tuple[str, str], list[tuple[Json, Check]]] = {}
    for origin, check in _listed(Check, "checks", checked):
        checks.setdefault((check.claim, digest(check.value)), []).append((origin, check))
    claims, standing = [], dict[str, list[Json]]()
    for key, makers in made.items():
        own = set().union(*(roots(origin) for origin, _ in makers))
        others = [(who, c) for who, c in checks.get(key, ()) if who and own.isdisjoint(roots(who))]
        if not all(origin for origin, _ in makers):  # it may be a copy of the verifier's own
            others = [(who, check) for who, check in others if check.finding != "supports"]
        evidence = _distinct(item.dump() for _, claim in makers for item in claim.evidence)
        sources = {item["source"] for item in evidence}
        findings = [check for _, check in others]
        stated = {"id": key[0], "value": makers[0][1].value, "evidence": evidence}
        claims.append(
            stated
            | {"state": _state(sources, findings).value, "hash": digest(stated)}
            | {"producers": _distinct(who for who, _ in makers if who)}
            | {"verifiers": _distinct(who for who, _ in others)}
        )
        if not _withdrawn(sources, findings):
            standing.setdefault(key[0], []).append(claims[-1])
    for rival in (rival for rivals in standing.values() if rivals[1:] for rival in rivals):
        rival["state"] = Verification.CONFLICTED.value
    verified = {c["id"]: c["value"] for c in claims if c["state"] == Verification.VERIFIED}
    return {"claims": claims, "verified": verified}


def verified_in(outputs: Json) -> tuple[Json, ...]:
    return tuple(c for c in outputs.get("claims", ()) if c["state"] == Verification.VERIFIED)
