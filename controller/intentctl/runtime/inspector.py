"""Finds what a task would do, and has it judged. `intentctl plan` and the controller share this."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from intentctl.api import outcomes
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.compiler.actions import Action, Need, Preview
from intentctl.compiler.certificate import needs
from intentctl.compiler.graph import Graph, Inputs, Task, resolve_inputs
from intentctl.engine.messages import Finding, Survey, Surveyed
from intentctl.engine.state import Cause, Run, State
from intentctl.engine.turn import authors
from intentctl.engine.wish import Wish
from intentctl.engine.work import RESTORED, UNDO_PREFIX, Kept, carries, kept
from intentctl.executors.contents import is_container
from intentctl.executors.protocol import Case, rehearse
from intentctl.executors.refusals import problem
from intentctl.executors.registry import EXECUTORS
from intentctl.executors.world import MovedError, World
from intentctl.governance.judge import Court, Verdict, judge, namespace_of
from intentctl.governance.rules import Reservation, Rules
from intentctl.runtime.policies import Policies
from intentctl.runtime.rights import MissingRightsError, Rights
from intentctl.runtime.sandbox import Sandbox

_TRIES_AT_A_BUSY_OBJECT = 20
_TASKS_AT_ONCE = 64

# Of several problems, report one that no amount of waiting or granting will mend.
_SEVERITY = {Reason.UNAVAILABLE: 3, Reason.PERMISSION_DENIED: 1, Reason.NOT_FOUND: 2}


@dataclass(slots=True)
class Inspector:
    """Serves one survey or one preparation, on one snapshot of the state."""

    wish: Wish
    work: Graph
    state: State
    world: World
    policies: Policies
    rights: Rights
    sandbox: Sandbox
    current: Callable[[set[str]], Awaitable[None]]
    """Returns once the policies, and the labels of these namespaces, are fresh enough."""
    final: bool = False
    """Whether this is the last look before a dispatch, whose dry run no person will read."""
    thorough: bool = False
    """Whether to try every write as a dry run, even if no rule or approver needs the result."""
    _kept: dict[str, Kept] | None = None

    @property
    def run(self) -> Run:
        assert self.state.run
        return self.state.run

    async def survey(self, job: Survey) -> Surveyed:
        findings: dict[str, Finding] = {}
        errors: dict[str, ProblemError] = {}
        queue = iter(job.tasks.items())

        async def work() -> None:
            for name, ready in queue:
                earlier = job.earlier.get(name)
                try:
                    findings[name] = await self.inspect(
                        self.work.tasks[name],
                        ready=ready,
                        earlier=earlier and replace(earlier, outdated=True),
                    )
                except ProblemError as error:
                    errors[name] = error

        await together(work() for _ in range(min(len(job.tasks), _TASKS_AT_ONCE)))
        await self.current(set())
        ordered = {name: findings[name] for name in job.tasks if name in findings}
        faults = [errors[name] for name in job.tasks if name in errors]
        worst = min(faults, key=lambda e: _SEVERITY.get(e.problem.reason, 0), default=None)
        if isinstance(worst, MissingRightsError):
            lacking = (e.missing.items() for e in faults if isinstance(e, MissingRightsError))
            missing = {goal: needs for items in lacking for goal, needs in items}
            worst = MissingRightsError(self.wish.contract.account, missing)
        return Surveyed(ordered, worst.problem if worst else None)

    async def inspect(self, task: Task, *, ready: bool, earlier: Finding | None = None) -> Finding:
        """Raises ProblemError, with a message that names the goal."""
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
        if earlier and not earlier.outdated and earlier.preview.conditional and ready:
            preview = earlier.preview  # a write will fail if this is no longer true
        else:
            preview = await self._examine(case)
        await self.current({namespace_of(action.target) for action in preview.actions} - {""})
        await self._require(task, needs(preview, undone=self.run.undoes(task)))
        return await self._judge_all(case, preview)

    async def _inputs(self, task: Task, ready: bool) -> Inputs | None:
        if task.outcome not in outcomes.INPUTS:
            return None
        results, repair = self.state.results, self.run.cause is Cause.DRIFTED
        if not (task.inputs or ready or repair) and any(
            self.state.progress(goal).open for goal in task.reads
        ):
            return None
        inputs = task.inputs or await self.sandbox(
            resolve_inputs, task, self.wish.namespace, {g: results[g].outputs for g in task.reads}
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

    async def _require(self, task: Task, needed: list[Need]) -> None:
        if missing := await self.rights.missing(needed):
            raise MissingRightsError(self.wish.contract.account, {task.id: missing})

    def _court(self, task: Task, preview: Preview) -> Court:
        wish, rules = self.wish, (self.wish.contract.rules, *self.policies.rules.values())
        if task.outcome == RESTORED:
            rules += (self._original_decisions(task, rules),)
        places = {wish.namespace, *(namespace_of(action.target) for action in preview.actions)}
        declared = self.work.namespaces
        labels = {n: self.policies.labels.get(n) or declared.get(n, {}) for n in places}
        account, writers = wish.contract.account, authors(wish, self.run)
        return Court(wish.name, wish.namespace, account, writers, rules, labels)

    def _original_decisions(self, task: Task, present: tuple[Rules, ...]) -> Rules:
        """A revocation is also covered by the decisions that covered what it undoes."""
        step = self.state.steps[task.id.removeprefix(UNDO_PREFIX)]
        today = {r.decision.id: r.decision for rules in present for r in rules.reservations}
        decisions = (
            d if today.get(d.id, d) == d else replace(d, id=f"{d.id}.original")
            for d in step.decisions
        )
        goals = frozenset({step.task})
        return Rules(reservations=tuple(Reservation(d, goals, None) for d in decisions))

    async def _judge_all(self, case: Case, preview: Preview) -> Finding:
        epoch, court = self.policies.epoch, self._court(case.task, preview)
        first_wave = min((action.wave for action in preview.actions), default=0)
        judged = await together(
            self._judge(case, court, action, preview.provisional, action.wave > first_wave)
            for action in preview.actions
        )
        denials = [verdict.denial for _, verdict in judged if verdict.denial]
        if denials and (
            case.task.outcome != RESTORED or denials[0].reason is Reason.INVALID_POLICY
        ):
            raise ProblemError(denials[0].reason, denials[0].message)
        if denials:  # a revocation leaves what it may not touch, and whatever may hold that
            held = [
                a
                for a, v in judged
                if not v.denial and a.verb == "delete" and is_container(a.target)
            ]
            left = [denial.message for denial in denials] + [f"{a.target}: not empty" for a in held]
            judged = [(a, v) for a, v in judged if not v.denial and a not in held]
            targets = tuple(action.target for action, _ in judged)
            preview = replace(preview, left=(*preview.left, *left), targets=targets)
        decisions = {d.id: d for _, verdict in judged for d in verdict.decisions}
        actions = tuple(_reserved(action, verdict) for action, verdict in judged)
        return Finding(replace(preview, actions=actions), decisions, epoch, case.ready)

    async def _judge(
        self, case: Case, court: Court, action: Action, guess: bool, in_later_wave: bool
    ) -> tuple[Action, Verdict]:
        place = action.target.namespace
        if action.verb == "create" and place and place not in self.policies.labels:
            if place not in self.work.namespaces and case.task.outcome != RESTORED:
                fault = f"namespace {place} does not exist; create it, or add it to a goal"
                raise ProblemError(Reason.NOT_FOUND, f"{action}: {fault}")
            action = action if guess else _as_written(action)
        verdict = await self.sandbox(judge, court, action)
        wanted = verdict.incomplete or (verdict.decisions and not (action.expected and self.final))
        if guess or verdict.denial or action.new is not None or not (wanted or self.thorough):
            return action, verdict
        try:
            action = await rehearse(self.world, action)
        except ApiError as error:
            # What it lacks, such as its Role, its ServiceAccount or its schema, may be on its way.
            early = action.verb == "create" and (in_later_wave or not case.ready)
            kind = action.target.group, action.target.kind
            lacking = error.status == 404 or (error.status == 403 and "rbac." not in kind[0])
            if not (early and (lacking or kind in self.work.kinds)):
                raise problem(error, action) from None
            action = _as_written(action)
        return action, await self.sandbox(judge, court, action)


def _as_written(action: Action) -> Action:
    return replace(action, new=action.request, as_written=True)


def _reserved(action: Action, verdict: Verdict) -> Action:
    decisions = tuple(dict.fromkeys(decision.id for decision in verdict.decisions))
    return action if decisions == action.decisions else replace(action, decisions=decisions)
