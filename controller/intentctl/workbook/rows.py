"""What each sheet says about a snapshot."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import islice

from intentctl.api.base import Json, moment, timestamp
from intentctl.api.names import owners_in_words
from intentctl.api.status import PendingDecision, Phase
from intentctl.client import decisions, health, reading
from intentctl.client.actuals import Actual
from intentctl.client.differences import Budget
from intentctl.client.errors import ClientError
from intentctl.client.intents import Seen
from intentctl.client.knowledge.tasks import TaskNode, tasks_of
from intentctl.client.statuses import readiness
from intentctl.client.words import clipped
from intentctl.compiler.graph import goal_of
from intentctl.compiler.hashing import canonical
from intentctl.engine.transitions import Status
from intentctl.governance import attestation, ledger
from intentctl.governance.asks import Shown
from intentctl.governance.history import History
from intentctl.governance.verification import Kind
from intentctl.workbook import layout, text
from intentctl.workbook.keys import Key, short
from intentctl.workbook.layout import MOST_ROWS, Table
from intentctl.workbook.snapshot import Snapshot, Subject

Value = str | int | datetime | None

CUT = "CUT: THIS CANNOT BE APPROVED FROM THE SHEET."

_PASSED = Status.DONE, Status.SKIPPED
_SETTLED = *_PASSED, Status.UNDONE, Status.CANCELLED


@dataclass(frozen=True, slots=True)
class Line:
    values: tuple[Value, ...]
    """One for each of the table's `data` columns."""
    key: Key = field(default_factory=lambda: Key(""))
    options: tuple[str, ...] = ()


def _line(*values: Value) -> Line:
    return Line(values)


def _date(seconds: float) -> datetime:
    return datetime.fromtimestamp(int(seconds), UTC).replace(tzinfo=None)


def _key(taken: Snapshot, subject: Subject) -> Key:
    row = subject.row
    return Key(
        table="",
        export=short(repr(taken.at), 8),
        signer=next(iter(taken.cluster.signers), ""),
        server=short(taken.cluster.address),
        namespace=row.namespace,
        name=row.name,
        uid=row.uid,
        generation=str(row.generation),
        retry=Seen.of(subject.about.intent).retry or "",
        run=str(row.run or ""),
        phase=row.phase.lower(),
    )


def _intents(taken: Snapshot) -> Iterator[Line]:
    for subject in taken.subjects:
        row, about = subject.row, subject.about
        certificate = about.state.plan.certificate if about.run else None
        values = (
            *(row.name, row.namespace, row.phase, readiness(about.intent)["message"]),
            *(row.desired_state, row.run, row.progress.replace("/", " of ")),
            *(certificate.risk.level if certificate else None, text.lines(row.authors)),
            about.intent["spec"].get("source", {}).get("utterance"),
            *(_date(moment(row.created_at)), _date(moment(row.changed_at))),
        )
        yield Line(values, _key(taken, subject))


def _reviews(taken: Snapshot, budget: Budget) -> Iterator[Line]:
    waiting = [(subject, asked) for subject in taken.subjects for asked in subject.row.pending]
    for subject, asked in sorted(waiting, key=lambda pair: pair[1].since):
        row, intent = subject.row, subject.about.intent
        try:
            actions = decisions.frozen_actions(intent, subject.about.state, asked)
        except ClientError:
            actions = None
        change, whole = _change(subject, asked, actions, budget)
        final = [shown.title for shown in actions or () if not shown.reversible]
        voters = (" ".join(filter(None, (v.user, v.choice, v.comment))) for v in asked.votes)
        values = (
            *(row.name, row.namespace, asked.question, change),
            "Not known" if actions is None else text.lines(final) or "Nothing",
            *(considerations(asked), asked.id),
            text.lines(owners_in_words(asked.owners.users, asked.owners.groups)),
            text.lines([f"{len(asked.votes)} of {asked.quorum}", *voters]),
            decisions.objection(taken.caller, intent, asked, approves=True),
            *(_date(moment(asked.since)), asked.digest),
        )
        digest = asked.digest.removeprefix("sha256:")
        key = replace(_key(taken, subject), digest=digest, cut="" if whole else "cut")
        yield Line(values, key, tuple(option.id for option in asked.options or ()))


