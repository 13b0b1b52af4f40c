"""A write whose connection breaks is in doubt, and is never sent again unasked."""

import asyncio

import pytest

from intentctl.cluster.connection import ApiError, Connection, new_session
from intentctl.cluster.credentials import Credentials


def test_a_delete_that_gets_no_answer_is_sent_once():
    received = []

    async def hang_up(reader, writer):
        received.append(await reader.readuntil(b"{}"))
        writer.close()

    async def delete():
        async with await asyncio.start_server(hang_up, "127.0.0.1", 0) as server:
            credentials = Credentials(None, None)
            credentials.settings.host = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            credentials.header = lambda: asyncio.sleep(0)
            async with new_session(credentials) as session:
                await Connection(credentials, session).raw("DELETE", "/it", {})

    with pytest.raises(ApiError) as raised:
        asyncio.run(delete())
    assert (raised.value.status, len(received)) == (0, 1)
