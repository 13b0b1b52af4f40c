"""How a client reaches the API server."""

import asyncio
from contextlib import suppress

import yaml

from intentctl.cluster.connection import connect
from intentctl.cluster.credentials import Credentials


async def pipe(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(1 << 16):
            writer.write(data)
    writer.close()


def test_requests_go_through_a_proxys_one_tunnel(bare_api):
    tunnels = []

    async def tunnel(reader, writer):
        tunnels.append(head := (await reader.readuntil(b"\r\n\r\n")).decode())
        far = await asyncio.open_connection("127.0.0.1", int(head.split()[1].split(":")[1]))
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pipe(reader, far[1]), pipe(far[0], writer))

    async def read_twice():
        proxy = await asyncio.start_server(tunnel, "127.0.0.1", 0)
        async with connect(str(bare_api.stack.kubeconfig)) as connection:
            port = proxy.sockets[0].getsockname()[1]
            connection.credentials.settings.proxy = f"http://me:word@127.0.0.1:{port}"
            found = [await connection.call("GET", "/api/v1/namespaces/default") for _ in range(2)]
        proxy.close()
        return [namespace["metadata"]["name"] for namespace in found]

    assert asyncio.run(read_twice()) == ["default"] * 2
    (head,) = tunnels
    assert "Proxy-Authorization: Basic" in head and "Bearer" not in head


def test_reading_the_token_again_stays_with_the_first_context(tmp_path):
    def make_current(name):
        ids = "one", "two"
        config = {
            "clusters": [{"name": n, "cluster": {"server": f"http://{n}.invalid"}} for n in ids],
            "users": [{"name": n, "user": {"token": n}} for n in ids],
            "contexts": [{"name": n, "context": {"cluster": n, "user": n}} for n in ids],
        }
        (tmp_path / "config").write_text(yaml.safe_dump(config | {"current-context": name}))

    async def load_twice():
        credentials = Credentials(str(tmp_path / "config"), None)
        for name in "one", "two":
            make_current(name)
            await credentials.load()
        return credentials.settings.host, await credentials.header()

    assert asyncio.run(load_twice()) == ("http://one.invalid", "Bearer one")
