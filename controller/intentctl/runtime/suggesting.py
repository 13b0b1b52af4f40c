"""Puts readings of its utterance into the status of an Intent that has no goals.

The model is a Capability like any other: the Intent's account must be allowed to use it, and the
judge sees the call. Nothing that comes back is carried out.
"""

import asyncio
import time
import uuid
from collections.abc import Callable
from dataclasses import replace

import structlog

from intentctl.api.base import Json
from intentctl.api.draft import DRAFTED, Drafts
from intentctl.api.status import ProblemError, Suggestions
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.compiler import chat, planner
from intentctl.compiler.actions import call_of
from intentctl.compiler.hashing import digest
from intentctl.compiler.offers import Offer
from intentctl.engine.messages import Invoke, Reply
from intentctl.engine.state import Call
from intentctl.engine.wish import Wish
from intentctl.executors.connectors.registry import shaped
from intentctl.governance.judge import Court, judge
from intentctl.language.menu import Menu, menu
from intentctl.runtime.accounts import world_of
from intentctl.runtime.drafting import draft
from intentctl.runtime.hub import Hub
from intentctl.runtime.models import Ask
from intentctl.runtime.rights import Rights
from intentctl.runtime.sandbox import Sandbox
from intentctl.runtime.sources import recipes_in

_GOAL = "draft"
_AFTER_FAILURE = 5
_MOST_CALLS = 3


class Suggester:
    def __init__(self, hub: Hub, sandbox: Sandbox, status: Json, told: Callable[[], None]) -> None:
        """`status` holds what was drafted before a restart, which is not paid for again."""
        self._hub, self._sandbox, self._told = hub, sandbox, told
        self._made = Suggestions.parse(status["drafts"]) if "drafts" in status else None
        self._making: tuple[str, asyncio.Task[None]] | None = None
        self._costs: dict[str, list[float]] = {}
        """Of the calls for the latest revision, which a pause does not reset."""
        self.calls: list[tuple[str, Json]] = []
        """Each Capability that was asked, with the evidence, for the ledger to take."""

    def of(self, wish: Wish | None) -> Suggestions | None:
        current = wish and wish.contract.utterance and self._made
        return self._made if wish and current and current.made_for == _basis(wish) else None

    def follow(self, wish: Wish, tasks: asyncio.TaskGroup, *, halted: bool) -> None:
        idle = halted or not wish.contract.utterance or self.of(wish)
        wanted = None if idle else _basis(wish)
        if self._making and self._making[0] != wanted:
            self._making[1].cancel()
            self._making = None
        if wanted and not self._making:
            self._making = wanted, tasks.create_task(self._make(wish))

    async def _make(self, wish: Wish) -> None:
        costs = self._costs.get(_basis(wish), [])
        self._costs = {_basis(wish): costs}
        while True:
            try:
                async with self._hub.drafting.of(wish.namespace):
                    await self._hub.tenure.regained()
                    session = _Session(self._hub, self._sandbox, wish, self.calls, costs)
                    drafts = await session.drafts()
                break
            except ApiError as error:
                if not error.passing:
                    drafts = Drafts(notes=[f"reading the cluster: {error}"])
                    break
                structlog.get_logger().warning("cannot draft yet", error=str(error))
                await asyncio.sleep(_AFTER_FAILURE)
            except ProblemError as error:
                drafts = Drafts(notes=[str(error)])
                break
        self._made = Suggestions(made_for=_basis(wish), **dict(drafts))
        self._told()


def _basis(wish: Wish) -> str:
    return digest([wish.contract.revision, wish.retry])


