"""A scheduled Intent: what a new run takes over from the last, and when the next is due."""

from dataclasses import replace
from math import inf

from intentctl.api.base import Json, timestamp
from intentctl.api.schedule import PastRun, ScheduleStatus
from intentctl.api.status import Problem, Reason
from intentctl.compiler.offers import Offer
from intentctl.compiler.timetable import HANDED_ON, too_much
from intentctl.engine.state import Cause, Round, Run, State
from intentctl.engine.transitions import ENDED, Stage
from intentctl.engine.turn import Turn
from intentctl.engine.wish import Contract

_EARLIER = _MOST_LITTERED = 10


def next_at(contract: Contract, run: Run) -> float:
    """Times that were missed become one. A run whose effects are unknown waits for a person."""
    if not (contract.timetable and run.round) or run.superseded_by or run.cause is Cause.REVOKED:
        return inf
    if run.stage not in ENDED or (run.failure and run.failure.reason is Reason.OUTCOME_UNKNOWN):
        return inf
    if run.remains and run.round.littered + 1 >= _MOST_LITTERED:
        return inf
    return contract.timetable.after(run.round.opens_at)


def next_round(turn: Turn, cause: Cause, past: Run) -> Round | None:
    """Also forgets the last round's results, so that every goal runs again."""
    table, last = turn.wish.contract.timetable, past.round or Round(0)
    if cause in (Cause.DRIFTED, Cause.REVOKED):
        return past.round if table or turn.wish.contract.problem else None
    if not (table or (past.round and turn.wish.contract.problem)):
        return None
    succeeded = past.stage is Stage.SUCCEEDED or last.succeeded
    if cause is Cause.SCHEDULED or succeeded:
        turn.results = {}
    if succeeded:
        turn.made = {}  # repeating them is what the schedule asks for
    if not table:  # a spec that does not compile keeps the round for the one that mends it
        return replace(last, succeeded=succeeded)
    early = last.opens_at > turn.now
    ran_at = last.ran_at if early else last.opens_at or past.started_at
    opens_at = turn.now
    if cause is Cause.REPLANNED:
        opens_at = max(opens_at, last.opens_at)
    elif table.cron and cause in (Cause.SUBMITTED, Cause.EDITED):
        opens_at = table.after(turn.now)
    elif cause is Cause.EDITED and (early or succeeded):
        opens_at = max(opens_at, table.after(ran_at))  # an edit is no reason to do it all again
    littered = last.littered + 1 if past.remains and cause is Cause.SCHEDULED else 0
    result = Stage.SUPERSEDED if past.stage not in ENDED else past.stage
    ended = PastRun(run=past.number, started_at=timestamp(past.started_at), result=result)
    earlier = (ended, *last.earlier)[:_EARLIER] if past.number else ()
    return replace(
        last,
        opens_at=opens_at,
        ran_at=ran_at,
        carried=last.handed_on,
        earlier=earlier,
        littered=littered,
        succeeded=False,
    )


def note_changes(turn: Turn, past: Run) -> None:
    run = turn.run
    if past.round and run.round and (past.revision, past.basis) != (run.revision, run.basis):
        evidence = {"from": past.revision, "to": run.revision}
        turn.note("ParametersChanged", f"since run {past.number}", evidence=evidence)


def note_version(turn: Turn, offer: Offer) -> None:
    if not (now := turn.run.round) or offer.built_in:
        return
    if (before := now.versions.get(offer.name)) != (version := offer.spec.version):
        turn.update_run(round=replace(now, versions=now.versions | {offer.name: version}))
        if before:
            turn.note("CapabilityChanged", f"{offer.name} from {before} to {version}")


def checked(task: str, outputs: Json) -> Problem | None:
    fault = too_much(outputs) if task == HANDED_ON else None
    return Problem(Reason.LIMIT_EXCEEDED, f"spec.schedule.carry: {fault}") if fault else None


def hand_on(turn: Turn) -> None:
    """It is committed with the run's success, so a crash neither loses nor repeats it."""
    if turn.run.round and turn.run.follows_spec and (last := turn.results.get(HANDED_ON)):
        turn.update_run(round=replace(turn.run.round, handed_on=last.outputs))


def status(contract: Contract, state: State, now: float) -> ScheduleStatus | None:
    if not (contract.timetable and (run := state.run) and run.round):
        return None
    due = run.opens_at if now < run.opens_at and run.stage not in ENDED else next_at(contract, run)
    return ScheduleStatus(
        next_at=timestamp(due) if due < inf else None,
        carried=run.round.handed_on or None,
        earlier=list(run.round.earlier),
    )
