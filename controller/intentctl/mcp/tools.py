"""The tools that find outcomes, and plan, write and follow Intents. Agents read the docstrings."""

from typing import Annotated, Any

from pydantic import Field

from intentctl.api.base import Json, Name
from intentctl.api.proposal import ProposedTask
from intentctl.api.status import Phase, Reason
from intentctl.client import adopting, applying, intents, menus, planning, progress, proposing
from intentctl.client.errors import ClientError
from intentctl.client.session import Session
from intentctl.language.menu import Outcome
from intentctl.language.recognition import recognise
from intentctl.mcp import views
from intentctl.mcp.answers import Data, Offered, Outcomes, Plan, Progress, Proposal
from intentctl.mcp.reading import intent_from
from intentctl.mcp.refusals import refusal

Manifest = Annotated[Json | str | None, Field(description="One Intent, as an object or as YAML.")]
Text = Annotated[
    str | None,
    Field(
        max_length=16384,
        description="In place of a manifest, with name and service_account: lines that begin"
        " Goal:, Non-goal:, Constraint:, Success: or Needs approval:. A goal is one of the"
        " phrases that list_outcomes gives.",
    ),
]
Seconds = Annotated[float, Field(ge=0, le=300)]

_FINE_PRINT = {"title", "pattern", "minLength", "maxLength", "maxProperties"}
_ENDS = {Phase.SUCCEEDED, Phase.FAILED, Phase.REVOKED, Phase.BLOCKED}
_RESTS = _ENDS | {Phase.AWAITING_APPROVAL, Phase.NEEDS_CLARIFICATION, Phase.PAUSED}


async def list_outcomes(
    session: Session,
    query: Annotated[
        str, Field(max_length=4096, description="What you want, in words, or an outcome's name.")
    ] = "",
    service_account: Annotated[Name | None, Field(description="Judge usability for it.")] = None,
    limit: Annotated[int, Field(ge=1, le=200, description="The rest come as names.")] = 15,
) -> Outcomes:
    """The outcomes that a goal can name, with input schemas and whether each is usable.
    A query narrows the list where it clearly can."""
    unlisted: list[str] = []
    menu = await menus.read_menu(session, unlisted)
    found = list(menu.outcomes)
    if query in menu.outcomes:
        found = [query]
    elif query.strip():
        found = list(recognise(query, menu).outcomes)
    page = [menu.outcomes[name] for name in found[:limit]]
    verdicts = await menus.usability(session, menu, page, service_account, not unlisted)
    if menus.CAPABILITIES_UNLISTED in unlisted:
        unlisted.append(
            "Only Capabilities that you may get by name are shown. An administrator can grant"
            " that, or bind the ClusterRole intentctl-catalogue."
        )
    return Outcomes(
        outcomes=Data(untrusted=[_offered(*pair) for pair in zip(page, verdicts, strict=True)]),
        also_offered=Data(untrusted=found[limit:]) if found[limit:] else None,
        left_out=len(menu.outcomes) - len(found) or None,
        unlisted=unlisted or None,
    )


def _offered(outcome: Outcome, verdict: menus.Usability) -> Offered:
    built_in = outcome.provider == "builtin"
    return Offered(
        name=outcome.name,
        provider=outcome.provider,
        usable="unknown" if verdict.usable is None else "yes" if verdict.usable else "no",
        why=verdict.why or None,
        description=outcome.description or None,
        irreversible=outcome.irreversible or None,
        inputs=(_lean(outcome.inputs) if built_in else outcome.inputs) or None,
        phrases=[phrase.dump() for phrase in outcome.phrases] or None,
    )


def _lean(schema: Any) -> Any:
    """One of our own schemas, without what few inputs run into, and a refusal would name."""
    if isinstance(schema, list):
        return [_lean(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    match schema:
        case {"anyOf": [only, {"type": "null"}], **rest}:
            return _lean(only | rest)
    return {
        key: _lean(value)
        for key, value in schema.items()
        if value is not None and (key not in _FINE_PRINT or isinstance(value, dict))
    }


async def plan_intent(
    session: Session,
    manifest: Manifest = None,
    text: Text = None,
    name: Name | None = None,
    service_account: Name | None = None,
) -> Plan:
    """Show what an Intent would do, who must approve it, or why it would be refused.
    Stores nothing. For text, also gives the spec that it compiles to."""
    intent = await intent_from(session, manifest, text, name, service_account)
    forecast = await planning.plan(session, intent)
    return views.plan(forecast, intent["spec"], with_spec=text is not None)


async def submit_intent(
    session: Session,
    manifest: Manifest = None,
    text: Text = None,
    name: Name | None = None,
    service_account: Name | None = None,
    reason: Annotated[str | None, Field(description="Why; kept in its history.")] = None,
    wait_seconds: Seconds = 10,
    candidate: Annotated[
        str | None, Field(description="With `name` alone: the id of the draft to adopt.")
    ] = None,
) -> Progress:
    """Create an Intent, or replace the spec of the one with that name, then wait as wait_intent
    does. Steps that need no approval run at once."""
    if candidate:
        if manifest or text or reason or not name:
            raise ClientError("a candidate goes with name, and with no manifest, text or reason")
        home, written = session, await adopting.adopt(session, name, candidate, service_account)
    else:
        intent = await intent_from(session, manifest, text, name, service_account)
        home, written = session.home(intent), await applying.apply(session, intent, reason)
    return await _told(home, await progress.wait(home, written.name, _RESTS, wait_seconds), written)


async def get_intent(session: Session, name: Name, with_spec: bool = False) -> Progress:
    """Where an Intent stands now: its phase, its tasks, and what it waits for."""
    return await _told(session, await progress.standing(session, name), with_spec=with_spec)


async def wait_intent(
    session: Session,
    name: Name,
    wait_seconds: Seconds = 30,
    through_gates: Annotated[bool, Field(description="Keep waiting while people decide.")] = False,
) -> Progress:
    """Wait until an Intent ends, is blocked or needs a person, and say what that person must run.
    If the time runs out first, the Intent goes on: call again."""
    phases = _ENDS if through_gates else _RESTS
    return await _told(session, await progress.wait(session, name, phases, wait_seconds))


async def revoke_intent(session: Session, name: Name, wait_seconds: Seconds = 10) -> Progress:
    """Stop an Intent and undo its latest run, then wait as wait_intent does. The undo is a new
    change, which may need approval. Only worldReverted says that nothing is left."""
    written = await intents.revoke(session, name)
    return await _told(session, await progress.wait(session, name, _RESTS, wait_seconds), written)


async def _told(
    session: Session,
    standing: progress.Standing,
    written: intents.Written | None = None,
    *,
    with_spec: bool = False,
) -> Progress:
    wanted = with_spec or standing.phase in (*views.STALLED, Phase.NEEDS_CLARIFICATION)
    intent = await session.intent(standing.name) if wanted else {}
    return views.progress(standing, intent, written, with_spec=with_spec)


async def propose_task_graph(
    session: Session, name: Name, tasks: Annotated[list[ProposedTask], Field(min_length=1)]
) -> Proposal:
    """Propose tasks for those goals of a submitted Intent that name no outcome. The controller
    checks that they cover the goals, then runs them under the Intent's rules."""
    proposed = await proposing.propose(session, name, [task.dump() for task in tasks])
    refused = proposed.result == "refused"
    return Proposal(
        task_graph=proposed.name,
        result=proposed.result,
        why=Data(untrusted=proposed.why) if proposed.why and not refused else None,
        refusals=[refusal(Reason.INVALID_SPEC, proposed.why, ["tasks"])] if refused else None,
    )
