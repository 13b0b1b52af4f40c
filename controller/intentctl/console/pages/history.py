"""An Intent's timeline and certificates, each under the verdict on its history."""

from aiohttp import web

from intentctl.api.base import Json, timestamp
from intentctl.client import reading
from intentctl.client.errors import ClientError
from intentctl.client.knowledge.answers import Gaps
from intentctl.client.knowledge.dossiers import checked, history_of
from intentctl.client.session import Session
from intentctl.client.story import story
from intentctl.console.context import session
from intentctl.console.pages.intent import INTENT
from intentctl.console.sections import section
from intentctl.governance import attestation, ledger
from intentctl.governance.history import History
from intentctl.governance.verification import ending

routes = web.RouteTableDef()

_RUNS, _LINES = 10, 1000


async def _verified(own: Session, intent: Json) -> tuple[History | None, Json]:
    gaps = Gaps()
    if not (history := await history_of(own, intent["metadata"]["name"], intent)):
        return None, {}
    with reading.readable(history):
        faults, signed = await checked(own, history, gaps)
        end = ending(history) if signed and not faults else None
    return history, {"faults": faults, "end": end, "unread": gaps.unread, "n": len(history.lines)}


def _window(request: web.Request, history: History) -> tuple[list[list[Json]], Json]:
    """A page of runs, the latest first, and where the neighbouring pages begin."""
    runs, asked = attestation.runs(history.entries.values())[::-1], request.query.get("skip", "")
    skip = min(int(asked[:9]), max(len(runs) - 1, 0)) if asked.isdecimal() else 0
    newer, older = max(skip - _RUNS, 0) if skip else None, skip + _RUNS
    return runs[skip:older], {"newer": newer, "older": older if older < len(runs) else None}


@routes.get(INTENT + "/timeline/section")
@section("intent/timeline.html")
async def timeline(request: web.Request) -> Json:
    own = session(request)
    history, verdict = await _verified(own, await own.intent(request.match_info["name"]))
    runs, paging = [], Json()
    if history:
        with reading.readable(history):
            shown, paging = _window(request, history)
            for entries in shown:
                lines = list(story(entries))
                told = {"lines": lines[-_LINES:], "hidden": max(len(lines) - _LINES, 0)}
                place = {"first": entries[0]["n"], "at": timestamp(entries[0]["at"])}
                runs.append(attestation.summary(entries) | told | place)
    return {"verdict": verdict, "runs": runs, "paging": paging}


@routes.get(INTENT + "/certificates/section")
@section("intent/certificates.html")
async def certificates(request: web.Request) -> Json:
    own = session(request)
    intent = await own.intent(request.match_info["name"])
    plan = await own.plan(intent)
    history, verdict = await _verified(own, intent)
    ended, paging = {}, Json()
    if history:
        with reading.readable(history):
            shown, paging = _window(request, history)
            numbers = [run[0]["run"] for run in shown if any(map(ledger.ends_run, run))]
            ended = {number: _certified(history, number) for number in numbers}
    return {
        "meta": intent["metadata"],
        "run": plan[1].run if plan else None,
        "certificate": plan[1].plan.certificate if plan else None,
        "verdict": verdict,
        "ended": ended,
        "paging": paging,
    }


def _certified(history: History, run: int) -> Json | str:
    """What the run's certificate states, or why there is none."""
    try:
        return reading.certified(history, run) or "it has ended, and is not sealed yet"
    except ClientError as error:
        return str(error)
