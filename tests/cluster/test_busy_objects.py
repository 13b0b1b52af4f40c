"""A Deployment that another manager owns, and whose status and replicas never rest."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tests.support import applied, eventually
from tests.support.runs import decision, submit
from tests.support.world import containers, deployment, failing, given, patched, pod_spec, remains

BUMP = containers("web", {"name": "app", "image": "app:2"})
GOALS = {"patched": patched("g", BUMP), "applied": given(applied("g", BUMP), takeOwnership=True)}


@pytest.fixture
def scalings(team):
    """Scales the Deployment without end; its real controller answers with status writes."""
    listed = {"name": "proxy", "image": "proxy:1"}, {"name": "app", "image": "app:1"}
    team.admin.apply(deployment("web", *listed), manager="helm")
    done, stop = [], Event()

    def scale():
        for replicas in itertools.cycle((2, 3, 1)):
            if stop.is_set():
                return
            change = {"spec": {"replicas": replicas}}
            team.admin.patch("Deployment", "web", change, subresource="scale", fieldManager="hpa")
            done.append(replicas)
            time.sleep(0.05)

    with ThreadPoolExecutor(1) as pool:
        scaler = pool.submit(scale)
        yield done
        stop.set()
        scaler.result()


@pytest.mark.parametrize("outcome", GOALS)
def test_one_vote_bumps_one_image_and_nothing_else(team, scalings, outcome):
    expected = pod_spec(team, "web")
    run = submit(team, GOALS[outcome], reservedDecisions=[decision("go", "g")])
    ask, seen = run.asks(), len(scalings)
    change = 'spec.template.spec.containers[app].image: "app:1" -> "app:2"'
    assert ask["summary"] == [f"update Deployment {team.namespace}/web: {change}"]
    eventually(lambda: len(scalings) > seen + 10)
    run.vote(ask)
    run.reaches("Succeeded", run=1, timeout=60)
    expected["containers"][1]["image"] = "app:2"
    assert pod_spec(team, "web") == expected
    assert "DecisionVoided" not in run.events()


def test_the_bump_is_undone_and_its_owner_can_go_on(team, scalings):
    before = pod_spec(team, "web")
    assert remains(submit(team, GOALS["applied"], failing("g"))) == []
    assert pod_spec(team, "web") == before
    team.admin.apply(deployment("web", {"name": "app", "image": "app:3"}), manager="helm")
    assert [c["image"] for c in pod_spec(team, "web")["containers"]] == ["app:3"]
