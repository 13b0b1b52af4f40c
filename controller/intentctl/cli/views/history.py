"""A history, a verdict on it, and the difference between two revisions."""

from itertools import groupby

import orjson

from intentctl.api.base import Json, timestamp
from intentctl.cli.screen import Part, Screen, count
from intentctl.cli.views import diff
from intentctl.client.reading import PRUNED_ADVICE, Comparison
from intentctl.client.story import COLOURS, story
from intentctl.compiler.fields import Change
from intentctl.engine.transitions import Move
from intentctl.governance import attestation, ledger
from intentctl.governance.history import History
from intentctl.governance.revisions import Revision
from intentctl.governance.verification import Fault, Kind, deleted_at

_RUNS, _LINES, _FAULTS = 10, 30, 50
_MARKS = {"added": "green", "removed": "red"}


def _title(history: History) -> str:
    return f"Intent {history.namespace}/{history.intent} (uid {history.intent_uid})"


def show(screen: Screen, history: History, found: list[Fault], *, everything: bool) -> None:
    gone = deleted_at(history)
    screen.say((_title(history), "bold"), f", deleted {timestamp(gone)}" if gone else "")
    _faults(screen, found)
    runs = attestation.runs(history.entries.values())
    if not everything and len(runs) > _RUNS:
        screen.say((f"{count(len(runs) - _RUNS, 'earlier run')} not shown; add --all", "dim"))
    for entries in runs if everything else runs[-_RUNS:]:
        run = attestation.summary(entries)
        _heading(screen, run, entries[0]["at"])
        if everything:
            for entry in entries:
                _entry(screen, entry)
            continue
        lines = list(story(entries))
        if (hidden := len(lines) - _LINES) > 1:
            skipped: tuple[Part, ...] = ((f"… {hidden} more lines; add --all", "dim"),)
            lines[_LINES // 2 : -_LINES // 2] = [("", skipped)]
        for at, parts in lines:
            screen.say(*parts, lead=(f"  {at:8}  ", "dim"), hang=" " * 14)
        for left in run.get("remains", ())[:_LINES]:
            screen.say(("Remains: ", "yellow"), left, lead="  ")


def _heading(screen: Screen, run: Json, at: float) -> None:
    outcome = run.get("outcome", "Not ended")
    cause = f"{run['cause'].lower()} by {run.get('editor', run['actor'])}" if "cause" in run else ""
    revision = f"revision {ledger.short(run['revision'])}" if run.get("revision") else ""
    screen.say()
    screen.say(
        (f"Run {run['run']}  ", "bold"),
        (outcome, COLOURS.get(outcome, "yellow")),
        "".join(f"  {part}" for part in (timestamp(at), cause, revision) if part),
    )
    if "editor" in run and run.get("actor", run["editor"]) != run["editor"]:
        screen.say("Authors: ", run["actor"], lead="  ")
    if "reason" in run:
        screen.say("Why: ", run["reason"], lead="  ")


def _entry(screen: Screen, entry: Json) -> None:
    by = "" if entry["actor"] == ledger.CONTROLLER else f"by {entry['actor']}"
    about = "".join(f"  {part}" for part in (entry["task"], entry["cause"], by) if part)
    lead = f"{entry['n']:>5}  {timestamp(entry['at'])}  "
    screen.say((entry["event"], "bold"), about, lead=(lead, "dim"), hang=" " * 9)
    for key, value in entry["evidence"].items():
        if key == "changes":
            for write in value:
                state = "".join(f"  {k} {write[k]}" for k in ("uid", "version") if write.get(k))
                screen.say(f"{write['verb']} {write['object']}", (state, "dim"), lead=" " * 7)
                fields = (
                    Change(f["path"], f.get("before"), f.get("after")) for f in write["fields"]
                )
                diff.changes(screen, fields, " " * 9)
        elif key != "spec" and entry["event"] != Move.PLAN:
            text = value if isinstance(value, str) else orjson.dumps(value).decode()
            screen.say((f"{key}: {text}", "dim"), lead=" " * 7)


def _faults(screen: Screen, found: list[Fault]) -> None:
    for fault in found[:_FAULTS]:
        advice = f"; {PRUNED_ADVICE}" if fault.kind is Kind.PRUNED else ""
        screen.say(f"{fault}{advice}", lead=("  ✗ ", "red"), hang="    ")
    if len(found) > _FAULTS:
        screen.say(f"… and {len(found) - _FAULTS} more; -o json lists all", lead="  ")


def verdict(screen: Screen, history: History, found: list[Fault], end: Json | None) -> None:
    entries = f"{len(history.lines)} {'entry' if len(history.lines) == 1 else 'entries'}"
    if found:
        partly = [fault.kind for fault in found] in ([Kind.PRUNED], [Kind.GAP])
        screen.say(
            _title(history), (" is incomplete" if partly else " does NOT verify", "bold red")
        )
        _faults(screen, found)
        if partly:
            screen.say(f"The {entries} that are here verify.", lead="  ")
    elif end:
        how = "its deletion" if end["by"] == "Deleted" else "a checkpoint"
        screen.say(_title(history), (" verifies", "bold green"))
        screen.say(f"{entries}, whole up to {how}, signed at {end['at']}", lead="  ")


def _revision(screen: Screen, label: str, revision: Revision) -> None:
    who = f"by {revision.editor or 'an unknown editor'}"
    about = f"run {revision.number}  revision {ledger.short(revision.revision)}  {revision.at}"
    screen.say((f"{label:5}", "bold"), f"{about}  {who}")
    screen.say("Why: ", revision.reason or ("no reason was given", "dim"), lead="     ")


def comparison(screen: Screen, compared: Comparison) -> None:
    _revision(screen, "From", compared.before)
    for revision in compared.between:
        _revision(screen, "Via", revision)
    if compared.after:
        _revision(screen, "To", compared.after)
    else:
        screen.say(("To   ", "bold"), "the file")
    if not compared.differences:
        screen.heading("No difference")
    for section, listed in groupby(compared.differences, key=lambda found: found.section):
        screen.heading(section)
        for found in listed:
            if found.item or found.verb == "reordered":
                title = f"{found.item} {found.verb}".lstrip(), _MARKS.get(found.verb, "yellow")
                screen.say(title, lead="  ")
            diff.changes(screen, found.changes)
