"""The guards that an Intent and the policies over it hold, as they were written."""

from collections.abc import Iterator
from typing import Literal

from intentctl.api.base import Json, Model
from intentctl.client.knowledge.answers import Gaps, compact_parts
from intentctl.client.knowledge.nodes import NodeId, node_id
from intentctl.client.session import Session
from intentctl.client.sight import VisiblePolicies
from intentctl.client.words import clipped
from intentctl.governance.rules import Rules

Sort = Literal["non-goal", "constraint", "decision", "invariant", "effects", "risk", "budget"]

_LISTS: dict[str, Sort] = {
    "nonGoals": "non-goal",
    "constraints": "constraint",
    "reservedDecisions": "decision",
    "invariants": "invariant",
}
_LIMITS: tuple[Sort, ...] = "effects", "risk", "budget"


class Guard(Model):
    node: str
    sort: Sort
    says: str | None
    """Its description or question."""
    terms: Json
    """The rest of what was written, such as its CEL, owners or ceiling."""


def guards_in(spec: Json, owner: NodeId) -> Iterator[Guard]:
    """`owner` is an Intent or a policy."""
    prefix = node_id("policy" if owner.kind == "policy" else "rule", owner.path)
    for field, sort in _LISTS.items():
        for written in spec.get(field, ()):
            terms = dict(written)
            name, says = terms.pop("id"), terms.pop("description", terms.pop("question", None))
            own = sort == "decision" and owner.kind == "intent"
            node = node_id("decision", owner.path, name) if own else f"{prefix}/{sort}/{name}"
            yield Guard(
                node=str(node), sort=sort, says=says and clipped(says), terms=compact_parts(terms)
            )
    for sort in _LIMITS:
        if terms := spec.get(sort, {}):
            yield Guard(node=f"{prefix}/{sort}", sort=sort, says=None, terms=terms)


def policy_guards(policies: dict[str, Rules]) -> Iterator[Guard]:
    for name, rules in policies.items():
        if rules.scope:
            yield from guards_in(rules.scope.dump(), node_id("policy", name))


async def policies_over(session: Session, namespaces: set[str], gaps: Gaps) -> dict[str, Rules]:
    """The policies that are seen to apply in any of these namespaces, or in the session's."""
    policies, namespaces = VisiblePolicies(session.connection, set()), namespaces - {""}
    namespaces.add(session.namespace)
    await policies.read()
    if not policies.seen:
        gaps.unread.append(
            "IntentPolicies, which may refuse or reserve any action: no right to list"
        )
    selecting = {n for n, r in policies.rules.items() if r.scope and r.scope.namespace_selector}
    if selecting:
        await policies.learn(namespaces)
    found = {
        name: rules
        for name, rules in policies.rules.items()
        if any(rules.applies(one, policies.labels.get(one, {})) for one in namespaces)
    }
    if unseen := ", ".join(sorted(policies.unseen_namespaces)):
        gaps.unread += [
            f"whether IntentPolicy {name} applies: no right to read the labels of {unseen}"
            for name in sorted(selecting)
        ]
    return found
