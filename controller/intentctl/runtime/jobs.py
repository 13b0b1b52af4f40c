"""Carries out the engine's commands for one Intent. Each gives exactly one event."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

import structlog

from intentctl.api import names
from intentctl.api.status import Overlap, Problem, ProblemError, Reason
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.compiler.actions import Need
from intentctl.compiler.jobs import rights as job_rights
from intentctl.engine import messages as m
from intentctl.engine.state import Call
from intentctl.engine.turn import Machine
from intentctl.engine.wish import Wish
from intentctl.engine.work import kept
from intentctl.executors.refusals import problem
from intentctl.executors.world import World
from intentctl.governance import repeats
from intentctl.governance.judge import namespace_of
from intentctl.runtime import effects, metrics
from intentctl.runtime.accounts import require_account, world_of
from intentctl.runtime.ballots import Key
from intentctl.runtime.drift import Drift
from intentctl.runtime.grounds import Grounds
from intentctl.runtime.hub import Hub
from intentctl.runtime.rights import MissingRightsError, Rights
from intentctl.runtime.rivals import standings
from intentctl.runtime.sandbox import Sandbox
from intentctl.runtime.surveyor import Surveyor


class Jobs:
    def __init__(
        self,
        hub: Hub,
        key: Key,
        grounds: Grounds,
        durable: Callable[[int], Awaitable[None]],
        halted: Callable[[], bool],
        tell: Callable[[m.Event], None],
    ) -> None:
        self._hub, self._key, self._namespace = hub, key, key[0]
        self._durable, self._halted, self._tell = durable, halted, tell
        self._recorded: frozenset[str] | None = None
        self._grounds = grounds
        self._connection = hub.foreground(self._namespace)
        self.sandbox = Sandbox(hub.workers, self._namespace)
        self.overlaps: dict[str, list[Overlap]] = {}
        self._drift: tuple[int, Drift] | None = None

    async def run(self, job: m.Job, wish: Wish, machine: Machine) -> m.Event:
        began = time.monotonic()
        await self._hub.tenure.regained()  # so that an outage uses up no attempts
        try:
            return await self._run(job, wish, machine)
        except ProblemError as error:
            found = error.problem
        except ApiError as error:
            found = problem(error, "reading the cluster").problem
        except Exception as error:
            metrics.INTERNAL_ERRORS.inc()
            ids = _ids(job, machine)
            structlog.get_logger().exception("job failed", job=type(job).__name__, **ids)
            message = f"the controller failed with {type(error).__name__}; see its log"
            found = Problem(Reason.INTERNAL_ERROR, message)
        finally:
            metrics.OPERATION_SECONDS[type(job).__name__].observe(time.monotonic() - began)
        return _failed(job, found)

    async def _run(self, job: m.Job, wish: Wish, machine: Machine) -> m.Event:
        state, work, account = machine.state, machine.memory.work, wish.contract.account
        assert work
        match job:
            case m.Survey():
                self._grounds.renew(wish)
                return await self._inspector(wish, machine).survey(job)
            case m.Prepare():
                if job.confirm:
                    digests = [ask.digest for ask in state.asks.values()]
                    self._grounds.confirm(wish, self._hub.ballots.confirm(self._key, digests))
                elif not self._grounds.fresh:
                    self._grounds.renew(wish)
                inspector = replace(self._inspector(wish, machine), final=True)
                await inspector.require_invariants(set())
                finding = await inspector.inspect(
                    work.tasks[job.task], ready=True, earlier=job.earlier
                )
                return m.Prepared(job.task, finding, job.confirm)
            case m.Dispatch():
                return await self._dispatch(job, wish, machine)
            case m.Check():
                world, task = self._world(account), work.tasks[job.task].way(job.preview.way)
                return await effects.check(
                    world, self.sandbox, state, task, job.preview, reread=job.reread
                )
            case m.Revert():
                account = state.steps[job.step].account
                exists = require_account(self._hub, self._namespace, account)
                await together([self._durable(job.barrier), exists])
                return await effects.revert(self._world(account), state, job.step)
            case m.Audit():
                return await self._audit(job, wish, machine)
            case m.Invoke():
                answer = await self._invoke(job, state.calls[job.task], wish.uid)
                return m.Answered(job.task, job, answer)

    def _world(self, account: str) -> World:
        return world_of(self._hub, self._key, account)

    def _inspector(self, wish: Wish, machine: Machine) -> Surveyor:
        grounds, world = self._grounds, self._world(wish.contract.account)
        assert machine.memory.work and grounds.rights
        facts = self._hub.policies, grounds.rights, self.sandbox, grounds.current
        world.standing = standings(self._hub.connection, self._key, wish.contract.supersedes)
        return Surveyor(
            wish,
            machine.memory.work,
            machine.state,
            world,
            *facts,
            overlaps=self.overlaps,
            recorded=partial(self._recorded_calls, wish.uid),
        )

    def _allowed(self, job: m.Dispatch | m.Invoke) -> bool:
        current = self._hub.policies.epoch == job.epoch and time.time() < job.valid_until
        return current and not self._halted()

    async def _invoke(self, job: m.Invoke, call: Call, uid: str) -> m.Answer:
        await self._durable(job.barrier)
        await self._hub.tenure.regained()
        if job.epoch is not None and not self._allowed(job):
            if job.mode == "start":
                return m.Answer(m.Reply.UNSENT)
            job = replace(job, mode="lookup")  # that removes the Job, which has not started
        world = self._world(call.account)
        if job.epoch is None and job.mode == "start":
            try:
                await self._require_means_to_undo(call, world, job.task)
            except ProblemError as error:
                return m.Answer(m.Reply.FAILED, str(error).removeprefix(f"goal {job.task}: "))
            except ApiError as error:
                return m.Answer(m.Reply.FAILED, f"reading the cluster: {error}", retryable=True)

        def progress(note: str) -> None:
            self._tell(m.Progressed(job.task, note))

        return await self._hub.caller.answer(
            job, call, self._key, uid, world, self.sandbox, progress
        )

    async def _require_means_to_undo(self, call: Call, world: World, task: str) -> None:
        """An undo is not judged again, and its account may have gone or lost a right since."""
        await require_account(self._hub, self._namespace, call.account)
        running = call.offer.spec.executor.job
        needs = job_rights(running, self._namespace) if running else []
        if needs and (missing := await Rights(world.connection).missing(needs)):
            raise MissingRightsError(call.account, {task: missing})

    async def _recorded_calls(self, uid: str) -> frozenset[str]:
        """Those of earlier Intents of this name, whose histories were sealed before it began."""
        if self._recorded is None:
            named = f"{names.INTENT_LABEL}={self._key[1]},{names.HOLDS_LABEL}=ledger"
            selector = f"{named},{names.UID_LABEL}!={uid}"
            path = names.path("records", self._namespace)
            found = await self._connection.items(path, labelSelector=selector)
            lines = (line for record in found for line in record["spec"]["entries"].split("\n"))
            self._recorded = repeats.recorded(lines)
        return self._recorded

    async def _dispatch(self, job: m.Dispatch, wish: Wish, machine: Machine) -> m.Performed:
        assert machine.memory.work
        if job.confirm:
            await asyncio.sleep(0)  # the claim takes longer, so it is sent first
            try:
                self._grounds.confirm(wish)
                places = {namespace_of(action.target) for action in job.actions} - {""}
                await self._grounds.current(places)
            except ProblemError as error:
                return m.Performed(job.task, problem=error.problem)
            except ApiError as error:
                return m.Performed(job.task, problem=problem(error, "reading the cluster").problem)
        await self._durable(job.barrier)
        policies, account = self._hub.policies, wish.contract.account

        way = machine.state.progress(job.task).way or 0
        world, task = self._world(account), machine.memory.work.tasks[job.task].way(way)
        performed, forbidden = await effects.perform(
            world, task, job.actions, partial(self._allowed, job)
        )
        try:
            for undo in performed.done:
                if undo.target.kind == "Namespace":  # its labels decide which policies apply
                    await policies.read_namespace(undo.target.name)
            needs = [need for action in forbidden for need in action.needs(undone=False)]
            if needs and (missing := await Rights(world.connection).missing(needs)):
                lost = MissingRightsError(account, {task.id: missing})
                return replace(performed, problem=lost.problem)
        except ApiError:
            self._grounds.expire()
        return performed

    async def _audit(self, job: m.Audit, wish: Wish, machine: Machine) -> m.Audited:
        state, account = machine.state, wish.contract.account
        assert state.run
        if not self._drift or self._drift[0] != state.run.number:
            held = await self.sandbox(kept, wish.contract.graph, self._namespace, state.results)
            self._drift = state.run.number, Drift(held)
        world, drift = self._world(account), self._drift[1]
        world.standing = standings(self._hub.connection, self._key, wish.contract.supersedes)
        try:
            return await drift.audit(world, job.keys, self.overlaps)
        except ApiError as error:
            if error.status == 403:
                await require_account(self._hub, self._namespace, account)
                targets = ((item.task, item.target) for item in drift.kept.values())
                for task, t in targets:
                    read = Need("get", t.group, t.resource, t.namespace, t.name)
                    if await Rights(world.connection).missing([read]):
                        raise MissingRightsError(account, {task: [read]}) from None
            raise


def _ids(job: m.Job, machine: Machine) -> dict[str, str]:
    if isinstance(job, m.Survey | m.Audit):
        return {}
    task = machine.state.steps[job.step].task if isinstance(job, m.Revert) else job.task
    call = machine.state.calls.get(task)
    return {"task": task} | ({"invocation": call.invocation} if call else {})


def _failed(job: m.Job, found: Problem) -> m.Event:
    match job:
        case m.Survey():
            return m.Surveyed({}, found)
        case m.Prepare():
            return m.Prepared(job.task, found)
        case m.Dispatch():
            return m.Performed(job.task, doubtful=tuple(a.id for a in job.actions), problem=found)
        case m.Check():
            return m.Checked(job.task, problem=found)
        case m.Revert():
            return m.Reverted(job.step, problem=found)
        case m.Audit():
            return m.Audited(problem=found)
        case m.Invoke():
            passing = found.reason is Reason.UNAVAILABLE
            return m.Answered(job.task, job, m.Answer(m.Reply.UNKNOWN, found.message, passing))
