"""When an Intent runs again, and what one run hands to the next."""

from pydantic import Field

from intentctl.api.base import Duration, Json, Model


class Schedule(Model):
    """Runs every goal again, at intervals. Each run is judged, and asks for its own votes."""

    rules = (("has(self.every) != has(self.cron)", "give either every or cron"),)

    every: Duration | None = None
    """The time from the start of one run to the start of the next. The first starts at once."""
    cron: str | None = Field(default=None, min_length=1, max_length=128)
    """Five fields, as in crontab. The first run, too, waits for its time."""
    time_zone: str | None = Field(default=None, min_length=1, max_length=64)
    """For `cron`, such as Asia/Taipei. Default UTC."""
    initial: Json | None = None
    """The values that goals read as `carried.<name>`, until a run has replaced them."""
    carry: Json | None = None
    """What a run that succeeds replaces them with, written like a goal's inputs."""


class PastRun(Model):
    """One of the latest runs."""

    run: int
    """Its number."""
    started_at: str
    """When it began."""
    result: str
    """How it ended."""


class ScheduleStatus(Model):
    """Where a recurring Intent stands."""

    next_at: str | None = None
    """When the next run is due."""
    carried: Json | None = None
    """What the latest run that succeeded has handed on."""
    earlier: list[PastRun] = Field(default_factory=list)
    """Up to ten runs before this one, the latest first. The ledger has all."""
