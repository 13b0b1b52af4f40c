"""A request whose connection opens only after the Lease has lapsed is not sent."""

import asyncio
import socket
import threading
from contextlib import ExitStack
from dataclasses import replace

import psutil
import pytest

from intentctl.cluster.connection import ApiError, connect
from intentctl.runtime.tenure import Tenure, clock
from tests.support import Api, Team, config_map, eventually
from tests.support.operators import Toolbox, undone_by
from tests.support.replicas import Replica
from tests.support.runs import submit


def test_a_write_is_not_sent_if_the_lease_lapses_while_it_connects(team):
    async def write(name, *, lapsing):
        (tenure := Tenure()).extend(clock() + 60)

        def fence():
            tenure.require()
            if lapsing:
                asyncio.get_running_loop().call_soon(tenure.end)

        async with connect(str(team.admin.stack.kubeconfig)) as connection:
            path = team.admin.path("ConfigMap")
            await replace(connection, fence=fence).call("POST", path, config_map(name))

    with pytest.raises(ApiError, match=r"^not sent"):
        asyncio.run(write("late", lapsing=True))
    asyncio.run(write("timely", lapsing=False))
    assert [bool(team.admin.find("ConfigMap", name)) for name in ("late", "timely")] == [
        False,
        True,
    ]


def congest(server, sockets):
    """Stops accepting, and fills the backlog, so that the next connection has to wait."""
    server.shutdown()
    for _ in range(server.request_queue_size + 2):
        waiting = sockets.enter_context(socket.socket())
        waiting.setblocking(False)
        waiting.connect_ex(server.server_address)


@pytest.mark.slow
def test_a_leader_that_is_deposed_while_it_connects_does_not_make_its_call(new_stack):
    team = Team(Api(stack := new_stack(controller=False)))
    tools, replicas = Toolbox(team), [Replica(stack, name) for name in ("one", "two")]
    operator = tools.operator()
    tools.offer("desk", operator, **undone_by(operator), http={"timeout": "2m"})
    try:
        _, leader = sorted((each.started() for each in replicas), key=lambda each: each.leads)
        with ExitStack() as sockets:
            congest(operator._server, sockets)
            run = submit(team, tools.goal("a"))
            port, process = operator._server.server_port, psutil.Process(leader.daemon.pid)
            eventually(
                lambda: any(c.raddr and c.raddr.port == port for c in process.net_connections())
            )
            leader.freeze()
        threading.Thread(target=operator._server.serve_forever, daemon=True).start()
        run.reaches("Succeeded", timeout=60)
        leader.wake()
        eventually(lambda: "lost the Lease" in leader.events())
        assert len(operator.calls) == 1
    finally:
        tools.close()
        for each in replicas:
            each.daemon.stop(grace=0)
