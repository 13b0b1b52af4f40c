"""Looks at a run as a whole: its open tasks, its invariants, and the evidence for its decisions."""

from dataclasses import replace

from intentctl.api.status import Exhibit, ProblemError, Reason
from intentctl.cluster.sharing import together
from intentctl.compiler.actions import Preview, Target, output
from intentctl.compiler.certificate import needs
from intentctl.compiler.graph import Graph, Task
from intentctl.compiler.ordering import downstream
from intentctl.compiler.planner import MOST_TASKS_TOGETHER
from intentctl.engine.messages import Finding, Survey, Surveyed
from intentctl.governance.evidence import exhibits, sources
from intentctl.runtime.absences import absent_among
from intentctl.runtime.inspector import Inspector
from intentctl.runtime.rights import MissingRightsError

_TASKS_AT_ONCE = 64

# Of several problems, report one that no amount of waiting or granting will mend.
_SEVERITY = {Reason.UNAVAILABLE: 3, Reason.PERMISSION_DENIED: 1, Reason.NOT_FOUND: 2}


class Surveyor(Inspector):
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

        named = [name for task in job.tasks for name in self.work.tasks[task].names]
        self.world.absent = await absent_among(self.world, self.rights, named)
        await together(work() for _ in range(min(len(job.tasks), _TASKS_AT_ONCE)))
        if 1 < len(self.candidates) <= MOST_TASKS_TOGETHER:  # now each knows of the others
            choosing = (n for n, found in self.candidates.items() if len(found) > 1)
            queue = iter([(n, job.tasks[n]) for n in choosing if n in findings])
            await work()
        await self.current(set())
        ordered = {name: findings[name] for name in job.tasks if name in findings}
        faults = [errors[name] for name in job.tasks if name in errors]
        worst = min(faults, key=lambda e: _SEVERITY.get(e.problem.reason, 0), default=None)
        if isinstance(worst, MissingRightsError):
            lacking = (e.missing.items() for e in faults if isinstance(e, MissingRightsError))
            missing = {goal: needs for items in lacking for goal, needs in items}
            worst = MissingRightsError(self.wish.contract.account, missing)
        evidence: dict[str, tuple[Exhibit, ...] | str] = {}
        guarded: set[Target] = set()
        try:
            await self.require_invariants(guarded)
            evidence = await self._evidence({d for f in ordered.values() for d in f.decisions})
            self._require_reachable(evidence, ordered)
        except ProblemError as error:
            worst = worst or error
        return Surveyed(
            ordered, worst.problem if worst else None, evidence, frozenset(guarded), self.candidates
        )

    async def require_invariants(self, guarded: set[Target]) -> None:
        """Adds the objects that it reads to `guarded`. A repair or an undo is not held up by
        them, as it may be what makes them true again."""
        for invariant in self.wish.contract.invariants if self.run.follows_spec else ():
            try:
                targets = [await self.world.locate(name, Graph()) for name in invariant.names]
            except ProblemError as error:
                raise invariant.violation(str(error)) from None
            guarded.update(targets)
            await self._require(
                Task(invariant.label, ""), needs(Preview(targets=tuple(targets)), undone=False)
            )
            read = await together(map(self.world.read, targets))
            if None in read:
                raise invariant.violation(f"{targets[read.index(None)]} does not exist")
            await self.sandbox(invariant.require, [output(live) for live in read if live])

    def _require_reachable(
        self, evidence: dict[str, tuple[Exhibit, ...] | str], findings: dict[str, Finding]
    ) -> None:
        """Evidence that can only come after its own decision would be waited for for ever."""
        for reserved in (r for rules in self.rules for r in rules.reservations):
            if not isinstance(evidence.get(name := reserved.decision.id), str):
                continue
            held = {
                task
                for task, finding in findings.items()
                if name in finding.decisions
                and finding.preview.applies
                and not finding.preview.provisional
            }
            later = sources(reserved) & downstream(self.work.tasks.values(), held)
            if goals := ", ".join(sorted(filter(self._unfinished, later))):
                fault = f"needs evidence from goal {goals}, which waits for that very decision"
                message = f"decision {name} {fault}; give it from a goal that does not"
                raise ProblemError(Reason.INSUFFICIENT_EVIDENCE, message)

    async def _evidence(self, decisions: set[str]) -> dict[str, tuple[Exhibit, ...] | str]:
        found: dict[str, tuple[Exhibit, ...] | str] = {}
        for reserved in (r for rules in self.rules for r in rules.reservations if r.evidence):
            if reserved.decision.id in decisions:
                read = sources(reserved)
                waits = ", ".join(sorted(filter(self._unfinished, read)))
                found[reserved.decision.id] = waits or await self.sandbox(
                    exhibits, reserved, self._outputs(read)
                )
        return found
