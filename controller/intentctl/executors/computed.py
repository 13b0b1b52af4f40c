"""value.computed: the resolved inputs are the outputs."""

from intentctl.compiler.actions import Preview
from intentctl.executors.protocol import Case, Executor


class Computed(Executor):
    async def examine(self, case: Case) -> Preview:
        if not case.inputs:
            return Preview(provisional=True)
        return Preview(values=dict(case.inputs.options.model_extra or {}))
