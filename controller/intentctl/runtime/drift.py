"""Finds which of a Continuous Intent's objects no longer say what it applied."""

from intentctl.api.status import Overlap, ProblemError, Reason
from intentctl.cluster.connection import ApiError
from intentctl.cluster.sharing import together
from intentctl.compiler import fields, manifests, ownership
from intentctl.compiler.actions import Action
from intentctl.compiler.hashing import digest
from intentctl.compiler.ownership import Shape
from intentctl.engine.messages import Audited
from intentctl.engine.work import Kept
from intentctl.executors.protocol import placed
from intentctl.executors.world import MovedError, World
from intentctl.runtime.rivals import overlaps

_TRIES_AT_A_BUSY_OBJECT = 10


class Drift:
    def __init__(self, kept: dict[str, Kept]) -> None:
        self.kept = kept
        self._targets = frozenset(item.target for item in kept.values())
        self._editors: set[str] = set()
        self._harmless: dict[str, str] = {}
        """For each object, a state that differs from its manifest only as the server rewrote it."""

    async def audit(
        self, world: World, keys: frozenset[str] | None, noted: dict[str, list[Overlap]]
    ) -> Audited:
        suspects = [item for key, item in self.kept.items() if keys is None or key in keys]
        found = await together(self._drifted(world, item) for item in suspects)
        drifted: dict[str, list[str]] = {}
        for item in (item for item, moved in zip(suspects, found, strict=True) if moved):
            drifted.setdefault(item.task, []).append(str(item.target))
        for item in suspects:
            noted.pop(item.target.key, None)
            if shared := await overlaps(world, item.target, item.manifest, "yields"):
                noted[item.target.key] = shared
        editors, self._editors = self._editors, set()
        return Audited(drifted, self._targets, tuple(sorted(editors - {world.manager})))

    async def _drifted(self, world: World, item: Kept) -> bool:
        target, manifest = item.target, placed(item.manifest, item.target)
        for _ in range(_TRIES_AT_A_BUSY_OBJECT):
            live = await world.read(target, manifest)
            if not live or "deletionTimestamp" in live["metadata"]:
                return not live  # a terminating object is replaced once it has gone
            present = fields.named_by(live, manifest, Shape.of(live))
            if present == manifest or self._harmless.get(target.key) == digest(present):
                return False
            probe = Action(item.task, "", "update", "force", target, manifest, old=live)
            try:
                applied = await world.send(probe, dry_run=True)
            except MovedError:
                continue
            except ApiError as error:
                if error.passing:
                    raise
                return True  # the repair will say why it cannot go on
            if manifests.content(applied) != manifests.content(live):
                taken = ownership.losses(ownership.entries(live), ownership.entries(applied))
                self._editors.update(entry.get("manager", "") for entry in taken)
                return True
            self._harmless[target.key] = digest(present)
            return False
        raise ProblemError(Reason.UNAVAILABLE, f"{target} changes faster than it can be read")