class _Session:
    """One drafting."""

    def __init__(
        self,
        hub: Hub,
        sandbox: Sandbox,
        wish: Wish,
        calls: list[tuple[str, Json]],
        costs: list[float],
    ) -> None:
        self._hub, self._sandbox, self._wish, self._calls = hub, sandbox, wish, calls
        self._costs = costs
        self._account = wish.contract.account
        self._own = hub.foreground(wish.namespace)
        self._world = world_of(hub, (wish.namespace, wish.name), self._account)
        self._rights = Rights(self._world.connection)

    async def drafts(self) -> Drafts:
        hub, wish = self._hub, self._wish
        await hub.policies.catalogue.read()
        offers = sorted(hub.policies.catalogue.offers.get(DRAFTED, ()), key=_cost)
        refusals = {offer.name: await self._refusal(offer, {}) for offer in offers}
        usable = [offer for offer in offers if not refusals[offer.name]]
        drafts = await draft(
            wish.contract.utterance,
            await self._menu(),
            strong=self._asking(usable[-1]) if usable else None,
            cheap=self._asking(usable[0]) if usable[1:] else None,
            run=self._sandbox,
        )
        if usable or drafts.candidates:
            return drafts
        why = [f"Capability {name}: {why}" for name, why in list(refusals.items())[:5]]
        notes = [*(drafts.notes or ()), *(why or [f"no Capability provides {DRAFTED}"])]
        return drafts.model_copy(update={"notes": notes})

    async def _menu(self) -> Menu:
        """A status is no place to learn of Capabilities that the account may not use."""
        hub, home = self._hub, self._wish.namespace
        homes = dict.fromkeys((home, hub.namespace))
        recipes = await together(recipes_in(self._own, each) for each in homes)
        offers: dict[str, list[Offer]] = {}
        for outcome, listed in list(hub.policies.catalogue.offers.items()):
            for offer in listed if outcome != DRAFTED else ():
                if await self._may_use(offer):
                    offers.setdefault(outcome, []).append(offer)
        return menu(home, (recipe for listed in recipes for recipe in listed), offers)

    async def _may_use(self, offer: Offer) -> bool:
        if not self._account:
            return False
        action = shaped(call_of(_GOAL, offer, {}), self._wish.namespace)
        return not await self._rights.missing(action.needs(undone=False))

    async def _refusal(self, offer: Offer, inputs: Json) -> str | None:
        hub, wish, home = self._hub, self._wish, self._wish.namespace
        if not (offer.spec.executor.model and offer.pure and offer.spec.verify):
            return "it must have a model executor, a validator and no effects"
        if not self._account:
            return "the Intent names no service account that could use it"
        if not (await hub.account((home, self._account)) and await self._may_use(offer)):
            return f"service account {self._account} may not use it"
        await together([hub.policies.read(), hub.policies.read_namespace(home)])
        labels = {home: hub.policies.labels.get(home, {})}
        rules = wish.contract.rules, *hub.policies.rules.values()
        court = Court(wish.name, home, self._account, wish.authors, rules, labels)
        action = shaped(call_of(_GOAL, offer, inputs), home)
        limit, _ = planner.budget(wish.contract.budget, hub.policies.over(home))
        if sum(self._costs) + offer.spec.cost > limit:
            return f"it costs more than is left of the budget of {limit:g}"
        verdict = await self._sandbox(judge, court, action)
        if verdict.decisions:
            return f"decision {verdict.decisions[0].id} reserves it, and a draft waits for no vote"
        return verdict.denial.message if verdict.denial else None

    def _asking(self, offer: Offer) -> Ask:
        async def ask(prompt: str, inputs: Json, schema: Json) -> Json:
            if why := await self._refusal(offer, inputs):
                raise chat.UnusableError(f"Capability {offer.name}: {why}")
            if len(self._costs) >= _MOST_CALLS:
                raise chat.UnusableError(f"a model has been asked {_MOST_CALLS} times already")
            self._costs.append(offer.spec.cost)
            wish, call = self._wish, _call(offer, prompt, inputs, schema, self._account)
            said: Json = {"invocation": call.invocation, "cost": offer.spec.cost}
            try:
                answer = await self._hub.caller.answer(
                    Invoke(_GOAL, "start"),
                    call,
                    (wish.namespace, wish.name),
                    wish.uid,
                    self._world,
                    self._sandbox,
                    lambda _: None,
                )
                said |= {"reply": answer.reply} | answer.evidence
            finally:  # one that is given up has been sent too
                self._calls.append((offer.name, said))
            if answer.reply is not Reply.DONE:
                raise chat.UnusableError(f"Capability {offer.name}: {answer.message}")
            return answer.outputs

        return ask


def _cost(offer: Offer) -> tuple[float, str]:
    return offer.spec.cost, offer.name


def _call(offer: Offer, prompt: str, inputs: Json, schema: Json, account: str) -> Call:
    """The Capability's own prompt follows ours, as the administrator's further guidance."""
    executor = offer.spec.executor
    assert executor.model
    whole = {"prompt_contract": f"{prompt}\n\n{executor.model.prompt_contract}", "tools": None}
    executor = executor.model_copy(update={"model": executor.model.model_copy(update=whole)})
    spec = offer.spec.model_copy(update={"executor": executor, "output_schema": schema})
    return Call(uuid.uuid4().hex, "", replace(offer, spec=spec), inputs, account, True, time.time())
