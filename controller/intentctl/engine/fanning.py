"""A forEach goal's children: adding them to the run, bearing failures, and ending the goal."""

from intentctl.api.base import Json
from intentctl.api.claims import Proposers
from intentctl.api.status import Problem, Reason
from intentctl.compiler import fans, opinions
from intentctl.compiler.graph import Task, goal_of
from intentctl.compiler.hashing import digest
from intentctl.engine.state import SKIPPED, Result
from intentctl.engine.transitions import Move, Status
from intentctl.engine.turn import Turn
from intentctl.engine.work import Outputs, work_of

_FAILED = Status.BROKEN, Status.DEAD


def _pattern(turn: Turn, child: str) -> Task | None:
    task = turn.work.tasks.get(child)
    return turn.work.tasks.get(goal_of(child)) if task and task.item else None


def _children(turn: Turn, goal: str) -> list[Json]:
    listed = enumerate(fans.generations(goal, Outputs(turn.results)))
    return [child | {"depth": depth} for depth, one in listed for child in one.get("children", ())]


def listed(turn: Turn, task: Task, outputs: Json) -> None:
    """A listing has ended. Its whole generation is judged before any of it starts."""
    counts = {name: outputs[name] for name in ("leftCount", "duplicates")}
    lineage = {child["id"]: child["parent"] for child in outputs["children"]}
    turn.note("FannedOut", task=goal_of(task.id), evidence={"children": lineage} | counts)
    _regrow(turn)


def _regrow(turn: Turn) -> None:
    memory, before = turn.memory, len(turn.work.tasks)
    memory.work = work_of(turn.wish.contract, turn.run, turn.results)
    memory.open = {name: t for name, t in turn.work.tasks.items() if turn.progress(name).open}
    if len(turn.work.tasks) > before:
        memory.epoch, memory.uncertified = None, True
        turn.bind()


def fail(turn: Turn, task: str, problem: Problem) -> None:
    """The task has failed for good. So does the run, unless the task's goal tolerates that."""
    pattern = _pattern(turn, task)
    if not (pattern and pattern.fan and pattern.fan.tolerated and turn.run.follows_spec):
        turn.fail(problem)
        return
    turn.results.pop(task, None)  # an earlier run's
    failures = sum(turn.progress(c["id"]).status in _FAILED for c in _children(turn, pattern.id))
    if failures > pattern.fan.tolerated:
        more = f" (failure {failures}, and forEach tolerates {pattern.fan.tolerated})"
        turn.fail(Problem(problem.reason, problem.message + more))


def affords(turn: Turn, task: Task, cost: float) -> bool:
    """Charges a child's call to its goal. Past the budget, an item that was found on the way is
    left, and one that was asked for fails the run."""
    pattern = _pattern(turn, task.id)
    if not (pattern and pattern.fan and cost):
        return True
    spent = turn.progress(pattern.id).spent + cost
    if spent <= pattern.fan.dearest:
        turn.update(pattern.id, spent=spent)
        return True
    fault = f"it would take the goal past its forEach.maxCost of {pattern.fan.dearest:g}"
    if any(c["id"] == task.id and c["depth"] for c in _children(turn, pattern.id)):
        turn.move(task.id, Move.SKIP, fault, unaffordable=True)
        turn.results[task.id] = SKIPPED
    else:
        turn.move(task.id, Move.BREAK, fault)
        turn.fail(Problem(Reason.BUDGET_EXCEEDED, f"goal {task.id}: {fault}"))
    return False


def _outputs(turn: Turn, goal: str, children: list[Json]) -> Json:
    """What became of each item."""
    listings = list(fans.generations(goal, Outputs(turn.results)))
    outputs: Json = {"results": [], "failed": [], "left": []}
    for child in children:
        name, progress = child["id"], turn.progress(child["id"])
        if progress.status is Status.DONE:
            outputs["results"].append(child | {"outputs": turn.results[name].outputs})
        elif progress.unaffordable:
            outputs["left"].append(child | {"why": "maxCost"})
        elif progress.status in _FAILED:
            outputs["failed"].append(child | {"why": progress.note})
    outputs["leftCount"] = len(outputs["left"]) + sum(one.get("leftCount", 0) for one in listings)
    outputs["left"] += [
        child | {"depth": depth}
        for depth, one in enumerate(listings)
        for child in one.get("left", ())
    ]
    return outputs


def gather(turn: Turn, pattern: Task) -> None:
    """All its children have ended, and so does the goal."""
    goal, children = pattern.id, _children(turn, pattern.id)
    outputs = _outputs(turn, goal, children)
    for name in (child["id"] for child in outputs["failed"]):
        # What it has applied stays the goal's, and so is not pruned.
        own = tuple(entry.target for entry in turn.applied.values() if entry.goal == name)
        turn.results[name] = Result("", "", {}, own)
    counts = len(outputs["results"]), len(outputs["failed"]), outputs["leftCount"]
    if pattern.fan and pattern.fan.proposers and children:
        if not (agreed := _compare(turn, goal, pattern.fan.proposers, outputs)):
            return
        outputs = agreed
    former = (n for n in turn.results if n.endswith("]") and n not in turn.work.tasks)
    for name in [name for name in former if goal_of(name) == goal]:
        del turn.results[name]  # the children of an earlier run that are children no more
    skipped = turn.progress(fans.listing_id(goal, 0)).status is Status.SKIPPED
    result = SKIPPED if skipped else Result(pattern.definition, digest(outputs), outputs, ())
    ran = turn.results.get(goal) != result or any(turn.progress(c["id"]).ran for c in children)
    turn.results[goal] = result
    if skipped:
        turn.move(goal, Move.SKIP, "its condition is false", ran=ran)
        return
    turn.move(goal, Move.START, ran=ran)
    turn.move(
        goal, Move.FINISH, outputs.get("verdict") or "{} done, {} failed, {} left".format(*counts)
    )


def _compare(turn: Turn, goal: str, asked: Proposers, gathered: Json) -> Json | None:
    """None if they diverge, and a review has first to be held."""
    if held := turn.results.get(fans.positions_id(goal)):
        choice = turn.results[fans.review_id(goal)].outputs
        return opinions.settled(held.outputs, choice["option"]) | {"decidedBy": choice["approvers"]}
    results = (turn.results[child["id"]] for child in gathered["results"])
    found = opinions.compared(asked, [(r.origin, r.outputs) for r in results if r.origin])
    found |= {"failed": gathered["failed"], "decidedBy": []}
    turn.note("Compared", found["verdict"], goal, evidence={"positions": found["positions"]})
    if found["verdict"] != opinions.DIVERGENCE:
        return found
    turn.results[fans.positions_id(goal)] = Result("", "", found, ())
    _regrow(turn)
    return None