def _change(
    subject: Subject, asked: PendingDecision, actions: tuple[Shown, ...] | None, budget: Budget
) -> tuple[str, bool]:
    """The cell, and whether the row holds all that the digest stands for."""
    change = text.change(actions or (), budget)
    if actions is not None and text.fits(change) and text.fits(considerations(asked)):
        return change, True
    why = "The plan could not be read" if actions is None else "It is too long for a cell"
    instead = f"intentctl approve {subject.row.name} -n {subject.row.namespace}"
    return text.lines([CUT, f"{why}. Use:", instead, "In short:", *asked.summary]), False


def considerations(asked: PendingDecision) -> str:
    """Broken rules and evidence come first, where no prose can push them out of sight."""
    broken = [caution for caution in asked.cautions or () if caution.startswith("breaks ")]
    return text.lines(
        [
            *(f"Caution: {caution}" for caution in broken),
            *(f"Evidence {one.id}: {one.source} = {one.value}" for one in asked.evidence or ()),
            *(
                f"Option {one.id}: {one.description or ''}".rstrip(": ")
                for one in asked.options or ()
            ),
            *(
                f"Answer {one.id}: {one.question} ({' | '.join(kinds)})"
                for one in asked.answers or ()
                for kinds in [one.choices or [one.type or "string"]]
            ),
            *[f"Follows: {asked.consequences}"] * bool(asked.consequences),
            *[f"Closes: {asked.times_out_at}"] * bool(asked.times_out_at),
            *(f"Caution: {caution}" for caution in asked.cautions or () if caution not in broken),
            *(f"Affects: {subject}" for subject in asked.affects or ()),
        ]
    )


def _lineage(subject: Subject, task: TaskNode) -> str:
    """From the revision and what started the run, through each goal that was expanded, and each
    forEach child that led to this one."""
    run, origins, goal = subject.about.run, subject.about.contract.origins, goal_of(task.id)
    parts, tasks = goal.split("."), subject.about.work.tasks
    start = f"revision {ledger.short(subject.about.contract.revision)}"
    steps = [f"{start}, {run.cause.lower()}" if run else start]
    if not task.goal:
        return f"{steps[0]} > added by the controller"
    for depth, part in enumerate(parts, 1):
        origin = origins.get(".".join(parts[:depth]))
        steps.append(f"{part} ({origin})" if origin else part)
    line = [task.id] * (task.id != goal)
    while line and line[0] in tasks and (parent := tasks[line[0]].parent).endswith("]"):
        line.insert(0, parent)
    return " > ".join([*steps, *(parts[-1] + name.removeprefix(goal) for name in line)])


def _tasks(taken: Snapshot) -> Iterator[Line]:
    for subject in taken.subjects:
        row, about = subject.row, subject.about
        for task in tasks_of(about):
            yield _line(
                *(row.name, row.namespace, task.id, task.state, _lineage(subject, task)),
                *(", ".join(task.needs), task.outcome, task.capability, ", ".join(task.decisions)),
                about.run.number if about.run else None,
                about.state.progress(task.id).attempts or None if about.run else None,
                task.note,
            )


