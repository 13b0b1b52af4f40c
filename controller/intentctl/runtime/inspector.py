"""Finds what a task would do, and has it judged. `intentctl plan` and the controller share this."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.api.status import Overlap, ProblemError, Reason
from intentctl.cluster.connection import ApiError
from intentctl.compiler import cel
from intentctl.compiler.actions import Preview
from intentctl.compiler.certificate import needs
from intentctl.compiler.fans import listing
from intentctl.compiler.graph import DECIDED, Inputs, Task, checked_inputs, resolve_inputs
from intentctl.compiler.success import applies
from intentctl.engine.messages import Finding
from intentctl.engine.questions import question
from intentctl.engine.state import Cause
from intentctl.engine.work import Kept, carries, kept
from intentctl.executors.protocol import Case
from intentctl.executors.refusals import problem
from intentctl.executors.registry import EXECUTORS
from intentctl.executors.world import MovedError
from intentctl.governance.judge import namespace_of
from intentctl.runtime.binding import Binding
from intentctl.runtime.rights import MissingRightsError
from intentctl.runtime.rivals import disputes

_TRIES_AT_A_BUSY_OBJECT = 20


@dataclass(slots=True)
class Inspector(Binding):
    """Serves one survey or one preparation, on one snapshot of the state."""

    overlaps: dict[str, list[Overlap]] = field(default_factory=dict)
    """What is found about other Intents is put here, by object."""
    _kept: dict[str, Kept] | None = None

    def _unfinished(self, task: str) -> bool:
        return task in self.work.tasks and self.state.progress(task).open

    def _outputs(self, tasks: Iterable[str]) -> dict[str, Json]:
        return {
            task: self.state.results[task].outputs for task in tasks if task in self.state.results
        }

    async def inspect(self, task: Task, *, ready: bool, earlier: Finding | None = None) -> Finding:
        """Raises ProblemError, with a message that names the goal."""
        holds = await self._applies(task) if task.when else True
        if task.outcome == DECIDED or holds is False:
            await self.current(set())
            skipped = Finding(Preview(applies=False), epoch=self.policies.epoch, ready=ready)
            if holds is False:
                return skipped
            return question(self.wish.contract, self.state, task, self.policies.epoch, ready=ready)
        try:
            finding = await self._best_way(task, ready, earlier)
        except ProblemError as error:
            if holds or isinstance(error, MissingRightsError):
                raise
            # It may never run, so what is wrong with it does not stop the rest yet.
            finding = Finding(Preview(provisional=True), epoch=self.policies.epoch, ready=ready)
        return (
            finding if holds else replace(finding, preview=replace(finding.preview, applies=None))
        )

    async def _applies(self, task: Task) -> bool | None:
        read = {name for group in task.when for test in group for name in cel.tasks_named(test)}
        if any(map(self._unfinished, read)):
            return None
        return await self.sandbox(applies, task, self._outputs(read))

    async def _best_way(self, task: Task, ready: bool, earlier: Finding | None) -> Finding:
        """Of the permitted alternatives, the one that breaks the least weight of soft rules."""
        if not task.others:
            return await self._patiently(task, ready, earlier)
        result, ways = self.state.results.get(task.id), range(1 + len(task.others))
        taken = self.state.progress(task.id).way
        if result and (result.definition == task.definition or not self.run.follows_spec):
            taken = result.way
        found: dict[int, Finding] = {}
        refusals: dict[int, ProblemError] = {}
        for way in ways if taken is None else [taken]:
            known = earlier if earlier and earlier.preview.way == way else None
            try:
                found[way] = await self._patiently(task.way(way), ready, known)
            except ProblemError as error:
                if error.problem.reason is Reason.UNAVAILABLE:
                    raise
                refusals[way] = error
        if not found:
            raise next(iter(refusals.values()))
        cost = {way: sum(rule.weight for rule in f.objections) for way, f in found.items()}
        best = min(cost, key=cost.__getitem__)
        reasons = {way: f"it breaks soft constraints of weight {cost[way]}" for way in cost}
        why = (
            f"way {w}: {r}"[:500] for w, r in sorted({**reasons, **refusals}.items()) if w != best
        )
        return replace(
            found[best], preview=replace(found[best].preview, way=best), passed_over=tuple(why)
        )

    async def _patiently(self, task: Task, ready: bool, earlier: Finding | None) -> Finding:
        try:
            for _ in range(_TRIES_AT_A_BUSY_OBJECT):
                try:
                    return await self._inspect(task, ready, earlier)
                except MovedError:
                    earlier = earlier and replace(earlier, outdated=True)
            raise ProblemError(
                Reason.UNAVAILABLE, "its objects change faster than they can be read"
            )
        except ApiError as error:
            raise problem(error, f"goal {task.id}") from None
        except ProblemError as error:
            if str(error).startswith("goal "):
                raise
            raise ProblemError(error.problem.reason, f"goal {task.id}: {error}") from None

    async def _inspect(self, task: Task, ready: bool, earlier: Finding | None) -> Finding:
        inputs = await self._inputs(task, ready)
        if inputs and ready and carries(self.state, task, inputs.hash):
            await self.current(set())
            return Finding(Preview(inputs=inputs.hash), epoch=self.policies.epoch)
        known = {action.id: action for action in earlier.preview.actions} if earlier else {}
        namespace = self.wish.namespace
        case = Case(self.world, self.work, self.state, task, namespace, inputs, ready, known)
        if outcomes.is_call(task.outcome):
            return await self._bind(case)
        if earlier and not earlier.outdated and earlier.preview.conditional and ready:
            preview = earlier.preview  # a write will fail if this is no longer true
            for action in preview.actions:
                self.world.noted(action.target, action.old or {})
        else:
            try:
                preview = await self._examine(case)
            except ProblemError as error:
                if error.problem.reason is Reason.OWNED_ELSEWHERE:
                    await disputes(case, None, self.overlaps)
                raise
        await self.current({namespace_of(action.target) for action in preview.actions} - {""})
        await self._require(task, needs(preview, undone=self.run.undoes(task)))
        return await self._judge_all(case, preview, await disputes(case, preview, self.overlaps))

    async def _inputs(self, task: Task, ready: bool) -> Inputs | None:
        if task.outcome in outcomes.INTERNAL or task.fan:
            return None
        results, repair = self.state.results, self.run.cause is Cause.DRIFTED
        if not (task.inputs or ready or repair) and any(map(self._unfinished, task.reads)):
            return None
        if task.lists:
            found = await self.sandbox(listing, task, self._outputs(task.reads))
            return checked_inputs(task.id, task.outcome, found, self.wish.namespace)
        inputs = task.inputs or await self.sandbox(
            resolve_inputs, task, self.wish.namespace, self._outputs(task.reads)
        )
        if not repair:
            return inputs
        graph, namespace = self.wish.contract.graph, self.wish.namespace
        held = self._kept = self._kept or await self.sandbox(kept, graph, namespace, results)
        rows = zip(inputs.objects, results[task.id].targets, strict=True)
        own = ((name, held.get(target.key)) for name, target in rows)
        return replace(inputs, objects={n: k.manifest for n, k in own if k and k.task == task.id})

    async def _examine(self, case: Case) -> Preview:
        try:
            preview = await EXECUTORS[case.task.outcome].examine(case)
        except ApiError as error:
            if error.status == 403:
                await self.current(set())  # the account may not exist
                guess = await EXECUTORS[case.task.outcome].guess(case)
                await self._require(case.task, needs(guess, undone=self.run.undoes(case.task)))
            raise
        return replace(preview, inputs=case.inputs.hash if case.inputs else "")
