"""The controller rides out a bad API server, and neither exits nor misses anything."""

import asyncio
import socket
import threading
import time
from contextlib import closing

import psutil
import pytest
import yaml
from aiohttp import web

from intentctl.api import names
from intentctl.cluster.connection import ApiError, connect
from intentctl.executors.refusals import problem
from tests.support import Api, Team, applied, config_map, eventually
from tests.support.operators import Toolbox, completed
from tests.support.proxy import WatchProxy
from tests.support.replicas import Replica
from tests.support.runs import data, gated, submit


class Faulty(WatchProxy):
    """`answer(request)` may answer in the server's place."""

    answer, compacted = None, frozenset()

    async def _forward(self, request):
        if self.answer and (response := await self.answer(request)) is not None:
            return response
        if "watch" in request.query and (plural := request.path.split("/")[-1]) in self.compacted:
            self.compacted -= {plural}  # the real server refuses so old a version
            request = request.clone(rel_url=request.rel_url.update_query(resourceVersion="1"))
        return await super()._forward(request)

    def cut(self, *plurals):
        for plural in plurals:
            for stream in self._streams[plural]:
                if stream.task:
                    self._loop.call_soon_threadsafe(stream.task.cancel)


@pytest.fixture(scope="module")
def api(borrowed_api):
    return borrowed_api


@pytest.fixture(scope="module")
def proxied(api):
    with Faulty(api.stack).running(controller=False) as proxy:
        replica = Replica(api.stack, "replica")
        try:
            yield proxy, replica.started()
            assert replica.daemon.pid
        finally:
            replica.daemon.stop(grace=0)


def refusing(status, when, **headers):
    async def answer(request):
        if when(request):
            return web.json_response({"message": "no"}, status=status, headers=headers)
        return None

    return answer


def test_deletions_in_the_gap_of_a_compacted_watch_are_found(proxied, team):
    proxy, replica = proxied
    voted, deleted = gated(team, quorum=2), gated(team, "deleted")
    vote, _ = voted.vote(), deleted.asks()
    voted.asks(where=lambda ask: ask["votes"])
    proxy.answer = refusing(503, lambda request: "watch" in request.query)
    proxy.cut("intents", "approvals")
    eventually(lambda: "the watch of approvals is failing" in replica.page("/readyz")[1])
    assert (
        replica.page("/healthz")[0],
        replica.metric('intentctl_api_errors_total{code="5') > 0,
    ) == (200, True)
    team.admin.delete("Approval", vote["metadata"]["name"])
    team.admin.delete("Intent", "deleted")
    new = submit(team, applied("a", config_map("new")), name="new")
    proxy.compacted, proxy.answer = {"intents", "approvals"}, None
    voted.asks(where=lambda ask: not ask["votes"])
    eventually(lambda: deleted.events()[-1] == "Deleted")
    new.reaches("Succeeded")
    eventually(lambda: replica.page("/readyz")[0] == 200)


def test_a_403_just_after_an_outage_fails_no_run(team):
    """A server that is starting answers so, until it has read its roles."""

    async def reason(connection):
        with pytest.raises(ApiError) as refusal:
            await connection.acting_as("nobody").call("GET", team.admin.path("ConfigMap"))
        return problem(refusal.value, "goal a").problem.reason

    async def before_during_and_after(closed_port):
        async with connect(str(team.admin.stack.kubeconfig)) as connection:
            reasons, settings = [], connection.credentials.settings
            for host in (settings.host, f"https://127.0.0.1:{closed_port}", settings.host):
                settings.host = host
                reasons.append(await reason(connection))
            return reasons

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        reasons = asyncio.run(before_during_and_after(closed.getsockname()[1]))
    assert reasons == ["Refused", "Unavailable", "Unavailable"]


@pytest.mark.slow
def test_every_third_request_is_throttled(proxied, team):
    proxy, replica = proxied
    requests = iter(range(10**6))
    proxy.answer = refusing(429, lambda _: next(requests) % 3 == 0, **{"Retry-After": "1"})
    try:
        proxy.cut("intents", "approvals")
        run = gated(team)
        run.approve_until("Succeeded", timeout=90)
    finally:
        proxy.answer = None
    assert replica.metric('intentctl_api_errors_total{code="429"}') > 0


