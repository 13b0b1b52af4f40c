"""Receivers of notifications on loopback."""

import email
import email.policy
import json
import socketserver
import threading
from contextlib import suppress

import yaml

from tests.support.serving import Handler, Served

TOKEN = "t0ken-in-the-url"


def write_receivers(path, *receivers):
    """Replaces the file in one step, as the kubelet does."""
    draft = path.with_suffix(".new")
    draft.write_text(yaml.safe_dump({"receivers": [*receivers]}))
    draft.replace(path)


class Hook(Served):
    """`answer(body)` gives the status. While `open` is clear, a request gets no answer."""

    def __init__(self, answer=lambda _: 200, hangs=False):
        self.answer, self.bodies, self.headers = answer, [], []
        self.open = threading.Event()
        if not hangs:
            self.open.set()
        self.serve(_Post)

    def people(self, name="chat", **fields):
        return {"name": name, "apprise": f"json://{self.address}/{TOKEN}?rto=600", **fields}

    def machines(self, name="bus", **fields):
        return {"name": name, "cloudEvents": f"http://{self.address}/{TOKEN}", **fields}

    def close(self):
        self.open.set()
        super().close()


class _Post(Handler):
    def do_POST(self):
        hook = self.server.owner
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = hook.answer(body)
        hook.headers.append(self.headers)
        hook.bodies.append(body)
        hook.open.wait()
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()


class Mailbox(Served):
    def __init__(self):
        self.mails = []
        self.serve(_Smtp, socketserver.ThreadingTCPServer)

    def people(self):
        query = "from=intents@example.com&to=sre@example.com&smtp=127.0.0.1"
        return {"name": "mail", "apprise": f"mailto://{self.address}?{query}"}


class _Smtp(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                mail = email.message_from_bytes(text, policy=email.policy.default)
                self.server.owner.mails.append(mail)
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")
