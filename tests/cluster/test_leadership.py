"""One process at a time acts in a namespace, whichever is ended, frozen or sharded away."""

import threading
import time

import pytest

from intentctl.api import names
from tests.support import Team, applied, config_map, eventually
from tests.support.operators import completed
from tests.support.replicas import Replica
from tests.support.runs import data, gated, submit
from tests.support.world import writes


@pytest.fixture(scope="module")
def api(borrowed_api):
    return borrowed_api


@pytest.fixture
def replica(api):
    started = []

    def start(*options):
        started.append(Replica(api.stack, f"replica-{len(started)}", *options))
        return started[-1]

    yield start
    for each in started:
        each.daemon.stop(grace=0)


def pair(replica):
    both = [each.started() for each in (replica(), replica())]
    standby, leader = sorted(both, key=lambda each: each.leads)
    assert (leader.leads, standby.leads, standby.page("/readyz")[0]) == (True, False, 200)
    return leader, standby


def held_call(tools, **options):
    """A call that must not repeat, and that is answered when the event is set."""
    go = threading.Event()
    operator = tools.operator(lambda _: go.wait(60) and completed(ok=True), **options)
    tools.offer("tickets", operator, idempotent=False)
    return operator, go


def call_then_write(team, tools, name="it"):
    after = applied("b", config_map(name), dependsOn=["a"])
    return submit(team, tools.goal("a"), after, name=name)


def move(team, shard):
    team.admin.patch(
        "Namespace", team.namespace, {"metadata": {"labels": {names.SHARD_LABEL: shard}}}
    )


def test_on_sigterm_the_standby_takes_over_while_the_leader_finishes_its_call(replica, team, tools):
    leader, standby = pair(replica)
    operator, go = held_call(tools, lookups=False)
    calling, waiting = call_then_write(team, tools), gated(team, "gated")
    ask = waiting.asks()
    eventually(lambda: operator.calls)
    assert standby.metric("intentctl_active_intents") == 0
    leader.terminate()
    waiting.vote(ask)
    eventually(lambda: standby.leads)
    waiting.reaches("Succeeded")
    assert leader.page("/readyz") == (503, "it is stopping\n")
    go.set()
    eventually(lambda: not leader.daemon.pid)
    calling.reaches("Succeeded")
    assert len(operator.calls) == 1
    assert "OutcomeUnknown" not in calling.events()
    team.admin.delete("Intent", "")


def test_a_frozen_leader_that_wakes_after_the_takeover_repeats_nothing(replica, team, tools):
    leader, standby = pair(replica)
    operator, go = held_call(tools)
    calling, waiting = call_then_write(team, tools), gated(team, "gated")
    ask = waiting.asks()
    eventually(lambda: operator.calls)
    links = [
        applied(f"s{n}", config_map(f"m{n}"), dependsOn=[f"s{n - 1}"] * (n > 0)) for n in range(80)
    ]
    chain = submit(team, *links, name="chain", lifecycle="Once")  # its writes need no claim
    eventually(lambda: data(team, "m2") is not None, interval=0.001)
    leader.freeze()
    assert data(team, "m79") is None
    go.set()  # the answer, and the vote, wait in the frozen process's sockets
    waiting.vote(ask)
    eventually(lambda: standby.leads, timeout=30)
    chain.reaches("Succeeded")
    for run in (calling, waiting):
        run.reaches("Succeeded")
        run.desire("Paused")
        run.reaches("Paused")
    team.admin.delete("ConfigMap", "")  # so a stale create would succeed
    before = writes(team), calling.lines(), waiting.lines()
    leader.wake()
    eventually(lambda: "lost the Lease" in leader.events())
    eventually(lambda: leader.page("/readyz")[0] == 200)
    assert (writes(team), calling.lines(), waiting.lines()) == before
    assert (len(operator.calls), leader.leads, leader.metric("intentctl_active")) == (1, False, 0)

    standby.daemon.stop(grace=0)
    waiting.desire("Active")
    waiting.asks(other_than=ask)  # the woken process leads again, and sees the drift
    team.admin.delete("Intent", "")


@pytest.mark.slow
def test_a_namespace_moves_between_shards_only_once_its_call_has_ended(replica, api, team, tools):
    default, blue = (each.started() for each in [replica(), replica("--shard", "blue")])
    assert (default.leads, blue.leads) == (True, True)
    other, orphan = Team(api), Team(api)
    move(other, "blue")
    move(orphan, "nobody")
    eventually(lambda: orphan.namespace in str(api.within(names.SYSTEM_NAMESPACE).list("Lease")))
    unserved = submit(orphan, applied("a", config_map("a")))
    operator, go = held_call(tools, lookups=False)
    calling, waiting = call_then_write(team, tools), gated(team, "gated")
    ask = waiting.asks()
    eventually(lambda: operator.calls)

    move(team, "blue")
    submit(other, applied("a", config_map("a"))).reaches("Succeeded")
    time.sleep(1)
    assert blue.metric("intentctl_active_intents") == 1, "blue started before it was its turn"
    go.set()
    calling.reaches("Succeeded")
    assert (len(operator.calls), "OutcomeUnknown" in calling.events()) == (1, False)
    eventually(lambda: default.metric("intentctl_active_intents") == 0)

    move(team, None)
    eventually(lambda: blue.metric("intentctl_active_intents") == 1)
    waiting.vote(ask)
    waiting.reaches("Succeeded")
    assert ("Approved" in default.events(), "Approved" in blue.events()) == (True, False)
    assert (data(orphan, "a"), unserved.status.get("run")) == (None, None)
    move(orphan, "default")
    unserved.reaches("Succeeded")
    team.admin.delete("Intent", "")
    other.admin.delete("Intent", "")