def test_a_revoked_token_is_replaced_from_the_kubeconfig(proxied, api, team):
    proxy, replica = proxied
    system, path = api.within(names.SYSTEM_NAMESPACE), api.stack.controller_kubeconfig
    config = yaml.safe_load(path.read_text())
    user = config["users"][0]["user"]
    old = f"Bearer {user['token']}"
    user["token"] = system.token("intentctl")
    path.write_text("half: [written")
    proxy.answer = refusing(401, lambda request: request.headers["Authorization"] == old)
    proxy.cut("intents")
    eventually(lambda: replica.metric('intentctl_api_errors_total{code="401"}') > 3)
    path.write_text(yaml.safe_dump(config))
    gated(team).approve_until("Succeeded")
    proxy.answer = None


@pytest.mark.slow
def test_a_silent_watch_is_noticed_and_replaced(proxied, team):
    proxy, replica = proxied
    run, silenced = gated(team), []
    ask = run.asks()

    async def silence(request):
        if "watch" in request.query and request.path.endswith("/approvals") and not silenced:
            silenced.append(web.StreamResponse())
            await silenced[0].prepare(request)
            await asyncio.Event().wait()

    proxy.answer = silence
    proxy.cut("approvals")
    eventually(lambda: silenced)
    run.vote(ask)
    eventually(lambda: "approvals" in replica.page("/readyz")[1], timeout=30, interval=0.1)
    run.reaches("Succeeded")
    proxy.answer = None


@pytest.mark.slow
def test_a_call_in_flight_is_recorded_although_the_lease_cannot_be_released(new_stack):
    stack = new_stack(controller=False)
    team, go = Team(Api(stack)), threading.Event()
    tools = Toolbox(team)
    operator = tools.operator(lambda _: go.wait(60) and completed(ok=True), lookups=False)
    tools.offer("tickets", operator, idempotent=False)
    with closing(tools), Faulty(stack).running() as proxy:
        run = submit(team, tools.goal("a"))
        eventually(lambda: operator.calls)
        proxy.answer = refusing(503, lambda request: "/leases" in request.path)
        psutil.Process(stack.controller.pid).terminate()
        time.sleep(2)
        go.set()
        eventually(lambda: not stack.controller.pid)
        assert "Answered" in run.events()


@pytest.mark.slow
@pytest.mark.parametrize(("part", "seconds"), [("api_server", 120), ("etcd", 15)])
def test_an_outage_loses_no_result_and_ends_no_process(new_stack, part, seconds):
    stack = new_stack(controller=False)
    team, go = Team(Api(stack)), threading.Event()
    tools = Toolbox(team)
    operator = tools.operator(lambda _: go.wait(60) and completed(ok=True), lookups=False)
    tools.offer("tickets", operator, idempotent=False)
    replicas = [Replica(stack, name) for name in ("one", "two")]
    try:
        standby, leader = sorted((each.started() for each in replicas), key=lambda r: r.leads)
        after = applied("b", config_map("b"), dependsOn=["a"])
        calling, waiting = submit(team, tools.goal("a"), after, name="call"), gated(team)
        kept = submit(team, applied("a", config_map("kept")), name="kept")
        ask, _ = waiting.asks(), kept.reaches("Succeeded")
        eventually(lambda: operator.calls)
        with stack.outage(getattr(stack, part)):
            eventually(lambda: not leader.leads)
            go.set()
            assert [each.page("/healthz")[0] for each in replicas] == [200, 200]
            time.sleep(seconds)
        eventually(lambda: leader.leads, timeout=120)
        calling.reaches("Succeeded", timeout=90)
        waiting.vote(ask)
        waiting.reaches("Succeeded", timeout=60)
        team.admin.delete("ConfigMap", "kept")
        eventually(lambda: data(team, "kept") is not None, timeout=60)
        eventually(lambda: all(each.page("/readyz")[0] == 200 for each in replicas), timeout=60)
        assert (len(operator.calls), "OutcomeUnknown" in calling.events()) == (1, False)
        assert "leading" not in standby.events()
    finally:
        tools.close()
        for each in replicas:
            each.daemon.stop(grace=0)
