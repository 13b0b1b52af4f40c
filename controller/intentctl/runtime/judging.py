"""Brings a preview before the judge, with all that the judge needs: rules, labels, dry runs."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace

from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.compiler.actions import Action, Need, Preview
from intentctl.compiler.claims import verified_in
from intentctl.compiler.graph import Graph, Task
from intentctl.engine.messages import Finding
from intentctl.engine.state import Run, State
from intentctl.engine.turn import authors
from intentctl.engine.wish import Wish
from intentctl.engine.work import RESTORED, UNDO_PREFIX
from intentctl.executors.contents import is_container
from intentctl.executors.protocol import Case, rehearse
from intentctl.executors.refusals import problem
from intentctl.executors.world import World
from intentctl.governance.judge import Court, Verdict, judge, namespace_of
from intentctl.governance.rules import Reservation, Rules
from intentctl.runtime.policies import Policies
from intentctl.runtime.rights import MissingRightsError, Rights
from intentctl.runtime.sandbox import Sandbox


@dataclass(slots=True)
class Judging:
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

    @property
    def run(self) -> Run:
        assert self.state.run
        return self.state.run

    @property
    def rules(self) -> tuple[Rules, ...]:
        return self.wish.contract.rules, *self.policies.rules.values()

    async def _require(self, task: Task, needed: list[Need]) -> None:
        if missing := await self.rights.missing(needed):
            raise MissingRightsError(self.wish.contract.account, {task.id: missing})

    def _court(self, task: Task, preview: Preview, disputes: list[Reservation]) -> Court:
        wish, rules = self.wish, self.rules
        more = [*disputes, *self._owed()]
        if task.outcome == RESTORED:
            more += self._original_decisions(task)
        rules += (Rules(reservations=tuple(more)),)
        places = {wish.namespace, *(namespace_of(action.target) for action in preview.actions)}
        declared = self.work.namespaces
        labels = {n: self.policies.labels.get(n) or declared.get(n, {}) for n in places}
        account, writers = wish.contract.account, authors(wish, self.run)
        return Court(wish.name, wish.namespace, account, writers, rules, labels)

    def _owed(self) -> Iterator[Reservation]:
        """Objects that a decision was asked about stay under it, whichever goal they move to."""
        for name, owed in self.state.owed.items() if self.run.follows_spec else ():
            if own := self.wish.contract.rules.reservation(name):
                yield Reservation(own.decision, targets=frozenset(owed.targets))

    def _original_decisions(self, task: Task) -> Iterator[Reservation]:
        """A revocation is also covered by the decisions that covered what it undoes."""
        step = self.state.steps[task.id.removeprefix(UNDO_PREFIX)]
        today = {r.decision.id: r.decision for rules in self.rules for r in rules.reservations}
        for decision in step.decisions:
            same = today.get(decision.id, decision) == decision
            named = decision if same else replace(decision, id=f"{decision.id}.original")
            yield Reservation(named, frozenset({step.task}))

    def _with_claims(self, task: Task, preview: Preview) -> Preview:
        """Until they are verified there is nothing to judge, and nothing can be sent."""
        if task.promotes in self.work.tasks and self.state.progress(task.promotes).open:
            return Preview(targets=preview.targets, provisional=True)
        result = self.state.results.get(task.promotes)
        if not (claims := verified_in(result.outputs if result else {})):
            fault = f"goal {task.promotes} has verified no claim, so there is none to promote"
            raise ProblemError(Reason.INSUFFICIENT_EVIDENCE, f"goal {task.id}: {fault}")
        return replace(preview, actions=tuple(replace(a, claims=claims) for a in preview.actions))

    async def _judge_all(
        self, case: Case, preview: Preview, disputes: list[Reservation]
    ) -> Finding:
        preview = self._with_claims(case.task, preview) if case.task.promotes else preview
        epoch, court = self.policies.epoch, self._court(case.task, preview, disputes)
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
        places = {namespace_of(action.target): action for action in actions}
        covering = (rules for action in places.values() for rules in court.covering(action))
        constraints = {r.id: r for rules in covering for r in rules.prohibitions if r.constraint}
        objections = {rule.id: rule for _, verdict in judged for rule in verdict.objections}
        return Finding(
            replace(preview, actions=actions),
            decisions,
            epoch,
            case.ready,
            constraints=tuple(constraints.values()),
            objections=tuple(objections.values()),
        )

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
