"""The chart has the API server take only a few new Intents at a time."""

import asyncio
from contextlib import ExitStack

import pytest

from intentctl.api import names
from intentctl.cluster.connection import MERGE, connect
from intentctl.cluster.sharing import together
from intentctl.runtime.admission import Admission
from tests.support import applied, config_map, intent
from tests.support.release import render

KINDS = {"FlowSchema", "PriorityLevelConfiguration"}


def named(name):
    return intent(name, applied("a", config_map(name)))


def test_only_creates_wait_for_a_sender_who_holds_every_seat(bare_team):
    admin, path = bare_team.admin, names.path("intents", bare_team.namespace)
    bare_team.author.create(named("old"))

    async def never_ending():
        yield b"{"
        await asyncio.Event().wait()

    async def check():
        async with connect(str(admin.stack.kubeconfig)) as connection:
            author = connection.acting_as(bare_team.author.user, bare_team.author.groups)
            url = connection.credentials.settings.host + path
            slow = [*await author._headers("*/*"), ("Content-Type", "application/json")]
            with ExitStack() as uploads:
                for _ in range(4):
                    upload = connection.session.post(url, data=never_ending(), headers=slow)
                    uploads.callback(asyncio.ensure_future(upload).cancel)
                await asyncio.sleep(0.3)
                creating = asyncio.create_task(author.call("POST", path, named("new")))
                async with asyncio.timeout(10):
                    pause = {"spec": {"desiredState": "Paused"}}
                    await author.call("PATCH", f"{path}/old", pause, kind=MERGE)
                    probe = Admission(connection, names.SYSTEM_NAMESPACE, lambda: None)
                    assert await probe.forgery_admitted() is None
                assert not (await asyncio.wait([creating], timeout=0.3))[0]
            await creating

    asyncio.run(check())


@pytest.mark.slow
def test_two_hundred_at_once_are_queued_and_not_refused(bare_team):
    async def create_all():
        async with connect(str(bare_team.admin.stack.kubeconfig)) as connection:
            author = connection.acting_as(bare_team.author.user, bare_team.author.groups)
            path = names.path("intents", bare_team.namespace)
            await together(author.raw("POST", path, named(f"n{n}")) for n in range(200))

    asyncio.run(create_all())
    assert len(bare_team.admin.list("Intent")) == 200


def test_no_shares_leave_it_out(bare_api):
    assert not KINDS & {kind for kind, _ in render(bare_api, createShares=0)}
