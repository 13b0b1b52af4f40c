"""Where an Intent stands, task by task."""

import asyncio
from collections.abc import AsyncGenerator, Collection
from contextlib import aclosing, suppress
from dataclasses import dataclass

from intentctl.api.answers import Prompt
from intentctl.api.base import Json
from intentctl.api.schedule import ScheduleStatus
from intentctl.api.status import Overlap, PendingDecision, Phase
from intentctl.client.recipes import pinned
from intentctl.client.session import Session
from intentctl.client.statuses import authors_of, current_status, readiness
from intentctl.compiler.graph import revision
from intentctl.engine.state import State
from intentctl.engine.wish import Contract
from intentctl.engine.work import is_listed, work_of

Compiled = dict[tuple[str, str], Contract]
"""The latest contract, by its revision and basis."""


@dataclass(frozen=True, slots=True)
class TaskProgress:
    id: str
    outcome: str
    needs: tuple[str, ...]
    status: str
    note: str
    parent: str
    """For a forEach child, the task that found its item."""


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    namespace: str
    phase: Phase | None
    """None until the controller has seen the Intent as it now is."""
    reason: str
    message: str
    """What it waits for, or how it ended."""
    run: int | None
    progress: str | None
    authors: tuple[str, ...]
    pending_decisions: list[PendingDecision]
    tasks: list[TaskProgress] | None
    """None if there is no plan that the caller can read."""
    dropped: list[str]
    remains: list[str]
    world_reverted: bool | None
    """Whether an undo left nothing. None unless the run has failed or been revoked."""
    open_questions: list[Prompt]
    overlaps: list[Overlap]
    schedule: ScheduleStatus | None

    @property
    def ended(self) -> bool:
        return self.phase in (Phase.SUCCEEDED, Phase.FAILED, Phase.REVOKED)


async def standing(session: Session, name: str) -> Standing:
    intent = await session.intent(name)
    return await _standing(session, intent, {})


async def follow(session: Session, name: str) -> AsyncGenerator[Standing]:
    """The standing now, and whenever it changes."""
    last, compiled = None, Compiled()
    async with aclosing(session.follow(name, plan=True)) as versions:
        async for intent in versions:
            if (now := await _standing(session, intent, compiled)) != last:
                yield now
            last = now


async def wait(session: Session, name: str, phases: Collection[Phase], seconds: float) -> Standing:
    """The standing once it is in one of these phases, or else after so many seconds."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds), aclosing(session.follow(name)) as versions:
            async for intent in versions:
                if current_status(intent).get("phase") in phases:
                    return await _standing(session, intent, {})
    return await standing(session, name)


async def _standing(session: Session, intent: Json, compiled: Compiled) -> Standing:
    status = current_status(intent)
    plan = await session.plan(intent) if status else None
    ready = readiness(intent)
    holds = {c["type"]: c["status"] == "True" for c in status.get("conditions", ())}
    return Standing(
        name=intent["metadata"]["name"],
        namespace=session.namespace,
        phase=Phase(status["phase"]) if status else None,
        reason=ready["reason"],
        message=ready["message"],
        run=status.get("run"),
        progress=status.get("progress"),
        authors=authors_of(intent),
        pending_decisions=[PendingDecision.parse(p) for p in status.get("pendingDecisions", ())],
        tasks=_tasks(intent, plan[1], compiled) if plan else None,
        dropped=status.get("dropped", []),
        open_questions=[Prompt.parse(prompt) for prompt in status.get("openQuestions", ())],
        overlaps=[Overlap.parse(overlap) for overlap in status.get("overlaps", ())],
        schedule=ScheduleStatus.parse(status["schedule"]) if "schedule" in status else None,
        remains=status.get("remains", []),
        world_reverted=holds.get("WorldReverted"),
    )


def _tasks(intent: Json, state: State, compiled: Compiled) -> list[TaskProgress]:
    if not state.run or state.run.revision != revision(intent["spec"]):
        return []
    if (key := (state.run.revision, state.run.basis)) not in compiled:
        compiled.clear()
        compiled[key] = pinned(intent, state)
    contract = compiled[key]
    if not contract.made(*key) and state.run.follows_spec:  # it is blocked, and has no tasks
        return []
    return [
        TaskProgress(task.id, outcome, needs, progress.status, progress.note, task.parent)
        for task in work_of(contract, state.run, state.results).tasks.values()
        if is_listed(task.id)
        for needs in [tuple(filter(is_listed, task.needs))]
        for progress, outcome in [
            (state.progress(task.id), contract.origins.get(task.id, task.outcome))
        ]
    ]
