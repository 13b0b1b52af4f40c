"""objects.observed: read objects, and wait until success holds."""

from intentctl.cluster.sharing import together
from intentctl.compiler.actions import Preview
from intentctl.executors.protocol import Case, Executor


class Observed(Executor):
    async def examine(self, case: Case) -> Preview:
        targets = tuple(await case.locate())
        read = dict(zip(targets, await together(map(case.world.read, targets)), strict=True))
        actions = tuple(
            case.action("get", "read", target, old=seen, new=seen)
            for target, live in read.items()
            for seen in [(live or {}) if case.ready else None]
        )
        objects = {target.key: live for target, live in read.items() if live}
        return Preview(actions, targets, objects, provisional=not case.ready)
