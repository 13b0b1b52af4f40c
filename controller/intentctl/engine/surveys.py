"""Surveys: reading and judging all that a run has still to do, at planning and on any change."""

from dataclasses import replace
from math import inf

from intentctl.api.plan import Certificate
from intentctl.api.status import Problem, Reason
from intentctl.compiler.certificate import certify
from intentctl.compiler.fans import listing_id
from intentctl.engine import asking, steps, tasks
from intentctl.engine.messages import Finding, Survey, Surveyed
from intentctl.engine.transitions import Move, Stage, Status
from intentctl.engine.turn import WHOLE_RUN, Turn, authors


def outdated(turn: Turn) -> bool:
    return turn.memory.epoch != turn.facts.epoch


def start(turn: Turn) -> None:
    """Issue a survey if the policies or a watched object have changed, or one is due."""
    memory = turn.memory
    if not (
        (outdated(turn) and not memory.hiccup)
        or turn.due(max(memory.due_at, memory.rested_at))
        or (memory.changed and turn.due(memory.rested_at))
    ):
        return
    memory.epoch, memory.due_at, memory.changed = turn.facts.epoch, inf, frozenset()
    wanted = {}
    for name, task in list(memory.open.items()):
        ready, result = turn.ready(task), turn.results.get(name)
        if (
            name in memory.jobs
            or (name in turn.calls and turn.calls[name].holds_up)
            or (name in memory.recheck and turn.progress(name).status is Status.VERIFYING)
        ):
            continue
        if task.unanswered or (
            ready and task.settled and tasks.carry_over(turn, task, task.settled.hash)
        ):
            continue
        unchanged = result and result.definition and result.definition == task.definition
        if task.fan and listing_id(name, 0) not in memory.open:
            continue  # its children stand for it
        if ready or task.item or not (unchanged and turn.run.follows_spec):
            wanted[name] = ready
    turn.issue(WHOLE_RUN, Survey(wanted, memory.findings))


def surveyed(turn: Turn, event: Surveyed, rest: float) -> None:
    memory, problem = turn.memory, event.problem
    memory.rested_at = turn.now + rest
    memory.hiccup = problem if problem and problem.reason is Reason.UNAVAILABLE else None
    if problem:
        turn.set_back(longest=5)
    if memory.hiccup or turn.run.stage not in (Stage.PLANNING, Stage.RUNNING):
        return
    memory.guarded = event.guarded or memory.guarded
    for name, finding in event.findings.items():
        if name in memory.open and name not in memory.jobs:
            memory.findings[name] = finding
            memory.recheck.pop(name, None)
            turn.just_read.add(name)
    if event.findings:
        # Reading brings the policies up to date, so it may have moved the epoch by itself.
        judged = min(finding.epoch for finding in event.findings.values())
        memory.epoch = None if memory.epoch is None else judged
    rebound = {name: c for name, c in event.candidates.items() if c != turn.candidates.get(name)}
    if rebound or any(finding.preview.way for finding in event.findings.values()):
        turn.candidates |= rebound
        turn.bind()
    before = turn.run.blocked, dict(turn.asks), turn.run.stage
    turn.block(problem)
    if not problem:
        if turn.run.stage is Stage.PLANNING:
            issue_certificate(turn, None)
            certificate = turn.plan.certificate
            turn.move_run(Move.PLAN, evidence=certificate.dump() if certificate else None)
            steps.store_ahead(turn)
        asking.reconsider(turn, event.evidence)
    differs = rebound or memory.uncertified or before[:2] != (turn.run.blocked, turn.asks)
    if differs and before[2] is turn.run.stage:
        memory.uncertified = False
        issue_certificate(turn, problem)


def issue_certificate(turn: Turn, problem: Problem | None) -> None:
    turn.plan = replace(turn.plan, certificate=certificate_of(turn, turn.memory.findings, problem))


def certificate_of(
    turn: Turn, findings: dict[str, Finding], problem: Problem | None
) -> Certificate:
    run, contract = turn.run, turn.wish.contract
    own = {rule.id: rule for rule in contract.rules.prohibitions if rule.constraint}
    rules = own | {rule.id: rule for finding in findings.values() for rule in finding.constraints}
    broken = {rule.id for finding in findings.values() for rule in finding.objections}
    broken |= {id for id, rule in rules.items() if problem and rule.label in problem.message}
    writers = turn.wish.writers(authors(turn.wish, run))
    return certify(
        run.revision,
        turn.work,
        {name: finding.preview for name, finding in findings.items()},
        problem,
        compensates=run.compensates,
        constraints=[rule.provenance(writers, kept=id not in broken) for id, rule in rules.items()],
        assumptions=contract.assumptions,
    )
