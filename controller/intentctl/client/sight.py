"""The controller's inspector, for a caller who may see less than the controller does.

Whatever the caller may not read or try is judged as written, and is remembered as a blind spot.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from intentctl.api import outcomes
from intentctl.api.base import Json
from intentctl.cluster.connection import ApiError, Connection
from intentctl.cluster.sharing import together
from intentctl.compiler import fields, manifests
from intentctl.compiler.actions import Action, Need, Preview, Target, Verb
from intentctl.compiler.graph import Task
from intentctl.compiler.manifests import Reference
from intentctl.compiler.ownership import Shape
from intentctl.engine.messages import Finding
from intentctl.engine.work import PRUNED, RESTORED, dropped
from intentctl.executors.deleted import removal
from intentctl.executors.protocol import Case
from intentctl.executors.pruned import prunes
from intentctl.executors.registry import EXECUTORS
from intentctl.executors.world import World
from intentctl.governance.judge import Court, Verdict
from intentctl.runtime.policies import Policies
from intentctl.runtime.rights import Rights
from intentctl.runtime.surveyor import Surveyor


class UnseenError(Exception):
    """The caller may not read this."""


class VisiblePolicies(Policies):
    def __init__(self, connection: Connection, declared: set[str]) -> None:
        super().__init__(connection)
        self._declared = declared
        self._asked: set[str] = set()
        self.seen = self.capabilities_seen = True
        self.unseen_namespaces: set[str] = set()

    async def read(self) -> None:
        try:
            await super().read()
        except ApiError as error:
            if error.status != 403:
                raise
            self.seen = False

    async def read_capabilities(self) -> None:
        try:
            await self.catalogue.read()
        except ApiError as error:
            if error.status != 403:
                raise
            self.capabilities_seen = False

    async def learn(self, namespaces: set[str]) -> None:
        await together(map(self._learn, namespaces - self._asked))

    async def _learn(self, name: str) -> None:
        try:
            await self.read_namespace(name)
        except ApiError as error:
            if error.status != 403:
                raise
            self.unseen_namespaces.add(name)
            if name not in self._declared:  # taken to exist
                self.labels[name] = {"kubernetes.io/metadata.name": name}
        self._asked.add(name)


@dataclass
class VisibleWorld(World):
    """Makes each request as the first of `actors` who has the rights for it."""

    actors: list[tuple[World, Rights]] = field(default_factory=list)
    unread: set[Target] = field(default_factory=set)
    untried: set[Target] = field(default_factory=set)

    async def _actor(self, needs: list[Need]) -> World | None:
        for world, rights in self.actors:
            if not await rights.missing(needs):
                return world
        return None

    async def reader(self, target: Target) -> World | None:
        verb = "get" if target.name else "list"
        need = Need(verb, target.group, target.resource, target.namespace, target.name)
        if not (world := await self._actor([need])):
            self.unread.add(target)
        return world

    async def read(self, target: Target, request: Json | None = None) -> Json | None:
        if world := await self.reader(target):
            live = await world.read(target, request)
            return live and self.noted(target, live)
        raise UnseenError

    async def select(self, among: Target, selector: str, most: int, node: str = "") -> list[Json]:
        if world := await self.reader(among):
            return await world.select(among, selector, most, node)
        raise UnseenError

    async def send(self, action: Action, *, dry_run: bool = False) -> Json:
        assert dry_run
        if world := await self._actor(action.needs(undone=False)):
            return await world.send(action, dry_run=True)
        self.untried.add(action.target)
        return self._as_written(action)

    def _as_written(self, action: Action) -> Json:
        """What the server would make of a write, without its defaults and its admission."""
        if action.verb != "update" or not action.old:
            return action.request
        live, shape = action.old, Shape.of(action.old)
        mine = Shape.of(live, applier=self.manager)
        if action.method != "patch" and mine.owned:  # an apply drops what it no longer sets
            owned = manifests.content(fields.owned_by(live, mine))
            live = fields.revert(live, action.request, owned, shape, [])
        try:
            return dict(fields.merge(live, action.request, shape))
        except fields.MissingKeyError:
            return live | action.request


class Onlooker(Surveyor):
    """Leaves the account's rights to be checked afterwards, so that a lack hides no diff."""

    world: VisibleWorld
    policies: VisiblePolicies

    async def _require(self, task: Task, needed: list[Need]) -> None:
        """But which capability is chosen depends on them, so `use` is checked now if it can be."""
        try:
            await super()._require(task, [need for need in needed if need.verb == "use"])
        except ApiError as error:
            if error.status != 403:
                raise

    async def _bind(self, case: Case) -> Finding:
        if self.policies.capabilities_seen or case.task.outcome == outcomes.JOB:
            return await super()._bind(case)
        return Finding(Preview(provisional=True))

    async def require_invariants(self, guarded: set[Target]) -> None:
        with suppress(UnseenError):
            await super().require_invariants(guarded)

    async def _examine(self, case: Case) -> Preview:
        try:
            if case.task.outcome in (PRUNED, RESTORED):
                return await super()._examine(case)
            return await self._examine_visible(case)
        except UnseenError:
            if case.task.outcome != PRUNED:
                return await EXECUTORS[case.task.outcome].guess(case)
            gone = dropped(case.graph, case.state.applied.values(), {})
            doomed = [(entry.target, entry.goal) for entry in gone if prunes(case, entry)]
            self.world.unread.update(entry.target for entry in gone)
            return Preview(
                tuple(removal(case, target, None, goal=goal) for target, goal in doomed),
                tuple(target for target, _ in doomed),
                values={"dropped": [str(e.target) for e in gone if not prunes(case, e)]},
                provisional=True,
            )

    async def _examine_visible(self, case: Case) -> Preview:
        located = await case.locate()
        names = list(case.inputs.objects if case.inputs else dict.fromkeys(case.task.names))
        readers = await together(map(self.world.reader, located))
        visible: dict[Reference, Json] = {}
        guesses = []
        for name, target, reader in zip(names, located, readers, strict=True):
            if reader:
                visible[name] = case.inputs.objects[name] if case.inputs else {}
            else:
                guesses.append(_guess(case, target, located[target][0]))
        inputs = case.inputs and replace(case.inputs, objects=visible)
        task = replace(case.task, names=tuple(visible))
        preview = await super()._examine(replace(case, task=task, inputs=inputs))
        if not guesses:
            return preview
        return replace(preview, actions=(*preview.actions, *guesses), targets=tuple(located))

    async def _judge(
        self, case: Case, court: Court, action: Action, guess: bool, in_later_wave: bool
    ) -> tuple[Action, Verdict]:
        return await super()._judge(case, court, action, guess or action.old is None, in_later_wave)


def _guess(case: Case, target: Target, manifest: Json) -> Action:
    """The action on an object whose present state is unknown."""
    outcome = case.task.outcome
    if outcome in (outcomes.DELETED, outcomes.EVICTED):
        return removal(case, target, None, "evict" if outcome == outcomes.EVICTED else "delete")
    if outcome != outcomes.APPLIED:
        return case.action(*EXECUTORS[outcome].usual, target, request=manifest, old=None)
    verb: Verb = "update" if target.key in case.state.applied else "create"
    parts = {"request": manifest, "new": manifest or None, "as_written": True}
    return case.action(verb, "apply", target, old=None, **parts)
