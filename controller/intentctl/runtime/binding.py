"""Binds a task to the cheapest capability that fits its types, its rights and the rules."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from itertools import islice
from math import prod

from intentctl.api.base import Json
from intentctl.api.outcomes import INPUTS, is_call
from intentctl.api.plan import Candidate
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import planner, schemas
from intentctl.compiler.actions import Action, Preview, call_of
from intentctl.compiler.certificate import needs
from intentctl.compiler.graph import Inputs, Task, unknown
from intentctl.compiler.offers import Offer
from intentctl.engine.endings import repeat_key
from intentctl.engine.messages import Finding
from intentctl.engine.state import Standing
from intentctl.executors.connectors.registry import BUILT_IN, shaped
from intentctl.executors.protocol import Case
from intentctl.governance.repeats import REPETITION
from intentctl.governance.rules import Reservation
from intentctl.runtime.judging import Judging


async def _nothing_recorded() -> frozenset[str]:
    return frozenset()


@dataclass(slots=True)
class Binding(Judging):
    recorded: Callable[[], Awaitable[frozenset[str]]] = _nothing_recorded
    """The non-idempotent calls that earlier Intents of this name have made."""
    candidates: dict[str, tuple[Candidate, ...]] = field(default_factory=dict)
    """Why each capability won or lost is put here, by task."""
    _links: list[planner.Link] | None = None

    async def _bind(self, case: Case) -> Finding:
        task, catalogue = case.task, self.policies.catalogue
        await self.current(set())
        built_in = BUILT_IN.get(task.outcome)
        offers = [built_in(case.inputs, task.template)] if built_in else None
        offers = offers or catalogue.offers.get(task.outcome, [])
        if task.bound_to and not (offers := [o for o in offers if o.name == task.bound_to]):
            fault = f"there is no Capability {task.bound_to} that provides {task.outcome}"
            raise ProblemError(Reason.NO_CAPABILITY, fault)
        earlier = self.state.calls.get(task.id)
        # A call that has happened, or may have, is not made again through another capability.
        bound = earlier and (earlier.doubtful or earlier.standing is Standing.DONE)
        if earlier and bound and self._call(case, earlier.offer).id == earlier.action:
            offers = [earlier.offer]
        lost = dict(catalogue.broken.get(task.outcome, {}))
        refusals: list[tuple[float, ProblemError]] = []
        fitting: list[tuple[float, str, Finding]] = []
        policies = self.policies.over(self.wish.namespace)
        weights = planner.weights(self.wish.contract.preferences, policies)
        limit, escalations = planner.budget(self.wish.contract.budget, policies)
        for offer in offers:
            if why := self._misfit(offer, case) or await self._refuses(offer, case):
                lost[offer.name] = why
                continue
            action = self._call(case, offer)
            score = planner.score(action, weights)
            try:
                finding = await self._permit(case, action, limit)
            except ProblemError as error:
                if error.problem.reason in (Reason.UNAVAILABLE, Reason.INVALID_POLICY):
                    raise
                lost[offer.name] = str(error).removeprefix(f"goal {task.id}: ")
                refusals.append((score, error))
                continue
            fitting.append(
                (score + sum(rule.weight for rule in finding.objections), offer.name, finding)
            )
        fitting.sort(key=lambda row: row[:2])
        if fitting[1:]:
            best = self._leanest(task, [row[:2] for row in fitting], weights["permissions"])
            fitting.sort(key=lambda row: row[1] != best)
        self.candidates[task.id] = (
            *(
                Candidate(
                    capability=name,
                    score=score,
                    verdict="chosen" if name == fitting[0][1] else "it scores worse",
                )
                for score, name, _ in fitting
            ),
            *(Candidate(capability=name, verdict=why[:500]) for name, why in sorted(lost.items())),
        )
        if not fitting:
            raise min(refusals, key=lambda row: row[0])[1] if refusals else self._none(task, lost)
        escalates = len(self.state.progress(task.id).tried) < escalations
        spare = _spare([row[2] for row in fitting], limit - self.run.spent) if escalates else ""
        return replace(fitting[0][2], spare=spare, candidates=self.candidates[task.id])

    def _leanest(self, task: Task, own: list[tuple[float, str]], weight: float) -> str:
        """Its capability in the best plan for all the tasks whose candidates are known."""
        # The limits count finished tasks too, or a choice could change in the middle of a run.
        calls = (name for name, each in self.work.tasks.items() if is_call(each.outcome))
        known = {**self.state.candidates, **self.candidates}
        others = (found for name, found in known.items() if name != task.id)
        plans = len(own) * prod(sum(c.score is not None for c in found) or 1 for found in others)
        if (
            next(islice(calls, planner.MOST_TASKS_TOGETHER, None), None)
            or plans > planner.MOST_PLANS
        ):
            return own[0][1]
        scored = {}
        for name, found in known.items():
            free = self.state.progress(name).open and name not in self.state.calls
            rows = [(c.score, c.capability) for c in found if c.score is not None]
            scored[name] = sorted(rows) if free else rows[:1]
        scored[task.id] = own
        offers = (offer for listed in self.policies.catalogue.offers.values() for offer in listed)
        effects = {offer.name: frozenset(offer.spec.effects) for offer in offers}
        names = sorted(name for name in scored if scored[name])
        options = tuple(
            tuple((n, score, effects.get(n, frozenset())) for score, n in scored[name])
            for name in names
        )
        return planner.leanest(options, weight)[names.index(task.id)]

    def _misfit(self, offer: Offer, case: Case) -> str | None:
        if offer.name in self.state.progress(case.task.id).tried:
            return "it has failed in this run"
        if self._links is None:
            self._links = planner.links(self.work)
        facts = self.work, self._links, self.policies.catalogue.offers
        return planner.misfit(offer, case.task, _known(case), *facts)

    async def _refuses(self, offer: Offer, case: Case) -> str | None:
        if (values := _known(case)) is None:
            return None
        schema, inputs = offer.spec.input_schema, offer.declared(values)
        run = self.sandbox.confined if schemas.costly(schema, inputs) else self.sandbox
        return await run(schemas.fault, schema, inputs, "inputs")

    def _call(self, case: Case, offer: Offer) -> Action:
        values = _values(case.inputs)
        inputs = None if values is None else offer.declared(values)
        task, resent = case.task, self.state.progress(case.task.id).resent
        action = call_of(task.id, offer, inputs, irreversible=task.irreversible, resent=resent)
        return shaped(action, self.wish.namespace)

    async def _permit(self, case: Case, action: Action, limit: float) -> Finding:
        task, offer = case.task, action.offer
        assert offer
        hashed = case.inputs.hash if case.inputs else ""
        preview = Preview((action,), values={}, inputs=hashed, provisional=not case.inputs)
        earlier = self.state.calls.get(task.id)
        paid = earlier and earlier.action == action.id
        if not paid and self.run.spent + offer.spec.cost > limit:
            left = f"{limit - self.run.spent:g} of the budget of {limit:g} is left"
            message = (
                f"goal {task.id}: {offer.name} costs {offer.spec.cost:g}, and {left}; raise it"
            )
            raise ProblemError(Reason.BUDGET_EXCEEDED, message)
        if action.target.namespace:
            await self.current({action.target.namespace})
        await self._require(task, needs(preview, undone=self.run.undoes(task)))
        rulings = []
        in_doubt = earlier and earlier.doubtful and earlier.standing is Standing.IDLE
        sent_anew = case.inputs and (in_doubt or not paid)
        if sent_anew and not offer.repeatable and await self._repeats(offer, action):
            rulings.append(Reservation(REPETITION, frozenset({task.id})))
        return replace(await self._judge_all(case, preview, rulings), budget=limit)

    async def _repeats(self, offer: Offer, action: Action) -> bool:
        key = repeat_key(offer, action.request["inputs"])
        return self.state.made_earlier(key) is not None or key in await self.recorded()

    def _none(self, task: Task, lost: dict[str, str]) -> ProblemError:
        if lost:
            reasons = "; ".join(f"{name}: {why}" for name, why in sorted(lost.items())[:5])
            return ProblemError(
                Reason.NO_CAPABILITY, f"no capability fits {task.outcome!r} ({reasons})"
            )
        fault = unknown(task.outcome, [*INPUTS, *self.policies.catalogue.offers], "outcome")
        advice = "correct it, or add a Recipe or a Capability"
        return ProblemError(Reason.NO_CAPABILITY, f"{fault} ({advice})")


def _spare(ranked: list[Finding], room: float) -> str:
    """The capability that the first would be escalated to."""
    first, *others = (finding.offer for finding in ranked if finding.offer)
    return next((offer.name for offer in others if offer.spec.cost <= room - first.spec.cost), "")


def _known(case: Case) -> Json | None:
    """A goal that fans out is given no inputs itself, but may have written them out in full."""
    return _values(case.inputs or case.task.inputs)


def _values(inputs: Inputs | None) -> Json | None:
    if not inputs:
        return None
    free_form = inputs.options.model_extra
    return inputs.options.dump() if free_form is None else dict(free_form)
