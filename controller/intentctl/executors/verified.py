"""claims.verified: the state of each claim. Who said what comes from the plan, not the author."""

from collections.abc import Iterator

from intentctl.api.claims import VerifyInputs
from intentctl.compiler.actions import Preview
from intentctl.compiler.claims import Said, assessed
from intentctl.compiler.graph import goal_of
from intentctl.executors.protocol import Case, Executor


class Verified(Executor):
    async def examine(self, case: Case) -> Preview:
        if not (case.inputs and case.ready):
            return Preview(provisional=True)
        named = case.inputs.options
        assert isinstance(named, VerifyInputs)
        return Preview(values=assessed(_said(case, named.producers), _said(case, named.verifiers)))


def _said(case: Case, goals: list[str]) -> Iterator[Said]:
    """A forEach goal speaks through its children. What was skipped or has failed says nothing."""
    for task in case.graph.tasks.values():
        speaks = (task.id in goals and not task.fan) or (task.item and goal_of(task.id) in goals)
        if speaks and (result := case.state.results.get(task.id)) and result.definition:
            yield task.id, result.origin, result.outputs