def _frontier(taken: Snapshot) -> Iterator[Line]:
    """The tasks that nothing unfinished comes before, or else what holds the whole Intent."""
    for subject in taken.subjects:
        if (row := subject.row).phase in (Phase.SUCCEEDED, Phase.REVOKED):
            continue
        tasks, after = tasks_of(subject.about), defaultdict(list)
        passed = {task.id for task in tasks if task.state in _PASSED}
        for task in tasks:
            for need in task.needs:
                after[need].append(task.id)
        moving = row.phase in (Phase.RUNNING, Phase.AWAITING_APPROVAL, Phase.COMPENSATING)
        edge = [
            task
            for task in tasks
            if task.state not in (*_SETTLED, Status.PENDING, "Unknown")
            or (moving and task.state == Status.PENDING and passed.issuperset(task.needs))
        ]
        message = readiness(subject.about.intent)["message"]
        for task in edge:
            asked = f"decision {', '.join(task.decisions)}" * (task.state == Status.AWAITING)
            waits = asked or task.note or ("its turn" if moving else message)
            held = ", ".join(after[task.id])
            yield _line(row.name, row.namespace, task.id, task.state, waits, held, task.parent)
        if not edge:
            held = ", ".join(task.id for task in tasks if task.state == Status.PENDING)
            yield _line(row.name, row.namespace, None, row.phase, message, clipped(held), None)


def _evidence(taken: Snapshot) -> Iterator[Line]:
    live = {subject.row.uid: subject.about for subject in taken.subjects}
    for history, faults in taken.histories:
        it, about = (history.intent, history.namespace), live.get(history.intent_uid)
        result = "Verifies" if taken.cluster.keys else "Signatures unchecked"
        if faults:
            result = "Pruned" if all(f.kind is Kind.PRUNED for f in faults) else "Does not verify"
        detail = text.lines(map(str, faults)) or f"{len(history.lines)} entries"
        whose = f"uid {history.intent_uid[:8]}" + ("" if about else ", deleted")
        yield _line(*it, None, "History", whose, result, detail)
        if about and about.run and (plan := about.state.plan.certificate):
            detail = (
                f"Risk {plan.risk.level}; known writes: {plan.risk.writes}; plan {plan.plan_hash}"
            )
            yield _line(*it, about.run.number, "Certificate", "before the run", plan.status, detail)
        try:
            with reading.readable(history):
                yield from [_line(*it, *found) for found in _latest_run(history)]
        except ClientError as error:
            yield _line(*it, None, "History", whose, "Does not verify", str(error))


def _latest_run(history: History) -> Iterator[tuple[Value, ...]]:
    for entries in attestation.runs(history.entries.values())[-1:]:
        run = attestation.summary(entries)
        for decision in run["decisions"]:
            for vote in decision.get("votes", ()):
                said = ": ".join(filter(None, map(vote.get, ("user", "choice", "comment"))))
                detail = text.lines([said, decision["digest"]])
                yield run["run"], "Vote", decision["id"], decision["verdict"], detail
        for check in run["verification"]:
            detail = text.lines(check.get("verified", ())) or check.get("message")
            yield run["run"], "Validation", check["task"], check["result"], detail


def meaning(actual: Actual, kept: bool) -> str:
    if actual.verdict in ("Matches", "Unread"):
        return actual.why
    if not actual.done:
        return "its task has not run, or was undone"
    return "changed since its task ran" + ("" if kept else "; this Intent repairs nothing")


def _actuals(taken: Snapshot, budget: Budget) -> Iterator[Line]:
    for subject in taken.subjects:
        it, found = (subject.row.name, subject.row.namespace), subject.actuals
        for one in found.objects:
            differences = text.lines(line[2:] for line in text.differences(one.differences, budget))
            yield _line(
                *it, one.object, one.task, one.verdict, meaning(one, found.kept), differences
            )
        for why in found.unread:
            yield _line(*it, None, None, "Unread", why, None)


def _audit(taken: Snapshot) -> Iterator[Line]:
    def line(history: History, entry: Json) -> Line:
        evidence = {key: part for key, part in entry["evidence"].items() if key != "spec"}
        return _line(
            *(history.intent, history.namespace),
            _date(entry["at"]) if 0 < entry["at"] < 1e11 else None,  # it may have been altered
            *(entry[key] for key in ("n", "run", "event", "actor", "task", "cause")),
            *(history.intent_uid, clipped(canonical(evidence).decode()) if evidence else None),
        )

    entries = [(history, e) for history, _ in taken.histories for e in history.bare.values()]
    entries.sort(key=lambda pair: (pair[1]["at"], pair[1]["n"]), reverse=True)
    return (line(*pair) for pair in entries)


