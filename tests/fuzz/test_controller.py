"""Explosive Intents, sent to the controller and to the MCP server, get a refusal that names why.

The kernel ends either if they take a gibibyte more, or a minute of CPU in all.
"""

import json
import os
import resource

import psutil
import pytest

from intentctl.compiler.hashing import digest_bytes
from tests.support import Api, Team, agents, applied, config_map, eventually, intent
from tests.support import explosives as x
from tests.support.bundles import carrier, from_bundle, zipped
from tests.support.runs import submit
from tests.support.world import computed

pytestmark = pytest.mark.slow

MEMORY, CPU_SECONDS = 1 << 30, 60


def confine(process):
    process.rlimit(resource.RLIMIT_AS, (process.memory_info().vms + MEMORY,) * 2)
    process.rlimit(resource.RLIMIT_CPU, (int(sum(process.cpu_times()[:2])) + CPU_SECONDS,) * 2)


@pytest.fixture(scope="module")
def api(running_stack):
    with running_stack() as stack:
        confine(psutil.Process(stack.controller.pid))
        yield Api(stack)


def bundled(text):
    data = zipped(text)
    named = {"digest": digest_bytes(data), "configMaps": ["part"]}
    return [carrier("part", data), intent("it", from_bundle("a", named))]


def computing(**inputs):
    return [intent("it", computed("a", inputs | {"last": "${{ ( }}"}))]


CASES = {
    "optional-in-map": (lambda: [x.evaluating("{'a': optional.none()}")], "orValue"),
    "types": (lambda: [x.evaluating(x.TYPES)], "simplify it"),
    "expressions": (
        lambda: computing(a="".join(f"${{{{{n}}}}}" for n in range(90_000))),
        "10000 expressions",
    ),
    "comments": (lambda: computing(a=("${{ 1 //" + '\\"' * 2000 + "\n}}") * 120), "inputs.last"),
    "long-keys": (lambda: computing(**{"a" * 500_000: [0] * 250_000}), "inputs.last"),
    "recipe-cycle": (lambda: x.recipes(1, 0), "in a cycle"),
    "recipe-depth": (lambda: x.recipes(1, 10), "at most 8 deep"),
    "recipe-width": (lambda: x.recipes(200, 7), "at most 2000 goals"),
    "bundle-aliases": (lambda: bundled(x.aliases()), "more than 8 MiB"),
    "bundle-gzip": (lambda: bundled(" " * (100 << 20)), "more than 8 MiB"),
    "bundle-depth": (lambda: bundled(x.deep_json()), "more than 100 levels"),
}


@pytest.mark.parametrize("name", CASES)
def test_the_controller_refuses_it_and_serves_the_next(api, name):
    team, (make, said) = Team(api), CASES[name]
    *others, hostile = make()
    for manifest in others:
        team.admin.create(manifest)
    team.author.create(hostile)
    eventually(
        lambda: said in json.dumps(team.admin.find("Intent", "it").get("status")), timeout=90
    )
    submit(team, applied("a", config_map("a")), name="next").reaches("Succeeded")
    team.admin.delete("Intent", "")


def test_an_agent_is_refused_and_goes_on(api, tmp_path):
    deep = {}
    for _ in range(150):
        deep = {"a": deep}
    team = Team(api)
    user = {"token": agents.token(team)}
    config = agents.kubeconfig(api.stack, tmp_path / "config", user, team.namespace)
    with agents.over_stdio({**os.environ, "KUBECONFIG": config}) as agent:
        (server,) = (p for p in psutil.Process().children() if p.cmdline() == agents.COMMAND)
        confine(server)
        for manifest, said in (
            (x.aliases(), "more than 8 MiB"),
            (x.deep_yaml(), "more than 100 levels"),
            (intent("it", computed("a", deep)), "100 levels"),
            (intent("it", computed("a", {"a": "a" * (9 << 20)})), "limit of 4 MiB"),
            (x.evaluating(x.TYPES), "simplify it"),
        ):
            result = agent.answer("plan_intent", manifest=manifest)
            assert said in json.dumps(result)
