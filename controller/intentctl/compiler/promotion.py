"""Checks that a goal which promotes claims can read only those that were verified."""

from collections.abc import Iterator
from dataclasses import replace

from intentctl.api import outcomes
from intentctl.api.claims import VerifyInputs
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler import cel
from intentctl.compiler.goals import expressions_in
from intentctl.compiler.graph import Task, extended, require_goals
from intentctl.compiler.timetable import HANDED_ON


def _named(task: Task) -> list[str]:
    options = task.inputs and task.inputs.options
    if not isinstance(options, VerifyInputs) or task.fan or task.others:
        fault = f"{outcomes.VERIFIED} names its goals outright, and has no forEach or alternative"
        raise ProblemError(Reason.INVALID_SPEC, f"goal {task.id}: {fault}")
    return [*options.producers, *options.verifiers]


def _feeding(task: Task) -> Iterator[cel.Expression]:
    """The expressions whose values can reach its request."""
    yield from expressions_in([way.template for way in (task, *task.others)])
    yield from filter(None, (task.fan.items, task.fan.more) if task.fan else ())


def link(tasks: dict[str, Task]) -> None:
    for task in list(tasks.values()):
        if any(way.outcome == outcomes.VERIFIED for way in (task, *task.others)):
            require_goals(tasks, named := _named(task), f"goal {task.id}: inputs")
            tasks[task.id] = extended(task, named)
    for task in [task for task in tasks.values() if task.promotes]:
        require_goals(tasks, [task.promotes], f"goal {task.id}: promotes")
        if tasks[task.promotes].outcome != outcomes.VERIFIED:
            fault = f"promotes must name a goal whose outcome is {outcomes.VERIFIED}"
            raise ProblemError(Reason.INVALID_SPEC, f"goal {task.id}: {fault}")
        reads = tuple(dict.fromkeys((*task.reads, task.promotes)))
        tasks[task.id] = replace(extended(task, [task.promotes]), reads=reads)


def check(tasks: dict[str, Task]) -> None:
    carry = tasks[HANDED_ON].template if HANDED_ON in tasks else {}
    carried = {
        cel.CARRIED + name: Task(HANDED_ON, "", template={name: carry[name]}) for name in carry
    }
    for task in [task for task in tasks.values() if task.promotes]:
        _check_reads(tasks | carried, task)


def _check_reads(tasks: dict[str, Task], promoter: Task) -> None:
    source = promoter.promotes
    others = {name for name, task in tasks.items() if task.outcome == outcomes.VERIFIED} - {source}
    unverified, seen, queue = others.union(_named(tasks[source])), set[str](), [promoter]
    while queue:
        for expression in _feeding(task := queue.pop()):
            read = cel.tasks_named(expression)
            fields = [field for goal, field, _ in cel.fields_read(expression) if goal == source]
            mentions = sum(token.strip("'\"") == source for token in expression.tokens)
            whole = source in read and fields != ["verified"] * mentions
            if leak := min(read & unverified, default=source if whole else None):
                fault = f"goal {task.id} reads more of {leak} than goals.{source}.outputs.verified"
                raise ProblemError(Reason.INVALID_SPEC, f"goal {promoter.id}: promotes: {fault}")
            queue += [tasks[name] for name in read - seen - {source} if name in tasks]
            seen |= read