def _health(taken: Snapshot) -> Iterator[Line]:
    found, trend = health.health_of([one.row for one in taken.subjects], taken.at), taken.trend
    objects = [actual for one in taken.subjects for actual in one.actuals.objects]
    adrift = sum(one.done and one.verdict not in ("Matches", "Unread") for one in objects)
    broken = sum(any(f.kind is not Kind.PRUNED for f in faults) for _, faults in taken.histories)
    hour = f"In the last hour: {trend.asked} asked, {trend.decided} decided"
    waits = {"Longest": found.oldest_seconds, "Median": found.median_seconds}
    areas: dict[str, dict[str, int]] = {
        "Review backlog": {"Decisions waiting": len(found.backlog)}
        | {f"{k} wait, in minutes": int(v // 60) for k, v in waits.items() if v is not None},
        "Backlog by age": found.ages,
        "Backlog by owner": found.owners,
        "Intents": {"All": found.total, "Not yet seen by the controller": found.unseen},
        "Intents by phase": {str(phase): count for phase, count in found.phases.items() if count},
        "Blocked or failed": found.troubles,
        "Objects": {"Changed since their task ran": adrift}
        | {"Not read": sum(one.verdict == "Unread" for one in objects)},
        "Histories": {"Read": len(taken.histories), "That do not verify": broken},
    }
    yield _line("Review backlog", "Trend", trend.direction, trend.why or hour)
    for area, measures in areas.items():
        yield from (_line(area, measure, value, None) for measure, value in measures.items())


def _guide(taken: Snapshot, omitted: list[str]) -> Iterator[Line]:
    scope = f"namespace {taken.scope}" if taken.scope else "all namespaces"
    by = (
        f"{timestamp(taken.at)} by {taken.caller.username}, from {scope} of {taken.cluster.address}"
    )
    topics = {
        "What this is": "A copy of the cluster's state. Editing it changes nothing by itself.",
        "Exported": by,
        "To act": "Choose a command in a yellow cell of Intents or Review queue, save as .xlsx, and"
        " run: intentctl sheet import FILE. It shows what would happen, and asks. A row that is"
        " out of date is refused.",
        **{verb.value: said for verb, said in layout.MEANINGS.items()},
        "With a vote": "Comment is kept in the ledger. If To consider lists options or answers,"
        " fill in Option, and Answers with one ID=VALUE a line.",
        "You may": "Sort whole rows, filter, add or move columns, and add a title. Keep Row key"
        " with its row. Clear filters before you save: a command in a hidden row is refused.",
        "Format": layout.FORMAT_PREFIX + layout.VERSION,
    }
    yield from (_line("Left out", what) for what in omitted)
    yield from (_line(*topic) for topic in topics.items())


def tables(taken: Snapshot) -> tuple[dict[Table, list[Line]], list[str]]:
    """The lines of each table, and what they leave out."""
    budget = Budget()
    sources = {
        layout.INTENTS: _intents(taken),
        layout.REVIEWS: _reviews(taken, budget),
        layout.FRONTIER: _frontier(taken),
        layout.TASKS: _tasks(taken),
        layout.EVIDENCE: _evidence(taken),
        layout.ACTUALS: _actuals(taken, budget),
        layout.AUDIT: _audit(taken),
        layout.HEALTH: _health(taken),
    }
    found, omitted = {}, list(taken.unread)
    for table, lines in sources.items():
        found[table] = list(islice(lines, MOST_ROWS))
        if next(lines, None):
            omitted.append(f"the rows of {table.title} after the first {MOST_ROWS:,}")
    return found | {layout.GUIDE: list(_guide(taken, omitted))}, omitted
