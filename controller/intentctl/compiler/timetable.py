"""A schedule, compiled: when runs are due, and the tasks that carry values between them."""

from dataclasses import dataclass
from datetime import datetime
from math import inf
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from intentctl.api import outcomes
from intentctl.api.base import Json, seconds
from intentctl.api.intent import Goal
from intentctl.api.schedule import Schedule
from intentctl.api.status import ProblemError, Reason
from intentctl.compiler.cel import CARRIED
from intentctl.compiler.goals import Expressions, task_of
from intentctl.compiler.graph import Task, extended, unknown
from intentctl.compiler.hashing import canonical, digest
from intentctl.compiler.people import computed

HANDED_ON = "(carry)"
MOST_CARRIED = 64 << 10


@dataclass(frozen=True, slots=True)
class Timetable:
    every: float
    cron: str
    zone: str

    def after(self, moment: float) -> float:
        if not self.cron:
            return moment + self.every
        due = next(CronSim(self.cron, datetime.fromtimestamp(moment, ZoneInfo(self.zone))), None)
        return due.timestamp() if due else inf


def _wrong(fault: str) -> ProblemError:
    return ProblemError(Reason.INVALID_SPEC, f"spec.schedule{fault}")


def timetable(schedule: Schedule) -> Timetable:
    if bool(schedule.every) == bool(schedule.cron):
        raise _wrong(": give either every or cron")
    if schedule.time_zone and not schedule.cron:
        raise _wrong(".timeZone goes with cron")
    every = seconds(schedule.every) if schedule.every else 0
    table = Timetable(every, schedule.cron or "", schedule.time_zone or "UTC")
    if not table.cron and every < 1:
        raise _wrong(".every is at least 1s")
    if table.cron and len(table.cron.split()) != 5:
        raise _wrong(".cron has five fields: minute, hour, day, month and weekday")
    try:
        if table.after(0) == inf:
            raise _wrong(".cron: that time never comes")
    except CronSimError as error:
        raise _wrong(f".cron: {error}") from None
    except (KeyError, ValueError, OSError):
        raise _wrong(f".timeZone: {table.zone!r} is not a name such as Asia/Taipei") from None
    return table


def holder(name: str, value: object) -> Task:
    values = {"value": value}
    return computed(CARRIED + name, values, definition=digest(values))


def too_much(values: Json) -> str | None:
    limit = f"a run carries at most {MOST_CARRIED >> 10} KiB"
    return limit if len(canonical(values)) > MOST_CARRIED else None


def add_carrying(schedule: Schedule, tasks: dict[str, Task], expressions: Expressions) -> None:
    initial = schedule.initial or {}
    if fault := too_much(initial):
        raise _wrong(f".initial: {fault}")
    for name in (schedule.carry or {}).keys() - initial:
        raise _wrong(f".carry: {unknown(name, initial, 'initial value')}")
    if schedule.carry:
        goal = Goal(id="carry", outcome=outcomes.COMPUTED, inputs=schedule.carry)
        last = task_of(goal.model_copy(update={"id": HANDED_ON}), "", expressions)
        tasks[HANDED_ON] = extended(last, list(tasks))
    read = {need for task in tasks.values() for need in task.needs}
    tasks |= {t.id: t for name in initial if (t := holder(name, initial[name])).id in read}
