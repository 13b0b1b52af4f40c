"""What an Intent or an account may and may not do."""

from collections.abc import Iterator

from intentctl.api import names
from intentctl.api.base import Json
from intentctl.client import account as accounts
from intentctl.client.errors import ClientError
from intentctl.client.knowledge import nodes
from intentctl.client.knowledge.answers import Answer, Gaps, query
from intentctl.client.knowledge.dossiers import dossier, objects_of
from intentctl.client.knowledge.guards import Guard, guards_in, policies_over, policy_guards
from intentctl.client.naming import checked_name
from intentctl.client.session import Session
from intentctl.client.words import clipped
from intentctl.runtime.rights import Rights


class Boundary(Answer):
    user: str
    """Whose rights these are."""
    namespace: str
    rights: list[str] | None
    """What RBAC grants in this namespace. None if the caller may not know."""
    needs: list[str] | None
    """For an Intent: the rights that its latest plan needs."""
    non_goals: list[Guard]
    """No approval overrides these."""
    constraints: list[Guard]
    """Invariants are among them."""
    reserved_decisions: list[Guard]
    limits: list[Guard]
    """Allowed and denied effects, risk ceilings and budgets. Each of them applies."""
    spent: float | None
    """What the latest run's calls have cost."""
    broken_policies: list[str]
    """Each refuses everything until it is mended."""


@query
async def get_boundary(
    session: Session, intent: str | None = None, service_account: str | None = None, limit: int = 50
) -> Boundary:
    """Learn what may and may not be done: rights, non-goals, constraints, decisions reserved for
    people, effect and risk limits, and budgets, from the Intent and the policies over it.

    Name an `intent`, or a `service_account` of this namespace to learn the bounds before writing
    an Intent for it. With neither, it gives the caller's own rights and the namespace's policies.
    """
    gaps, guards, namespaces = Gaps(limit), list[Guard](), set[str]()
    needs = spent = None
    if intent is not None and service_account is not None:
        raise ClientError("name an Intent or a service account, not both")
    if intent is not None:
        root = nodes.parse(intent, ("intent",))
        about = await dossier(session, root.intent, gaps)
        service_account = about.intent["spec"].get("authorization", {}).get("serviceAccountName")
        if not service_account:
            raise ClientError(f"Intent {about.name} names no service account yet; ask about one")
        guards += guards_in(about.intent["spec"], root)
        touched = await objects_of(session, about)
        namespaces = {identity[2] for listed in touched.values() for identity in listed}
        if about.run and (certificate := about.state.plan.certificate):
            needs = gaps.first("needs", rights_in(certificate.dump()["permissions"]))
            spent = about.run.spent
    elif service_account is not None:
        checked_name(service_account, "a service account")
        if await accounts.exists(session, service_account) is False:
            raise ClientError(
                f"there is no service account {service_account} in namespace {session.namespace}"
            )
    user, rights = await _rights(session, service_account, gaps)
    policies = await policies_over(session, namespaces, gaps)
    guards = [*policy_guards(policies), *guards]

    def among(field: str, *sorts: str) -> list[Guard]:
        return gaps.first(field, (guard for guard in guards if guard.sort in sorts))

    return gaps.close(
        Boundary(
            user=user,
            namespace=session.namespace,
            rights=rights,
            needs=needs,
            non_goals=among("nonGoals", "non-goal"),
            constraints=among("constraints", "constraint", "invariant"),
            reserved_decisions=among("reservedDecisions", "decision"),
            limits=among("limits", "effects", "risk", "budget"),
            spent=spent,
            broken_policies=gaps.first(
                "brokenPolicies", (r.broken.message for r in policies.values() if r.broken)
            ),
        )
    )


async def _rights(
    session: Session, account: str | None, gaps: Gaps
) -> tuple[str, list[str] | None]:
    caller = (await session.caller()).username
    user = names.account_user(session.namespace, account) if account else caller
    own = not account or user == caller
    acting = session.connection if own else await accounts.impersonate(session, account or "")
    if not acting or not (rules := await Rights(acting).prefetch(session.namespace)):
        why = "the API server lists none" if acting else "no right to impersonate it"
        gaps.unread.append(f"the rights of {user}: {why}")
        return user, None
    return user, gaps.first("rights", sorted(set(map(_rule, rules))))


def _rule(rule: Json) -> str:
    groups = ", ".join(group or "core" for group in rule.get("apiGroups", ()))
    named = f" named {', '.join(rule['resourceNames'])}" if rule.get("resourceNames") else ""
    resources = ", ".join(rule.get("resources", ()))
    return clipped(f"{', '.join(rule['verbs'])} on {resources} ({groups}){named}")


def rights_in(permissions: list[Json]) -> Iterator[str]:
    """A certificate's permissions, one verb on one resource at a time."""
    for one in permissions:
        resource = f"{one['resource']}.{one['apiGroup']}".rstrip(".")
        place = f"in {one['namespace']}" if one["namespace"] else "in the cluster"
        for what in [f"{resource}/{name}" for name in one.get("names", ())] or [resource]:
            yield from (f"{verb} {what} {place}" for verb in one["verbs"])
