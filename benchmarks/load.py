"""Large graphs, a flood from one namespace, and drift among many: python -m benchmarks.load"""

import asyncio
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from benchmarks.measuring import one_more, own_stack, run_all, say, seconds, settle, small
from tests.support import Api, Team, applied, config_map, eventually, intent
from tests.support.runs import data


def per_task(team, count, deep):
    name = f"{'deep' if deep else 'wide'}{count}"
    goals = (
        applied(f"g{n}", config_map(f"{name}-{n}"), dependsOn=[f"g{n - 1}"] * bool(deep and n))
        for n in range(count)
    )
    return asyncio.run(run_all(team, [intent(name, *goals, lifecycle="Once")])) / count


def graphs(api, process):
    for shape in ("wide", "deep"):
        times = []
        for count in (200, 2000):
            settle(process)
            times.append(per_task(Team(api), count, shape == "deep"))
        each = ", ".join(f"{took * 1000:.1f} ms" for took in times)
        say(f"A task of 200 and of 2,000, {shape}", f"{each}: {times[1] / times[0]:.1f}x")


def flood(api):
    noisy, other, times = Team(api), Team(api), []
    with ThreadPoolExecutor() as pool:
        flooding = pool.submit(asyncio.run, run_all(noisy, [small(f"n{n}") for n in range(2000)]))
        while not flooding.done():
            times.append(one_more(other, 1))
            time.sleep(0.5)
        flooding.result()
    figures = f"median {statistics.median(times):.2f} s, worst {max(times):.2f} s"
    say("An Intent while another namespace floods 2,000", figures)


def watches(api):
    metrics = api.kubectl("get", "--raw", "/metrics").stdout
    found = re.findall(r'longrunning_requests{.*"configmaps".*WATCH.*} (\d+)', metrics)
    return sum(map(int, found))


def drift(api, process):
    team, before = Team(api), watches(api)
    asyncio.run(run_all(team, [small(f"n{n}", lifecycle="Continuous") for n in range(1000)]))
    settle(process)
    names = (f"n{n}" for n in range(0, 1000, 100))

    def repaired():
        team.admin.delete("ConfigMap", name := next(names))
        eventually(lambda: data(team, name) is not None, interval=0.002)

    say("A repair among 1,000 continuous Intents", f"{seconds(repaired, 9):.2f} s")
    say("Watches for them", watches(api) - before)


def main():
    with own_stack() as stack:
        api, process = Api(stack), psutil.Process(stack.controller.pid)
        graphs(api, process)
        flood(api)
        settle(process)
        drift(api, process)


if __name__ == "__main__":
    main()
