"""What an executor is. To add one, write a subclass and list it in `registry`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any

from intentctl.api.base import Json
from intentctl.api.status import ProblemError, Reason
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.compiler import manifests
from intentctl.compiler.actions import CAPABILITY_PREFIX, Action, Method, Preview, Target, Verb
from intentctl.compiler.graph import Graph, Inputs, Task
from intentctl.engine.state import State, step_key
from intentctl.executors.refusals import problem
from intentctl.executors.world import UnservedError, World


@dataclass(frozen=True, slots=True)
class Case:
    """One task to look at, and all that an executor may use for that."""

    world: World
    graph: Graph
    state: State
    task: Task
    namespace: str
    inputs: Inputs | None
    """None while an expression in them waits for an earlier goal."""
    ready: bool
    earlier: dict[str, Action] = field(default_factory=dict)
    """Actions of an earlier look, by id, whose dry runs need not be repeated."""

    @property
    def forecast(self) -> bool:
        """Whether too much is unknown yet for anything but a guess at its actions."""
        pending = any(self.state.progress(task).open for task in self.task.follows)
        return not self.ready and (pending or not self.inputs)

    @property
    def repair(self) -> bool:
        return bool(self.state.run and not self.state.run.follows_spec)

    @property
    def deleted(self) -> dict[str, tuple[Target, str]]:
        """The uids that this task has deleted, or may have, by key."""
        step = self.state.run and self.state.steps.get(
            step_key(self.state.run.number, self.task.id)
        )
        return {u.target.key: (u.target, u.uid) for u in step.happened} if step else {}

    def action(self, verb: Verb, method: Method, target: Target, **parts: Any) -> Action:
        final = verb != "get" and (target.is_secret or self.task.irreversible)
        parts["reversible"] = parts.get("reversible", True) and not final
        parts.setdefault("goal", self.task.id)
        capability = CAPABILITY_PREFIX + self.task.outcome
        return Action(capability=capability, verb=verb, method=method, target=target, **parts)

    async def locate(self) -> dict[Target, tuple[Json, bool]]:
        """Each named object's manifest, and whether the server serves its kind yet."""
        listed = self.inputs.objects if self.inputs else {name: {} for name in self.task.names}
        found: dict[Target, tuple[Json, bool]] = {}
        keys = set()
        for named, manifest in listed.items():
            try:
                target, served = await self.world.locate(named, self.graph), True
            except UnservedError as error:
                target, served = error.target, False
            if target.key in keys:
                raise ProblemError(Reason.INVALID_SPEC, f"{target} is listed twice")
            keys.add(target.key)
            found[target] = placed(manifest, target), served
        return found


def placed(manifest: Json, target: Target) -> Json:
    if not manifest:
        return manifest
    meta = {key: value for key, value in manifest["metadata"].items() if key != "namespace"}
    return manifest | {
        "metadata": meta | ({"namespace": target.namespace} if target.namespace else {})
    }


class Executor(ABC):
    usual: tuple[Verb, Method] = "get", "read"

    @abstractmethod
    async def examine(self, case: Case) -> Preview:
        """Find what the task would do. This changes nothing."""

    async def guess(self, case: Case) -> Preview:
        """What it would probably do, with no read: enough to say which rights are missing."""
        targets = list(await case.locate())
        actions = (case.action(*self.usual, target, old=None) for target in targets)
        return gather(targets, [*actions], provisional=True)

    async def perform(self, world: World, action: Action) -> Json:
        """Send one judged action, and return the server's answer."""
        return await world.send(action)

    async def observe(
        self, world: World, preview: Preview, *, reread: bool
    ) -> tuple[dict[str, Json], str | None]:
        """The task's objects by key, and what must still happen before success is checked."""
        objects = preview.seen
        if reread:
            read = await together(
                world.read(target, preview.seen.get(target.key)) for target in preview.targets
            )
            objects = {t.key: live for t, live in zip(preview.targets, read, strict=True) if live}
        absent = (f"{t} does not exist" for t in preview.targets if t.key not in objects)
        return objects, next(absent, None)


async def rehearse(world: World, action: Action) -> Action:
    """The action with the result of its dry run."""
    return replace(action, new=await world.send(action, dry_run=True))


async def if_it_changes(case: Case, action: Action) -> Action | None:
    """An update, unless its dry run shows that it would change nothing."""
    live = action.old
    assert live
    if (known := case.earlier.get(action.id)) and not known.as_written:
        same = known.old and known.old["metadata"] == live["metadata"]
        return replace(action, new=known.new if same else None, expected=known.undo())
    try:
        action = await rehearse(case.world, action)
    except ApiError as error:
        raise error if error.status == 403 else problem(error, action) from None
    return action if manifests.content(action.new or {}) != manifests.content(live) else None


def adopts(live: Json, request: Json) -> bool:
    """Whether a request names new owners, whose absence would have the object collected."""
    owners = request["metadata"].get("ownerReferences")
    return bool(owners) and owners != live["metadata"].get("ownerReferences")


def gather(targets: list[Target], found: list[Action | Json | None], **parts: Any) -> Preview:
    """A preview from, for each target, its action or else the object as it is."""
    actions = tuple(item for item in found if isinstance(item, Action))
    seen = {t.key: item for t, item in zip(targets, found, strict=True) if isinstance(item, dict)}
    return Preview(actions, tuple(targets), seen, **parts)
