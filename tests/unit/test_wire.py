"""What goes over a connection, and what happens when it breaks."""

import asyncio
from contextlib import asynccontextmanager, suppress

import pytest

from intentctl.cluster.connection import ApiError, Connection, new_session
from intentctl.cluster.credentials import Credentials


def answer(text):
    return b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(text), text)


@asynccontextmanager
async def answering(*answers, host="{}", proxy=False):
    """Yields a connection and the heads that arrive. None hangs up, and a function is awaited."""
    heads, left = [], list(answers)

    async def serve(reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionResetError):
            while True:
                heads.append((await reader.readuntil(b"\r\n\r\n")).decode())
                if callable(said := left.pop(0)):
                    said = await said()
                if said is None:
                    break
                writer.write(said)
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        credentials, address = Credentials(None, None), server.sockets[0].getsockname()
        own = f"http://127.0.0.1:{address[1]}"
        credentials.settings.host, credentials.settings.proxy = host.format(own), proxy and own
        credentials.header = lambda: asyncio.sleep(0)
        async with new_session(credentials) as session:
            yield Connection(credentials, session), heads


def exchanged(method, *answers, path="/it", body=None, **options):
    """The content or the error, and the first line of each request."""

    async def run():
        async with answering(*answers, **options) as (connection, heads):
            (result,) = await asyncio.gather(
                connection.raw(method, path, body), return_exceptions=True
            )
            return result, [head.partition(" HTTP")[0] for head in heads]

    return asyncio.run(run())


@pytest.mark.parametrize(("method", "body"), [("DELETE", None), ("DELETE", {}), ("PUT", {})])
def test_a_write_that_gets_no_answer_is_in_doubt_and_sent_once(method, body):
    error, sent = exchanged(method, None, answer(b"again"), body=body)
    assert (error.status, len(sent)) == (0, 1)


def test_a_read_that_gets_no_answer_is_sent_once_more():
    assert exchanged("GET", None, answer(b"ok"))[0] == b"ok"
    error, sent = exchanged("GET", None, None, answer(b"ok"))
    assert (error.status, len(sent)) == (0, 2)


@pytest.mark.parametrize("said", [b"SSH-2.0\r\n\r\n", answer(b"whole")[:-2].replace(b"5", b"x")])
def test_an_answer_that_is_not_http_is_no_answer(said):
    error, _ = exchanged("PUT", said)
    assert isinstance(error, ApiError) and error.status == 0


def test_an_interim_answer_is_passed_over():
    assert exchanged("GET", b"HTTP/1.1 100 Continue\r\n\r\n" + answer(b"ok"))[0] == b"ok"


def test_the_answer_to_an_abandoned_request_reaches_no_other():
    async def run():
        async def late():
            first.cancel()
            await second_is_due.wait()
            return answer(b"late")

        second_is_due = asyncio.Event()
        async with answering(late, answer(b"own")) as (connection, _):
            first = asyncio.create_task(connection.raw("GET", "/first"))
            with pytest.raises(asyncio.CancelledError):
                await first
            second_is_due.set()
            return await connection.raw("GET", "/second")

    assert asyncio.run(run()) == b"own"


def test_a_server_may_have_a_path_or_a_proxy():
    assert exchanged("GET", answer(b""), host="{}/k8s/one/")[1] == ["GET /k8s/one/it"]
    through = exchanged("GET", answer(b""), host="http://127.0.0.1:1/k8s", proxy=True)
    assert through[1] == ["GET http://127.0.0.1:1/k8s/it"]


def test_a_name_cannot_end_the_request_line():
    _, sent = exchanged("GET", answer(b""), path="/a%2Fb c\r\nImpersonate-User: d")
    assert sent == ["GET /a%2Fb%20c%0D%0AImpersonate-User:%20d"]
