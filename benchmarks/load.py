"""Large graphs, a flood from one namespace, and drift among many continuous Intents."""

import argparse
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

from benchmarks.driving import AT_ONCE, deep, fresh_name, of_steps, one_more, run_all, small, wide
from benchmarks.measuring import own_stack, say, seconds, settle, watches
from intentctl.api.intent import MAX_GOALS
from intentctl.dev.stack import Stack
from tests.support import Api, Team, eventually, refused
from tests.support.recipes import recipe
from tests.support.runs import data, submit

REPAIRS = 9


def graphs(api, count):
    for shape in (wide, deep):
        each = []
        for tasks in (count // 10, count):
            settle(api.stack)
            each.append(run_all(Team(api), [of_steps("graph", shape(tasks))]) / tasks)
            say(f"A task among {tasks:,}, {shape.__name__}", each[-1] * 1000, "ms")
        say(f"The larger against the smaller, {shape.__name__}", each[1] / each[0], "x", 2)


def refusals(api):
    team, too_many = Team(api), of_steps("over", wide(MAX_GOALS + 1))
    team.admin.create(recipe("hundred.applied", *of_steps("part", wide(100))["spec"]["goals"]))
    expanding = [{"id": step, "outcome": "hundred.applied"} for step in wide(MAX_GOALS // 100 + 1)]

    def as_written():
        with refused("spec.goals", str(MAX_GOALS)):
            team.author.create(too_many)

    def by_recipes():
        said = submit(team, *expanding, name=fresh_name()).stalls("Blocked", "LimitExceeded")
        assert str(MAX_GOALS) in said

    say(f"Refusing over {MAX_GOALS:,} tasks, as written", seconds(as_written), "s", 1)
    say(f"Refusing over {MAX_GOALS:,} tasks, from Recipes", seconds(by_recipes), "s", 1)


def flood_from(root, count, at_once):
    team = Team(Api(Stack(root)), author="flooder")
    run_all(team, [small(f"n{n}") for n in range(count)], at_once)


def flood(api, count, at_once):
    """The flood comes from another user and another process, as it would in a cluster."""
    other, times = Team(api), []
    with ProcessPoolExecutor(1) as pool:
        flooding = pool.submit(flood_from, api.stack.root, count, at_once)
        while not flooding.done():
            times.append(one_more(other, 1))
            time.sleep(0.2)
        flooding.result()
    what = f"An Intent beside a flood of {count:,}, sent {at_once} at a time"
    say(f"{what}, median", statistics.median(times), "s", 1)
    say(f"{what}, worst", max(times), "s", 1)


def drift(api, count):
    team, bodies = Team(api), [small(f"n{n}", lifecycle="Continuous") for n in range(count)]

    def watches_with(more):
        run_all(team, more)
        settle(api.stack)
        return statistics.mode(watches(api) for _ in range(5))  # one may be starting again

    first, every = watches_with(bodies[:1]), watches_with(bodies[1:])
    say(f"More watches for {count:,} continuous Intents than for one", every - first, "", 0)

    def repaired(turn):
        name = f"n{turn * count // REPAIRS}-s0"
        if turn % 2:
            team.admin.delete("ConfigMap", name)
        else:
            team.admin.patch("ConfigMap", name, {"data": {"step": "drifted"}})
        eventually(lambda: data(team, name) == {"step": "s0"}, interval=0.002)

    worst = max(seconds(repaired, turn, times=1) for turn in range(REPAIRS))
    say(f"A repair among them, the worst of {REPAIRS} edits and deletions", worst, "s", 0.5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--size",
        type=int,
        default=MAX_GOALS,
        help="tasks in a graph and Intents in the flood, and twice those that may drift;"
        " default: %(default)s",
    )
    size = parser.parse_args().size
    if not 20 <= size <= MAX_GOALS:
        parser.error(f"--size must be from 20 to {MAX_GOALS}")
    with own_stack() as stack:
        api = Api(stack)
        graphs(api, size)
        refusals(api)
        for at_once in (1, AT_ONCE):
            flood(api, size, at_once)
            settle(stack)
        drift(api, size // 2)


if __name__ == "__main__":
    main()
