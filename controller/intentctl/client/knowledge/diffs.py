"""What an edit means: for goals, rights, effects, risk and, above all, guards."""

from typing import Any, NamedTuple

from intentctl.api import names
from intentctl.api.base import Json, Model
from intentctl.api.status import ProblemError
from intentctl.client import planning, reading
from intentctl.client.errors import ClientError
from intentctl.client.knowledge import nodes
from intentctl.client.knowledge.answers import Answer, Gaps, compact, query
from intentctl.client.knowledge.boundaries import rights_in
from intentctl.client.knowledge.dossiers import history_of
from intentctl.client.knowledge.loosening import loosened
from intentctl.client.session import Session
from intentctl.client.words import clipped
from intentctl.compiler.compile import parse_spec
from intentctl.compiler.graph import revision
from intentctl.engine.transitions import Move
from intentctl.governance.revisions import differences, revisions

_LONGEST_VALUE = 200


class Edit(Model):
    section: str
    item: str | None
    verb: str
    path: str | None
    before: Any
    after: Any


class Stakes(Model):
    """What one revision's run was, or would be, planned to do."""

    risk: str
    writes: int
    irreversible: list[str]
    decisions: list[str]


class Diff(Answer):
    before: str
    after: str
    loosened: list[str]
    """Each guard that asks for less than it did. Read these first."""
    changes: list[Edit]
    new_permissions: list[str] | None
    """What the later run needs and the earlier did not. None if either is not known."""
    stakes_before: Stakes | None
    stakes_after: Stakes | None
    problem: str | None
    """Why the proposed manifest could not run."""


class _Side(NamedTuple):
    label: str
    spec: Json
    certificate: Json | None = None
    problem: str | None = None


@query
async def semantic_diff(
    session: Session,
    intent: str,
    manifest: dict[str, Any] | None = None,
    from_run: int | None = None,
    to_run: int | None = None,
    limit: int = 50,
) -> Diff:
    """See what an edit means: which guards it loosens, and how goals, permissions, effects and
    risk change.

    With `manifest`, a whole proposed Intent, it compares the stored Intent with that, and stores
    nothing. Without, it compares two revisions, each named by one of its runs; by default the
    latest and the one before it.
    """
    name, gaps = nodes.parse(intent, ("intent",)).intent, Gaps(limit)
    if manifest is None:
        before, after = await _revisions(session, name, from_run, to_run)
    elif (from_run, to_run) != (None, None):
        raise ClientError("give either a manifest or runs to compare, not both")
    else:
        before, after = await _proposed(session, name, manifest, gaps)
    try:
        looser = loosened(parse_spec(before.spec), parse_spec(after.spec))
    except ProblemError as error:
        raise ClientError(f"the guards cannot be compared: {error}") from None
    edits = [(one, c) for one in differences(before.spec, after.spec) for c in one.changes]
    for side in (before, after):
        if not side.certificate:
            gaps.unread.append(f"the permissions and risk of {side.label}: no plan of it is known")
    gained = None
    if before.certificate and after.certificate:
        held = set(rights_in(before.certificate["permissions"]))
        needed = rights_in(after.certificate["permissions"])
        gained = gaps.first("newPermissions", (right for right in needed if right not in held))
    return gaps.close(
        Diff(
            before=before.label,
            after=after.label,
            loosened=gaps.first("loosened", looser),
            changes=[
                Edit(
                    section=one.section,
                    item=one.item or None,
                    verb=one.verb,
                    path=change.path or None,
                    before=compact(change.before, _LONGEST_VALUE),
                    after=compact(change.after, _LONGEST_VALUE),
                )
                for one, change in gaps.first("changes", edits)
            ],
            new_permissions=gained,
            stakes_before=_stakes(before),
            stakes_after=_stakes(after),
            problem=after.problem,
        )
    )


def _stakes(side: _Side) -> Stakes | None:
    if not side.certificate:
        return None
    risk, decisions = side.certificate["risk"], side.certificate["decisions"]
    return Stakes(
        risk=risk["level"],
        writes=risk["writes"],
        irreversible=risk["irreversible"],
        decisions=decisions,
    )


async def _revisions(
    session: Session, name: str, first: int | None, last: int | None
) -> tuple[_Side, _Side]:
    stored = await session.connection.find(session.path("intents", name))
    if not (history := await history_of(session, name, stored)):
        raise ClientError(f"Intent {name} has no history in namespace {session.namespace}")
    with reading.readable(history):
        entries = history.entries.values()
        specs = {one.number: one.spec or {} for one in revisions(entries)}
        if len(specs) == 1 and first is None:
            lone = f"Intent {name} has no revision before that of run {min(specs)}"
            raise ClientError(f"{lone}; give a manifest to compare it with")
        compared = reading.compare(history, first, last, None)
        assert compared.after
        plans = {e["run"]: e["evidence"] for e in entries if e["event"] == Move.PLAN}
        before, after = (
            _Side(f"run:{name}/{one.number}", specs[one.number], plans.get(one.number))
            for one in (compared.before, compared.after)
        )
    return before, after


async def _proposed(session: Session, name: str, manifest: Json, gaps: Gaps) -> tuple[_Side, _Side]:
    meta, spec = manifest.get("metadata", {}), manifest.get("spec")
    if manifest.get("kind", "Intent") != "Intent" or not all(
        isinstance(p, dict) for p in (meta, spec)
    ):
        raise ClientError("the manifest must be an Intent, with a spec")
    for field, own in (("name", name), ("namespace", session.namespace)):
        if meta.get(field, own) != own:
            raise ClientError(f"the manifest's {field} is {meta[field]!r}, not {own}")
    try:
        parse_spec(spec)
    except ProblemError as error:
        raise ClientError(f"the manifest is not valid: {error}") from None
    stored = await session.intent(name)
    whole = {"apiVersion": names.API_VERSION, "kind": "Intent", "spec": spec}
    forecast = await planning.plan(session, whole | {"metadata": meta | {"name": name}})
    gaps.unread += forecast.unchecked
    plan = await session.plan(stored)
    planned = plan[1].plan.certificate if plan else None
    current = (
        planned.dump() if planned and planned.intent_hash == revision(stored["spec"]) else None
    )
    problem = clipped(forecast.problem.message) if forecast.problem else None
    foreseen = forecast.certificate.dump() if forecast.tasks else None
    return (
        _Side(f"intent:{name}", stored["spec"], current),
        _Side("the manifest", manifest["spec"], foreseen, problem),
    )
